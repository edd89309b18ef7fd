// Recognises comparators that are, whatever their spelling, `key(a) < key(b)` for numbers, or a chain of those.
#pragma once

#include <rill/ir/trace.hpp>

namespace rill::detail {

enum class sort_order : std::uint8_t { unknown, ascending, descending };

/// An order by several keys, of which each breaks the ties of those before it. NaNs come last in each.
struct key_chain {
    struct key {
        node value;
        sort_order order;
    };

    trace terms; ///< it has no blocks. Node 0 is the element, and the keys need no other parameter
    std::vector<key> keys;

    const device_type* type_of(const key& each) const { return terms[each.value].type; }

    bool has_reals() const {
        return has_any(keys, [&](const key& each) { return type_of(each)->is_real(); });
    }

    /// The order of the elements if they are their own and only key, and else `unknown`.
    sort_order plain_order() const {
        return keys.size() == 1 && keys[0].value == 0 ? keys[0].order : sort_order::unknown;
    }
};

/// The chain that orders numbers by their own values.
key_chain plain_chain(const device_type* number, sort_order order);

/// The chain that the trace of `compare(a, b)` amounts to, or one without keys if it is no chain. A comparator that
/// does not test its keys for NaN leaves the order of NaNs open, so it counts as putting them last.
key_chain key_chain_of(const trace& compare);

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/ir/order_analysis.ipp>
#endif
