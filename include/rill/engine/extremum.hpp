// The reduce engine as a contest: it finds where the best element is, and pays for breaking ties only when the winners
// of two work-items meet.
#pragma once

#include <rill/engine/reduce.hpp>

namespace rill::detail {

inline constexpr engine_text absorb_contenders_text = R"(
typedef $item item_t;
#define ABSORB(sum, x, index) $challenge(sum, x, index)
)";

/// Few stretches hold a new leader, and asking whether one does vectorises for any comparator.
inline constexpr engine_text contest_chunk_text = R"(
#define STRETCH 512

RILL_INLINE $sum fold_chunk($parameters, ulong i, const ulong end) {
    $sum leaders = $challenge($identity, $in(i), i);
    while (i < end) {
        const ulong stop = min(i + STRETCH, end);
        uint upsets = 0;
        WIDE for (ulong k = i; k < stop; ++k) upsets += $upsets(leaders, $in(k));
        for (; upsets && i < stop; ++i) leaders = $challenge(leaders, $in(i), i);
        i = stop;
    }
    return leaders;
}
)";

/// Holds one contest for each of the `rules` over `in`, which is not empty, and gives the positions of the winners.
/// `rule(later, earlier)` says whether an element beats one that stands before it.
template <class Index, view In, class... Rules>
auto run_contests_counting(const In& in, optional_queue queue, const Rules&... rules) {
    using item = value_t<In>;
    using leader = std::pair<item, Index>;
    using leaders = std::tuple<std::conditional_t<true, leader, Rules>...>;
    using winners = std::tuple<std::conditional_t<true, std::size_t, Rules>...>;
    const auto each = [&](const auto& step) {
        return [&]<std::size_t... I>(std::index_sequence<I...>) {
            return std::make_tuple(step(rules, [](const auto& all) { return std::get<I>(all); })...);
        }(std::index_sequence_for<Rules...>{});
    };

    engine_kernel kernel(in.size());
    kernel.input("in", in).template type<item>("item").template type<leaders>("sum");
    // The first element can stand for none, since it cannot win a contest that it should lose.
    kernel.traced_argument<leaders>("identity", [&] {
        auto first = std::pair(in.read({}), traced<Index>());
        return each([&](const auto&, auto) { return first; });
    });
    kernel.traced_function<bool, leaders, item>("upsets", [&](const auto& all, const auto& x) {
        return std::apply([](const auto&... beaten) { return (beaten | ...); },
                          each([&](const auto& rule, auto own) { return rule(x, own(all).first); }));
    });
    kernel.traced_function<leaders, leaders, item, Index>(
        "challenge", [&](const auto& all, const auto& x, const auto& i) {
            return each([&](const auto& rule, auto own) {
                return select<leader>(rule(x, own(all).first), std::pair(x, i), own(all));
            });
        });
    kernel.traced_function<leaders, leaders, leaders>("combine", [&](const auto& a, const auto& b) {
        return each([&](const auto& rule, auto own) {
            const auto in_order = own(a).second < own(b).second;
            const auto earlier = select<leader>(in_order, own(a), own(b)),
                       later = select<leader>(in_order, own(b), own(a));
            return select<leader>(rule(later.first, earlier.first), later, earlier);
        });
    });
    kernel.traced_function<winners, leaders>(
        "finish", [&](const auto& all) { return each([&](const auto&, auto own) { return own(all).second; }); });

    return deliver(kernel, to_caller{}, winners{}, queue, [&] {
        kernel.append(absorb_contenders_text);
        const reduce_plan plan{engine::extremum, reduce_tile_text, contest_chunk_text, type_of<leaders>(),
                               sizeof(item)};
        launch_reduce(kernel, prepare_reduce(kernel, plan));
    });
}

template <view In, class... Rules>
auto run_contests(const In& in, optional_queue queue, const Rules&... rules) {
    return with_counter(in.size(),
                        [&]<class Index>(Index) { return run_contests_counting<Index>(in, queue, rules...); });
}

} // namespace rill::detail
