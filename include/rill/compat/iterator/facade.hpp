// What the drop-in's iterators share. Each can be three things: an iterator of Rill's, through `whole()` and `index()`;
// text in a `meta_kernel`, through `[]` with an expression; and a way to single elements from the host.
#pragma once

#include <rill/compat/text/traced_call.hpp>

#include <rill/engine/transfer.hpp>

namespace boost::compute {
namespace detail {

template <class I>
concept own_iterator = std::same_as<typename I::drop_in_iterator, I>;

/// An iterator whose `whole()` starts where it points. Two of them have different views, so Rill cannot measure their
/// distance, and needs the `between` below.
template <class I>
concept view_starter = own_iterator<I> && I::starts_its_view;

} // namespace detail
} // namespace boost::compute

template <boost::compute::detail::own_iterator I>
inline constexpr bool rill::detail::is_view_iterator<I> = true;

namespace boost::compute {

/// Whether `I` points into the device. Programs specialise it for their own iterators.
template <class I>
struct is_device_iterator : boost::integral_constant<bool, rill::device_iterator<I>> {};
template <class I>
struct is_device_iterator<const I> : is_device_iterator<I> {};

namespace detail {

/// The number of elements from `first` to `last`.
template <class I>
size_t iterator_range_size(const I& first, const I& last) {
    const auto distance = std::distance(first, last);
    if (distance < 0) refuse("first is ", -distance, " elements after last");
    return static_cast<size_t>(distance);
}

/// Rill's algorithms find this by argument-dependent lookup.
template <rill::device_iterator I>
    requires view_starter<I>
auto between(const I& first, const I& last) {
    return rill::detail::counted(first, detail::iterator_range_size(first, last), "the range from first");
}

/// The element at `at`, whose type needs no default constructor.
template <rill::device_iterator I>
auto read_element(const I& at, optional_queue queue) {
    using T = typename I::value_type;
    auto element = rill::detail::zeroed<T>();
    rill::detail::download(rill::detail::counted(at, std::size_t{1}, "the range"), std::addressof(element), queue);
    return element;
}

template <rill::device_iterator I>
void write_element(const I& at, const typename I::value_type& value, optional_queue queue) {
    rill::detail::upload(std::addressof(value), rill::detail::counted(at, std::size_t{1}, "the range"), queue);
}

/// Stands for one element on the host. Making one reads the element, and assigning to it writes: each is a blocking
/// transfer. One that `auto` has put in a variable is a copy of the value, and cannot be assigned to.
template <class I, class T>
class element_proxy {
public:
    using value_type = T;
    using result_type = T;

    /// A place past the end has an address, and a name in a kernel's text, but no value.
    explicit element_proxy(I at) : at_(std::move(at)) {
        if (std::cmp_less(at_.index(), at_.whole().size()) && at_.index() >= 0)
            value_.emplace(detail::read_element(at_, {}));
    }

    element_proxy(const element_proxy&) = default;
    ~element_proxy() = default;

    T fetch() const { return value_ ? *value_ : detail::read_element(at_, {}); }
    operator T() const { return fetch(); }

    T operator=(const T& value) const&& { return stored(value); }
    T operator=(const element_proxy& other) const&& { // NOLINT(bugprone-unhandled-self-assignment)
        return stored(other.fetch());
    }
    T operator+=(const T& value) const&& { return stored(static_cast<T>(fetch() + value)); }
    T operator-=(const T& value) const&& { return stored(static_cast<T>(fetch() - value)); }
    T operator++() const&& { return std::move(*this) += 1; }
    T operator--() const&& { return std::move(*this) -= 1; }
    T operator++(int) const&& { return std::move(*this) += 1, fetch(); }
    T operator--(int) const&& { return std::move(*this) -= 1, fetch(); }

    RILL_DETAIL_FORBID(class U, void operator=(const U&) &,
                       "this variable names an element of a container. Declare it with the element's type to have a "
                       "value, or write v[i] = x");

    I operator&() const { return at_; }

    // Numbers compare through the conversion, which the operator templates of classes would not consider.
    template <std::convertible_to<T> U>
        requires std::is_class_v<T>
    bool operator==(const U& other) const {
        return fetch() == static_cast<T>(other);
    }
    template <std::convertible_to<T> U>
        requires std::is_class_v<T>
    std::weak_ordering operator<=>(const U& other) const {
        const T a = fetch(), b = other;
        return a < b ? std::weak_ordering::less : b < a ? std::weak_ordering::greater : std::weak_ordering::equivalent;
    }

    friend std::ostream& operator<<(std::ostream& stream, const element_proxy& element) {
        return stream << element.fetch();
    }
    friend meta_kernel& operator<<(meta_kernel& k, const element_proxy& element) {
        return k << element.at_[meta_kernel::make_var<uint_>("0")];
    }

private:
    T stored(const T& value) const { return detail::write_element(at_, value, {}), value; }

    I at_;
    std::optional<T> value_;
};

/// `Derived` gives `advance(n)`, `distance_from(other)`, `whole()` and `text_at(index)`.
template <class Derived, class T, class Reference = element_proxy<Derived, T>>
class iterator_facade {
public:
    using drop_in_iterator = Derived;
    using value_type = T;
    using reference = Reference;
    using pointer = T*;
    using difference_type = std::ptrdiff_t;
    using iterator_category = std::random_access_iterator_tag;

