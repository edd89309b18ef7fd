// What only a real GPU can show: sizes past 2^32, and groups that wait for each other while queues compete.
#pragma once

#include <rill/rill.hpp>

#include <iostream>
#include <source_location>

namespace hardware {

namespace views = rill::views;

inline void expect(bool is_right, std::source_location at = std::source_location::current()) {
    if (!is_right) throw std::logic_error(rill::detail::concat(at.file_name(), ':', at.line(), ": wrong result"));
}

/// Whether element `i` of `range` is `formula(i)`, for every `i`. It counts the matches, so an element that the device
/// skips shows as a failure.
bool follows(const auto& range, const auto& formula, const rill::command_queue& queue) {
    const auto is_right = [&](const auto& entry) { return std::get<1>(entry) == formula(std::get<0>(entry)); };
    return rill::count_if(views::enumerate(range), is_right, queue) == range.size();
}

} // namespace hardware
