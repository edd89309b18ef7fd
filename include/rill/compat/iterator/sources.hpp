// Iterators that touch no memory.
#pragma once

#include <rill/compat/iterator/facade.hpp>

#include <rill/range/factories.hpp>
#include <rill/range/transform.hpp>

namespace boost::compute {
namespace detail {

/// An iterator whose place is a number.
template <class Derived, class T, class Reference = element_proxy<Derived, T>>
class numbered_iterator : public iterator_facade<Derived, T, Reference> {
public:
    explicit numbered_iterator(size_t index = 0) : index_(index) {}

    size_t get_index() const { return index_; }

    void advance(std::ptrdiff_t n) { index_ += static_cast<size_t>(n); }
    std::ptrdiff_t distance_from(const numbered_iterator& other) const {
        return static_cast<std::ptrdiff_t>(index_ - other.index_);
    }

private:
    size_t index_;
};

} // namespace detail

/// The same value at every place.
template <class T>
class constant_iterator : public detail::numbered_iterator<constant_iterator<T>, T, T> {
public:
    constant_iterator() = default;
    explicit constant_iterator(const T& value, size_t index = 0)
        : constant_iterator::numbered_iterator(index), value_(value) {}

    T operator*() const { return value_; }
    auto whole() const { return rill::views::repeat(value_); }
    auto text_at(const auto&) const { return detail::meta_kernel::make_lit(value_); }

private:
    T value_{};
};

/// Consecutive numbers.
template <class T>
class counting_iterator : public detail::iterator_facade<counting_iterator<T>, T, T> {
    using wide = std::conditional_t<std::integral<T>, std::uint64_t, double>;

public:
    counting_iterator() = default;
    counting_iterator(T first) : first_(first) {}

    T operator*() const { return static_cast<T>(static_cast<wide>(first_) + static_cast<wide>(moved_)); }
    void advance(std::ptrdiff_t n) { moved_ += n; }
    std::ptrdiff_t distance_from(const counting_iterator& other) const {
        return static_cast<std::ptrdiff_t>(static_cast<wide>(first_) - static_cast<wide>(other.first_)) + moved_ -
               other.moved_;
    }
    auto whole() const { return rill::detail::iota_view<T>(**this, rill::detail::unbounded); }
    auto text_at(const auto& index) const { return detail::offset_text(**this, index); }

private:
    T first_{};
    std::ptrdiff_t moved_ = 0; ///< apart from `first_`, so that distances are exact where a `T` would wrap or round
};

/// What a function without parameters gives, anew at every place.
template <class F>
class function_input_iterator
    : public detail::numbered_iterator<function_input_iterator<F>, typename result_of<F()>::type> {
public:
    function_input_iterator() = default;
    explicit function_input_iterator(const F& function, size_t index = 0)
        : function_input_iterator::numbered_iterator(index), function_(function) {}

    auto whole() const {
        return rill::views::transform(rill::views::iota(size_t{0}),
                                      [function = *function_](const auto&) { return detail::trace(function); });
    }
    auto text_at(const auto&) const { return (*function_)(); }

private:
    rill::detail::function_box<F> function_;
};

namespace detail {

/// `discard_iterator` with the `value_type` that Rill expects of an output that takes anything.
class discarder : public numbered_iterator<discarder, rill::detail::anything> {
public:
    using numbered_iterator::numbered_iterator;

    static rill::detail::discard_view whole() { return {}; }
};

} // namespace detail

/// An output that keeps nothing.
class discard_iterator : public detail::numbered_iterator<discard_iterator, rill::detail::anything> {
public:
    using value_type = void;

    discard_iterator(size_t index = 0) : numbered_iterator(index) {}

    static rill::detail::discard_view whole() { return {}; }

    /// A place that may be assigned a number, in a compound literal.
    static auto text_at(const auto&) { return detail::meta_kernel::make_expr<long_>("((long[1]){0})[0]"); }
};

/// @name Factories
/// @{
template <class T>
constant_iterator<T> make_constant_iterator(const T& value, size_t index = 0) {
    return constant_iterator<T>(value, index);
}
template <class T>
counting_iterator<T> make_counting_iterator(T first) {
    return first;
}
template <class F>
function_input_iterator<F> make_function_input_iterator(const F& function, size_t index = 0) {
    return function_input_iterator<F>(function, index);
}
inline discard_iterator make_discard_iterator(size_t index = 0) { return index; }
/// @}

} // namespace boost::compute
