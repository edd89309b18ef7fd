// Views of several ranges side by side: `zip` and `enumerate`.
#pragma once

#include <rill/range/adaptor.hpp>
#include <rill/range/factories.hpp>
#include <rill/range/inner_views.hpp>
#include <rill/range/raw.hpp>
#include <rill/range/write_back.hpp>

namespace rill {
namespace detail {

template <class... Bases>
class zip_view : public view_interface<zip_view<Bases...>> {
public:
    using value_type = std::tuple<typename Bases::value_type...>;
    static constexpr bool writable = (Bases::writable && ...);

    zip_view() = default;
    explicit zip_view(Bases... bases) : bases_(std::move(bases)...) {}

    auto length() const {
        return std::apply([](const auto&... base) { return shorter(SIZE_MAX, length_of(base)...); }, bases_);
    }

    std::ptrdiff_t start() const { return start_of(std::get<0>(bases_)); }

    auto raw() const
        requires(movable_view<Bases> && ...)
    {
        return std::apply([](const auto&... base) { return zip_view<raw_t<Bases>...>(raw_of(base)...); }, bases_);
    }

    auto read(const position& at) const {
        return std::apply([&](const auto&... base) { return traced_t<value_type>{column(base, at)...}; }, bases_);
    }

    void write(const position& at, const auto& value) const {
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            (std::get<I>(bases_).write(at, std::get<I>(value)), ...);
        }(std::index_sequence_for<Bases...>{});
    }

    void write_back(const position& at, const auto& before, const auto& after) const {
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            (detail::write_back(std::get<I>(bases_), at, std::get<I>(before), std::get<I>(after)), ...);
        }(std::index_sequence_for<Bases...>{});
    }

private:
    template <class Base>
    static auto column(const Base& base, const position& at) {
        auto element = base.read(at);
        if constexpr (Base::writable) for_each_symbol(element, [](symbol& each) { each.mark_column(); });
        return element;
    }

    std::tuple<Bases...> bases_;
};

template <std::size_t I>
inline constexpr auto member = [](const auto& tuple) { return std::get<I>(tuple); };

/// A column of `T`s that keeps nothing.
template <class T>
struct discarded_column : view_base {
    using value_type = T;
    static constexpr bool writable = true;

    static constexpr std::size_t size() { return unbounded; }
    auto read(const position&) const { return blank<T>(); }
    void write(const position&, const auto&) const {}
    auto raw() const { return discarded_column<words_t<T>>{}; }
};

/// An output as a column of a zip, which takes `T`s if it is `discard`.
template <class T, view Out>
auto as_column(const Out& out) {
    if constexpr (std::same_as<value_t<Out>, anything>) return discarded_column<T>{};
    else return out;
}

struct make_zip {
    template <indexed_device_range First, indexed_device_range... Rest>
    auto operator()(First&& first, Rest&&... rest) const {
        return zip_view<view_t<First>, view_t<Rest>...>(view_of(first), view_of(rest)...);
    }

    template <inner_range First, inner_range... Rest>
    auto operator()(const First& first, const Rest&... rest) const {
        return inner_zip<First, Rest...>(first, rest...);
    }

    template <class... R>
        requires(host_range<R> || ...)
    void operator()(R&&...) const = delete; // rill: this is host data. Copy it to a rill::vector
};

struct make_enumerate {
    template <indexed_device_range V>
    auto operator()(const V& base) const {
        return make_zip{}(views::iota(std::size_t{0}), base);
    }

    template <inner_range R>
    auto operator()(const R& base) const {
        return inner_zip(inner_iota<std::size_t>({}, base.size()), base);
    }
};

} // namespace detail

namespace views {

/// `zip(ranges...)`: tuples of their elements, as many as the shortest has. Writable if they all are.
inline constexpr detail::make_zip zip;

/// `enumerate(range)`: tuples of a `std::size_t` index and an element.
inline constexpr detail::pipe<detail::make_enumerate> enumerate{};

} // namespace views
} // namespace rill
