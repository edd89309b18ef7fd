// The histogram engine's last resort on a GPU, for an operator without an atomic instruction and a table that local
// memory cannot hold: a stable sort by bin, and a fold of each bin. It needs no lock, and its order is fixed.
#pragma once

#include <rill/engine/compact/compact.hpp>
#include <rill/engine/group_fold/group_fold.hpp>
#include <rill/engine/radix/radix_sort.hpp>
#include <rill/engine/transfer.hpp>
#include <rill/range/adjacent.hpp>
#include <rill/range/reorder.hpp>
#include <rill/range/transform.hpp>
#include <rill/range/zip.hpp>

namespace rill::detail {

template <class T, view In, view Out, class Operator>
void tally_by_sorting(const In& entries, const Out& out, const T& init, const Operator& op, const target& where) {
    const command_queue& queue = where.queue();
    const auto wanted = make_filter{}(entries, [bins = out.size()](const auto& x) { return x.first < bins; });
    std::size_t most = most_outputs(entries);
    if constexpr (!at_most_one_output<In>) most = run_count(wanted, queue);
    const auto bins = scratch_view<std::uint32_t>(where, most);
    const auto values = scratch_view<T>(where, most);
    const extent kept = length_of(run_compact<to_scalar>(wanted, views::zip(bins, values).begin(), queue));

    run_map(views::repeat(init), out, queue);
    if (most == 0) return;
    run_radix_sort(plain_chain(type_of<std::uint32_t>(), sort_order::ascending), kept, elements_of(bins),
                   elements_of(values), where);

    const auto filled = scratch_view<std::uint32_t>(where, std::min(most, out.size()));
    const auto totals = scratch_view<T>(where, filled.size());
    const auto heads = with_heads(slice(bins, 0, kept), std::equal_to<>{});
    const extent groups = run_group_fold<to_scalar>(heads, values, filled, totals, op, where);
    const auto finish = [&](const auto& total) { return convert<T>(detail::invoke(op, convert<T>(init), total)); };
    run_map(make_transform{}(totals, finish), trusted_gather(out, views::take(filled, groups)), queue);
}

} // namespace rill::detail
