#pragma once

#include <rill/engine/scan/kernels.hpp>
#include <rill/engine/scan/scan.hpp>
#include <rill/engine/sweep/sweep.hpp>

namespace rill::detail {

RILL_BODY plan plan_scan(tracer& traced, const scan_job& job, const device_profile& device) {
    plan_builder kernel(traced, device);
    kernel.fill("term", job.term).fill("outcome", job.outcome).fill("out", job.out).type("result", job.out.type);
    return finish_sweep(kernel, job.prefixes,
                        {.row = job.row,
                         .tiles = scan_tile_text,
                         .chunks = scan_chunk_text,
                         .held_per_element = job.prefixes.in.type->size,
                         .layout = layout_for(kernel.recorded(), access::uses::write)});
}

} // namespace rill::detail
