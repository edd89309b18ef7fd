// `views::gather`, through which gathers and scatters reach their elements.
#pragma once

#include <rill/range/adaptor.hpp>
#include <rill/range/checked_access.hpp>
#include <rill/range/inner_views.hpp>
#include <rill/range/slice.hpp>

namespace rill {
namespace detail {

template <class Base, class Indices>
class gather_view : public view_interface<gather_view<Base, Indices>> {
public:
    using value_type = typename Base::value_type;
    static constexpr bool writable = Base::writable;

    gather_view() = default;

    /// Indices that are `trusted` are in range, and do not repeat where they are written.
    gather_view(Base base, Indices indices, bool trusted = false)
        : base_(std::move(base)), indices_(std::move(indices)), trusted_(trusted) {}

    auto length() const { return length_of(indices_); }
    std::ptrdiff_t start() const { return start_of(indices_); }

    auto raw() const
        requires movable_view<Base>
    {
        return gather_view<raw_t<Base>, Indices>(raw_of(base_), indices_, trusted_);
    }

    auto read(const position& at) const {
        const traced<std::size_t> index(indices_.read(at));
        if constexpr (inner_range<value_type>) {
            if (capacity_of(base_) == 0 && !is_none(length()))
                refuse("a gather has indices, but its source has no rows");
            return read_checked_row(base_, index, fault::gather_index);
        } else {
            return trusted_ ? convert<value_type>(base_.read({index}))
                            : read_checked(base_, index, fault::gather_index);
        }
    }

    /// A value of several parts could be torn where an index repeats, so only the first to claim a place writes it.
    void write(const position& at, const auto& value) const {
        const traced<std::size_t> index(indices_.read(at));
        const auto store = [&] { base_.write({index}, value); };
        if (trusted_) return store();
        if_inside(base_, index, fault::gather_index, [&] {
            if constexpr (plain_number<value_type>) store();
            else if_then(unpack<bool>(claim(index)), store);
        });
    }

    /// One of two changes to an element would be lost, so an index that repeats is an error.
    void write_back(const position& at, const auto& before, const auto& after) const {
        const auto walk = std::min(at.walk, position::walks::in_order);
        const position again{.i = at.i, .walk = walk, .offset = at.offset, .step = at.step, .is_mapped = at.is_mapped};
        const traced<std::size_t> index(indices_.read(again));
        const auto store = [&] { detail::write_back(base_, {index}, before, after); };
        if (trusted_) return store();
        if_inside(base_, index, fault::gather_index, [&] {
            const node is_first = claim(index), place = use_as<std::size_t>(index);
            if_then(unpack<bool>(recorder::active().emit_check(is_first, fault::repeated_index, place, place)), store);
        });
    }

private:
    /// Notes in the gather's ledger that this place is written. The result tells whether it is the first time.
    node claim(const traced<std::size_t>& index) const {
        ledger wanted{this, 0, capacity_of(base_), 0};
        if constexpr (contiguous_device_range<Base>)
            wanted.source = base_.window().memory.get(), wanted.offset = base_.window().offset;
        return recorder::active().emit_claim(use_as<std::size_t>(index), wanted);
    }

    Base base_;
    Indices indices_;
    bool trusted_ = false;
};

/// Whether two positions of a view may be one element in memory.
template <class V>
inline constexpr bool may_repeat = false;

template <template <class...> class View,
          class... Parts> // NOLINTNEXTLINE(misc-redundant-expression): the types may repeat
inline constexpr bool may_repeat<View<Parts...>> = (may_repeat<Parts> || ...);

template <class Base, class Indices>
inline constexpr bool may_repeat<gather_view<Base, Indices>> = true;

/// A gather without checks, for indices that Rill has made itself.
template <indexed_device_range R, indexed_device_range Indices>
auto trusted_gather(R&& range, Indices&& indices) {
    return gather_view<view_t<R>, view_t<Indices>>(view_of(range), view_of(indices), true);
}

struct make_gather {
    template <indexed_device_range V, indexed_device_range Indices>
        requires std::integral<value_t<Indices>>
    auto operator()(const V& base, Indices& indices) const {
        return gather_view<V, view_t<Indices>>(base, view_of(indices));
    }

    template <inner_range R, inner_range Indices>
        requires std::integral<typename Indices::value_type>
    auto operator()(const R& base, const Indices& indices) const {
        return inner_transform(indices, [base](const auto& index) { return base[index]; });
    }
};

} // namespace detail

namespace views {

/// `gather(range, indices)`: element `i` is `range[indices[i]]`. It is writable if `range` is. An index outside the
/// range is an error, and so is one that repeats where elements are changed in place.
inline constexpr detail::adaptor<detail::make_gather> gather;

} // namespace views
} // namespace rill
