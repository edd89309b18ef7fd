// The flat map engine. It scans the counts of a view's positions, and then makes each output alone.
#pragma once

#include <rill/engine/scan/scan.hpp>
#include <rill/engine/transfer.hpp>
#include <rill/range/flat_map.hpp>

namespace rill::detail {

/// The tracer's size is the number of sources and outputs together.
struct flat_map_job {
    traced_function end;      ///< of a source: the number of outputs that it and the earlier ones have
    traced_function_at write; ///< of a source, the number of one of its outputs, and that one's place
    std::size_t sources;
};

plan plan_flat_map(tracer& traced, const flat_map_job& job, const device_profile& device);

/// Gives the number of outputs, also if `out` is too short for them. It waits only for that number.
template <numbered_outputs In, view Out>
std::size_t run_flat_map(const In& in, const Out& out, optional_queue queue) {
    using count = std::uint64_t;
    const std::size_t sources = finite(source_size(in));
    trace touched = accesses_of(in);
    add_accesses<access::uses::write>(out, touched);
    const target where(queue, touched.first_memory());
    const auto ends = scratch_view<count>(where, sources);
    run_scan<count>(scan_kind::inclusive, output_counts<In>{{}, in}, ends.begin(), nullptr, add_counts, where.queue());
    count total = 0;
    download(slice(ends, sources - 1, 1), &total, where.queue());

    const std::size_t written = std::min(total, out.size());
    require_short_of_input(total, written, room_before_overlap(touched, sources, written));
    if (written == 0) return total;
    tracer kernel(sources + written);
    const auto write = [&](const auto& source, const auto& k, const auto& place) {
        in.emit_one({source}, k, [&](const auto& x) { write_converted(out, {place, position::walks::in_order}, x); });
    };
    const flat_map_job job{
        .end = kernel.function<count, std::size_t>([&](const auto& source) { return ends.read({source}); }),
        .write = kernel.function_at<void, count, std::size_t>(write),
        .sources = sources,
    };
    kernel.run(plan_flat_map, job, where);
    return total;
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/flat_map/flat_map.ipp>
#endif
