// From an element's number to its place in a shape, on the device.
#pragma once

#include <rill/range/transform.hpp>
#include <rill/stream/shape.hpp>
#include <rill/trace/math.hpp>

#include <bit>

namespace rill::detail {

using traced_index = traced<std::size_t>;

template <std::size_t Rank>
using coordinates = std::array<traced_index, Rank>;

/// `index / divisor` for an index below 2^63, by a multiplication with the reciprocal (Granlund and Montgomery). Both
/// of its numbers are arguments, so a new shape builds no kernel.
traced_index quotient(const traced_index& index, std::size_t divisor);

std::pair<traced_index, traced_index> quotient_and_remainder(const traced_index& index, std::size_t divisor);

/// `size` as a kernel argument. All uses with the same `owner` and `slot` share one argument.
inline traced_index kept_size(const void* owner, std::size_t slot, std::size_t size) {
    return unpack<std::size_t>(recorder::active().emit_kept_size(owner, slot, size));
}

/// A shape as planes, rows and columns. All dimensions before the last two count as planes.
template <std::size_t Rank>
std::array<std::size_t, 3> grid_of(const shape<Rank>& extents) {
    const auto all = with_rank<4>(extents);
    return {all[0] * all[1], all[2], all[3]};
}

/// The place of the element at a position, in row-major order.
template <std::size_t Rank>
coordinates<Rank> coordinates_of(const position& at, const shape<Rank>& in) {
    coordinates<Rank> found;
    std::size_t undivided = Rank;
    if (at.place && at.place->extents == grid_of(in)) {
        undivided = std::max<std::size_t>(Rank, 3) - 2;
        for (std::size_t back = 1; back <= std::min<std::size_t>(Rank, 3); ++back)
            found[back < 3 ? Rank - back : 0] = at.place->coordinates[3 - back];
    } else {
        found[0] = at.index();
    }
    for (std::size_t d = undivided - 1; d > 0; --d)
        std::tie(found[0], found[d]) = quotient_and_remainder(found[0], in[d]);
    return found;
}

/// A view whose element `i` is `element(i)`.
template <class Element>
auto tabulated(std::size_t size, const Element& element) {
    return make_transform{}(iota_view<std::size_t>(0, size), element);
}

/// A view whose elements are `element(coordinates)`.
template <std::size_t Rank, class Element>
class computed_view : public view_interface<computed_view<Rank, Element>> {
public:
    using value_type = host_t<std::invoke_result_t<const Element&, coordinates<Rank>>>;
    static constexpr bool writable = false;

    computed_view() = default;
    computed_view(const shape<Rank>& extents, const Element& element) : extents_(extents), element_(element) {}

    std::size_t size() const { return extents_.size(); }
    auto read(const position& at) const { return (*element_)(coordinates_of(at, extents_)); }

private:
    shape<Rank> extents_;
    function_box<Element> element_;
};

template <class V>
inline constexpr bool is_computed = false;

template <std::size_t Rank, class Element>
inline constexpr bool is_computed<computed_view<Rank, Element>> = true;

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/stream/coordinates.ipp>
#endif
