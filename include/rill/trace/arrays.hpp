// `std::array`s, and C arrays as members, on the device.
#pragma once

#include <rill/trace/aggregate.hpp>

namespace rill::detail {

template <class Array>
auto& element_of(Array& items, std::size_t index) {
    if (index >= items.size()) refuse("there is no element ", index, " in an array of ", items.size());
    return items.data()[index];
}

/// `items[index]` for a traced index, as a reference that reads and writes. It costs a comparison for each element,
/// unless the array lies in tables.
template <class Array, class Index>
auto& chosen_element(Array& items, const traced<Index>& index) {
    if (!tracing()) return element_of(items, known_value<std::size_t>(index));
    recorder& tape = recorder::active();
    const node at = safe_index(use_as<std::size_t>(index), items.size(), fault::array_index);

    std::vector<symbol*> parts; // Those of a const array are only read, since the result is const too.
    for (const auto& item : items)
        for_each_symbol(item, [&](const symbol& each) { parts.push_back(const_cast<symbol*>(&each)); });
    const std::size_t width = parts.size() / items.size();

    const scoped_value zeros(this_thread().structs_take_defaults, false);
    auto& chosen = tape.keep<std::remove_cvref_t<decltype(*items.data())>>();
    std::size_t part = 0;
    for_each_symbol(chosen, [&](symbol& each) {
        std::vector<symbol*> options(items.size());
        for (std::size_t k = 0; k < options.size(); ++k) options[k] = parts[k * width + part];
        each.bind_choice(std::move(options), at);
        ++part;
    });
    return static_cast<decltype(*items.data())>(chosen);
}

/// A copy of `values` in private memory on the device, where a traced index needs no comparisons. There is one table
/// for each type of number in the elements.
template <class Array, class Values>
traced_t<Array> in_tables(const Values& values) {
    traced_t<Array> made = blank<Array>();
    std::vector<typed_symbol> cells;
    for_each_number<Array>(made, [&]<class T>(traced<T>& each) {
        cells.push_back({&internals::of(each), type_of<T>()});
    });
    place_in_tables(cells);

    bool is_zero = !any_traced<Values>;
    if constexpr (!any_traced<Values>)
        for_each_number<Array>(values, [&](auto each) { is_zero = is_zero && bits_of(each) == 0; });
    auto cell = cells.begin();
    if (!is_zero)
        for_each_number<Array>(values,
                               [&]<class T>(const T& each) { cell++->value->assign(use_as<plain_t<T>>(each)); });
    return made;
}

/// Stands for a `std::array<T, N>`.
template <class T, std::size_t N>
struct traced_array : std::array<traced_t<T>, N> {
    using rill_host_type = std::array<T, N>;

    traced_t<T>& operator[](std::size_t index) { return element_of(*this, index); }
    const traced_t<T>& operator[](std::size_t index) const { return element_of(*this, index); }

    template <std::integral Index>
    traced_t<T>& operator[](const traced<Index>& index) {
        return chosen_element(*this, index);
    }

    template <std::integral Index>
    const traced_t<T>& operator[](const traced<Index>& index) const {
        return chosen_element(*this, index);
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
    traced_t<T>& operator[](const traced<Index>& index) {
        return chosen_element(*this, index);
    }

    template <std::integral Index>
    const traced_t<T>& operator[](const traced<Index>& index) const {
        return chosen_element(*this, index);
    }

    /// @name For structured bindings. Only `auto [x, y] = array` calls `get` on an rvalue, and it must copy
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
