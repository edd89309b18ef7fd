// What the drop-in's tests share.
#pragma once

#include <boost/compute.hpp>

#include "../support/support.hpp"

namespace bc = boost::compute;

namespace support {

using ints = std::vector<int>;

template <class Container>
auto on_host(const Container& container) {
    std::vector<typename Container::value_type> elements(container.size());
    bc::copy(container.begin(), container.end(), elements.begin());
    return elements;
}

/// Whether a container on the device has exactly these elements.
template <class Container>
auto has(const Container& container, const std::vector<typename Container::value_type>& want) {
    return same(on_host(container), want);
}

} // namespace support
