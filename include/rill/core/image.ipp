#pragma once

#include <rill/core/image.hpp>

namespace rill {

RILL_BODY std::vector<image_format> image_object::formats_for(cl_mem_object_type kind, const context& owner,
                                                              cl_mem_flags flags) {
    const auto ask = [&](std::vector<cl_image_format>& formats) {
        cl_uint count = 0;
        detail::check(clGetSupportedImageFormats(owner.get(), flags, kind, static_cast<cl_uint>(formats.size()),
                                                 formats.empty() ? nullptr : formats.data(), &count),
                      "clGetSupportedImageFormats");
        formats.resize(count);
    };
    std::vector<cl_image_format> formats;
    ask(formats); // how many
    ask(formats); // which
    return {formats.begin(), formats.end()};
}

RILL_BODY std::size_t image_object::pixels(cl_image_info along) const {
    return std::max<std::size_t>(get_image_info<std::size_t>(along), 1);
}

} // namespace rill
