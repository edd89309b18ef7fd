#pragma once

#include <rill/emit/source_writer.hpp>
#include <rill/runtime/plan.hpp>

namespace rill::detail {

RILL_BODY std::shared_ptr<temporary> make_temporary(std::size_t count, std::size_t element_size, scratch_kind kind) {
    auto made = std::make_shared<temporary>();
    made->allocation = made.get();
    made->is_temporary = true;
    made->count = count, made->element_size = element_size, made->kind = kind;
    return made;
}

RILL_BODY plan::plan(kernel_description description, trace functions)
    : program(std::move(description)), traced(std::move(functions)) {
    steps.reserve(16);
}

RILL_BODY plan::plan(const plan&) = default;
RILL_BODY plan::plan(plan&&) noexcept = default;
RILL_BODY plan& plan::operator=(const plan&) = default;
RILL_BODY plan& plan::operator=(plan&&) noexcept = default;
RILL_BODY plan::~plan() = default;

RILL_BODY std::string source_of(const plan& planned, const device_traits& traits) {
    std::vector<bool> is_literal;
    is_literal.reserve(planned.traced.numbers.size());
    for (const number& each : planned.traced.numbers) is_literal.push_back(each.may_be_literal);
    const parameter_layout layout(planned.program, planned.traced, is_literal, traits);
    return source_writer(planned.program, planned.traced, layout, traits).write();
}

RILL_BODY std::string to_string(const plan& planned) {
    const auto name_of = [&](auto kind, const auto& is_wanted) -> std::string {
        for (const hole& each : planned.program.holes)
            if (each.kind == kind && is_wanted(each.index())) return concat('$', planned.program.name_of(each));
        return "memory";
    };
    const auto number = [&](std::size_t index) {
        return name_of(filling::kinds::number, [&](std::size_t other) { return other == index; });
    };
    const auto memory = [&](const shared_memory& named) {
        return name_of(filling::kinds::pointer,
                       [&](std::size_t other) { return planned.traced.accesses[other].memory == named; });
    };

    std::string text;
    std::vector<const memory_handle*> listed;
    for (const access& each : planned.traced.accesses) {
        if (!each.memory || !each.memory->is_temporary || contains(listed, each.memory.get())) continue;
        listed.push_back(each.memory.get());
        const auto& wanted = static_cast<const temporary&>(*each.memory);
        text += concat("borrow ", memory(each.memory), ", ", wanted.count * wanted.element_size, " bytes\n");
    }
    for (const plan::step& each : planned.steps) {
        if (const auto* step = std::get_if<plan::launch>(&each))
            text += concat("launch ", step->kernel, ", ", step->work_items, " in groups of ", step->group_size, '\n');
        if (const auto* step = std::get_if<plan::set>(&each))
            text += concat("set ", number(step->number), " to ", step->bits, '\n');
        if (const auto* step = std::get_if<plan::take_epochs>(&each))
            text += concat("take ", step->count, " for ", number(step->number), '\n');
        if (const auto* step = std::get_if<plan::clear>(&each))
            text += concat("clear ", memory(step->memory), ", ", step->bytes, " bytes\n");
        if (const auto* step = std::get_if<plan::copy>(&each)) text += concat("copy ", step->bytes, " bytes\n");
    }
    return text;
}

} // namespace rill::detail
