// All of the library and the drop-in, header-only, with a use of each engine. It is compiled for other hosts.
#include "../tour/tour.cpp" // NOLINT(bugprone-suspicious-include)

#include <boost/compute.hpp>

#ifndef __linux__
#include <boost/compute/interop/opengl.hpp>
#endif
