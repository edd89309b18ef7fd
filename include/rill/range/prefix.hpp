// `prefix_view` and `shifted_view`, which give any view a size, or a start, that is on the device.
#pragma once

#include <rill/range/iterator.hpp>
#include <rill/range/raw.hpp>
#include <rill/range/write_back.hpp>

namespace rill::detail {

/// The first `length` elements of `Whole`. The host knows the size of `Whole`, and the device that of the prefix.
template <class Whole>
class prefix_view : public view_interface<prefix_view<Whole>> {
public:
    using value_type = typename Whole::value_type;
    static constexpr bool writable = Whole::writable;

    prefix_view() = default;
    prefix_view(Whole whole, extent length) : whole_(std::move(whole)), length_(std::move(length)) {}

    /// Asking for the size of the whole throws if that is stale.
    const extent& length() const { return static_cast<void>(whole_.size()), length_; }

    const Whole& whole() const { return whole_; }
    std::ptrdiff_t start() const { return start_of(whole_); }

    auto raw() const
        requires movable_view<Whole>
    {
        return prefix_view<raw_t<Whole>>(raw_of(whole_), length_);
    }

    auto read(const position& at) const { return whole_.read(at); }
    void write(const position& at, const auto& value) const { whole_.write(at, value); }

    void write_back(const position& at, const auto& before, const auto& after) const {
        detail::write_back(whole_, at, before, after);
    }

private:
    Whole whole_;
    extent length_;
};

/// The view that `range` is a prefix of, or else `range`.
template <view V>
const V& whole_of(const V& range) {
    return range;
}

template <class Whole>
const Whole& whole_of(const prefix_view<Whole>& range) {
    return range.whole();
}

template <view V>
using whole_t = std::remove_cvref_t<decltype(whole_of(std::declval<const V&>()))>;

/// A view whose elements lie side by side in one buffer. Its size may be on the device.
template <class V>
concept lies_in_buffer = contiguous_device_range<whole_t<V>>;

/// `length` elements of `Base`, from `first` on, or from there backward.
template <class Base>
class shifted_view : public view_interface<shifted_view<Base>> {
public:
    using value_type = typename Base::value_type;
    static constexpr bool writable = Base::writable;

    shifted_view() = default;
    shifted_view(Base base, extent first, bool is_backward, extent length)
        : base_(std::move(base)), first_(std::move(first)), length_(std::move(length)), is_backward_(is_backward) {}

    const extent& length() const { return static_cast<void>(length_of(base_)), length_; }

    auto raw() const
        requires movable_view<Base>
    {
        return shifted_view<raw_t<Base>>(raw_of(base_), first_, is_backward_, length_);
    }

    auto read(const position& at) const { return base_.read(in_base(at)); }
    void write(const position& at, const auto& value) const { base_.write(in_base(at), value); }

    void write_back(const position& at, const auto& before, const auto& after) const {
        detail::write_back(base_, in_base(at), before, after);
    }

private:
    position in_base(const position& at) const {
        const traced<std::size_t> first = value_of(first_), index = at.index();
        return {.i = is_backward_ ? first - index : first + index,
                .rows = at.rows ? rows_key(at.rows, at.offset, at.step, is_backward_) : 0};
    }

    Base base_;
    extent first_, length_;
    bool is_backward_ = false;
};

} // namespace rill::detail
