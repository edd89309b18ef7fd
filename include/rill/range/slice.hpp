// Parts of a range.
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

} // namespace rill::detail
