#pragma once

#include <rill/engine/histogram/chunks.hpp>
#include <rill/engine/histogram/histogram.hpp>
#include <rill/engine/histogram/tiles.hpp>

namespace rill::detail {

RILL_BODY std::optional<plan> plan_tally(tracer& traced, const tally_job& job, const device_profile& device) {
    plan_builder kernel(traced, device);
    use_sums(kernel, job.combine);
    if (job.in) kernel.fill("in", *job.in);
    if (job.visits) kernel.fill("visit", job.visits->visit);
    if (job.visits && job.visits->deposit) kernel.fill("deposit", *job.visits->deposit);
    kernel.fill("out", job.out).fill("finish", job.finish).fill("identity", job.identity);
    kernel.fill("no_entry", job.no_entry).type("entry", job.entry());
    kernel.argument("bins", static_cast<std::uint32_t>(job.bins));
    if (kernel.is_on(schedule::cpu)) tally_chunks(kernel, job);
    else if (!tally_tiles(kernel, job)) return {};
    return kernel.finish();
}

} // namespace rill::detail
