// The standard library, on one core and on all of them.
#pragma once

#include "backend/backends.hpp"
#include "backend/host_platform.hpp"
#include "harness/column.hpp"

#include <boost/iterator/counting_iterator.hpp>

#include <algorithm>
#include <execution>
#include <numeric>

namespace perf {

template <class T>
using counter = boost::counting_iterator<T, std::random_access_iterator_tag, std::ptrdiff_t>;

} // namespace perf
