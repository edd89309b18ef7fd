// Orders a program's own commands with Rill's work on a range or a scalar.
#pragma once

#include <rill/algorithm/algorithm.hpp>
#include <rill/engine/operands.hpp>

namespace rill {
namespace detail {

template <class Data>
concept device_data = device_range<Data> || is_scalar<std::remove_cvref_t<Data>>;

/// All the memory that a read of `data` touches, including that of a size on the device.
template <device_data Data>
std::vector<storage*> memory_of(Data& data) {
    std::vector<storage*> found;
    const auto add = [&](const access& each) {
        if (each.memory) found.push_back(static_cast<storage*>(each.memory.get()));
    };
    if constexpr (device_range<Data>) {
        const auto range = view_of(data);
        if constexpr (lies_in_buffer<view_t<Data>>)
            add({whole_of(range).window().memory, nullptr, 0, 0, {}, access::uses::read});
        else std::ranges::for_each(accesses_of(range).accesses, add);
        extent(source_size(range)).for_each_cell(add);
    } else if (data.cell().memory) {
        found.push_back(data.cell().memory.get());
    }
    return found;
}

event event_of(std::span<storage* const> memory);
void start_after(const wait_list& events, std::span<storage* const> memory);

} // namespace detail

/// An event for all the work that Rill has enqueued so far on a container, a view or a scalar. That
/// work is sent to the device, so commands on any queue may wait for the event.
template <detail::device_data Data>
[[nodiscard]] event event_of(Data&& data) {
    return detail::event_of(detail::memory_of(data));
}

/// Makes Rill's next work on a container, a view or a scalar start after these events. It does not wait for them.
template <detail::device_data Data>
void start_after(const wait_list& events, Data&& data) {
    detail::start_after(events, detail::memory_of(data));
}

} // namespace rill

#ifndef RILL_COMPILED
#include <rill/algorithm/events.ipp>
#endif
