#pragma once

#include <rill/engine/reduce/find.hpp>
#include <rill/engine/reduce/find_kernels.hpp>
#include <rill/engine/reduce/reduction.hpp>
#include <rill/runtime/process_state.hpp>
#include <rill/trace/control.hpp>

namespace rill::detail {

RILL_BODY plan plan_find(tracer& traced, const find_job& job, const device_profile& device) {
    using index = std::size_t;
    const reduction lowest{
        .combine = traced.function<index, index, index>([](const auto& a, const auto& b) { return rill::min(a, b); }),
        .finish = job.finish,
        .identity = traced.value<index>([&] { return value_of(traced.length()); }),
        .out = job.out,
    };
    plan_builder kernel(traced, device);
    kernel.reads_ahead = true;
    kernel.mutes_faults = job.mutes_faults;
    use_items(kernel, job.in);
    if (job.screen) kernel.fill("screen", *job.screen);
    kernel.append(kernel.is_on(schedule::gpu) ? stamped_hint_text : cleared_hint_text);
    kernel.constant("volatile_is_atomic", device.traits.runs_ptx()); // PTX defines those as relaxed atomic accesses
    const extent groups = use_reduction(kernel, lowest, {tuning_row::find, find_tile_text, find_chunk_text});
    if (!kernel.is_on(schedule::gpu)) {
        const shared_memory hint = kernel.scratch("hint", type_of<std::uint32_t>(), 4);
        if (groups.most() > 1) kernel.clear(hint, 16);
    }
    return finish_reduction(kernel, groups);
}

RILL_BODY std::size_t await_find(delivery<to_caller, std::size_t>& result, const find_job& job) {
    const call_scope call("");
    std::size_t found = 0;
    {
        const wait_mode_scope quiet(wait_mode::holds_back);
        found = result.run(plan_find, job);
    }
    this_process().errors.excuse_behind(found);
    after_wait();
    return found;
}

} // namespace rill::detail
