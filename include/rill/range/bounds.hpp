// The checked steps from iterators to ranges, and from a count of outputs back to an iterator.
#pragma once

#include <rill/range/slice.hpp>
#include <rill/runtime/call_scope.hpp>

namespace rill::detail {

/// The trace of reading one element. Its buffers and numbers tell which range this is.
template <view V>
trace trace_of_reading(const V& range) {
    recorder probe;
    probe.block(nullptr, {}, [&] {
        raw_of(range).read({unpack<std::size_t>(probe.emit(op::parameter, type_of<std::size_t>()))});
        return no_node;
    });
    return probe.recorded();
}

/// Whether these are views of one range, so that an iterator of each may form a range.
template <view V>
bool same_range(const V& a, const V& b) {
    if constexpr (contiguous_device_range<V>) {
        return in_one_buffer(a, b);
    } else {
        const auto handle = [](const shared_memory& held) {
            return held ? std::pair(held->allocation, held->origin) : std::pair<const void*, std::size_t>();
        };
        const trace x = trace_of_reading(a), y = trace_of_reading(b);
        const auto same_number = [](const number& m, const number& n) { return m.bits == n.bits; };
        const auto same_memory = [&](const access& m, const access& n) {
            return handle(m.memory) == handle(n.memory) && m.offset == n.offset;
        };
        return std::equal(x.numbers.begin(), x.numbers.end(), y.numbers.begin(), y.numbers.end(), same_number) &&
               std::equal(x.accesses.begin(), x.accesses.end(), y.accesses.begin(), y.accesses.end(), same_memory);
    }
}

/// How many elements there are from `at` to the end of its range.
template <device_iterator I>
auto room_at(const I& at) {
    const auto size = length_of(at.whole());
    if (at.index() < 0 || static_cast<std::size_t>(at.index()) > most_of(size))
        refuse_call("an iterator is at ", at.index(), ", outside its range of ", most_of(size), " elements");
    return minus(size, static_cast<std::size_t>(at.index()));
}

/// `role` names the elements in the error if there are fewer than `count`.
inline void require_room(std::size_t room, std::size_t count, const char* role) {
    if (count > room) refuse_call(role, " has ", room, " elements, but ", count, " are needed");
}

/// It waits if the size of the iterator's range is on the device.
template <device_iterator I>
void require_room(const I& first, std::size_t count, const char* role) {
    require_room(known(room_at(first)), count, role);
}

/// The `count` elements from `first`. Where only the device can tell that there are fewer, it gives those that there
/// are, and the kernel that runs on them reports the fault `if_short`.
template <device_iterator I, any_length Length>
auto counted(const I& first, const Length& count, const char* role, fault if_short = fault::short_input) {
    const auto room = room_at(first);
    const auto index = static_cast<std::size_t>(first.index());
    require_room(most_of(room), extent(finite(count)).least(), role);
    if constexpr (std::same_as<decltype(shorter(room, count)), std::size_t>) return slice(first.whole(), index, count);
    else return slice(first.whole(), index, extent(count).fitted_into(room, if_short));
}

/// `counted`, for the elements that a call writes.
template <device_iterator I, any_length Length>
auto output_at(const I& out, const Length& count, const char* role = "the output") {
    return counted(out, count, role, fault::short_output);
}

/// The elements from `first` to the end of its range, but no more than `most`.
template <device_iterator I>
auto onward(const I& first, std::size_t most = unbounded) {
    return slice(first.whole(), static_cast<std::size_t>(first.index()), shorter(room_at(first), most));
}

/// The elements from `first` up to `last`. It refuses iterators that are stale, of two ranges or in the wrong order.
template <device_iterator I>
auto between(const I& first, const I& last) {
    room_at(first); // which refuses one that is stale
    if (!same_range(first.whole(), last.whole())) refuse_call("first and last are iterators of different ranges");
    if (last < first) refuse_call("first is at ", first.index(), ", after last at ", last.index());
    return counted(first, static_cast<std::size_t>(last - first), "the range from first");
}

/// `at + count`.
template <class I>
I advanced(const I& at, std::size_t count) {
    return at + static_cast<std::ptrdiff_t>(count);
}

/// What an algorithm gives for `count` outputs from `out`: their end, or if the count is on the device, their range.
template <device_iterator I>
I end_after(const I& out, std::size_t count) {
    return advanced(out, count);
}

template <device_iterator I>
auto end_after(const I& out, const extent& count) {
    const extent written = shorter(count, room_at(out)).unchecked();
    return with_short_formula(slice(out.whole(), static_cast<std::size_t>(out.index()), written));
}

template <class I, class... Lengths>
using end_t = decltype(end_after(std::declval<const I&>(), std::declval<std::common_type_t<Lengths...>>()));

/// `end_after` for a count from `run_counting`. One on the host may exceed the room at `out`, which is refused here.
template <device_iterator I, any_length Length>
end_t<I, Length> end_of_written(const I& out, const Length& count, const char* role = "the output") {
    if constexpr (std::same_as<Length, extent>) return slice(out.whole(), static_cast<std::size_t>(out.index()), count);
    else return require_room(out, count, role), advanced(out, count);
}

} // namespace rill::detail
