// Takes the place of thrust.cu where there is no CUDA compiler.
#include "backend/backends.hpp"

#include <stdexcept>

namespace perf {

std::string thrust_device() { throw std::runtime_error("this program was built without nvcc"); }

} // namespace perf
