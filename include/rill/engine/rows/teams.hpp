// The map engine's plan for positions that have rows: how many work-items share each.
#pragma once

#include <rill/device/team.hpp>
#include <rill/engine/plan_builder.hpp>
#include <rill/engine/rows/kernels.hpp>
#include <rill/engine/rows/sharing.hpp>

namespace rill::detail {

/// Adds the kernel `map_rows` and gives its number of groups, or gives 0 if each row had better have one work-item.
inline std::size_t use_row_teams(plan_builder& kernel, const traced_input& in) {
    if (kernel.recorded().row_length == 0) return 0;
    const device_traits& traits = kernel.traits();
    const tile_tuning& tuned = kernel.device().tile(tuning_row::rows);
    const std::size_t length = kernel.recorded().row_length, most_part = largest_part_team(traits);
    const bool are_uneven = kernel.recorded().uneven_row_of(in.block()) != no_node;
    std::size_t group = std::bit_floor(std::min(tuned.group, traits.max_group_size));
    std::size_t lanes = std::bit_floor(std::max<std::size_t>(1, length / least_items_per_lane));

    // A group's barriers pay only where the largest smaller team would have much to do.
    const bool takes_group = length > most_part * tuned.items;
    if (takes_group) lanes = group = std::min(group, std::max<std::size_t>(lanes, 32));
    else lanes = std::min({lanes, most_part, group});
    if ((lanes == 1 && !are_uneven) || !sharing_analysis(kernel.recorded()).admits_teams(in.block())) return 0;

    kernel.use_group_size(group);
    use_teams(kernel, traits);
    kernel.append(row_text).constant("lanes", lanes).constant("longest_short_row", lanes * tuned.items);
    kernel.append(takes_group ? group_rows_text : are_uneven ? uneven_rows_text : even_rows_text);
    return divide_up(kernel.size(), group / lanes);
}

} // namespace rill::detail
