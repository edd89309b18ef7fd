// The find engine: a reduction to the lowest position that has an output, which stops soon after it has met one.
#pragma once

#include <rill/engine/tracer.hpp>
#include <rill/range/outputs.hpp>

#include <optional>

namespace rill::detail {

/// The result for the host is the first position at which `in` holds, or else the size.
struct find_job {
    traced_input in;
    std::optional<traced_input> screen; ///< on the `cpu` schedule: holds wherever `in` does
};

plan plan_find(tracer& traced, const find_job& job, const device_profile& device);

/// Errors behind the position that it gives are dropped, since the host would never have come there.
std::size_t run_find_job(tracer& kernel, const find_job& job, const target& where);

/// The first position of the source of `in` that has an output, or else the source's size. `screen` has an output
/// wherever `in` does; if it has no loops, a CPU can test it for many positions at once.
template <view In, view Screen>
std::size_t run_find(const In& in, const Screen& screen, optional_queue queue) {
    if (source_size(in) == 0) return 0;
    tracer kernel(source_size(in));
    const auto has_output = [&](const auto& tested) {
        return kernel.input_by<bool>([&](const position& at) {
            return fold_outputs<bool>(tested, at, {}, [](const auto&, const auto&) { return fixed(true); });
        });
    };
    find_job job{has_output(in), {}};
    const target where = kernel.target_for(queue);
    if (where.traits().is_on(schedule::cpu)) job.screen = has_output(screen);
    return run_find_job(kernel, job, where);
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/reduce/find.ipp>
#endif
