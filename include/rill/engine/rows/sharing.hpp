// Which nested algorithms of a function a team can share without changing what they do.
#pragma once

#include <rill/engine/isolation.hpp>
#include <rill/ir/interval_analysis.hpp>

namespace rill::detail {

/// The outermost nests of a function that can be shared. There are none if the function would gain nothing from that,
/// or could not stay in step.
struct shared_nests {
    std::vector<node> starts;
    std::size_t largest_result = 1; ///< in bytes
    bool admit_pieces = true;       ///< the function can be run again for each of them, and for each piece of its row
};

class sharing_analysis {
public:
    explicit sharing_analysis(trace& traced) : trace_(traced) {}

    /// Also marks the nests of the block `function` that must run in order.
    shared_nests of(node function) {
        if (reads_a_written_span_elsewhere()) return {};
        shared_nests found;
        std::vector<node>& shared = found.starts;
        std::vector<std::pair<node, node>> loops;
        for (node at = function; at < trace_.after(function);) {
            const instruction& in = trace_[at];
            // Hand-written text could give each lane another value.
            if (in.code == op::call) return {};
            const node last = trace_.nest_of(at);
            if (last != no_node && keeps_shared(at, trace_.instructions[last])) {
                shared.push_back(at);
                if (in.type) found.largest_result = std::max(found.largest_result, in.type->size);
                if (from_bits<nest_form>(trace_[last].detail).kind == nest_kind::scan) found.admit_pieces = false;
                at = trace_.after(at);
                continue;
            }
            if (last != no_node) loops.emplace_back(at, last);
            if (in.code == op::counter && !in.is_endless_counter())
                loops.emplace_back(at, static_cast<node>(trace_[at + 1].detail));
            if (!can_be_repeated(in)) found.admit_pieces = false;
            ++at;
        }
        // All lanes would make each turn of a loop, which is a loss if that does nothing but walk along a row.
        for (const std::pair<node, node>& loop : loops) {
            const auto is_inside = [&](node at) { return loop.first < at && at < loop.second; };
            const auto is_in_row = [&](const instruction& in) {
                return in.code == op::element && trace_.accesses[in.detail].rows != 0;
            };
            if (!has_any(shared, is_inside) && trace_.has(loop.first, loop.second, is_in_row)) return {};
        }
        return found;
    }

    /// Whether all rows take one path through the block `function` and through its nests' indices, because only host
    /// numbers and scalars steer that.
    bool runs_in_step(node function) const {
        std::vector<bool> is_uniform(trace_.after(function));
        const auto holds_for = [&](node operand) { return operand == no_node || is_uniform[operand]; };
        for (node at = function; at < trace_.after(function); ++at) {
            const instruction& in = trace_[at];
            if (const node last = trace_.nest_of(at); last != no_node) {
                if (!holds_for(trace_[last].a) || from_bits<nest_form>(trace_[last].detail).is_in_order ||
                    trace_.has(at, last, {op::check}))
                    return false;
                at = last;
            } else if (in.code == op::counter || ((in.code == op::fork || in.code == op::check) && !holds_for(in.a))) {
                return false;
            } else if (in.code == op::check || (in.code >= op::number && in.code <= op::builtin)) {
                is_uniform[at] = holds_for(in.a) && holds_for(in.b) && holds_for(in.c);
            }
        }
        return true;
    }

private:
    /// Whether an instruction outside the shared nests may run again in each launch of the pieces. A loop may not,
    /// since the number of nests in it would not be known.
    bool can_be_repeated(const instruction& in) const {
        if (in.code == op::element) return !trace_.accesses[in.detail].is_span_written;
        return in.code != op::counter && in.code != op::nest && in.code != op::claim;
    }

    /// Whether a span is written that overlaps another. Each lane reads that other one for itself, so the lanes could
    /// see different values and fall out of step.
    bool reads_a_written_span_elsewhere() const {
        const auto is_plain_span = [](const access& each) { return each.use == access::uses::spanned && !each.rows; };
        for (const access& out : trace_.accesses)
            for (const access& in : trace_.accesses)
                if (&in != &out && out.is_span_written && is_plain_span(out) && is_plain_span(in) &&
                    shared_reach(in, out) > 0)
                    return true;
        return false;
    }

