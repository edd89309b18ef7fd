// What a trace knows of each use that it makes of device memory.
#pragma once

#include <rill/core/body.hpp>
#include <rill/ir/device_type.hpp>
#include <rill/ir/memory_handle.hpp>

#include <array>

namespace rill::detail {

/// A strided window into a buffer, such as a block of a matrix. The elements in the window are its *cells*, numbered in
/// row-major order.
struct grid {
    struct axis {
        std::int64_t stride = 0, count = 1;

        bool operator==(const axis&) const = default;
    };

    std::array<axis, 4> axes;
    std::int64_t origin = 0;          ///< the element that is cell 0
    std::int64_t first = 0, step = 0; ///< the index `i` touches the cell `first + step * i`; with a step of 0, any

    bool operator==(const grid&) const = default;
};

/// Mixes `words` into a value for `access::rows`.
template <class... Words>
constexpr std::uint64_t rows_key(const Words&... words) {
    std::uint64_t key = 0;
    ((key = (key ^ key >> 31 ^ static_cast<std::uint64_t>(words)) * 0x9e3779b97f4a7c15 + 1), ...);
    return key ? key : 1;
}

/// One use of device memory, which becomes a pointer and an offset among the kernel's parameters.
struct access {
    enum class uses : std::uint8_t {
        read,
        write,
        scalar,    ///< see `op::scalar`
        spanned,   ///< a function indexes it, and writes it if `is_span_written`
        unchecked, ///< kernel text indexes it, so nothing can be said about overlap
    };

    /// The elements from `first` up to `last`.
    struct stretch {
        std::int64_t first = 0, last = 0;
    };

    shared_memory memory; ///< null for a container that has never had any
    const device_type* type;
    std::int64_t offset; ///< in elements
    std::int64_t step;   ///< between the elements for consecutive indices of a hole; 0 if there is no such pattern
    stretch reach;       ///< all that it may touch
    uses use;
    bool lags = false; ///< for the index `i`, it touches the element of `i - 1`
    bool is_span_written = false;
    std::shared_ptr<const grid> cells = nullptr; ///< if it is set, the step is 0 and only these are touched
    std::uint64_t rows = 0; ///< if not 0, each position keeps to its own row. Equal keys mean the same rows
    std::uint8_t lead = 0;  ///< how many indices are handled one by one before the first aligned run

    /// Whether one kernel parameter can serve both.
    bool operator==(const access& other) const { return memory == other.memory && repeats(other); }

    /// Like `==`, but it compares allocations and not handles, since a user's buffer gets a new handle each time that a
    /// view is made of it.
    bool repeats(const access& other) const;

    bool is_consecutive() const { return step == 1 || step == -1; }

    /// Whether the data decides which elements it touches, as in a gather.
    bool is_scattered() const { return step == 0 && (!cells || cells->step == 0); }

    bool may_write() const { return use == uses::spanned ? is_span_written : use != uses::read && use != uses::scalar; }

    /// Whether its runs start on 16-byte boundaries, so that the widest loads and stores serve.
    bool wide() const;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/ir/access.ipp>
#endif
