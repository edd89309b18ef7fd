#pragma once

#include <rill/core/commands/buffer_commands.hpp>

namespace rill::detail {

RILL_BODY event buffer_commands::enqueue_read_buffer(const buffer& from, std::size_t offset, std::size_t size, void* to,
                                                     const wait_list& after) const {
    return enqueue_and_wait("clEnqueueReadBuffer", clEnqueueReadBuffer, after, from.get(), blocking, offset, size, to);
}

RILL_BODY event buffer_commands::enqueue_read_buffer_async(const buffer& from, std::size_t offset, std::size_t size,
                                                           void* to, const wait_list& after) const {
    return enqueue("clEnqueueReadBuffer", clEnqueueReadBuffer, after, from.get(), at_once, offset, size, to);
}

RILL_BODY event buffer_commands::enqueue_write_buffer(const buffer& to, std::size_t offset, std::size_t size,
                                                      const void* from, const wait_list& after) const {
    return enqueue_and_wait("clEnqueueWriteBuffer", clEnqueueWriteBuffer, after, to.get(), blocking, offset, size,
                            from);
}

RILL_BODY event buffer_commands::enqueue_write_buffer_async(const buffer& to, std::size_t offset, std::size_t size,
                                                            const void* from, const wait_list& after) const {
    return enqueue("clEnqueueWriteBuffer", clEnqueueWriteBuffer, after, to.get(), at_once, offset, size, from);
}

RILL_BODY event buffer_commands::enqueue_copy_buffer(const buffer& from, const buffer& to, std::size_t from_offset,
                                                     std::size_t to_offset, std::size_t size,
                                                     const wait_list& after) const {
    return enqueue("clEnqueueCopyBuffer", clEnqueueCopyBuffer, after, from.get(), to.get(), from_offset, to_offset,
                   size);
}

RILL_BODY event buffer_commands::enqueue_fill_buffer(const buffer& to, const void* pattern, std::size_t pattern_size,
                                                     std::size_t offset, std::size_t size,
                                                     const wait_list& after) const {
    if (size == 0 || offset + size <= reach_of_a_fill)
        return enqueue("clEnqueueFillBuffer", clEnqueueFillBuffer, after, to.get(), pattern, pattern_size, offset,
                       size);
    if (pattern_size == 0 || (offset | size) % pattern_size != 0 || offset + size < size)
        throw_status(CL_INVALID_VALUE, "clEnqueueFillBuffer");

    const std::size_t piece = std::min(size, reach_of_a_fill / 16);
    const buffer filled(to.get_context(), piece);
    const event ready = enqueue_fill_buffer(filled, pattern, pattern_size, 0, piece, after);
    return fill_in_pieces(size, piece, ready, [&](std::size_t at, std::size_t bytes, const wait_list& earlier) {
        return enqueue_copy_buffer(filled, to, 0, offset + at, bytes, earlier);
    });
}

RILL_BODY event buffer_commands::enqueue_read_buffer_rect(const buffer& from, box_origin buffer_origin,
                                                          box_origin host_origin, box_size region,
                                                          std::size_t buffer_row_pitch, std::size_t buffer_slice_pitch,
                                                          std::size_t host_row_pitch, std::size_t host_slice_pitch,
                                                          void* to, const wait_list& after) const {
    return enqueue_and_wait("clEnqueueReadBufferRect", clEnqueueReadBufferRect, after, from.get(), blocking,
                            buffer_origin.data(), host_origin.data(), region.data(), buffer_row_pitch,
                            buffer_slice_pitch, host_row_pitch, host_slice_pitch, to);
}

RILL_BODY event buffer_commands::enqueue_read_buffer_rect_async(
    const buffer& from, box_origin buffer_origin, box_origin host_origin, box_size region, std::size_t buffer_row_pitch,
    std::size_t buffer_slice_pitch, std::size_t host_row_pitch, std::size_t host_slice_pitch, void* to,
    const wait_list& after) const {
    return enqueue("clEnqueueReadBufferRect", clEnqueueReadBufferRect, after, from.get(), at_once, buffer_origin.data(),
                   host_origin.data(), region.data(), buffer_row_pitch, buffer_slice_pitch, host_row_pitch,
                   host_slice_pitch, to);
}

RILL_BODY event buffer_commands::enqueue_write_buffer_rect(const buffer& to, box_origin buffer_origin,
                                                           box_origin host_origin, box_size region,
                                                           std::size_t buffer_row_pitch, std::size_t buffer_slice_pitch,
                                                           std::size_t host_row_pitch, std::size_t host_slice_pitch,
                                                           const void* from, const wait_list& after) const {
    return enqueue_and_wait("clEnqueueWriteBufferRect", clEnqueueWriteBufferRect, after, to.get(), blocking,
                            buffer_origin.data(), host_origin.data(), region.data(), buffer_row_pitch,
                            buffer_slice_pitch, host_row_pitch, host_slice_pitch, from);
}

RILL_BODY event buffer_commands::enqueue_write_buffer_rect_async(
    const buffer& to, box_origin buffer_origin, box_origin host_origin, box_size region, std::size_t buffer_row_pitch,
    std::size_t buffer_slice_pitch, std::size_t host_row_pitch, std::size_t host_slice_pitch, const void* from,
    const wait_list& after) const {
    return enqueue("clEnqueueWriteBufferRect", clEnqueueWriteBufferRect, after, to.get(), at_once, buffer_origin.data(),
                   host_origin.data(), region.data(), buffer_row_pitch, buffer_slice_pitch, host_row_pitch,
                   host_slice_pitch, from);
}

RILL_BODY event buffer_commands::enqueue_copy_buffer_rect(const buffer& from, const buffer& to, box_origin from_origin,
                                                          box_origin to_origin, box_size region,
                                                          std::size_t from_row_pitch, std::size_t from_slice_pitch,
                                                          std::size_t to_row_pitch, std::size_t to_slice_pitch,
                                                          const wait_list& after) const {
    return enqueue("clEnqueueCopyBufferRect", clEnqueueCopyBufferRect, after, from.get(), to.get(), from_origin.data(),
                   to_origin.data(), region.data(), from_row_pitch, from_slice_pitch, to_row_pitch, to_slice_pitch);
}

RILL_BODY void* buffer_commands::enqueue_map_buffer(const buffer& memory, cl_map_flags flags, std::size_t offset,
                                                    std::size_t size, const wait_list& after) const {
    const observed_span waiting("wait");
    event done;
    return after_mapping(memory.get(), enqueue_map("clEnqueueMapBuffer", clEnqueueMapBuffer, after, done, memory.get(),
                                                   blocking, flags, offset, size));
}

RILL_BODY void* buffer_commands::enqueue_map_buffer_async(const buffer& memory, cl_map_flags flags, std::size_t offset,
                                                          std::size_t size, event& done, const wait_list& after) const {
    return enqueue_map("clEnqueueMapBuffer", clEnqueueMapBuffer, after, done, memory.get(), at_once, flags, offset,
                       size);
}

RILL_BODY event buffer_commands::enqueue_unmap_buffer(const buffer& memory, void* address,
                                                      const wait_list& after) const {
    return enqueue_unmap_mem_object(memory.get(), address, after);
}

RILL_BODY event buffer_commands::enqueue_migrate_memory_objects(unsigned count, const cl_mem* objects,
                                                                cl_mem_migration_flags flags,
                                                                const wait_list& after) const {
    return enqueue("clEnqueueMigrateMemObjects", clEnqueueMigrateMemObjects, after, count, objects, flags);
}

} // namespace rill::detail
