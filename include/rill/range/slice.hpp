// Parts of a range, and the checked step from iterators to them.
#pragma once

#include <rill/range/buffer_view.hpp>
#include <rill/range/raw.hpp>
#include <rill/range/write_back.hpp>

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

    /// The base is asked too, since it refuses that if it is stale.
    std::size_t size() const { return static_cast<void>(base_.size()), size_; }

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
    if constexpr (contiguous_device_range<V>) return whole.part(first, count);
    else return strided_view<V>(whole, first, 1, count);
}

/// What reading an element of a view with a size does, which tells what the view is made of.
template <view V>
trace trace_of_reading(const V& range) {
    recorder probe;
    probe.block(nullptr, {}, [&] {
        raw_of(range).read({unpack<std::size_t>(probe.emit(op::parameter, type_of<std::size_t>()))});
        return no_node;
    });
    return probe.recorded();
}

/// Whether the iterators of the two may form a range.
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
std::size_t room_at(const I& at) {
    const std::size_t size = at.whole().size();
    if (at.index() < 0 || static_cast<std::size_t>(at.index()) > size)
        refuse("an iterator is at ", at.index(), ", outside its range of ", size, " elements");
    return size - static_cast<std::size_t>(at.index());
}

/// `role` names the elements in the error if there are fewer than `count`.
template <device_iterator I>
void require_room(const I& first, std::size_t count, const char* role) {
    if (count > room_at(first)) refuse(role, " has ", room_at(first), " elements, but ", count, " are needed");
}

/// The `count` elements from `first`.
template <device_iterator I>
auto counted(const I& first, std::size_t count, const char* role) {
    require_room(first, finite(count), role);
    return slice(first.whole(), static_cast<std::size_t>(first.index()), count);
}

/// The elements from `first` to the end of its range, but no more than `most`.
template <device_iterator I>
auto onward(const I& first, std::size_t most = unbounded) {
    const std::size_t room = room_at(first);
    return slice(first.whole(), static_cast<std::size_t>(first.index()), std::min(room, most));
}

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

/// The end of `count` outputs from `out`, or the error that they did not all fit.
template <device_iterator I>
I end_of_written(const I& out, std::size_t count, const char* role = "the output") {
    require_room(out, count, role);
    return advanced(out, count);
}

} // namespace rill::detail
