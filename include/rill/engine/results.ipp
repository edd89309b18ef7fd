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

} // namespace rill::detail
