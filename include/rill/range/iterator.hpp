// The one iterator of all containers and views: a view and an index into it.
#pragma once

#include <rill/range/scalar.hpp>

#include <iterator>

namespace rill {
namespace detail {

/// Moves single elements between the host and a view, and gives its `count()`. Those may take a launch, so
/// `engine/transfer.hpp` defines it.
template <class View>
struct host_access;

/// Stands for one element on the host. Making one reads the element, and assigning to it writes: each is a blocking
/// transfer. One that `auto` has put in a variable is a copy of the value, and cannot be assigned to.
template <class View>
class element_reference {
public:
    using value_type = typename View::value_type;

    element_reference(View view, std::size_t index)
        : view_(std::move(view)), index_(index), value_(host_access<View>::read(view_, index_)) {}
    element_reference(const element_reference&) = default;
    ~element_reference() = default;

    operator value_type() const { return value_; }

    // NOLINTBEGIN(misc-unconventional-assign-operator, bugprone-unhandled-self-assignment): a proxy
    value_type operator=(const value_type& value) const&& {
        host_access<View>::write(view_, index_, value);
        return value;
    }

    value_type operator=(const element_reference& other) const&& { return std::move(*this) = other.value_; }

    RILL_DETAIL_FORBID(class T, void operator=(const T&) &,
                       "this variable names an element of a container. Declare it as a plain type to have a "
                       "value, or write v[i] = x");
    // NOLINTEND(misc-unconventional-assign-operator, bugprone-unhandled-self-assignment)

    friend void swap(element_reference&& a, element_reference&& b) {
        host_access<View>::write(a.view_, a.index_, b.value_);
        host_access<View>::write(b.view_, b.index_, a.value_);
    }

private:
    View view_;
    std::size_t index_;
    value_type value_;
};

/// Where a view starts in the whole that it is a part of, so that the iterators of two parts can be compared.
template <class View>
constexpr std::ptrdiff_t start_of(const View& part) {
    if constexpr (requires { part.start(); }) return part.start();
    else return 0;
}

/// Whether two contiguous views lie in one buffer.
template <class A, class B>
bool in_one_buffer(const A& a, const B& b) {
    const auto handle = [](const shared_storage& held) { return held ? held->memory.get() : nullptr; };
    return handle(a.window().memory) == handle(b.window().memory);
}

template <class View>
class view_iterator {
public:
    using value_type = typename View::value_type;
    using reference = std::conditional_t<View::writable, element_reference<View>, value_type>;
    using pointer = void;
    using difference_type = std::ptrdiff_t;
    using iterator_category = std::random_access_iterator_tag;

    view_iterator() = default;
    constexpr view_iterator(View view, difference_type index) : view_(std::move(view)), index_(index) {}

    /// From `iterator` to `const_iterator`.
    template <std::convertible_to<View> Other>
    view_iterator(const view_iterator<Other>& other) : view_(other.whole()), index_(other.index()) {}

    /// All of the range that this iterator came from.
    constexpr const View& whole() const { return view_; }
    constexpr difference_type index() const { return index_; }

    reference operator*() const {
        const std::size_t size = known(length_of(view_));
        if (index_ < 0 || static_cast<std::size_t>(index_) >= size)
            refuse("there is no element ", index_, " in a range of ", size);
        return element_reference<View>(view_, static_cast<std::size_t>(index_));
    }
    reference operator[](difference_type n) const { return *(*this + n); }

    constexpr view_iterator& operator+=(difference_type n) { return index_ += n, *this; }
    constexpr view_iterator& operator-=(difference_type n) { return index_ -= n, *this; }
    constexpr view_iterator& operator++() { return *this += 1; }
    constexpr view_iterator& operator--() { return *this -= 1; }
    constexpr view_iterator operator++(int) { return {view_, index_++}; }
    constexpr view_iterator operator--(int) { return {view_, index_--}; }

    friend constexpr view_iterator operator+(view_iterator at, difference_type n) { return at += n; }
    friend constexpr view_iterator operator+(difference_type n, view_iterator at) { return at += n; }
    friend constexpr view_iterator operator-(view_iterator at, difference_type n) { return at -= n; }
    friend constexpr difference_type operator-(const view_iterator& a, const view_iterator& b) {
        if (!a.is_in_range_of(b))
            refuse("these are iterators of different ranges, or one is from before its vector grew");
        return a.place() - b.place();
    }

    friend constexpr bool operator==(const view_iterator& a, const view_iterator& b) {
        return a.is_in_range_of(b) && a.place() == b.place();
    }

    friend constexpr auto operator<=>(const view_iterator& a, const view_iterator& b) { return a - b <=> 0; }

private:
    constexpr difference_type place() const { return start_of(view_) + index_; }

    constexpr bool is_in_range_of(const view_iterator& other) const {
        if constexpr (contiguous_device_range<View>) return in_one_buffer(view_, other.view_);
        else return true;
    }

    View view_;
    difference_type index_ = 0;
};

template <class T>
inline constexpr bool is_view_iterator = false;
template <class View>
inline constexpr bool is_view_iterator<view_iterator<View>> = true;

/// Gives a view with random access its iterators, and one that has a `length()` its `size()` or its `count()`.
template <class View>
struct view_interface : view_base {
    template <class V = View>
        requires std::same_as<decltype(std::declval<const V&>().length()), std::size_t>
    std::size_t size() const {
        return self().length();
    }

    scalar<std::size_t> count(optional_queue queue = {}) const
        requires device_sized_range<View>
    {
        return host_access<View>::count(self(), queue);
    }

    auto begin() const
        requires indexed_device_range<View>
    {
        return view_iterator<View>(self(), 0);
    }
    auto end() const
        requires sized_device_range<View>
    {
        return view_iterator<View>(self(), static_cast<std::ptrdiff_t>(self().size()));
    }
    bool empty() const
        requires sized_device_range<View>
    {
        return self().size() == 0;
    }
    auto operator[](std::size_t index) const { return begin()[static_cast<std::ptrdiff_t>(index)]; }
    RILL_DETAIL_FORBID(class Index, void operator[](const traced<Index>&) const,
                       "a device function cannot index a view. Capture rill::span(v) of its container, and index that");

private:
    const View& self() const { return static_cast<const View&>(*this); }
};

struct discard_view : view_base {
    using value_type = anything;
    static constexpr bool writable = true;
    static constexpr std::size_t size() { return unbounded; }
};

} // namespace detail

/// An iterator into a container or a view. It knows where its range ends, and keeps that range's memory alive.
template <class I>
concept device_iterator = detail::is_view_iterator<I>;

template <class I>
concept device_output_iterator =
    device_iterator<I> && std::remove_cvref_t<decltype(std::declval<I>().whole())>::writable;

namespace detail {

template <class I>
concept host_iterator = std::input_or_output_iterator<I> && !device_iterator<I>;

template <class R>
concept host_range = !device_range<R> && requires(R& range) {
    { std::begin(range) } -> host_iterator;
    std::end(range);
};

template <class R>
concept unsized_range = device_range<R> && !indexed_device_range<R>;

} // namespace detail

/// An output that keeps nothing. An algorithm's result minus `discard` is the number of elements that it gave.
inline constexpr detail::view_iterator<detail::discard_view> discard({}, 0);

} // namespace rill
