#pragma once

#include <rill/runtime/call_recorder.hpp>
#include <rill/runtime/plan_run.hpp>
#include <rill/runtime/run_plan.hpp>

namespace rill::detail {

RILL_BODY void run_plan(const plan& planned, const target& where, void* result) {
    if (call_recorder* const loop = call_recorder::active()) {
        loop->begin_call(where).add(planned);
        if (result || !loop->has_call()) record_plan(planned, where, result);
        return;
    }
    if (where.state().takes_plans) return where.state().takes_plans(planned);
    plan_run(planned, where).run(result);
}

RILL_BODY std::size_t broken_group_limit(const plan& planned, const target& where) {
    if (where.state().takes_plans) return 0;
    const std::shared_ptr<built_program> program = prepared_kernel::program_of(planned.program, planned.traced, where);
    std::size_t broken = 0;
    for (const plan::step& each : planned.steps) {
        const auto* const launch = std::get_if<plan::launch>(&each);
        const std::size_t limit = launch ? program->group_limit(launch->kernel, where.state().id) : 0;
        if (launch && limit < launch->group_size && (broken == 0 || limit < broken)) broken = limit;
    }
    return broken;
}

RILL_BODY void record_plan(const plan& planned, const target& where, const void* result) {
    if (result) call_recorder::active()->after_wait();
    call_recorder::active()->take(planned, where);
}

} // namespace rill::detail
