#pragma once

#include <rill/core/message.hpp>

#include <array>
#include <charconv>

namespace rill::detail {

[[gnu::noinline]] RILL_BODY std::string joined(std::initializer_list<text_part> parts) {
    std::string text;
    for (const text_part& each : parts) each.append(text, each.value);
    return text;
}

std::string shortest_digits(std::floating_point auto value) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

RILL_BODY std::string spelled(float value) { return shortest_digits(value); }
RILL_BODY std::string spelled(double value) { return shortest_digits(value); }
RILL_BODY std::string spelled(long double value) { return shortest_digits(value); }

} // namespace rill::detail
