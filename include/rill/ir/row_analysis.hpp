// Which memory a nested algorithm walks through in order, so that a team can move it in whole batches.
#pragma once

#include <rill/ir/trace.hpp>

namespace rill::detail {

/// For each index `i`, a nest touches the element `first + i` of an access. If it writes that, it does so for every
/// index, and touches no other element of the access.
struct walked_row {
    std::size_t access;
    node first; ///< `no_node` stands for zero
    node even;  ///< the `even_row` that starts there, if any
    bool is_read = false, is_written = false;
};

class row_analysis {
public:
    explicit row_analysis(const trace& traced) : trace_(traced) {}

    /// Whether the blocks of the nest at `start` may be written out several times.
    bool is_short(node start) const {
        constexpr node most_instructions = 256;
        const node end = trace_.nest_of(start);
        return end - start <= most_instructions && !trace_.has(start, end, {op::nest, op::counter});
    }

    /// The rows that the nest at `start` walks. There are none unless it is a short `each` or fold.
    std::vector<walked_row> rows_of(node start) const {
        const instruction& last = trace_[trace_.nest_of(start)];
        const nest_kind kind = from_bits<nest_form>(last.detail).kind;
        std::vector<walked_row> rows;
        if ((kind != nest_kind::each && kind != nest_kind::fold) || !is_short(start)) return rows;
        for_each_certain(last.b, [&](const instruction& in) {
            const instruction* const element = in.code == op::load    ? trace_.element_under(in.a)
                                               : in.code == op::store ? &trace_[in.a]
                                                                      : nullptr;
            if (!element || element->code != op::element || element->b != no_node) return;
            const node first = element->a == start + 1 ? no_node : trace_[element->a].a;
            const walked_row row{element->detail, first, even_row_at(first)};
            if ((first != no_node && first > start) || !is_in(row, start, *element)) return;
            auto known = first_where(rows, [&](const auto& each) { return is_in(each, start, *element); });
            if (known == rows.end()) known = rows.insert(known, row);
            known->is_written |= in.code == op::store;
        });
        erase_where(rows, [&](walked_row& row) { return !confirm_walked(row, start); });
        return rows;
    }

    /// Whether `in` is the element of `row` at the index of the nest at `start`.
    bool is_in(const walked_row& row, node start, const instruction& in) const {
        if (in.code != op::element || in.detail != row.access) return false;
        const instruction& index = trace_[in.a];
        if (row.first == no_node) return in.a == start + 1;
        return index.code == op::add && index.a == row.first && index.b == start + 1;
    }

    /// Whether an instruction from `first` up to `end` changes an element of an access.
    bool changes(std::size_t access, node first, node end) const {
        return trace_.has(first, end, [&](const instruction& in) {
            return (in.code == op::store || in.code == op::atomic) && lies_in(access, in.a);
        });
    }

private:
    /// Visits the instructions of a block that run whatever the data: those before its first fork.
    void for_each_certain(node block, const auto& visit) const {
        for (node at = block + 1; at < trace_.after(block) && trace_[at].code != op::fork; at = trace_.after(at)) {
            if (trace_[at].code == op::block) for_each_certain(at, visit);
            else visit(trace_[at]);
        }
    }

    node even_row_at(node first) const {
        for (node at = first; at < trace_.instructions.size(); ++at)
            if (trace_[at].code == op::even_row && trace_[at].b == first) return at;
        return no_node;
    }

    bool lies_in(std::size_t access, node place) const {
        const instruction* const element = trace_.element_under(place);
        return element && element->detail == access;
    }

    /// Sets `row.is_read`, and gives whether the whole nest keeps to what `walked_row` promises.
    bool confirm_walked(walked_row& row, node start) const {
        const node end = trace_.after(start);
        row.is_read = trace_.has(
            start, end, [&](const instruction& in) { return in.code == op::load && lies_in(row.access, in.a); });
        if (!changes(row.access, start, end)) return true;
        return row.is_written && !trace_.has(start, end, [&](const instruction& in) {
            const bool touches = in.code == op::load || in.code == op::store || in.code == op::atomic;
            return touches && lies_in(row.access, in.a) &&
                   (in.code == op::atomic || !is_in(row, start, *trace_.element_under(in.a)));
        });
    }

    const trace& trace_;
};

} // namespace rill::detail
