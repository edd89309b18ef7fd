#pragma once

#include <rill/engine/plan_builder.hpp>
#include <rill/engine/results.hpp>

namespace rill::detail {

inline constexpr library_text value_text = R"(
KERNEL evaluate($parameters) {
    if (get_local_id(0) == 0) $out(0, $value);
}
)";

RILL_BODY plan plan_value(tracer& traced, const value_job& job, const device_profile& device) {
    plan_builder kernel(traced, device);
    if (kernel.is_on(schedule::cpu)) kernel.use_chunks(tuning_row::map, 1);
    else kernel.use_group_size(std::min<std::size_t>(32, device.traits.max_group_size));
    kernel.append(value_text).fill("value", job.value).fill("out", job.out);
    kernel.launch("evaluate", 1);
    return kernel.finish();
}

RILL_BODY traced<std::size_t> fitting(const traced<std::size_t>& count, std::size_t most, const extent& room) {
    if (most <= room.least()) return count;
    const traced<std::size_t> limit = value_of(room);
    check_at_most(use_as<std::size_t>(count), use_as<std::size_t>(limit), fault::short_output);
    return rill::min(count, limit);
}

RILL_BODY void check_short_of_input(const traced<std::size_t>& count, std::size_t room, std::size_t safe) {
    if (safe < room) check_at_most(use_as<std::size_t>(count), use_as<std::size_t>(safe), fault::overlapping_output);
}

RILL_BODY scalar<std::size_t> scalar_of(const extent& length, optional_queue queue) {
    if (!length.is_on_device()) return length.most();
    if (const access* const cell = length.plain_cell())
        return scalar<std::size_t>(memory_window<std::size_t>{std::static_pointer_cast<storage>(cell->memory),
                                                              static_cast<std::size_t>(cell->offset), 1});
    return evaluate<to_scalar, std::size_t>([&] { return value_of(length); }, queue, length);
}

} // namespace rill::detail
