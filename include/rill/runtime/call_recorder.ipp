#pragma once

#include <rill/runtime/call_recorder.hpp>

namespace rill::detail {

RILL_BODY void call_signature::add_holes(std::initializer_list<std::optional<filling>> fillings) {
    for (const std::optional<filling>& each : fillings) add_words(each ? each->value : -1);
}

RILL_BODY void call_signature::add(memory_handle* used) {
    if (used) operands.push_back(used);
    if (used && used->is_temporary) {
        const auto& wanted = static_cast<const temporary&>(*used);
        return add_words(wanted.count * wanted.element_size, wanted.kind);
    }
    add_words(used ? 2 * used->origin + used->wide_aligned : SIZE_MAX);
    memory.push_back(used ? used->allocation : nullptr);
}

RILL_BODY void call_signature::add(const access& used) {
    add_words(used.type, used.offset, used.step, used.reach.first, used.reach.last, used.use, used.lags, used.lead);
    add(used.memory.get());
}

RILL_BODY void call_signature::add(const trace& traced) {
    add_words(traced.instructions.size(), traced.numbers.size(), traced.accesses.size(), traced.authors,
              traced.divides_by_zero);
    work.append(reinterpret_cast<const char*>(traced.instructions.data()),
                traced.instructions.size() * sizeof(instruction));
    for (const number& each : traced.numbers) add_words(each.bits);
    for (const access& each : traced.accesses) add(each);
}

RILL_BODY void call_signature::add(const plan& planned) {
    work += planned.program.key({});
    add(planned.traced);
    for (const plan::step& each : planned.steps) {
        add_words(each.index());
        if (const auto* launch = std::get_if<plan::launch>(&each)) add_words(launch->work_items, launch->group_size);
        if (const auto* set = std::get_if<plan::set>(&each)) add_words(set->number, set->bits);
        if (const auto* copy = std::get_if<plan::copy>(&each)) {
            add_words(copy->from_offset, copy->to_offset, copy->bytes);
            add(copy->from.get()), add(copy->to.get());
        }
    }
}

} // namespace rill::detail
