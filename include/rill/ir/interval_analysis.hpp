// Bounds on the integers of a trace, by which a check that cannot fail is left out.
#pragma once

#include <rill/ir/trace.hpp>

#include <span>

namespace rill::detail {

/// The integers from `low` to `high`, both included.
struct interval {
    int128 low, high;

    /// All values of an integer type or of `bool`.
    static interval of(const device_type* type);

    /// If this is all values of a type: the one that has these bits.
    int128 value_with(std::uint64_t bits) const { return bits > high ? bits + 2 * low : bits; }

    bool holds(int128 value) const { return low <= value && value <= high; }
    bool holds(const interval& other) const { return low <= other.low && other.high <= high; }
    interval met(const interval& other) const { return {std::max(low, other.low), std::min(high, other.high)}; }
    interval joined(const interval& other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
};

struct known_interval {
    node at;
    interval values;
};

/// Bounds the value of a node. It uses the values of host numbers, so its answers hold for one call only.
class interval_analysis {
public:
    /// The node `index`, if there is one, is below `size`.
    interval_analysis(const trace& traced, node index, std::size_t size, std::span<const known_interval> known = {})
        : trace_(traced), index_(index), size_(size), known_(known) {}

    /// `at` is an integer or a `bool`.
    interval operator()(node at, int depth = 8) const {
        const interval all = interval::of(trace_[at].type);
        if (at == index_) return {0, std::max<int128>(size_, 1) - 1};
        for (const known_interval& each : known_)
            if (each.at == at) return each.values;
        const interval found = depth > 0 ? unwrapped(at, depth - 1, all) : all;
        return all.holds(found) ? found : all;
    }

private:
    static bool is_whole(const device_type* type) { return type->kind < device_type::kinds::floating; }

    /// The bounds of `at` as if nothing overflowed, which the caller checks. `all` is every value of its type.
    interval unwrapped(node at, int depth, const interval& all) const;

    static interval combined(op code, const interval& a, const interval& b, const interval& all);

    node last_of(node block) const { return trace_.end_of(block) - 1; }

    bool has_one_path(node block) const;

    /// `at` without the casts around it that keep every value.
    node original(node at) const;

    /// The bounds of what a `select` gives if its condition `holds`, or if it does not. A condition `a < b` narrows
    /// them where that value is `a` or `b`, as in `min`, `max` and `clamp`.
    interval side(const instruction& choice, bool holds, int depth) const;

    const trace& trace_;
    node index_;
    std::size_t size_;
    std::span<const known_interval> known_;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/ir/interval_analysis.ipp>
#endif
