// Arithmetic that is written once, for host and for traced numbers, and that is full of constants.
#pragma once

#include <rill/trace/control.hpp>

namespace rill::detail {

/// `function(args...)`. If any argument is traced, they all are, and those from the host travel as kernel arguments.
/// Every other number that `function` uses is written into the kernel's text, whoever the caller is.
template <class F, class... Args>
auto with_literals(const F& function, const Args&... args) {
    if constexpr (any_traced<Args...>) {
        const std::tuple<traced_t<host_t<Args>>...> lifted{lift(args)...};
        const auto call = [&] { return std::apply(function, lifted); };
        using result = host_t<decltype(call())>;
        if (!tracing()) return convert<result>(call());
        return in_function<result, F>({.literals = true}, call);
    } else {
        return function(args...);
    }
}

} // namespace rill::detail
