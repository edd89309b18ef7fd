// Finds the folds that a kernel can compute apart from the function that has them.
#pragma once

#include <rill/ir/row_analysis.hpp>

#include <optional>

namespace rill::detail {

/// A fold of a function's whole uneven row, whose terms depend on their elements but not on the row. It has no effects,
/// and runs for each row that has elements. So any work-item can compute any term, before the function runs.
struct plain_fold {
    node start;              ///< of the nest
    node first;              ///< the row's first element
    std::vector<node> known; ///< ascending: the earlier nodes that it needs, which are the same for all rows
};

class plain_fold_analysis {
public:
    plain_fold_analysis(const trace& traced, node function)
        : trace_(traced), function_(function), row_(traced.uneven_row_of(function)) {}

    /// The function's first nest, if that is a plain fold.
    std::optional<plain_fold> find() const {
        const node start = row_ != no_node && trace_[row_].c != no_node ? first_certain_nest() : no_node;
        if (start == no_node || !row_analysis(trace_).is_short(start)) return {};
        const node last = trace_.nest_of(start);
        const instruction& nest = trace_[last];
        if (from_bits<nest_form>(nest.detail).kind != nest_kind::fold || nest.a != trace_[row_].a ||
            trace_.has(nest.c, last, {op::check}))
            return {};
        plain_fold found{start, trace_[row_].b, {}};
        for (node at = nest.b; at < last; ++at)
            if (!admits(trace_[at], found)) return {};
        return found;
    }

private:
    /// The first nest after the row. It is `no_node` if a fork could skip that nest, unless the fork only asks whether
    /// the row is empty.
    node first_certain_nest() const {
        const node end = trace_.after(function_);
        node start = row_;
        while (start < end && trace_.nest_of(start) == no_node) ++start;
        if (start == end) return no_node;
        for (node at = function_; at < start;) {
            if (trace_[at].code == op::fork && !tells_emptiness(trace_[trace_[at].a])) return no_node;
            const bool holds_the_nest = trace_.after(at) > start;
            at = holds_the_nest ? at + 1 : trace_.after(at);
        }
        return start;
    }

    bool tells_emptiness(const instruction& test) const {
        if (test.code == op::logical_not) return tells_emptiness(trace_[test.a]);
        return (test.code == op::equal || test.code == op::not_equal || test.code == op::greater) &&
               test.a == trace_[row_].a && trace_[test.b].code == op::number &&
               trace_.numbers[trace_[test.b].number_index()].bits == 0;
    }

    /// Whether a plain fold may contain `in`. It adds what `in` needs from before the nest to `fold.known`.
    bool admits(const instruction& in, plain_fold& fold) const {
        if (in.code == op::print || in.code == op::call || in.code == op::claim || in.code == op::atomic) return false;
        if (in.code == op::element && trace_.accesses[in.detail].may_write()) return false;
        const node index = fold.start + 1;
        if (in.code == op::add && in.a == fold.first && in.b == index) return true;
        return has_only(std::array{in.a, in.b, in.c}, [&](node operand) {
            return operand > index || is_known(operand, fold.known); // `no_node` is the greatest
        });
    }

    bool is_known(node at, std::vector<node>& known) const {
        if (at == no_node || contains(known, at)) return true;
        known.insert(std::lower_bound(known.begin(), known.end(), at), at);
        const instruction& in = trace_[at];
        return in.code >= op::number && in.code <= op::builtin && is_known(in.a, known) && is_known(in.b, known) &&
               is_known(in.c, known);
    }

    const trace& trace_;
    node function_, row_;
};

} // namespace rill::detail
