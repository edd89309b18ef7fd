// All of the drop-in for Boost.Compute. Nearly every path under <boost/compute/> leads here.
#pragma once

#include <rill/compat/core.hpp>

#include <rill/compat/algorithm/fold.hpp>
#include <rill/compat/algorithm/map.hpp>
#include <rill/compat/algorithm/order.hpp>
#include <rill/compat/container/adaptors.hpp>
#include <rill/compat/container/fixed.hpp>
#include <rill/compat/container/flat.hpp>
#include <rill/compat/container/valarray.hpp>
#include <rill/compat/experimental.hpp>
#include <rill/compat/internals/algorithms.hpp>
#include <rill/compat/internals/helpers.hpp>
#include <rill/compat/iterator/adaptors.hpp>
#include <rill/compat/random/distributions.hpp>

// Programs have come to rely on getting these too from Boost.Compute.
#include <boost/algorithm/string.hpp>
#include <boost/function_types/parameter_types.hpp>
#include <boost/fusion/adapted/boost_tuple.hpp>
#include <boost/fusion/algorithm/iteration/for_each.hpp>
#include <boost/fusion/include/mpl.hpp>
#include <boost/iterator/iterator_adaptor.hpp>
#include <boost/iterator/iterator_facade.hpp>
#include <boost/mpl/and.hpp>
#include <boost/mpl/back_inserter.hpp>
#include <boost/mpl/copy.hpp>
#include <boost/mpl/for_each.hpp>
#include <boost/mpl/not.hpp>
#include <boost/mpl/or.hpp>
#include <boost/mpl/size.hpp>
#include <boost/mpl/transform.hpp>
#include <boost/tuple/tuple_comparison.hpp>
#include <boost/typeof/typeof.hpp>
#include <boost/utility/addressof.hpp>
#include <boost/utility/result_of.hpp>
