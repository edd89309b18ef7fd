#pragma once

#include <rill/core/message.hpp>
#include <rill/engine/overlap.hpp>

namespace rill::detail {

RILL_BODY std::int64_t byte_of(const access& used, std::int64_t element) {
    return static_cast<std::int64_t>(used.memory->origin) + element * static_cast<std::int64_t>(used.type->size);
}

RILL_BODY lattice footprint(const access& used, std::size_t count) {
    const auto size = static_cast<std::int64_t>(used.type->size);
    if (used.step != 0)
        return {byte_of(used, used.offset), size, {{{used.step * size, static_cast<std::int64_t>(count)}}}};
    if (!used.cells) return {byte_of(used, used.reach.first), (used.reach.last - used.reach.first) * size, {}};
    lattice window{byte_of(used, used.cells->origin), size, used.cells->axes};
    for (grid::axis& each : window.axes) each.stride *= size;
    return window;
}

/// Whether both walk through one window with gaps.
inline bool walk_one_window(const access& a, const access& b) {
    return a.cells && b.cells && !a.is_scattered() && !b.is_scattered() && a.type->size == b.type->size &&
           a.cells->axes == b.cells->axes && byte_of(a, a.cells->origin) == byte_of(b, b.cells->origin);
}

RILL_BODY overlap overlap_of(const access& a, std::size_t a_count, const access& b, std::size_t b_count, bool in_step) {
    if (a_count == 0 || b_count == 0 || !in_one_allocation(a, b)) return {};
    const bool have_patterns = a.step != 0 && b.step != 0;
    if (in_step && have_patterns && a.step == b.step && a.type->size == b.type->size && !a.lags &&
        byte_of(a, a.offset) == byte_of(b, b.offset))
        return {};
    if (walk_one_window(a, b)) {
        const auto cells = [](const grid& walked, std::size_t count) {
            return lattice{walked.first, 1, {{{walked.step, static_cast<std::int64_t>(count)}}}};
        };
        const bool are_the_same = a.cells->first == b.cells->first && a.cells->step == b.cells->step;
        if ((in_step && are_the_same) || !intersect(cells(*a.cells, a_count), cells(*b.cells, b_count))) return {};
    }
    const lattice x = footprint(a, a_count), y = footprint(b, b_count);
    if (!intersect(x, y)) return {};
    return {have_patterns ? overlap::kinds::certain : overlap::kinds::possible, shared_stretch(x, y)};
}

RILL_BODY overlap overlap_of(const trace& traced, std::size_t reads, std::size_t writes, bool in_step) {
    overlap worst;
    for (const access& out : traced.accesses) {
        for (const access& in : traced.accesses) {
            if (out.use != access::uses::write || in.use != access::uses::read) continue;
            const overlap found = overlap_of(in, reads, out, writes, in_step);
            if (found.kind > worst.kind) worst = found;
        }
    }
    return worst;
}

RILL_BODY void refuse_overlap(const overlap& found) {
    refuse("the output overlaps the input by ", found.bytes,
           " bytes. It must be the same elements in the same order, or other ones");
}

RILL_BODY void require_outputs_apart(const access& a, std::size_t a_count, const access& b, std::size_t b_count,
                                     bool in_step) {
    if (a.is_scattered() || b.is_scattered()) return;
    const overlap found = overlap_of(a, a_count, b, b_count, in_step);
    if (found != overlap::none) refuse("two outputs overlap by ", found.bytes, " bytes");
}

RILL_BODY void require_columns_apart(const trace& traced, std::size_t writes) {
    for_each_two_outputs(traced,
                         [&](const access& a, const access& b) { require_outputs_apart(a, writes, b, writes, true); });
}

RILL_BODY std::size_t room_before_overlap(const trace& traced, std::size_t reads, std::size_t room) {
    std::size_t safe = 0, unsafe = room;
    if (!overlaps(traced, reads, room)) return room;
    while (unsafe - safe > 1) {
        const std::size_t middle = safe + (unsafe - safe) / 2;
        (overlaps(traced, reads, middle) ? unsafe : safe) = middle;
    }
    return safe;
}

RILL_BODY void require_short_of_input(std::size_t count, std::size_t room, std::size_t safe) {
    if (std::min(count, room) > safe)
        refuse("the output overlaps the input after ", safe, " of its ", count, " elements");
}

} // namespace rill::detail
