// Takes the place of thrust.cu where there is no CUDA compiler.
#include "backend/backends.hpp"

#include <stdexcept>

namespace perf {

std::string add_thrust(roster&) { throw std::runtime_error("this program was built without nvcc"); }

} // namespace perf
