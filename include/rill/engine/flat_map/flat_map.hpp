// The flat map engine. It scans the counts of a view's positions, and then makes each output alone.
#pragma once

#include <rill/engine/scan/scan.hpp>
#include <rill/engine/transfer.hpp>
#include <rill/range/flat_map.hpp>

namespace rill::detail {

/// The tracer's size is the number of sources and outputs together.
struct flat_map_job {
    traced_function end;      ///< gives the number of outputs that a source and the earlier ones have
    traced_function_at write; ///< takes a source, the number of one of its outputs, and where that goes
    extent sources;
};

plan plan_flat_map(tracer& traced, const flat_map_job& job, const device_profile& device);

/// Gives the number of outputs, also if `out` is too short for them. That number is all that it may wait for.
template <class Form, numbered_outputs In, view Out>
typename Form::length run_flat_map(const In& in, const Out& out, optional_queue queue) {
    using count = std::uint64_t;
    const auto sources = finite(source_size(in));
    trace touched = accesses_of(in);
    add_accesses<access::uses::write>(out, touched);
    const target where(queue, touched.first_memory());
    const auto ends = scratch_view<count>(where, most_of(sources));
    run_scan<count>(scan_kind::inclusive, output_counts<In>{{}, in}, ends.begin(), nullptr, add_counts, where.queue());

    const auto safe_of = [&](std::size_t room) { return room_before_overlap(touched, most_of(sources), room); };
    typename Form::length total = 0;
    extent written;
    if constexpr (Form::waits) {
        if (const std::size_t last = known(sources, queue)) download(slice(ends, last - 1, 1), &total, where.queue());
        written = std::min(total, known(length_of(out), queue));
        require_short_of_input(total, written.most(), safe_of(written.most()));
    } else {
        const extent room = shorter(length_of(out), safe_of(capacity_of(out)));
        const auto last_end = [&] {
            const traced<std::size_t> size(value_of(sources));
            const auto last =
                in_block<std::size_t>({}, [&] { return size > 0 ? ends.read({size - 1}) : traced<count>(); });
            return fitting(last, unbounded, room);
        };
        total = extent_of(evaluate<Form, std::size_t>(last_end, where.queue()), room.most());
        written = total;
    }
    if (is_none(written)) return total;

    tracer kernel((written + sources).unchecked());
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
