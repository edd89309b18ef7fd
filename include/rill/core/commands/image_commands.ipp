#pragma once

#include <rill/core/commands/image_commands.hpp>

namespace rill::detail {

RILL_BODY event image_commands::enqueue_read_image(const image_object& from, box_origin origin, box_size region,
                                                   void* to, std::size_t row_pitch, std::size_t slice_pitch,
                                                   const wait_list& after) const {
    return enqueue_and_wait("clEnqueueReadImage", clEnqueueReadImage, after, from.get(), blocking, origin.data(),
                            region.data(), row_pitch, slice_pitch, to);
}

RILL_BODY event image_commands::enqueue_write_image(const image_object& to, box_origin origin, box_size region,
                                                    const void* from, std::size_t row_pitch, std::size_t slice_pitch,
                                                    const wait_list& after) const {
    return enqueue_and_wait("clEnqueueWriteImage", clEnqueueWriteImage, after, to.get(), blocking, origin.data(),
                            region.data(), row_pitch, slice_pitch, from);
}

RILL_BODY event image_commands::enqueue_copy_image(const image_object& from, const image_object& to,
                                                   box_origin from_origin, box_origin to_origin, box_size region,
                                                   const wait_list& after) const {
    return enqueue("clEnqueueCopyImage", clEnqueueCopyImage, after, from.get(), to.get(), from_origin.data(),
                   to_origin.data(), region.data());
}

RILL_BODY event image_commands::enqueue_copy_image_to_buffer(const image_object& from, const buffer& to,
                                                             box_origin origin, box_size region, std::size_t to_offset,
                                                             const wait_list& after) const {
    return enqueue("clEnqueueCopyImageToBuffer", clEnqueueCopyImageToBuffer, after, from.get(), to.get(), origin.data(),
                   region.data(), to_offset);
}

RILL_BODY event image_commands::enqueue_copy_buffer_to_image(const buffer& from, const image_object& to,
                                                             std::size_t from_offset, box_origin origin,
                                                             box_size region, const wait_list& after) const {
    return enqueue("clEnqueueCopyBufferToImage", clEnqueueCopyBufferToImage, after, from.get(), to.get(), from_offset,
                   origin.data(), region.data());
}

RILL_BODY event image_commands::enqueue_fill_image(const image_object& to, const void* color, box_origin origin,
                                                   box_size region, const wait_list& after) const {
    return enqueue("clEnqueueFillImage", clEnqueueFillImage, after, to.get(), color, origin.data(), region.data());
}

RILL_BODY void* image_commands::enqueue_map_image(const image_object& image, cl_map_flags flags, box_origin origin,
                                                  box_size region, std::size_t& row_pitch, std::size_t& slice_pitch,
                                                  const wait_list& after) const {
    const observed_span waiting("wait");
    event done;
    return after_mapping(image.get(),
                         enqueue_map("clEnqueueMapImage", clEnqueueMapImage, after, done, image.get(), blocking, flags,
                                     origin.data(), region.data(), &row_pitch, &slice_pitch));
}

RILL_BODY void* image_commands::enqueue_map_image_async(const image_object& image, cl_map_flags flags,
                                                        box_origin origin, box_size region, std::size_t& row_pitch,
                                                        std::size_t& slice_pitch, event& done,
                                                        const wait_list& after) const {
    return enqueue_map("clEnqueueMapImage", clEnqueueMapImage, after, done, image.get(), at_once, flags, origin.data(),
                       region.data(), &row_pitch, &slice_pitch);
}

RILL_BODY event image_commands::enqueue_unmap_image(const image_object& image, void* address,
                                                    const wait_list& after) const {
    return enqueue_unmap_mem_object(image.get(), address, after);
}

} // namespace rill::detail
