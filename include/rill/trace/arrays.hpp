// `std::array`s, and C arrays as members, on the device.
#pragma once

#include <rill/trace/aggregate.hpp>

namespace rill::detail {

template <class Array>
auto& element_of(Array& items, std::size_t index) {
    if (index >= items.size()) refuse("there is no element ", index, " in an array of ", items.size());
    return items.data()[index];
}

template <class T, std::size_t N>
class traced_c_array;

/// A row of a C array that a traced index has chosen. It is a copy, so it cannot be written.
template <class T, std::size_t N>
struct chosen_row : traced_c_array<T, N> {
    decltype(auto) operator[](const auto& index) const { return traced_c_array<T, N>::operator[](index); }
    auto begin() const { return traced_c_array<T, N>::begin(); }
    auto end() const { return traced_c_array<T, N>::end(); }
};

template <class T>
using chosen_t =
    std::conditional_t<std::is_array_v<T>, chosen_row<std::remove_extent_t<T>, std::extent_v<T>>, traced_t<T>>;

/// `items[index]` for an index that is in range, at the price of one comparison for each element.
template <class T>
auto choose_among(const std::vector<const traced_t<T>*>& items, const traced<std::size_t>& index) {
    if constexpr (std::is_array_v<T>) {
        // OpenCL C cannot choose between whole rows, so each column is indexed by itself.
        using element = std::remove_extent_t<T>;
        chosen_row<element, std::extent_v<T>> row{};
        for (std::size_t j = 0; j < row.size(); ++j) {
            std::vector<const traced_t<element>*> column(items.size());
            for (std::size_t i = 0; i < items.size(); ++i) column[i] = &(*items[i])[j];
            row.data()[j] = choose_among<element>(column, index);
        }
        return row;
    } else {
        traced_t<T> chosen = *items[0];
        for (std::size_t i = 1; i < items.size(); ++i) chosen = select<T>(index == fixed(i), *items[i], chosen);
        return chosen;
    }
}

template <class T, class Array, class Index>
auto chosen_element(const Array& items, const traced<Index>& index) {
    const traced<std::size_t> at(index);
    if (tracing()) check_index(use_as<std::size_t>(at), items.size(), fault::array_index);
    else element_of(items, known_value<std::size_t>(at));
    std::vector<const traced_t<T>*> all(items.size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = items.data() + i;
    return choose_among<T>(all, at);
}

/// Stands for a `std::array<T, N>`. A traced index only reads.
template <class T, std::size_t N>
struct traced_array : std::array<traced_t<T>, N> {
    using rill_host_type = std::array<T, N>;

    traced_t<T>& operator[](std::size_t index) { return element_of(*this, index); }
    const traced_t<T>& operator[](std::size_t index) const { return element_of(*this, index); }

    template <std::integral Index>
    std::add_const_t<chosen_t<T>> operator[](const traced<Index>& index) const {
        return chosen_element<T>(*this, index);
    }
};

/// Stands for a member `T[N]`. As on the host, a copy of its struct has elements of its own, and a copy of the member
/// alone is a pointer to them. The two can be told apart because a struct's members are copied as const or moved.
template <class T, std::size_t N>
class traced_c_array {
public:
    using rill_host_type = T[N];
    using element = traced_t<T>;

    traced_c_array() = default;
    traced_c_array(traced_c_array& other) : items_(other.items_) {}

    traced_c_array(const traced_c_array& other) {
        if (other.is_pointer()) items_ = other.items_;
        else copy_from(other);
    }

    traced_c_array(std::initializer_list<element> first) {
        if (first.size() > N) refuse("an array of ", N, " elements cannot hold ", first.size());
        copy_from(first);
    }

    ~traced_c_array() = default;

    traced_c_array& operator=(const traced_c_array& other) { // NOLINT(bugprone-unhandled-self-assignment)
        if (is_pointer()) items_ = other.items_;
        else copy_from(other);
        return *this;
    }

    static constexpr std::size_t size() { return N; }
    element* data() { return items_; }
    const element* data() const { return items_; }
    element* begin() { return items_; }
    const element* begin() const { return items_; }
    element* end() { return items_ + N; }
    const element* end() const { return items_ + N; }

    element& operator[](std::size_t index) { return element_of(*this, index); }
    const element& operator[](std::size_t index) const { return element_of(*this, index); }

    template <std::integral Index>
    std::add_const_t<chosen_t<T>> operator[](const traced<Index>& index) const {
        return chosen_element<T>(*this, index);
    }

    /// @name For structured bindings. `auto [x, y] = array` copies the elements, and is the one that passes an rvalue
    /// @{
    template <std::size_t I>
    element& get() & {
        return items_[I];
    }

    template <std::size_t I>
    const element& get() const& {
        return items_[I];
    }

    template <std::size_t I>
    element get() const&& {
        return std::as_const(items_[I]);
    }
    /// @}

private:
    bool is_pointer() const { return items_ != own_; }

    void copy_from(const auto& elements) {
        element* to = own_;
        for (const element& each : elements) *to++ = each;
    }

    element own_[N]{};
    element* items_ = own_;
};

template <class Host, class Traced, device_type::kinds Kind>
struct array_layout {
    using traced_type = Traced;
    static constexpr auto kind = Kind;

    static void describe(device_type& type) {
        type.name = "array";
        describe_parts<Host>(type);
    }
};

template <class T, std::size_t N>
    requires(N > 0)
struct layout<std::array<T, N>> : array_layout<std::array<T, N>, traced_array<T, N>, device_type::kinds::array> {};

template <class T, std::size_t N>
struct layout<T[N]> : array_layout<T[N], traced_c_array<T, N>, device_type::kinds::c_array> {};

} // namespace rill::detail

template <class T, std::size_t N>
struct std::tuple_size<rill::detail::traced_array<T, N>> : std::integral_constant<std::size_t, N> {};

template <std::size_t I, class T, std::size_t N>
struct std::tuple_element<I, rill::detail::traced_array<T, N>> {
    using type = rill::detail::traced_t<T>;
};

template <class T, std::size_t N>
struct std::tuple_size<rill::detail::traced_c_array<T, N>> : std::integral_constant<std::size_t, N> {};

template <std::size_t I, class T, std::size_t N>
struct std::tuple_element<I, rill::detail::traced_c_array<T, N>> {
    using type = rill::detail::traced_t<T>;
};
