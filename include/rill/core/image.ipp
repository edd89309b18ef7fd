#pragma once

#include <rill/core/image.hpp>

namespace rill {

RILL_BODY std::size_t image_object::pixels(cl_image_info along) const {
    return std::max<std::size_t>(get_image_info<std::size_t>(along), 1);
}

} // namespace rill
