// The one kernel of a fused loop. Each launch of its body's plans is a stage, and has some of a step's `$tickets`.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

/// Follows text that defines `stage_memory`, `start_of_stage`, `goes_on` and `run_stage`. `$stop` is zero, or one more
/// than the number of the step, in its launch, that found the condition false.
inline constexpr library_text fused_loop_text = R"(
#define NO_TICKET ~0u

// The next ticket, once its work may start.
RILL_INLINE uint next_ticket($parameters) {
    const uint ticket = draw_ticket($arguments), step = ticket / $tickets;
    const uint start = start_of_stage($arguments, ticket % $tickets);
    if (step >= $steps || !await_tickets($arguments, step * $tickets + start)) return NO_TICKET;
#if $has_condition
    if (start == 0 && ((step == 0 && atomic_or($stop, 0)) || !goes_on($arguments, TURN(step)))) {
        atomic_cmpxchg($stop, 0, step + 1);
        call_off($arguments);
        return NO_TICKET;
    }
#endif
    return ticket;
}

// False if there is none left.
RILL_INLINE bool do_ticket($parameters, __local uint* drawn, __local stage_memory* memory) {
    if (ID == 0) *drawn = next_ticket($arguments);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const uint ticket = *drawn;
    if (ticket != NO_TICKET) run_stage($arguments, ticket / $tickets, ticket % $tickets, memory);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (ID == 0 && ticket != NO_TICKET) finish_ticket($arguments);
    return ticket != NO_TICKET;
}

// Unless its groups take turns, it has one for each ticket.
KERNEL iterate($parameters) {
    __local stage_memory memory;
    __local uint drawn;
#if $takes_turns
    while (do_ticket($arguments, &drawn, &memory)) {}
#else
    do_ticket($arguments, &drawn, &memory);
#endif
    if (ID == 0) leave($arguments, get_num_groups(0));
    LAST_BARRIER;
}
)";

} // namespace rill::detail
