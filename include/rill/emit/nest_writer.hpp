// Writes the loops of nested algorithms: for one work-item, or for a team in which each lane takes every
// `team.size`-th index.
#pragma once

#include <rill/emit/operation_writer.hpp>
#include <rill/ir/row_analysis.hpp>

namespace rill::detail {

class nest_writer : public operation_writer {
public:
    nest_writer(const trace& traced, const parameter_layout& layout, type_speller& types, helper_writer& helpers,
                const device_traits& traits)
        : operation_writer(traced, layout, types, helpers), has_vectors_(traits.is_on(schedule::cpu)) {}
    nest_writer(const nest_writer&) = delete;
    nest_writer& operator=(const nest_writer&) = delete;
    virtual ~nest_writer() = default;

protected:
    /// One way to run the nest at `start`.
    struct nest {
        node start, term, join;
        nest_kind kind;
        std::string name; ///< of the variable for its result. The names of its other variables start with it
        std::string count;
        bool is_shared;
        std::string first = {}; ///< the first index, or empty for 0. A find's result counts from there
        std::string terms = {}; ///< the array that a fold reads its terms from, or empty if it computes them

        std::string variable(const char* role) const { return concat(name, '_', role); }
    };

    virtual void write_block(node start) = 0;

    void write_loops(const nest& own) {
        open("");
        switch (own.kind) {
        case nest_kind::each: write_each(own); break;
        case nest_kind::find: write_find(own); break;
        case nest_kind::fold: own.is_shared ? write_shared_fold(own) : write_fold(own); break;
        case nest_kind::scan: own.is_shared ? write_shared_scan(own) : write_scan(own); break;
        }
        close();
    }

    /// Declares a union whose `value` can be taken from another lane. It starts as zeros.
    void declare_movable(const device_type* type, const std::string& name) {
        line("RILL_MOVABLE(", types_.stored(type), ", ", name, ");");
    }

    /// Writes `to = from`, where `from` is read in another `lane`. Both come from `declare_movable`.
    void take(const std::string& to, const std::string& from, const std::string& lane,
              const std::string& is_near = "false") {
        line("RILL_TAKE(", to, ", ", from, ", ", lane, ", ", is_near, ");");
    }

    /// Writes the nest's first block for `index`, and assigns its value to `result`.
    void term(const nest& own, const std::string& result, const std::string& index, const std::string& condition = {}) {
        names_[own.start + 1] = own.first.empty() ? index : concat('(', own.first, " + ", index, ')');
        if (own.terms.empty()) return run(condition, own.term, result);
        line(condition.empty() ? "" : concat("if (", condition, ") "), result, " = ", own.terms, '[', index, "];");
    }

    /// Writes `result = op(left, right)` with the nest's operator.
    void join(const nest& own, const std::string& result, const std::string& left, const std::string& right,
              const std::string& condition = {}) {
        if (own.join == no_node) // of the hits of a find
            return line(condition.empty() ? "" : concat("if (", condition, ") "), result, " = min(", left, ", ", right,
                        ");");
        names_[own.start + 2] = left, names_[own.start + 3] = right;
        run(condition, own.join, result);
    }

    /// Folds the values that the lanes have in `mine`, and gives every lane that result. Lane `k` starts at the index
    /// `k * run`, and takes no part if that is past the end.
    void join_lanes(const nest& own, const std::string& mine, std::size_t run = 1) {
        const std::string other = own.variable("other"), total = mine + ".value";
        declare_movable(trace_[own.start].type, other);
        const std::string d = open_rounds(own);
        take(other, mine, "team.lane ^ " + d, d + " < 32");
        join(own, total, total, other + ".value",
             concat("team.lane % (2 * ", d, ") == 0 && (team.lane + ", d, ") * ", run, " < ", own.count));
        close();
        take(mine, mine, "0");
        line(own.name, " = ", total, ';');
    }

private:
    bool has_checks(const nest& own) const { return trace_.has(own.start, trace_.after(own.start), {op::check}); }

    bool is_short(const nest& own) const { return row_analysis(trace_).is_short(own.start); }

    /// Writes one of a nest's blocks, under a `condition` if there is one, and assigns its value to `result`.
    void run(const std::string& condition, node block, const std::string& result) {
        open(condition.empty() ? "" : concat("if (", condition, ')'));
        write_block(block);
        if (trace_[block].type) line(result, " = ", names_[block], ';');
        close();
    }

    void store(const nest& own, const std::string& index, const std::string& before, const std::string& through,
               const std::string& condition = {}) {
        names_[own.start + 1] = index, names_[own.start + 2] = before, names_[own.start + 3] = through;
        run(condition, trace_.after(own.join), {});
    }

    /// Joins the term at `index` onto `total`.
    void add_term(const nest& own, const std::string& total, const std::string& index) {
        line(types_.value(trace_[own.start].type), ' ', own.variable("term"), ';');
        term(own, own.variable("term"), index);
        join(own, total, total, own.variable("term"));
    }

    /// Opens the loop over the indices of one work-item, and gives its variable.
    std::string open_loop(const nest& own, const char* first_shared = "team.lane") {
        std::string i = own.variable("i");
        // Unrolled, a lane has several loads under way.
        if (own.is_shared && is_short(own)) line("#pragma unroll 4");
        open(concat("for (ulong ", i, " = ", own.is_shared ? first_shared : "0", "; ", i, " < ", own.count, "; ", i,
                    " += ", own.is_shared ? "team.size" : "1", ')'));
        return i;
    }

