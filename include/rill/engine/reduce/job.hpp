// What the jobs of reduce, extremum and find share.
#pragma once

#include <rill/runtime/call_recorder.hpp>

namespace rill::detail {

/// Sums are folded with `combine`, from `identity`, in an order that depends only on the size and the device. `finish`
/// of the total goes to element 0 of `out`.
struct reduction {
    traced_function combine, finish;
    traced_value identity;
    traced_output out;

    void add_to(call_signature& signature) const {
        const auto& [combine, finish, identity, out] = *this;
        signature.add_holes({combine, finish, identity, out});
    }
};

} // namespace rill::detail
