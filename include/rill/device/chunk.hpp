// A chunk: the long stretch of elements that one work-item takes on the `cpu` schedule.
#pragma once

#include <rill/emit/kernel_description.hpp>

namespace rill::detail {

/// Loops over blocks that sit in private arrays vectorise, because no pointer can alias those. A `WIDE` loop keeps
/// several vectors in flight.
inline constexpr library_text chunk_text = R"(
#define BLOCK $block
#define WIDE RILL_VECTORISED _Pragma("clang loop interleave_count(4) ")
#define CHUNK ((ulong)get_group_id(0))
#define CHUNK_BEGIN (CHUNK * $chunk_size)
#define CHUNK_END min(CHUNK_BEGIN + $chunk_size, $size)
#define GROUP 1
#define LAST_BARRIER
#define KERNEL __kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
)";

struct chunk_shape {
    std::size_t block;  ///< elements in a private array
    filling chunk_size; ///< a `ulong`
};

inline void use_chunk(kernel_description& kernel, const chunk_shape& needs) {
    kernel.append(chunk_text).constant("block", needs.block).fill("chunk_size", needs.chunk_size);
}

} // namespace rill::detail
