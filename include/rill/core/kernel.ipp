#pragma once

#include <rill/core/kernel.hpp>

namespace rill {

RILL_BODY std::string kernel::name() const { return get_info<std::string>(CL_KERNEL_FUNCTION_NAME); }

} // namespace rill
