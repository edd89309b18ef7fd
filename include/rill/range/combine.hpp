// Views that make one range of several: `concat` and `cartesian_product`. An element of either may come up more than
// once, so they are read-only.
#pragma once

#include <rill/range/iterator.hpp>
#include <rill/trace/control.hpp>

namespace rill {
namespace detail {

template <class First, class Second>
class concat_view : public view_interface<concat_view<First, Second>> {
public:
    using value_type = common_t<value_t<First>, value_t<Second>>;
    static constexpr bool writable = false;

    concat_view() = default;
    concat_view(First first, Second second) : first_(std::move(first)), second_(std::move(second)) {}

    auto length() const { return shorter(finite(length_of(first_)) + length_of(second_), unbounded); }

    auto read(const position& at) const {
        const traced<std::size_t> index = at.index();
        const auto first_size = value_of(length_of(first_));
        return in_block<value_type>({}, [&] {
            if (index < first_size) return convert<value_type>(first_.read({index}));
            return convert<value_type>(second_.read({index - first_size}));
        });
    }

private:
    First first_;
    Second second_;
};

struct make_concat {
    template <indexed_device_range First, indexed_device_range... Rest>
    auto operator()(First&& first, Rest&&... rest) const {
        if constexpr (sizeof...(Rest) == 0) return view_of(first);
        else return concat_view(view_of(first), (*this)(rest...));
    }
};

template <class... Bases>
class cartesian_product_view : public view_interface<cartesian_product_view<Bases...>> {
public:
    using value_type = std::tuple<typename Bases::value_type...>;
    static constexpr bool writable = false;

    cartesian_product_view() = default;
    explicit cartesian_product_view(Bases... bases) : bases_(std::move(bases)...) {}

    auto length() const {
        const auto each = sizes();
        factor product = 1;
        if (std::ranges::any_of(each, [](const factor& size) { return most_of(size) == 0; })) return factor{0};
        for (const factor& size : each) {
            if (most_of(size) > unbounded / 2 / most_of(product))
                refuse("a cartesian_product has more than 2^62 elements");
            product = product * size;
        }
        return product;
    }

    auto read(const position& at) const {
        const auto each = sizes();
        std::array<traced<std::size_t>, sizeof...(Bases)> indices;
        indices[0] = at.index();
        for (std::size_t k = each.size() - 1; k > 0; --k) {
            const auto size = value_of(longer(each[k], 1));
            const auto outer = indices[0] / size;
            indices[k] = indices[0] - outer * size;
            indices[0] = outer;
        }
        return [&]<std::size_t... I>(std::index_sequence<I...>) {
            return traced_t<value_type>{std::get<I>(bases_).read({indices[I]})...};
        }(std::index_sequence_for<Bases...>{});
    }

private:
    using factor = std::common_type_t<length_t<Bases>...>;

    auto sizes() const {
        return std::apply([](const auto&... base) { return std::array{factor(length_of(base))...}; }, bases_);
    }

    std::tuple<Bases...> bases_;
};

struct make_cartesian_product {
    template <indexed_device_range First, indexed_device_range... Rest>
    auto operator()(First&& first, Rest&&... rest) const {
        return cartesian_product_view<view_t<First>, view_t<Rest>...>(view_of(first), view_of(rest)...);
    }
};

} // namespace detail

namespace views {

/// `concat(ranges...)`: their elements one after the other, in their common type.
inline constexpr detail::make_concat concat;

/// `cartesian_product(ranges...)`: a tuple for each choice of one element of each. The last range varies fastest.
inline constexpr detail::make_cartesian_product cartesian_product;

} // namespace views
} // namespace rill
