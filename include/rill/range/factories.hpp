// Views that compute their elements and touch no memory: `iota` and `repeat`.
#pragma once

#include <rill/range/inner_views.hpp>
#include <rill/range/iterator.hpp>
#include <rill/range/raw.hpp>
#include <rill/trace/control.hpp>

namespace rill {
namespace detail {

template <class T>
class iota_view : public view_interface<iota_view<T>> {
public:
    using value_type = T;
    static constexpr bool writable = false;

    iota_view() = default;
    iota_view(T first, std::size_t size) : first_(first), size_(size) {}

    std::size_t size() const { return size_; }
    std::ptrdiff_t start() const { return std::integral<T> ? static_cast<std::ptrdiff_t>(first_) : 0; }
    traced<T> read(const position& at) const { return traced<T>(first_ + traced<T>(at.index())); }

private:
    T first_{};
    std::size_t size_ = 0;
};

template <class T>
class repeat_view : public view_interface<repeat_view<T>> {
public:
    using value_type = T;
    static constexpr bool writable = false;

    repeat_view() = default;
    repeat_view(const T& value, std::size_t size) : value_(value), size_(size) {}

    std::size_t size() const { return size_; }
    auto read(const position&) const { return convert<T>(value_); }

    auto raw() const {
        words_t<T> words;
        std::memcpy(words.data(), static_cast<const void*>(&value_), sizeof words);
        return repeat_view<words_t<T>>(words, size_);
    }

private:
    T value_ = zeroed<T>();
    std::size_t size_ = 0;
};

/// A count from the user, which may be of a signed type.
template <std::integral Count>
std::size_t checked_count(Count count, const char* what) {
    if (std::cmp_less(+count, 0)) refuse(what, " is ", count, ", but must not be negative");
    return std::min<std::size_t>(static_cast<std::size_t>(count), unbounded);
}

struct iota_factory {
    template <std::integral T>
    auto operator()(T first) const {
        return iota_view<T>(first, unbounded);
    }

    template <std::integral First, std::integral Last>
        requires(!any_traced<First, Last>)
    auto operator()(First first, Last last) const {
        using type = std::common_type_t<First, Last>;
        if (std::cmp_less(+last, +first)) refuse("views::iota starts at ", +first, ", after its end at ", +last);
        const auto size = static_cast<std::uint64_t>(last) - static_cast<std::uint64_t>(first);
        return iota_view<type>(static_cast<type>(first), checked_count(size, "the size"));
    }

    template <loop_bound First, loop_bound Last>
        requires any_traced<First, Last>
    auto operator()(const First& first, const Last& last) const {
        using type = common_t<First, Last>;
        const auto is_backward = is_below(last, first);
        check_expectation(use_as<bool>(!is_backward), "views::iota starts after its end");
        const auto size = cast<std::size_t>(last) - cast<std::size_t>(first);
        return inner_iota<type>(traced<type>(first), where(is_backward, fixed(std::size_t{0}), size));
    }
};

struct repeat_factory {
    template <std::copy_constructible T, std::integral Count = std::size_t>
    auto operator()(const T& value, Count count = unbounded) const {
        return repeat_view<T>(value, checked_count(count, "the count of views::repeat"));
    }
};

} // namespace detail

namespace views {

/// `iota(first, last)`: the integers from `first` up to `last`, in their common type. Without `last` it never ends.
/// With a traced bound, it is a range for the algorithms inside a device function.
inline constexpr detail::iota_factory iota;

/// `repeat(value, count)`. Without `count` it never ends.
inline constexpr detail::repeat_factory repeat;

} // namespace views
} // namespace rill
