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
    template <writable_indexed_range R, std::integral Seed>
    void operator()(R&& range, Seed seed, optional_queue queue = {}) const {
        const call_scope call("shuffle");
        const auto all = raw_of(to_rearrange(range, queue));
        if (most_of(size_of(all)) < 2) return;
        const target where = target_of(all, queue);
        const keyed_permutation order(length_of(all), static_cast<std::uint64_t>(seed));
        run_shuffle(whole_of(scratch_copy(all, where)), all, order, where);
    }
};

template <class Form = to_caller>
struct sample_function {
    template <indexed_device_range R, device_output_iterator Out, std::integral Count, std::integral Seed>
    end_t<Out, length_t<R>, typename Form::length> operator()(R&& range, const Out& out, Count count, Seed seed,
                                                              optional_queue queue = {}) const {
        const call_scope call("sample");
        const auto in = view_of(range);
        const auto taken = shorter(size_of(in), checked_count(count, "the count of sample"));
        require_apart(in, output_at(out, taken));

        const keyed_permutation order(length_of(in), static_cast<std::uint64_t>(seed));
        const auto is_taken = [&](const auto& entry) { return order(std::get<0>(entry)) < value_of(taken); };
        const auto pick = [&](const auto& from, const auto& to) {
            run_compact<to_scalar>(views::enumerate(from) | views::filter(is_taken) | views::transform(member<1>),
                                   to.begin(), queue);
        };
        if (!is_none(taken)) with_moved(pick, in, output_at(out, taken));
        return end_after(out, std::common_type_t<length_t<R>, typename Form::length>(taken));
    }
};

} // namespace detail

/// `shuffle(range, seed)` puts the elements in a random order, which depends only on their number and on `seed`, an
/// integer of up to 64 bits. It takes scratch memory for a copy of them.
inline constexpr detail::algorithm<detail::shuffle_function> shuffle;

/// `sample(range, out, count, seed)` copies `count` elements, or all if there are fewer, chosen at random without
/// replacement. They keep their order, and it gives their end. It passes once over all of `range`, which the output
/// must not overlap.
inline constexpr detail::algorithm<detail::sample_function<>> sample;

} // namespace rill
