// What <boost/compute/lambda.hpp> adds to the rest: Boost.Proto, which Boost.Compute's lambdas were made of.
#pragma once

#include <rill/compat/compute.hpp>

#include <boost/proto/context/default.hpp>
#include <boost/proto/core.hpp>

/// An expression of Proto's literals has the type that C++ gives it.
template <class Expression, class Args>
    requires boost::proto::is_expr<Expression>::value
struct boost::compute::lambda::result_of<Expression, Args>
    : std::remove_cvref<typename proto::result_of::eval<const Expression, const proto::default_context>::type> {};
