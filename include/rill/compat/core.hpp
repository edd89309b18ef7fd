// The OpenCL objects alone. The paths that name one lead here, since a program that includes only those may use names
// such as `vector` and `min` for its own things.
#pragma once

#include <rill/compat/core/config.hpp>

#include <rill/compat/core/program.hpp>
#include <rill/compat/core/system.hpp>
#include <rill/compat/standalone/getenv.hpp>
#include <rill/compat/types/names.hpp>

// Programs have come to rely on getting these from Boost.Compute.
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/array.hpp>
#include <boost/assert.hpp>
#include <boost/chrono/duration.hpp>
#include <boost/config.hpp>
#include <boost/function.hpp>
#include <boost/lexical_cast.hpp>
#include <boost/mpl/contains.hpp>
#include <boost/mpl/vector.hpp>
#include <boost/noncopyable.hpp>
#include <boost/optional.hpp>
#include <boost/preprocessor.hpp>
#include <boost/range/algorithm_ext/iota.hpp>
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
