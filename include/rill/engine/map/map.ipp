#pragma once

#include <rill/emit/nest_support.hpp>
#include <rill/engine/map/kernels.hpp>
#include <rill/engine/map/map.hpp>
#include <rill/engine/plan_builder.hpp>

namespace rill::detail {

/// Whether `function` branches and stores. Stores that only some elements make cannot be joined into words.
inline bool writes_some_elements(const trace& traced, node function) {
    const auto writes = [&](const instruction& in) {
        return in.code == op::element && traced.accesses[in.detail].use == access::uses::write;
    };
    return traced.has(function, traced.after(function), {op::fork}) &&
           traced.has(function, traced.after(function), writes);
}

/// Has a `function` without forks write what it changes in whole runs, as an output does.
inline void store_in_runs(trace& traced, node function) {
    for (node at = function; at < traced.after(function); ++at) {
        instruction& in = traced.instructions[at];
        if (in.code != op::store || traced[in.a].code != op::element) continue;
        const instruction& place = traced[in.a];
        const access& used = traced.accesses[place.detail];
        const auto is_same_access = [&](const instruction& other) {
            return other.code == op::element && other.detail == place.detail && &other != &place;
        };
        if (used.use == access::uses::write && used.step == 1 && traced[place.a].code == op::parameter &&
            place.b == no_node && !traced.has(0, static_cast<node>(traced.instructions.size()), is_same_access))
            in = {.code = op::run_store, .a = in.b, .detail = place.detail};
    }
}

/// Fills `$lead`, the number of elements that are mapped one by one before the tiles start. If all ranges are equally
/// far from a 16-byte boundary, a lead lets the rest move in words, from a cache line of the output on. That takes
/// another program, so only long inputs get one.
inline void use_lead(plan_builder& kernel) {
    std::vector<access>& accesses = kernel.recorded().accesses;
    const auto aligns_all = [&](std::uint8_t lead) {
        for (access& each : accesses) each.lead = lead;
        return has_only(accesses, [](const access& each) { return !each.is_consecutive() || each.wide(); });
    };
    const auto out = first_where(accesses, [](const access& each) { return each.step == 1 && each.may_write(); });
    if (!kernel.is_short() && out != accesses.end() && !aligns_all(0)) {
        const auto lead = static_cast<std::uint8_t>(-out->offset & 127);
        if (aligns_all(lead)) return static_cast<void>(kernel.argument("lead", lead));
    }
    aligns_all(0);
    kernel.constant("lead", 0);
}

inline void use_map_tiles(plan_builder& kernel, const map_job& job) {
    use_lead(kernel);
    const trace& traced = kernel.recorded();
    const tile_layout layout =
        writes_some_elements(traced, job.in.block())
            ? tile_layout::singles
            : std::max(layout_for(traced, access::uses::read), layout_for(traced, access::uses::write));
    if (layout == tile_layout::runs && !traced.has_loops) store_in_runs(kernel.recorded(), job.in.block());
    const tuning_row row = layout == tile_layout::runs ? tuning_row::map : tuning_row::ragged_map;
    std::size_t held = job.in.type->size;
    for (const access& each : traced.accesses)
        if (each.use == access::uses::write) held = std::max(held, each.type->size);
    kernel.use_tiles(row, {.held_per_element = held, .layout = layout, .has_one_run = true});
    const auto is_written = [](const access& each) { return each.use == access::uses::write; };
    const bool exchanges =
        count_where(traced.accesses, is_written) > 1 && overlaps(traced, kernel.size(), kernel.size());
    kernel.append(map_tile_text).constant("exchanges", exchanges);
    if (exchanges) kernel.argument("zero", std::uint32_t{0});
    else kernel.constant("zero", 0);
}

inline void use_map_chunks(plan_builder& kernel, const map_job& job) {
    const device_type* item = job.in.type;
    kernel.use_chunks(tuning_row::map, item->size);
    const bool in_place = overlaps(kernel.recorded(), kernel.size(), kernel.size());
    const bool writes_words = has_any(
        kernel.recorded().accesses, [](const access& each) { return each.use == access::uses::write && each.wide(); });
    if (writes_words && !in_place && kernel.traits().vectorises_unasked && item->is_number() &&
        kernel.length().least() * item->size > kernel.traits().cache_size) {
        kernel.runs = {.length = 128 / item->size, .bypasses_cache = true};
        kernel.append(map_uncached_text).constant("run", kernel.runs.length);
    } else {
        // Otherwise a CPU's compiler would find at run time that the two overlap, and not vectorise.
        kernel.shares_pointers = in_place;
        kernel.append(map_chunk_text);
    }
}

RILL_BODY plan plan_map(tracer& traced, const map_job& job, const device_profile& device) {
    plan_builder kernel(traced, device);
    use_items(kernel, job.in);
    kernel.fill("out", job.out);
    if (job.has_crossed_changes) kernel.note_crossed_changes();
    const nest_support* const nests = kernel.recorded().nests;
    if (nests && nests->plan_rows(kernel, job.in)) return kernel.finish();
    if (kernel.is_on(schedule::cpu)) use_map_chunks(kernel, job);
    else use_map_tiles(kernel, job);
    kernel.launch_once("map", kernel.parts());
    return kernel.finish();
}

RILL_BODY void run_for_effects(tracer& kernel, const traced_input& work, optional_queue queue) {
    if (kernel.size() > 0) kernel.run(plan_map, {work, kernel.output<bool>(discard_view{})}, queue);
}

/// Refuses a changed gather that overlaps another changed range. A ledger finds the indices that repeat among the
/// gathers of one source, but nothing would find this.
inline void require_changes_apart(const trace& traced, std::size_t count) {
    for_each_two_outputs(traced, [&](const access& a, const access& b) {
        if (const overlap found = overlap_of(a, count, b, count, true); found != overlap::none)
            refuse("a gather whose elements are changed overlaps another range that is, by ", found.bytes, " bytes");
    });
}

RILL_BODY void run_changes(tracer& kernel, const traced_input& work, optional_queue queue) {
    const overlap hazard = kernel.hazard();
    if (hazard == overlap::certain) refuse_overlap(hazard);
    const bool are_crossed = hazard == overlap::possible;
    if (are_crossed) require_changes_apart(kernel.recorded(), kernel.size());
    if (kernel.size() > 0) kernel.run(plan_map, {work, kernel.output<bool>(discard_view{}), are_crossed}, queue);
}

} // namespace rill::detail