    /// Whether the lanes can share the nest at `start`. If not, it marks the nest's `last` instruction as in order.
    bool keeps_shared(node start, instruction& last) const {
        auto form = from_bits<nest_form>(last.detail);
        const node end = trace_.after(start);
        // A find must not meet the errors behind its first hit.
        const bool may_fail_late = form.kind == nest_kind::find && trace_.has(start, end, {op::check});
        form.is_in_order = form.is_in_order || may_fail_late || trace_.has(start, end, [&](const instruction& in) {
            return in.code == op::store && reaches_other_indices(start, end, in.a);
        });
        last.detail = bits_of(form);
        return !form.is_in_order;
    }

    /// Whether another index of a nest may touch what is stored to `place`. Numbers that are only scattered through a
    /// span do not count, since any of them may be the one that stays.
    bool reaches_other_indices(node start, node end, node place) const {
        const bool is_number = trace_[place].code == op::element && trace_[place].type->is_number();
        while (trace_[place].code == op::member || trace_[place].code == op::cell) place = trace_[place].a;
        if (place < start) return true;
        const instruction& stored = trace_[place];
        if (stored.code != op::element) return false;
        const auto is_in_it = [&](const instruction* in) {
            return in && in->code == op::element && in->detail == stored.detail;
        };
        if (differs_by_index(start, stored.a))
            return trace_.has(start, end,
                              [&](const instruction& in) { return is_in_it(&in) && !are_same(in.a, stored.a); });
        return !is_number || trace_.accesses[stored.detail].rows != 0 ||
               trace_.has(start, end, [&](const instruction& in) {
                   return (in.code == op::load || in.code == op::atomic) && is_in_it(trace_.element_under(in.a));
               });
    }

    /// Whether `at` is sure to have another value for each index of the nest at `start`.
    bool differs_by_index(node start, node at) const {
        const instruction& in = trace_[at];
        if (at == start + 1) return true;
        if (in.code != op::add && in.code != op::subtract && in.code != op::multiply) return false;
        const bool is_first_fixed = is_fixed(start, in.a);
        const node fixed = is_first_fixed ? in.a : in.b;
        if (!is_fixed(start, fixed) || !differs_by_index(start, is_first_fixed ? in.b : in.a)) return false;
        return in.code != op::multiply || !interval_analysis(trace_, no_node, 0)(fixed).holds(0);
    }

    /// Whether `at` has one value throughout the nest at `start`.
    bool is_fixed(node start, node at) const {
        return at < start || trace_[at].code == op::number || trace_[at].code == op::scalar ||
               (trace_[at].code == op::load && trace_[trace_[at].a].code == op::carried &&
                trace_[trace_[at].a].a < start);
    }

    /// Whether two nodes are sure to have one value.
    bool are_same(node a, node b, int depth = 12) const {
        if (a == b)
            return a == no_node || trace_[a].code != op::element || !trace_.accesses[trace_[a].detail].may_write();
        if (a == no_node || b == no_node || depth == 0) return false;
        const instruction &x = trace_[a], &y = trace_[b];
        if (x.code != y.code || x.type != y.type) return false;
        if (x.code == op::load && !trace_.element_under(x.a)) return false;
        if (x.code == op::number) return trace_.numbers[x.number_index()].bits == trace_.numbers[y.number_index()].bits;
        const bool is_pure = x.code == op::element
                                 ? !trace_.accesses[x.detail].may_write()
                                 : x.code == op::load || (x.code >= op::scalar && x.code <= op::member);
        return is_pure && x.detail == y.detail && are_same(x.a, y.a, depth - 1) && are_same(x.b, y.b, depth - 1) &&
               are_same(x.c, y.c, depth - 1);
    }

    trace& trace_;
};

} // namespace rill::detail
