// The reduce engine as a contest: it finds where the best element is, and pays for breaking ties only when the winners
// of two work-items meet.
#pragma once

#include <rill/engine/reduce/job.hpp>
#include <rill/engine/results.hpp>
#include <rill/trace/control.hpp>

namespace rill::detail {

/// The sums of its reduction are the *leaders*: for each rule, the best element so far and its index.
struct contest_job {
    traced_input in;
    traced_function upsets;    ///< whether an element beats one of the leaders
    traced_function challenge; ///< the leaders after an element at some index
    reduction fold;

    void add_to(call_signature& signature) const {
        const auto& [in, upsets, challenge, fold] = *this;
        signature.add_holes({in, upsets, challenge}), fold.add_to(signature);
    }
};

plan plan_contest(tracer& traced, const contest_job& job, const device_profile& device);

template <view In>
auto first_or_blank(const In& in) {
    using item = value_t<In>;
    if constexpr (sized_device_range<In>) return in.read({});
    else
        return in_block<item>({},
                              [&] { return value_of(length_of(in)) > 0 ? convert<item>(in.read({})) : blank<item>(); });
}

/// Holds one contest for each of the `rules` over `in`, and gives the positions of the winners. If it is empty,
/// those are zeros.
/// `rule(later, earlier)` says whether an element beats one that stands before it.
template <class Form, class Index, view In, class... Rules>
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

    // The first element serves as the identity: it takes part anyway, so meeting it again changes no winner.
    const auto identity = [&] {
        auto first = std::pair(first_or_blank(in), traced<Index>());
        return each([&](const auto&, auto) { return first; });
    };
    const auto upsets = [&](const auto& all, const auto& x) {
        return std::apply([](const auto&... beaten) { return (beaten | ...); },
                          each([&](const auto& rule, auto own) { return rule(x, own(all).first); }));
    };
    const auto challenge = [&](const auto& all, const auto& x, const auto& i) {
        return each([&](const auto& rule, auto own) {
            return select<leader>(rule(x, own(all).first), std::pair(x, i), own(all));
        });
    };
    const auto better = [&](const auto& a, const auto& b) {
        return each([&](const auto& rule, auto own) {
            const auto in_order = own(a).second < own(b).second;
            const auto earlier = select<leader>(in_order, own(a), own(b)),
                       later = select<leader>(in_order, own(b), own(a));
            return select<leader>(rule(later.first, earlier.first), later, earlier);
        });
    };
    const auto places = [&](const auto& all) { return each([&](const auto&, auto own) { return own(all).second; }); };

    if (is_none(length_of(in))) return result_in<Form, winners>(winners{});
    tracer kernel(length_of(in));
    delivery<Form, winners> result(kernel, queue);
    const contest_job job{.in = kernel.input<item>(in),
                          .upsets = kernel.function<bool, leaders, item>(upsets),
                          .challenge = kernel.function<leaders, leaders, item, Index>(challenge),
                          .fold = {
                              .combine = kernel.function<leaders, leaders, leaders>(better),
                              .finish = kernel.function<winners, leaders>(places),
                              .identity = kernel.value<leaders>(identity),
                              .out = result.output(),
                          }};
    return result.run(plan_contest, job);
}

template <class Form, view In, class... Rules>
auto run_contests(const In& in, optional_queue queue, const Rules&... rules) {
    return with_counter(capacity_of(in),
                        [&]<class Index>(Index) { return run_contests_counting<Form, Index>(in, queue, rules...); });
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/reduce/extremum.ipp>
#endif
