// Which nested algorithms of a function a team can share without changing what they do.
#pragma once

#include <rill/engine/isolation.hpp>

namespace rill::detail {

class sharing_analysis {
public:
    explicit sharing_analysis(trace& traced) : trace_(traced) {}

    /// Marks the nests of the block `function` that must run in order. Gives whether a team gains from the others, and
    /// can stay in step.
    bool admits_teams(node function) {
        if (reads_a_written_span_elsewhere()) return false;
        std::vector<node> shared;
        for (node at = function; at < trace_.after(function);) {
            // Hand-written text could give each lane another value.
            if (trace_[at].code == op::call) return false;
            const node last = trace_.nest_of(at);
            if (last != no_node && keeps_shared(at, trace_.instructions[last])) {
                shared.push_back(at);
                at = trace_.after(at);
            } else {
                if (last != no_node) walks_.emplace_back(at, last);
                if (trace_[at].code == op::counter) walks_.emplace_back(at, static_cast<node>(trace_[at + 1].detail));
                ++at;
            }
        }
        // All lanes would make each turn of a loop, which is a loss if that does nothing but walk along a row.
        const auto is_wasted = [&](const std::pair<node, node>& walk) {
            const auto is_inside = [&](node at) { return walk.first < at && at < walk.second; };
            return std::ranges::none_of(shared, is_inside) && has(walk.first, walk.second, [&](const instruction& in) {
                       return in.code == op::element && trace_.accesses[in.detail].rows != 0;
                   });
        };
        return !shared.empty() && std::ranges::none_of(walks_, is_wasted);
    }

private:
    bool has(node first, node end, const auto& test) const {
        return std::any_of(trace_.instructions.begin() + first, trace_.instructions.begin() + end, test);
    }

    /// Lanes read a span for themselves unless it is written, so two spans of one memory could tell them apart.
    bool reads_a_written_span_elsewhere() const {
        const auto is_plain_span = [](const access& each) { return each.use == access::uses::spanned && !each.rows; };
        for (const access& out : trace_.accesses)
            for (const access& in : trace_.accesses)
                if (&in != &out && out.is_span_written && is_plain_span(out) && is_plain_span(in) &&
                    shared_reach(in, out) > 0)
                    return true;
        return false;
    }

    bool keeps_shared(node start, instruction& last) const {
        auto form = from_bits<nest_form>(last.detail);
        const node end = trace_.after(start);
        // A find must not meet the errors behind its first hit.
        const bool may_fail_late =
            form.kind == nest_kind::find && has(start, end, [](const instruction& in) { return in.code == op::check; });
        form.is_in_order = form.is_in_order || may_fail_late || has(start, end, [&](const instruction& in) {
                               return in.code == op::store && reaches_other_indices(start, end, in.a);
                           });
        last.detail = bits_of(form);
        return !form.is_in_order;
    }

    /// Whether another index of a nest may see what is stored to `place`: it is a variable from outside, or memory that
    /// the nest also touches by another index.
    bool reaches_other_indices(node start, node end, node place) const {
        while (trace_[place].code == op::member || trace_[place].code == op::cell) place = trace_[place].a;
        const instruction& stored = trace_[place];
        if (place < start) return true;
        return stored.code == op::element && has(start, end, [&](const instruction& in) {
                   return in.code == op::element && in.detail == stored.detail && !are_same(in.a, stored.a);
               });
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
        const bool is_fixed = x.code == op::element
                                  ? !trace_.accesses[x.detail].may_write()
                                  : x.code == op::load || (x.code >= op::cast && x.code <= op::member);
        return is_fixed && x.detail == y.detail && are_same(x.a, y.a, depth - 1) && are_same(x.b, y.b, depth - 1) &&
               are_same(x.c, y.c, depth - 1);
    }

    trace& trace_;
    std::vector<std::pair<node, node>> walks_; ///< the first and the last nodes of the loops that are not shared
};

} // namespace rill::detail