    static constexpr bool starts_its_view = true;
    static constexpr difference_type index() { return 0; }

    reference operator*() const { return reference(self()); }

    /// With a number, the element. With an expression, the element's text.
    template <class Index>
    auto operator[](const Index& at) const {
        if constexpr (std::convertible_to<Index, difference_type>) return *(self() + static_cast<difference_type>(at));
        else return self().text_at(at);
    }

    Derived& operator+=(difference_type n) { return self().advance(n), self(); }
    Derived& operator-=(difference_type n) { return *this += -n; }
    Derived& operator++() { return *this += 1; }
    Derived& operator--() { return *this -= 1; }
    Derived operator++(int) { return std::exchange(self(), self() + 1); }
    Derived operator--(int) { return std::exchange(self(), self() - 1); }

    friend Derived operator+(Derived at, difference_type n) { return at += n; }
    friend Derived operator+(difference_type n, Derived at) { return at += n; }
    friend Derived operator-(Derived at, difference_type n) { return at -= n; }
    friend difference_type operator-(const Derived& a, const Derived& b) { return a.distance_from(b); }
    friend bool operator==(const Derived& a, const Derived& b) {
        if constexpr (!Derived::starts_its_view)
            if (!a.shares_memory_with(b)) return false;
        return a - b == 0;
    }
    friend std::strong_ordering operator<=>(const Derived& a, const Derived& b) { return a - b <=> 0; }

private:
    Derived& self() { return static_cast<Derived&>(*this); }
    const Derived& self() const { return static_cast<const Derived&>(*this); }
};

/// `first + index`, as text.
template <class T, class Index>
auto offset_text(T first, Index index) {
    return printed<T>([first, index](meta_kernel& k) { k << '(' << k.constant(first) << " + (" << index << "))"; });
}

/// The text of the element `index` places from `at`, in memory of an address space.
template <rill::device_iterator I, class Index>
auto memory_text(const I& at, Index index, memory_object::address_space space = memory_object::global_memory) {
    using T = typename I::value_type;
    return printed<T>([window = at.whole().window(), first = at.index(), index, space](meta_kernel& k) {
        k << k.pointer_to<T>(window.memory, space) << '[';
        k << offset_text(static_cast<long_>(window.offset) + first, index) << ']';
    });
}

/// The text that reads element `index` of one of Rill's lazy views.
template <class View, class Index>
auto view_text(View view, Index index) {
    return printed<typename View::value_type>(
        [view, index](meta_kernel& k) { k.insert_call(k.reader_of(view), index); });
}

/// The text of the element `index` places from `at`, which may be an iterator of Rill's.
template <class I>
auto element_text(const I& at, const auto& index) {
    if constexpr (!rill::device_iterator<I> || own_iterator<I>) return at[index];
    else if constexpr (rill::contiguous_device_range<decltype(at.whole())>) return memory_text(at, index);
    else return view_text(rill::detail::onward(at), index);
}

/// The elements from a program's own iterator on, reached through the text that it writes.
template <class I>
class text_view : public rill::detail::view_interface<text_view<I>> {
public:
    using value_type = std::iter_value_t<I>;
    static constexpr bool writable = true;

    explicit text_view(I first) : first_(std::move(first)) {}

    static constexpr size_t size() { return rill::detail::unbounded; }

    auto read(const rill::detail::position& at) const {
        return traced_call::of<value_type>(
            nullptr, [&](const auto& i) { return first_[i]; }, at.index());
    }
    void write(const rill::detail::position& at, const auto& value) const {
        const auto assign = [&](const auto& i, const auto& x) {
            return printed<bool>([=, this](meta_kernel& k) { k << first_[i] << " = " << x << ", true"; });
        };
        traced_call::of<bool>(nullptr, assign, at.index(), value);
    }

private:
    I first_;
};

/// Makes a program's own iterator one of the drop-in's.
template <class I>
class adopted_iterator : public iterator_facade<adopted_iterator<I>, std::iter_value_t<I>> {
public:
    explicit adopted_iterator(I original) : original_(std::move(original)) {}

    const I& original() const { return original_; }

    void advance(std::ptrdiff_t n) { std::advance(original_, n); }
    std::ptrdiff_t distance_from(const adopted_iterator& other) const {
        return std::distance(other.original_, original_);
    }
    auto whole() const { return text_view<I>(original_); }
    auto text_at(const auto& index) const { return original_[index]; }

private:
    I original_;
};

template <class I>
concept foreign_iterator = is_device_iterator<I>::value && !rill::device_iterator<I>;

/// All that there is from `at` on, as one of Rill's views.
template <class I>
auto view_from(const I& at) {
    if constexpr (foreign_iterator<I>) return text_view<I>(at);
    else if constexpr (view_starter<I>) return at.whole();
    else return rill::detail::onward(at);
}

/// `at`, for elements that indices from data will pick. A vector's spare capacity is not among them.
template <class I>
I for_indexing(const I& at) {
    if constexpr (requires {
                      { at.stopping_at_size() } -> std::same_as<I>;
                  })
        return at.stopping_at_size();
    else return at;
}

} // namespace detail
} // namespace boost::compute
