#pragma once

#include <cstdlib>

namespace boost::compute::detail {

/// The value of an environment variable, or null.
inline const char* getenv(const char* name) { return std::getenv(name); }

} // namespace boost::compute::detail