    /// Opens a loop over the powers of two below the team's size, and gives its variable.
    std::string open_rounds(const nest& own) {
        std::string d = own.variable("distance");
        open(concat("for (uint ", d, " = 1; ", d, " < team.size; ", d, " *= 2)"));
        return d;
    }

    void write_each(const nest& own) {
        if (has_vectors_ && !own.is_shared && is_short(own)) line("RILL_VECTORISED");
        term(own, {}, open_loop(own));
        close();
    }

    void write_find(const nest& own) {
        const std::string hit = own.variable("hit"), mine = own.variable("mine");
        line(own.name, " = ", own.count, ';');
        const std::string i = open_loop(own);
        line("bool ", hit, ';');
        term(own, hit, i);
        line("if (", hit, ") { ", own.name, " = ", i, "; break; }");
        close();
        if (!own.is_shared) return;
        declare_movable(trace_[own.start].type, mine);
        line(mine, ".value = ", own.name, ';');
        join_lanes(own, mine);
    }

    void write_fold(const nest& own) {
        const std::string i = own.variable("i");
        line("ulong ", i, " = 0;");
        if (has_vectors_ && rounds(trace_[own.start].type) && is_short(own)) write_stretches(own, i);
        term(own, own.name, "0", i + " == 0");
        // A loop that a failed check ends need not ask in each turn whether one has failed.
        open(concat("for (", i, " = max(", i, ", 1ul); ", i, " < ", own.count, has_checks(own) ? " && rill_sound" : "",
                    "; ++", i, ')'));
        add_term(own, own.name, i);
        close();
    }

    /// No compiler may regroup a sum of reals, so it is written as 16 sums, which it can keep in vectors. They start
    /// anew every 4096 elements, or a long row would round its last ones away. Advances `i` past what it has folded.
    void write_stretches(const nest& own, const std::string& i) {
        const std::string parts = own.variable("parts"), k = own.variable("k"), end = own.variable("end");
        const std::string part = concat(parts, '[', k, ']'), index = concat('(', i, " + ", k, ')');
        const auto open_parts = [&](const std::string& count) {
            open(concat(count == "16" ? "_Pragma(\"clang loop vectorize_width(16) \") " : "", "for (ulong ", k,
                        " = 0; ", k, " < ", count, "; ++", k, ')'));
        };
        // Checks keep a compiler from making vectors, and then a short row gains nothing.
        open(concat("while (", own.count, " - ", i, " >= ", has_checks(own) ? 64 : 16, ')'));
        line("const ulong ", end, " = ", i, " + min(", own.count, " - ", i, ", 4096ul) / 16 * 16;");
        line(types_.stored(trace_[own.start].type), ' ', parts, "[16];");
        open_parts("16");
        term(own, part, index);
        close();
        open(concat("for (", i, " += 16; ", i, " < ", end, "; ", i, " += 16)"));
        open_parts("16");
        add_term(own, part, index);
        close();
        close();
        const std::string half = own.variable("half");
        open(concat("RILL_UNROLL for (ulong ", half, " = 8; ", half, " > 0; ", half, " /= 2)"));
        open_parts(half);
        join(own, part, part, concat(parts, '[', k, " + ", half, ']'));
        close();
        close();
        join(own, parts + "[0]", own.name, parts + "[0]", end + " > 4096");
        line(own.name, " = ", parts, "[0];");
        close();
    }

    void write_shared_fold(const nest& own) {
        const std::string mine = own.variable("mine"), total = mine + ".value";
        declare_movable(trace_[own.start].type, mine);
        term(own, total, "(ulong)team.lane", "team.lane < " + own.count);
        add_term(own, total, open_loop(own, "team.lane + team.size"));
        close();
        join_lanes(own, mine);
    }

    void write_scan(const nest& own) {
        const std::string before = own.variable("before"), through = own.variable("through");
        line(types_.value(trace_[own.term].type), ' ', before, ", ", through, ';');
        line("RILL_IN_ORDER");
        const std::string i = open_loop(own);
        term(own, through, i);
        line("if (", i, " == 0) ", before, " = ", through, ';');
        join(own, through, before, through, i + " > 0");
        store(own, i, before, through);
        line(before, " = ", through, ';');
        close();
    }

    /// Scans in rounds of one element for each lane. After a round the lanes rotate their inclusive prefixes by one.
    /// That gives each lane its exclusive prefix, and lane 0 the carry for the next round.
    void write_shared_scan(const nest& own) {
        const std::string first = own.variable("first"), i = own.variable("i"), has_element = i + " < " + own.count;
        const std::string mine = own.variable("mine"), other = own.variable("other"), carry = own.variable("carry");
        const std::string through = mine + ".value", before = carry + ".value", taken = other + ".value";
        for (const std::string& each : {mine, other, carry}) declare_movable(trace_[own.term].type, each);
        open(concat("for (ulong ", first, " = 0; ", first, " < ", own.count, "; ", first, " += team.size)"));
        line("const ulong ", i, " = ", first, " + team.lane;");
        term(own, through, i, has_element);
        join(own, through, before, through, concat("team.lane == 0 && ", first, " > 0"));
        const std::string d = open_rounds(own);
        take(other, mine, concat("(team.lane - ", d, ") % team.size"));
        join(own, through, taken, through, concat("team.lane >= ", d, " && ", has_element));
        close();
        take(other, mine, "(team.lane - 1) % team.size");
        line("if (team.lane > 0) ", before, " = ", taken, ';');
        store(own, i, before, through, has_element);
        line(before, " = ", taken, ';');
        close();
    }

    bool has_vectors_;
};

} // namespace rill::detail
