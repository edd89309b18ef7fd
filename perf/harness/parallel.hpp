// Loops over all host cores, behind an interface that keeps TBB out of the CUDA compiler's sight.
#pragma once

#include <cstddef>
#include <functional>

namespace perf {

inline constexpr std::size_t chunk_size = std::size_t{1} << 16;

// Calls body(first, last) concurrently on the pieces of [0, n). Each starts at a multiple of chunk_size.
void for_each_chunk(std::size_t n, const std::function<void(std::size_t, std::size_t)>& body);

} // namespace perf
