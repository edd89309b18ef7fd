#pragma once

#include <rill/stream/coordinates.hpp>

namespace rill::detail {

RILL_BODY traced_index quotient(const traced_index& index, std::size_t divisor) {
    divisor = std::max<std::size_t>(divisor, 1);
    const auto shift = static_cast<unsigned>(std::bit_width(divisor - 1));
    const auto reciprocal = static_cast<std::size_t>((widest((std::size_t{1} << shift) - divisor) << 64) / divisor + 1);
    return (math::mul_hi(index, reciprocal) + index) >> shift;
}

RILL_BODY std::pair<traced_index, traced_index> quotient_and_remainder(const traced_index& index, std::size_t divisor) {
    const traced_index whole = quotient(index, divisor);
    return {whole, index - whole * divisor};
}

} // namespace rill::detail
