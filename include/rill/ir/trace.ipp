#pragma once

#include <rill/ir/trace.hpp>

namespace rill::detail {

RILL_BODY node trace::uneven_row_of(node function) const {
    for (node at = function + 1; at < after(function) && instructions[at].code != op::fork; at = after(at))
        if (instructions[at].code == op::uneven_row) return at;
    return no_node;
}

RILL_BODY const instruction* trace::element_under(node place) const {
    while (instructions[place].code == op::member) place = instructions[place].a;
    return instructions[place].code == op::element ? &instructions[place] : nullptr;
}

RILL_BODY std::size_t trace::run_reads() const {
    const auto is_load = [](const instruction& each) { return each.code == op::run_load && each.a == no_node; };
    return count_where(instructions, is_load);
}

RILL_BODY std::size_t trace::first_alike(std::size_t index) const {
    const access& own = accesses[index];
    const auto is_alike = [&](const access& other) {
        return other.memory == own.memory && other.type == own.type && other.offset == own.offset &&
               other.step == own.step;
    };
    return static_cast<std::size_t>(first_where(accesses, is_alike) - accesses.begin());
}

RILL_BODY const memory_handle* trace::first_memory() const {
    for (const access& each : accesses)
        if (each.memory && !each.memory->is_temporary) return each.memory.get();
    return nullptr;
}

} // namespace rill::detail
