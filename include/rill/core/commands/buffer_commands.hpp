// The commands of `command_queue` that move, fill and map the bytes of buffers.
#pragma once

#include <rill/core/buffer.hpp>
#include <rill/core/commands/queue_handle.hpp>
#include <rill/core/extents.hpp>

namespace rill::detail {

/// Offsets, sizes and pitches are in bytes. A `_rect` command moves a box whose width is in bytes, its height in rows
/// and its depth in slices; a pitch of zero means that there are no gaps.
class buffer_commands : public queue_handle {
public:
    /// @name Flags for mapping
    /// @{
    static constexpr cl_map_flags map_read = CL_MAP_READ;
    static constexpr cl_map_flags map_write = CL_MAP_WRITE;
    static constexpr cl_map_flags map_write_invalidate_region = CL_MAP_WRITE_INVALIDATE_REGION;
    /// @}

    /// @name Flags for migration
    /// @{
    static constexpr cl_mem_migration_flags migrate_to_host = CL_MIGRATE_MEM_OBJECT_HOST;
    static constexpr cl_mem_migration_flags migrate_content_undefined = CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    /// @}

    using queue_handle::queue_handle;

    /// Returns when the bytes have arrived.
    event enqueue_read_buffer(const buffer& from, std::size_t offset, std::size_t size, void* to,
                              const wait_list& after = {}) const;

    /// The bytes have arrived when the event is complete.
    event enqueue_read_buffer_async(const buffer& from, std::size_t offset, std::size_t size, void* to,
                                    const wait_list& after = {}) const;

    /// Returns when `from` may be reused.
    event enqueue_write_buffer(const buffer& to, std::size_t offset, std::size_t size, const void* from,
                               const wait_list& after = {}) const;

    /// `from` must stay as it is until the event is complete.
    event enqueue_write_buffer_async(const buffer& to, std::size_t offset, std::size_t size, const void* from,
                                     const wait_list& after = {}) const;

    /// The two parts must not overlap.
    event enqueue_copy_buffer(const buffer& from, const buffer& to, std::size_t from_offset, std::size_t to_offset,
                              std::size_t size, const wait_list& after = {}) const;

    /// `pattern_size` is a power of two up to 128 that divides `offset` and `size`. A fill that ends past 1 GiB
    /// is copied from a temporary buffer of up to 64 MiB, and the event is the last copy's.
    event enqueue_fill_buffer(const buffer& to, const void* pattern, std::size_t pattern_size, std::size_t offset,
                              std::size_t size, const wait_list& after = {}) const;

    /// Returns when the box has arrived.
    event enqueue_read_buffer_rect(const buffer& from, box_origin buffer_origin, box_origin host_origin,
                                   box_size region, std::size_t buffer_row_pitch, std::size_t buffer_slice_pitch,
                                   std::size_t host_row_pitch, std::size_t host_slice_pitch, void* to,
                                   const wait_list& after = {}) const;

    /// The box has arrived when the event is complete.
    event enqueue_read_buffer_rect_async(const buffer& from, box_origin buffer_origin, box_origin host_origin,
                                         box_size region, std::size_t buffer_row_pitch, std::size_t buffer_slice_pitch,
                                         std::size_t host_row_pitch, std::size_t host_slice_pitch, void* to,
                                         const wait_list& after = {}) const;

    /// Returns when `from` may be reused.
    event enqueue_write_buffer_rect(const buffer& to, box_origin buffer_origin, box_origin host_origin, box_size region,
                                    std::size_t buffer_row_pitch, std::size_t buffer_slice_pitch,
                                    std::size_t host_row_pitch, std::size_t host_slice_pitch, const void* from,
                                    const wait_list& after = {}) const;

    /// `from` must stay as it is until the event is complete.
    event enqueue_write_buffer_rect_async(const buffer& to, box_origin buffer_origin, box_origin host_origin,
                                          box_size region, std::size_t buffer_row_pitch, std::size_t buffer_slice_pitch,
                                          std::size_t host_row_pitch, std::size_t host_slice_pitch, const void* from,
                                          const wait_list& after = {}) const;

    /// The two boxes must not overlap.
    event enqueue_copy_buffer_rect(const buffer& from, const buffer& to, box_origin from_origin, box_origin to_origin,
                                   box_size region, std::size_t from_row_pitch, std::size_t from_slice_pitch,
                                   std::size_t to_row_pitch, std::size_t to_slice_pitch,
                                   const wait_list& after = {}) const;

    /// Waits, and gives the address at which the host sees these bytes until it unmaps them. `mapping` does both.
    void* enqueue_map_buffer(const buffer& memory, cl_map_flags flags, std::size_t offset, std::size_t size,
                             const wait_list& after = {}) const;

    /// The address may be used once `done`, which this sets, is complete.
    void* enqueue_map_buffer_async(const buffer& memory, cl_map_flags flags, std::size_t offset, std::size_t size,
                                   event& done, const wait_list& after = {}) const;

    /// @name Give mapped memory back to the device
    /// @{
    event enqueue_unmap_mem_object(cl_mem memory, void* address, const wait_list& after = {}) const {
        return enqueue("clEnqueueUnmapMemObject", clEnqueueUnmapMemObject, after, memory, address);
    }

    event enqueue_unmap_buffer(const buffer& memory, void* address, const wait_list& after = {}) const;
    /// @}

    /// Moves memory to the queue's device, or to the host, ahead of its use.
    event enqueue_migrate_memory_objects(unsigned count, const cl_mem* objects, cl_mem_migration_flags flags,
                                         const wait_list& after = {}) const;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/core/commands/buffer_commands.ipp>
#endif
