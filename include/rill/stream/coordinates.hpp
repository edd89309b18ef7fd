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
inline traced_index quotient(const traced_index& index, std::size_t divisor) {
    divisor = std::max<std::size_t>(divisor, 1);
    const auto shift = static_cast<unsigned>(std::bit_width(divisor - 1));
    const auto reciprocal = static_cast<std::size_t>((widest((std::size_t{1} << shift) - divisor) << 64) / divisor + 1);
    return (math::mul_hi(index, reciprocal) + index) >> shift;
}

inline std::pair<traced_index, traced_index> quotient_and_remainder(const traced_index& index, std::size_t divisor) {
    const traced_index whole = quotient(index, divisor);
    return {whole, index - whole * divisor};
}

/// The place of the element that is number `index` in row-major order.
template <std::size_t Rank>
coordinates<Rank> coordinates_of(const traced_index& index, const shape<Rank>& in) {
    coordinates<Rank> at{index};
    for (std::size_t d = Rank - 1; d > 0; --d) std::tie(at[0], at[d]) = quotient_and_remainder(at[0], in[d]);
    return at;
}

/// A view whose element `i` is `element(i)`.
template <class Element>
auto tabulated(std::size_t size, const Element& element) {
    return make_transform{}(iota_view<std::size_t>(0, size), element);
}

} // namespace rill::detail
