#pragma once

#include <rill/engine/lattice.hpp>

namespace rill::detail {

RILL_BODY std::int64_t lattice::lowest() const {
    std::int64_t at = start;
    for (const grid::axis& each : axes) at += std::min<std::int64_t>(each.stride * (each.count - 1), 0);
    return at;
}

RILL_BODY std::int64_t lattice::end() const {
    std::int64_t at = start + size;
    for (const grid::axis& each : axes) at += std::max<std::int64_t>(each.stride * (each.count - 1), 0);
    return at;
}

RILL_BODY std::int64_t shared_stretch(const lattice& a, const lattice& b) {
    return std::min(a.end(), b.end()) - std::max(a.lowest(), b.lowest());
}

/// Whether some steps along `axes`, whose strides are positive and descend, add up to between `low` and `high`.
inline bool can_reach(std::span<const grid::axis> axes, std::int64_t low, std::int64_t high) {
    if (high < 0) return false;
    if (low <= 0) return true;
    std::int64_t unit = 0, most = 0;
    for (const grid::axis& each : axes) unit = std::gcd(unit, each.stride), most += each.stride * (each.count - 1);
    if (low > most || high / unit * unit < low) return false;
    const auto [stride, count] = axes.front();
    const std::int64_t by_others = most - stride * (count - 1);
    const std::int64_t least = (std::max<std::int64_t>(low - by_others, 0) + stride - 1) / stride;
    for (std::int64_t steps = least; steps < count && steps * stride <= high; ++steps)
        if (can_reach(axes.subspan(1), low - steps * stride, high - steps * stride)) return true;
    return false;
}

[[gnu::noinline]] RILL_BODY bool intersect(const lattice& a, const lattice& b) {
    if (shared_stretch(a, b) <= 0) return false;
    std::vector<grid::axis> axes;
    for (const lattice* side : {&a, &b}) {
        for (const auto& [stride, count] : side->axes) {
            if (count == 1) continue;
            const grid::axis added{std::abs(stride), count};
            const auto place = first_where(axes, [&](const grid::axis& other) { return other.stride <= added.stride; });
            if (place != axes.end() && place->stride == added.stride) place->count += count - 1;
            else axes.insert(place, added);
        }
    }
    const std::int64_t apart = b.end() - b.size - a.lowest();
    return can_reach(axes, apart - a.size + 1, apart + b.size - 1);
}

} // namespace rill::detail
