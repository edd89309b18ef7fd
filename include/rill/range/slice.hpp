// Parts of a range, and the checked step from iterators to them.
#pragma once

#include <rill/range/buffer_view.hpp>
#include <rill/range/prefix.hpp>

namespace rill::detail {

/// Elements `first`, `first + stride`, ... of `Base`.
template <class Base>
class strided_view : public view_interface<strided_view<Base>> {
public:
    using value_type = typename Base::value_type;
    static constexpr bool writable = Base::writable;

    strided_view() = default;
    strided_view(Base base, std::size_t first, std::int64_t stride, std::size_t size)
        : base_(std::move(base)), first_(first), stride_(stride), size_(size) {}

    /// Asking for the length of the base throws if that is stale.
    std::size_t size() const { return static_cast<void>(length_of(base_)), size_; }

    std::ptrdiff_t start() const {
        const std::ptrdiff_t place = start_of(base_) + static_cast<std::ptrdiff_t>(first_);
        return place / stride_ - (place % stride_ != 0 && (place < 0) != (stride_ < 0));
    }

    auto raw() const
        requires movable_view<Base>
    {
        return strided_view<raw_t<Base>>(raw_of(base_), first_, stride_, size_);
    }

    auto read(const position& at) const { return base_.read(at.mapped(first_, stride_)); }
    void write(const position& at, const auto& value) const { base_.write(at.mapped(first_, stride_), value); }

    void write_back(const position& at, const auto& before, const auto& after) const {
        detail::write_back(base_, at.mapped(first_, stride_), before, after);
    }

private:
    Base base_;
    std::size_t first_ = 0;
    std::int64_t stride_ = 1;
    std::size_t size_ = 0;
};

/// `count` elements from `first`, which must exist. A slice of contiguous memory stays contiguous.
template <view V>
auto slice(const V& whole, std::size_t first, std::size_t count) {
    if constexpr (lies_in_buffer<V>) return whole_of(whole).part(first, count);
    else return strided_view<whole_t<V>>(whole_of(whole), first, 1, count);
}

template <view V>
auto slice(const V& whole, std::size_t first, const extent& count) {
    const std::size_t capacity = capacity_of(whole), start = std::min(first, capacity);
    return prefix_view(slice(whole, start, std::min(count.most(), capacity - start)), count);
}

template <view V>
auto slice(const V& whole, const extent& first, const extent& count) {
    return shifted_view<whole_t<V>>(whole_of(whole), first, false, count);
}

/// The same range, with a short formula for its size. Where each range is made from the one before, as in a loop, the
/// formula would grow without end. So a launch puts the value of a long one in a cell.
template <view V>
V with_short_formula(V range) {
    if constexpr (device_sized_range<V>) {
        constexpr std::size_t most_cells = 4;
        std::size_t cells = 0;
        range.length().for_each_cell([&](const access&) { ++cells; });
        if (cells > most_cells) return {range.whole(), extent_of(range.count(), capacity_of(range))};
    }
    return range;
}

/// The same elements, with a size that the host knows. It waits for that if need be.
template <view V>
auto settled(const V& range, optional_queue queue) {
    if constexpr (sized_device_range<V>) return range;
    else return slice(range, 0, known(length_of(range), queue));
}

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
        refuse("an iterator is at ", at.index(), ", outside its range of ", most_of(size), " elements");
    return minus(size, static_cast<std::size_t>(at.index()));
}

/// `role` names the elements in the error if there are fewer than `count`.
inline void require_room(std::size_t room, std::size_t count, const char* role) {
    if (count > room) refuse(role, " has ", room, " elements, but ", count, " are needed");
}

/// It waits if the size of the iterator's range is on the device.
template <device_iterator I>
void require_room(const I& first, std::size_t count, const char* role) {
    require_room(known(room_at(first)), count, role);
}

/// The `count` elements from `first`. Where only the device can tell that there are fewer, it gives those that there
/// are, and the kernel that runs on them reports the error. `role` names the range in the error, and the device's error
/// speaks of an output if `role` contains that word.
template <device_iterator I, any_length Length>
auto counted(const I& first, const Length& count, const char* role) {
    const auto room = room_at(first);
    const auto index = static_cast<std::size_t>(first.index());
    require_room(most_of(room), extent(finite(count)).least(), role);
    if constexpr (std::same_as<decltype(shorter(room, count)), std::size_t>) {
        return slice(first.whole(), index, count);
    } else {
        const bool is_output = std::string_view(role).find("output") != std::string_view::npos;
        return slice(first.whole(), index,
                     extent(count).fitted_into(room, is_output ? fault::short_output : fault::short_input));
    }
}

template <device_iterator I>
auto counted(const I& first, int count, const char* role) {
    return counted(first, static_cast<std::size_t>(count), role);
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
    if (!same_range(first.whole(), last.whole())) refuse("first and last are iterators of different ranges");
    if (last < first) refuse("first is at ", first.index(), ", after last at ", last.index());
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
