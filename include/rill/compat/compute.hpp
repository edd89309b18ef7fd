// All of the drop-in for Boost.Compute. Nearly every path under <boost/compute/> leads here.
#pragma once

#include <rill/compat/core/config.hpp>

#include <rill/compat/algorithm/fold.hpp>
#include <rill/compat/algorithm/map.hpp>
#include <rill/compat/algorithm/order.hpp>
#include <rill/compat/container/adaptors.hpp>
#include <rill/compat/container/fixed.hpp>
#include <rill/compat/container/flat.hpp>
#include <rill/compat/container/valarray.hpp>
#include <rill/compat/experimental.hpp>
#include <rill/compat/iterator/adaptors.hpp>
#include <rill/compat/random.hpp>
#include <rill/compat/standalone/getenv.hpp>

// Programs have come to rely on getting these from Boost.Compute.
#include <boost/assert.hpp>
#include <boost/chrono/duration.hpp>
#include <boost/lexical_cast.hpp>
#include <boost/preprocessor/array.hpp>
#include <boost/preprocessor/repetition.hpp>
#include <boost/static_assert.hpp>
#include <boost/throw_exception.hpp>
#include <boost/type_traits.hpp>
#include <boost/utility/enable_if.hpp>
#include <boost/version.hpp>

#include <cassert>
#include <climits>
#include <deque>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <list>
#include <numeric>
#include <set>
#include <sstream>
