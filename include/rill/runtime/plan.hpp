// What an engine makes of one call: a program, and the steps that run it. A plan is a value that touches no device, so
// it can be printed, examined without one, and run any number of times.
#pragma once

#include <rill/emit/device_traits.hpp>
#include <rill/emit/kernel_description.hpp>
#include <rill/emit/source_writer.hpp>
#include <rill/runtime/scratch_pool.hpp>

#include <variant>

namespace rill::detail {

/// Stands in a plan for scratch memory, which each run borrows anew.
struct temporary : storage {
    std::size_t count = 0, element_size = 0;
    scratch_kind kind = scratch_kind::plain;
};

/// A plan may have one of the kind `mailbox`, in which it leaves its result for the host.
inline std::shared_ptr<temporary> make_temporary(std::size_t count, std::size_t element_size,
                                                 scratch_kind kind = scratch_kind::plain) {
    auto made = std::make_shared<temporary>();
    made->allocation = made.get();
    made->is_temporary = true;
    made->count = count, made->element_size = element_size, made->kind = kind;
    return made;
}

/// The bits of a status word below its epoch.
inline constexpr unsigned status_payload_bits = 40;
inline constexpr std::uint32_t last_epoch = (std::uint32_t{1} << (64 - status_payload_bits)) - 1;

struct plan {
    struct launch {
        std::string_view kernel;
        std::size_t work_items;
        std::size_t group_size; ///< zero leaves the choice to the driver
    };

    /// Gives one of the trace's numbers another value for the launches that follow.
    struct set {
        std::size_t number;
        std::uint64_t bits;
    };

    /// Sets a number to the first of `count` epochs that no word of `status` carries yet.
    struct take_epochs {
        shared_memory status;
        std::size_t count, number;
    };

    struct clear {
        shared_memory memory;
        std::size_t bytes;
    };

    struct copy {
        shared_memory from, to;
        std::size_t from_offset, to_offset, bytes;
    };

    using step = std::variant<launch, set, take_epochs, clear, copy>;

    plan(kernel_description description, trace functions)
        : program(std::move(description)), traced(std::move(functions)) {
        steps.reserve(8);
    }

    plan(const plan&) = default;
    plan(plan&&) noexcept = default;
    plan& operator=(const plan&) = default;
    plan& operator=(plan&&) noexcept = default;
    ~plan() = default;

    kernel_description program;
    trace traced;
    std::vector<step> steps;

    /// If a step from `rescued_from` on fails, `rescue` is launched, so that no element is lost.
    std::size_t rescued_from = SIZE_MAX;
    launch rescue{};
};

/// The program as it would first be built.
[[gnu::cold]] inline std::string source_of(const plan& planned, const device_traits& traits) {
    std::vector<bool> is_literal;
    is_literal.reserve(planned.traced.numbers.size());
    for (const number& each : planned.traced.numbers) is_literal.push_back(each.may_be_literal);
    const parameter_layout layout(planned.program, planned.traced, is_literal, traits);
    return source_writer(planned.program, planned.traced, layout, traits).write();
}

/// Its scratch memory and its steps, a line for each.
[[gnu::cold]] inline std::string to_string(const plan& planned) {
    const auto name_of = [&](auto kind, const auto& is_wanted) -> std::string {
        for (const hole& each : planned.program.holes)
            if (each.kind == kind && is_wanted(each.index())) return '$' + each.name;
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
        if (!each.memory || !each.memory->is_temporary || std::ranges::count(listed, each.memory.get())) continue;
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
