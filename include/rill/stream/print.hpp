// Streams as text.
#pragma once

#include <rill/algorithm/copy.hpp>

#include <iomanip>
#include <ostream>

namespace rill::detail {

/// A number takes `width` characters, and a value with parts is written `{a, b}`.
template <class T>
void print_element(std::ostream& out, const T& value, int width) {
    if constexpr (plain_number<T>) {
        out << std::setw(width) << +static_cast<representation_t<T>>(value);
    } else {
        const char* separator = "{";
        for_each_part<T>(value,
                         [&](const auto& part) { print_element(out << std::exchange(separator, ", "), part, width); });
        out << '}';
    }
}

template <view V>
std::ostream& print_rows(std::ostream& out, const V& elements, std::size_t row_length) {
    const auto width = static_cast<int>(out.width(0));
    std::size_t printed = 0;
    for (const auto& element : rill::to_host(elements)) {
        print_element<value_t<V>>(out, element, width);
        out << (++printed % row_length == 0 ? '\n' : ' ');
    }
    return out;
}

} // namespace rill::detail
