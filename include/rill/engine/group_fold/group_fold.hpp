// Folds each group of a range, and writes the groups side by side: a compaction of their first elements, the heads,
// in which each head carries the fold of the group before it.
#pragma once

#include <rill/engine/results.hpp>
#include <rill/engine/sums.hpp>
#include <rill/engine/sweep/job.hpp>

namespace rill::detail {

/// An item is a pair of a sum and a key. A sum is a pair of a number of heads and the fold of the values since the last
/// one. The job is for `run_counting`, and its count is the number of groups.
struct group_fold_job {
    sweep sums;
    traced_output keys, folds;
    extent room;
    const device_type* head; ///< a key with a value
    std::optional<traced_function> count{};

    void add_to(call_signature& signature) const {
        const auto& [sums, keys, folds, room, head, count] = *this;
        signature.add_holes({sums.in, sums.combine, sums.seed, sums.padding, keys, folds, count});
        signature.add_words(sums.is_seeded, head), room.add_to(signature);
    }
};

plan plan_group_fold(tracer& traced, const group_fold_job& job, const device_profile& device);

template <class Form, class Count, view Heads, view Values, view Keys, view Folds, class Operator>
typename Form::length fold_groups(const Heads& heads, const Values& values, const Keys& keys, const Folds& folds,
                                  const Operator& op, const target& where) {
    using key = typename value_t<Heads>::second_type;
    using value = value_t<Values>;
    using sum = std::pair<Count, value>;
    using item = std::pair<sum, key>;
    const auto item_at = [&](const position& at) {
        const auto head = heads.read(at);
        return std::pair(std::pair(head.first, values.read(at)), head.second);
    };
    // A value of the input pads the last tile and seeds the first, since the operator may not be able to take any
    // other.
    const auto first_value_with = [&](Count count) { return std::pair(fixed(count), values.read({})); };

    tracer kernel(shorter(length_of(heads), length_of(values)));
    const group_fold_job job{
        .sums =
            {
                .in = kernel.input_by<item>(item_at),
                .combine = kernel.function<sum, sum, sum>(restarting<value, std::plus<>>(op)),
                .seed = kernel.value<sum>([&] { return first_value_with(0); }),
                .is_seeded = true,
                .padding = kernel.value<item>([&] { return std::pair(first_value_with(1), traced_t<key>{}); }),
            },
        .keys = kernel.output<key>(keys),
        .folds = kernel.output<value>(folds),
        .room = shorter(length_of(keys), length_of(folds)),
        .head = type_of<std::pair<key, value>>(),
    };
    return run_counting<Form>(kernel, plan_group_fold, job, capacity_of(heads), job.room, where.queue());
}

/// `heads` has pairs of whether a group starts and its key. Gives the number of groups, also if the outputs are too
/// short for them.
template <class Form, view Heads, view Values, view Keys, view Folds, class Operator>
typename Form::length run_group_fold(const Heads& heads, const Values& values, const Keys& keys, const Folds& folds,
                                     const Operator& op, const target& where) {
    if (is_none(length_of(heads))) return 0;
    return with_counter(capacity_of(heads), [&]<class Count>(Count) {
        return fold_groups<Form, Count>(heads, values, keys, folds, op, where);
    });
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/group_fold/group_fold.ipp>
#endif
