// What the fold's planner is asked for.
#pragma once

#include <rill/engine/tracer.hpp>

namespace rill::detail {

/// `state = step(state, element)` from left to right. Every state goes to `states`, and the last one to `out`.
struct fold_job {
    traced_input in;
    traced_value init;
    traced_function step;
    traced_output states, out;
    bool is_real_sum; ///< each step adds one `float` or `double` to a state of that type
    bool has_states;  ///< they are not discarded
};

} // namespace rill::detail
