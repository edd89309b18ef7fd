// The commands of `command_queue` that move, fill and map the pixels of images.
#pragma once

#include <rill/core/commands/buffer_commands.hpp>
#include <rill/core/image.hpp>

namespace rill::detail {

/// Origins and regions are in pixels. Pitches are the bytes from one row or slice of the host's memory to the next,
/// or zero if there are no gaps.
class image_commands : public buffer_commands {
public:
    using buffer_commands::buffer_commands;

    /// Returns when the pixels have arrived.
    event enqueue_read_image(const image_object& from, box_origin origin, box_size region, void* to,
                             std::size_t row_pitch = 0, std::size_t slice_pitch = 0, const wait_list& after = {}) const;

    /// Returns when `from` may be reused.
    event enqueue_write_image(const image_object& to, box_origin origin, box_size region, const void* from,
                              std::size_t row_pitch = 0, std::size_t slice_pitch = 0,
                              const wait_list& after = {}) const;

    /// The two images must have one format.
    event enqueue_copy_image(const image_object& from, const image_object& to, box_origin from_origin,
                             box_origin to_origin, box_size region, const wait_list& after = {}) const;

    /// The pixels lie side by side in the buffer, from byte `to_offset`.
    event enqueue_copy_image_to_buffer(const image_object& from, const buffer& to, box_origin origin, box_size region,
                                       std::size_t to_offset, const wait_list& after = {}) const;

    /// The pixels lie side by side in the buffer, from byte `from_offset`.
    event enqueue_copy_buffer_to_image(const buffer& from, const image_object& to, std::size_t from_offset,
                                       box_origin origin, box_size region, const wait_list& after = {}) const;

    /// `color` is four numbers of 32 bits: integers for the `signed_` and `unsigned_` formats, else floats.
    event enqueue_fill_image(const image_object& to, const void* color, box_origin origin, box_size region,
                             const wait_list& after = {}) const;

    /// Waits, sets the two pitches, and gives the address at which the host sees these pixels until it unmaps them.
    void* enqueue_map_image(const image_object& image, cl_map_flags flags, box_origin origin, box_size region,
                            std::size_t& row_pitch, std::size_t& slice_pitch, const wait_list& after = {}) const;

    /// The address may be used once `done`, which this sets, is complete.
    void* enqueue_map_image_async(const image_object& image, cl_map_flags flags, box_origin origin, box_size region,
                                  std::size_t& row_pitch, std::size_t& slice_pitch, event& done,
                                  const wait_list& after = {}) const;

    /// Gives mapped pixels back to the device.
    event enqueue_unmap_image(const image_object& image, void* address, const wait_list& after = {}) const;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/core/commands/image_commands.ipp>
#endif
