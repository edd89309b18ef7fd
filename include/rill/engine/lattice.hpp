// Whether two regular patterns of bytes, such as two windows of a matrix, have a byte in common.
#pragma once

#include <rill/ir/access.hpp>

#include <algorithm>
#include <numeric>
#include <span>

namespace rill::detail {

/// Runs of `size` bytes, which start at `start` plus 0 to `count - 1` times the stride of each axis.
struct lattice {
    std::int64_t start, size;
    std::array<grid::axis, 4> axes;

    std::int64_t lowest() const;

    /// Just past the highest byte.
    std::int64_t end() const;
};

/// The bytes by which the ranges from `lowest()` to `end()` overlap. It is zero or negative if they do not.
std::int64_t shared_stretch(const lattice& a, const lattice& b);

/// Whether they have a byte in common. It looks for steps up from the lowest run of `a` and down from the highest of
/// `b` that meet. Equal strides become one axis, so windows of one matrix take only a few steps.
bool intersect(const lattice& a, const lattice& b);

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/lattice.ipp>
#endif
