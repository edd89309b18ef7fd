// Finds the counters of a finished trace's loops. A driver unrolls a loop only if it can count its turns, so steps of 1
// become literals, and the checks that a counter's bounds decide are dropped, since each is another way out of the
// loop.
#pragma once

#include <rill/ir/interval_analysis.hpp>

#include <optional>

namespace rill::detail {

class loop_analysis {
public:
    /// The node `index`, if there is one, is below `size`.
    loop_analysis(trace& traced, node index, std::size_t size) : trace_(traced), index_(index), size_(size) {}

    void simplify() {
        for (node at = 0; at < trace_.instructions.size(); ++at)
            if (trace_[at].is_endless_counter()) find_counters(at);
        if (!trace_.has_checks) return;
        trace_.has_checks = false;
        for (instruction& each : trace_.instructions) {
            if (each.code != op::check) continue;
            if (always_holds(trace_[each.a])) each = {op::equal, each.b, each.b, no_node, each.type};
            else trace_.has_checks = true;
        }
    }

private:
    static constexpr std::uint64_t whole = ~std::uint64_t{0};

    /// A loop's state, or one member of it.
    struct part {
        node variable;
        std::uint64_t member;

        bool operator==(const part&) const = default;
    };

    interval interval_of(node at) const { return interval_analysis(trace_, index_, size_, known_)(at); }

    bool always_holds(const instruction& test) const {
        return test.code == op::less && trace_[test.a].type->is_integer() &&
               interval_of(test.a).high < interval_of(test.b).low;
    }

    std::optional<part> part_read_by(node at) const {
        const bool is_member = trace_[at].code == op::member;
        const instruction& load = trace_[is_member ? trace_[at].a : at];
        if (load.code != op::load || !trace_[at].type->is_integer()) return {};
        return part{load.a, is_member ? trace_[at].detail : whole};
    }

    /// The node of the `wanted` part of `state`, or `no_node` if `state` is not made of visible parts.
    node value_in(node state, const part& wanted) const {
        if (wanted.member == whole) return state;
        if (trace_[state].code != op::make) return no_node;
        node list = trace_[state].a;
        for (std::size_t k = trace_[state].type->members.size() - 1; k > wanted.member; --k) list = trace_[list].b;
        return trace_[list].a;
    }

    /// Bounds the parts of a `while_loop`'s state that count up to a limit. Each turn starts with a block that tests
    /// the state, and ends by storing the next state, which another block computes.
    void find_counters(node loop) {
        const instruction& update = trace_[trace_.end_of(trace_.test_of(loop)) - 2];
        for_each_condition(loop + 3, [&](const instruction& test) {
            if (test.code != op::less && test.code != op::less_equal) return;
            const instruction& tested = trace_[test.a];
            const bool is_widened = tested.code == op::cast && tested.type->is_integer() &&
                                    tested.type->size >= trace_[tested.a].type->size;
            const node value = is_widened ? tested.a : test.a;
            const std::optional<part> counter = part_read_by(value);
            if (!counter || counter->variable != update.a) return;
            const std::optional<int128> step = longest_step(update.b, *counter);
            const node first = value_in(trace_[update.a].a, *counter);
            if (!step || first == no_node) return;

            const interval turns{interval_of(first).low, interval_of(test.b).high - (test.code == op::less)};
            const interval seen{turns.low, std::max(interval_of(first).high, turns.high + *step)};
            if (turns.low > turns.high || !interval::of(trace_[value].type).holds(seen) ||
                !interval::of(tested.type).holds(seen))
                return;
            for (node at = update.b; at < trace_.end_of(update.b); ++at)
                if (part_read_by(at) == counter) known_.push_back({at, turns});
        });
    }

    /// Calls `visit` with tests that must all hold for the path from `at` to give true.
    template <class Visit>
    void for_each_condition(node at, const Visit& visit) const {
        while (trace_[at].code != op::fork && trace_[at].code != op::yield) at = trace_.after(at);
        if (trace_[at].code == op::yield) return visit(mirrored(trace_[trace_[at].b]));
        if (trace_[trace_[at].a].code == op::counter) return;
        const instruction &answer = trace_[trace_.end_of(at) + 1], &after = trace_[trace_.end_of(at) + 2];
        if (answer.code != op::number || trace_.numbers[answer.number_index()].bits != 0 || after.code != op::yield ||
            after.b != trace_.end_of(at) + 1)
            return;
        visit(mirrored(trace_[trace_[at].a]));
        for_each_condition(at + 1, visit);
    }

    /// The same test with `<` in the place of `>`.
    static instruction mirrored(const instruction& test) {
        if (test.code == op::greater) return {op::less, test.b, test.a};
        return test.code == op::greater_equal ? instruction{op::less_equal, test.b, test.a} : test;
    }

    /// The most that a path of `body` adds to `counter`, if each adds a host number that is not negative.
    std::optional<int128> longest_step(node body, const part& counter) {
        int128 longest = 0;
        for (node at = body; at < trace_.end_of(body); ++at) {
            if (trace_[at].code != op::yield || trace_[at].a != body) continue;
            const node next = value_in(trace_[at].b, counter);
            if (next == no_node || trace_[next].code != op::add) return {};
            const instruction &sum = trace_[next], &added = trace_[sum.b];
            if (added.code != op::number || part_read_by(sum.a) != counter) return {};
            const int128 step = interval_of(sum.b).low;
            if (step < 0) return {};
            if (step == 1) trace_.numbers[added.number_index()].may_be_literal = true;
            longest = std::max(longest, step);
        }
        return longest;
    }

    trace& trace_;
    node index_;
    std::size_t size_;
    std::vector<known_interval> known_;
};

} // namespace rill::detail
