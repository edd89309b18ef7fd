// Joins the launches of a short plan, whose size is on the device, into one. It needs PTX.
//
// The host must enqueue every launch that the capacity could need, and enqueueing one takes longer than running it on a
// small size. Joined, they are stages that groups draw tickets for, and those without work cost next to nothing.
#pragma once

#include <rill/device/tickets.hpp>
#include <rill/engine/tuning.hpp>

namespace rill::detail {

/// A stage has work only if the size is from `$least_size` to `$most_size`. See `emit/stage_writer.hpp` for the macros.
inline constexpr library_text joined_launches_text = R"(
typedef struct { RILL_STAGE_LOCALS stage; uint tickets[RILL_STAGES], drawn; } joined_memory;

// A group that `is_alone` takes the tickets in order, and tells nobody.
typedef struct { uint stage, start, done; bool is_alone; } progress_t;

// False if there is none left. The caller's stage starts at the ticket `start`.
RILL_INLINE bool do_ticket($parameters, progress_t* own, __local joined_memory* memory) {
    const bool speaks = ID == 0 && !own->is_alone;
    if (speaks) memory->drawn = draw_ticket($arguments);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint ticket = own->is_alone ? own->done++ : memory->drawn;
    for (; own->stage < RILL_STAGES && ticket >= own->start + memory->tickets[own->stage]; ++own->stage)
        own->start += memory->tickets[own->stage];
    const bool has_work = own->stage < RILL_STAGES;
    if (speaks && has_work && own->start > 0) await_tickets($arguments, own->start);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (has_work) {
        const uint rill_stage = own->stage;
        RILL_RUN_STAGE(ticket - own->start, memory->tickets[rill_stage], memory->stage)
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (speaks && has_work) finish_ticket($arguments);
    return has_work;
}

KERNEL joined($parameters) {
    __local joined_memory memory;
    for (uint rill_stage = ID; rill_stage < RILL_STAGES; rill_stage += GROUP) {
        const uint groups = $least_size <= $size && $size <= $most_size ? RILL_STAGE_GROUPS : 0;
        memory.tickets[rill_stage] = min(groups, (uint)get_num_groups(0));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint needed = 0;
    EACH(k, RILL_STAGES) needed = max(needed, memory.tickets[k]);
    if (get_group_id(0) >= needed) return;
    progress_t own = {.is_alone = needed == 1};
    while (do_ticket($arguments, &own, &memory)) {}
    if (ID == 0 && !own.is_alone) leave($arguments, needed);
}
)";

/// Whether a plan has several launches, which all take their groups from the device, and no other commands.
inline bool gains_from_joining(const plan& planned, const kernel_description& program) {
    std::size_t launches = 0;
    for (const plan::step& each : planned.steps) {
        const auto* const launch = std::get_if<plan::launch>(&each);
        if (launch && !program.find(concat(launch->kernel, "_groups"))) return false;
        if (!launch && launches > 0 && !std::holds_alternative<plan::set>(each)) return false;
        launches += launch != nullptr;
    }
    return launches > 1 && launches <= most_joined_launches;
}

/// Moves a plan's steps from its first launch on to `joined`, and gives the work-items that they have in all.
inline std::size_t take_steps_into(std::vector<joined_step>& joined, plan& planned) {
    std::vector<number>& numbers = planned.traced.numbers;
    std::size_t work_items = 0;
    joined.reserve(planned.steps.size());
    erase_where(planned.steps, [&](const plan::step& each) {
        if (const auto* launch = std::get_if<plan::launch>(&each)) {
            joined.push_back({launch->kernel});
            work_items += launch->work_items;
        } else if (const auto* set = std::get_if<plan::set>(&each)) {
            joined.push_back({{}, set->number, numbers.size()});
            numbers.push_back({set->bits, numbers[set->number].type, false});
        } else {
            return false;
        }
        return true;
    });
    planned.rescued_from = SIZE_MAX;
    return work_items;
}

} // namespace rill::detail
