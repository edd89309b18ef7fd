#include "harness/parallel.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace perf {

void for_each_chunk(std::size_t n, const std::function<void(std::size_t, std::size_t)>& body) {
    tbb::parallel_for(std::size_t{0}, n, chunk_size,
                      [&](std::size_t first) { body(first, std::min(first + chunk_size, n)); });
}

} // namespace perf
