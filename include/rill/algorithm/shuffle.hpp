// Random orders and random subsets. A seed gives the same result on every device and schedule.
#pragma once

#include <rill/algorithm/algorithm.hpp>
#include <rill/algorithm/predicates.hpp>
#include <rill/engine/compact/compact.hpp>
#include <rill/engine/random/shuffle.hpp>
#include <rill/engine/transfer.hpp>
#include <rill/range/transform.hpp>
#include <rill/range/zip.hpp>

namespace rill {
namespace detail {

struct shuffle_function {
    template <writable_device_range R, std::integral Seed>
    void operator()(R&& range, Seed seed, optional_queue queue = {}) const {
        const call_scope call("shuffle");
        const auto all = raw_of(to_rearrange(range, queue));
        if (finite(all.size()) < 2) return;
        const target where = target_of(all, queue);
        run_shuffle(scratch_copy(all, where), all, {all.size(), static_cast<std::uint64_t>(seed)}, where);
    }
};

struct sample_function {
    template <sized_device_range R, device_output_iterator Out, std::integral Count, std::integral Seed>
    Out operator()(R&& range, const Out& out, Count count, Seed seed, optional_queue queue = {}) const {
        const call_scope call("sample");
        const auto in = view_of(range);
        const std::size_t taken = std::min(finite(in.size()), checked_count(count, "the count of sample"));
        require_apart(in, counted(out, taken, "the output"));
        if (taken == 0) return out;

        const keyed_permutation order(in.size(), static_cast<std::uint64_t>(seed));
        const auto is_taken = [&](const auto& entry) { return order(std::get<0>(entry)) < taken; };
        const auto pick = [&](const auto& from, const auto& to) {
            run_compact(views::enumerate(from) | views::filter(is_taken) | views::transform(member<1>), to.begin(),
                        queue);
        };
        with_moved(pick, in, counted(out, taken, "the output"));
        return advanced(out, taken);
    }
};

} // namespace detail

/// `shuffle(range, seed)` puts the elements in a random order, which depends only on their number and on `seed`, an
/// integer of up to 64 bits. It takes scratch memory for a copy of them.
inline constexpr detail::algorithm<detail::shuffle_function> shuffle;

/// `sample(range, out, count, seed)` copies `count` elements, or all if there are fewer, chosen at random without
/// replacement. They keep their order, and it gives their end. It passes once over all of `range`, which the output
/// must not overlap.
inline constexpr detail::algorithm<detail::sample_function> sample;

} // namespace rill
