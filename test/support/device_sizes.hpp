// Ranges whose size is on the device.
#pragma once

#include "support.hpp"

namespace support {

/// A value that only the device has.
template <class T>
rill::scalar<T> on_device(T value) {
    return {value, rill::system::default_queue()};
}

template <class R>
auto first_on_device(R&& range, std::size_t count) {
    return range | rill::views::take(on_device(count));
}

template <class T>
std::vector<T> first_on_host(std::vector<T> values, std::size_t count) {
    values.resize(count);
    return values;
}

/// Sizes to try: 0, 1, 2, `capacity`, and those around each size of tile or chunk below it.
inline std::vector<std::size_t> sizes_within(std::size_t capacity) {
    std::vector<std::size_t> sizes{0, 1, 2, capacity};
    for (const std::size_t tile : {96, 256, 1024, 4096, 8192, 8448, 65536})
        if (tile < capacity) sizes.insert(sizes.end(), {tile - 1, tile, tile + 1});
    return sizes;
}

} // namespace support
