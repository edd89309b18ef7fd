// Writes nested algorithms, for one work-item and for a team.
//
// All lanes of a team run a function in step, so each of its values must be the same in all of them. Lane 0 has its
// effects, and tells the others what it reads from memory that the kernel writes. Only inside a nest do the lanes part:
// there each takes every `team.size`-th index, and works alone.
#pragma once

#include <rill/emit/operation_writer.hpp>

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
    virtual void write_block(node start) = 0;

    bool has_any(node first, node end, op code) const {
        const auto all = trace_.instructions.begin();
        return std::any_of(all + first, all + end, [&](const instruction& in) { return in.code == code; });
    }

    void write_nest(node start) {
        const instruction& last = trace_[trace_.nest_of(start)];
        const auto [kind, is_in_order] = from_bits<nest_form>(last.detail);
        const nest own{start, last.b, last.c, names_[last.a], fresh_name(start), is_in_step_ && !is_in_order};
        const bool meets_writes = own.is_shared && touches_written_memory(start);
        if (last.type) declare(types_.value(last.type), own.name);
        if (meets_writes) line("rill_team_barrier(team);");
        open("");
        const bool was_in_step = std::exchange(is_in_step_, is_in_step_ && is_in_order);
        switch (kind) {
        case nest_kind::each: write_each(own); break;
        case nest_kind::find: write_find(own); break;
        case nest_kind::fold: own.is_shared ? write_shared_fold(own) : write_fold(own); break;
        case nest_kind::scan: own.is_shared ? write_shared_scan(own) : write_scan(own); break;
        }
        is_in_step_ = was_in_step;
        close();
        if (meets_writes) line("rill_team_barrier(team);");
        if (own.is_shared && has_any(start, trace_.after(start), op::check))
            line("rill_sound = rill_team_all(team, rill_sound);");
        names_[start] = own.name;
    }

    void write_operation_in_step(node at) {
        const instruction& in = trace_[at];
        const access* const used = in.code == op::load || in.code == op::store ? access_under(in.a) : nullptr;
        const bool is_effect = in.code == op::atomic || in.code == op::claim || in.code == op::print;
        if (!is_effect && !(used && used->may_write())) return write_operation(at);
        const std::string told = fresh_name(at) + "_told";
        if (in.type) movable(in.type, told);
        // The other lanes read an element that is changed in place for themselves.
        if (used && used->use == access::uses::write) line("rill_team_barrier(team);");
        open("if (team.lane == 0)");
        write_operation(at);
        if (in.type) line(told, ".value = ", names_[at], ';');
        close();
        if (!in.type) return;
        take(told, told, "0");
        define(types_.value(in.type), names_[at] = fresh_name(at), told + ".value");
    }

    bool is_in_step_ = false; ///< all lanes of `team` run what is being written

private:
    struct nest {
        node start, term, join;
        std::string count;
        std::string name; ///< of its result, and the start of those of its variables
        bool is_shared;
    };

    const access* access_under(node place) const {
        const instruction* const under = trace_.element_under(place);
        return under ? &trace_.accesses[under->detail] : nullptr;
    }

    bool touches_written_memory(node start) const {
        const auto all = trace_.instructions.begin();
        return std::any_of(all + start, all + trace_.after(start), [&](const instruction& in) {
            return in.code == op::element && trace_.accesses[in.detail].may_write();
        });
    }

    /// Whether its blocks may be written out several times.
    bool is_short(const nest& own) const {
        constexpr node most_instructions = 256;
        const node end = trace_.nest_of(own.start);
        return end - own.start <= most_instructions && !has_any(own.start, end, op::nest) &&
               !has_any(own.start, end, op::counter) && !has_any(own.start, end, op::loop);
    }

    void movable(const device_type* type, const std::string& name) {
        line("RILL_MOVABLE(", types_.stored(type), ", ", name, ");");
    }

    void take(const std::string& to, const std::string& from, const std::string& lane,
              const std::string& is_near = "false") {
        line("RILL_TAKE(", to, ", ", from, ", ", lane, ", ", is_near, ");");
    }

    /// Writes one of a nest's blocks on these given values, and assigns its result to `result` if it has one.
    void run(const nest& own, node block, const std::string& result, const std::string& index,
             const std::string& left = {}, const std::string& right = {}) {
        names_[own.start + 1] = index;
        if (!left.empty()) names_[own.start + 2] = left, names_[own.start + 3] = right;
        open("");
        write_block(block);
        if (trace_[block].type) line(result, " = ", names_[block], ';');
        close();
    }

    void join(const nest& own, const std::string& result, const std::string& left, const std::string& right) {
        run(own, own.join, result, {}, left, right);
    }

    /// Joins the term at `index` onto `total`.
    void add_term(const nest& own, const std::string& total, const std::string& index) {
        const std::string term = own.name + "_term";
        line(types_.value(trace_[own.term].type), ' ', term, ';');
        run(own, own.term, term, index);
        join(own, total, total, term);
    }

    /// Opens the loop over the indices of one work-item, but for the first `skipped`, and gives its variable.
    std::string open_loop(const nest& own, int skipped = 0) {
        std::string i = own.name + "_i";
        if (!own.is_shared) {
            open(concat("for (ulong ", i, " = ", skipped, "; ", i, " < ", own.count, "; ++", i, ')'));
        } else {
            // A lane then has several loads under way.
            open(concat(is_short(own) ? "_Pragma(\"unroll 4\") " : "", "for (ulong ", i, " = team.lane + ", skipped,
                        " * team.size; ", i, " < ", own.count, "; ", i, " += team.size)"));
        }
        return i;
    }

    /// Opens a loop over the powers of two below the team's size, and gives its variable.
    std::string open_rounds(const nest& own) {
        std::string d = own.name + "_distance";
        open(concat("for (uint ", d, " = 1; ", d, " < team.size; ", d, " *= 2)"));
        return d;
    }

    void write_each(const nest& own) {
        run(own, own.term, {}, open_loop(own));
        close();
    }

    void write_find(const nest& own) {
        const std::string hit = own.name + "_hit", mine = own.name + "_mine", other = own.name + "_other";
        line(own.name, " = ", own.count, ';');
        const std::string i = open_loop(own);
        line("bool ", hit, ';');
        run(own, own.term, hit, i);
        line("if (", hit, ") { ", own.name, " = ", i, "; break; }");
        close();
        if (!own.is_shared) return;
        for (const std::string& each : {mine, other}) movable(trace_[own.start].type, each);
        const std::string d = open_rounds(own);
        line(mine, ".value = ", own.name, ';');
        take(other, mine, "team.lane ^ " + d, d + " < 32");
        line(own.name, " = min(", own.name, ", ", other, ".value);");
        close();
    }

    void write_fold(const nest& own) {
        const std::string i = own.name + "_i";
        line("ulong ", i, " = 0;");
        if (has_vectors_ && rounds(trace_[own.start].type) && is_short(own)) write_stretches(own, i);
        open(concat("if (", i, " == 0)"));
        run(own, own.term, own.name, i);
        line(i, " = 1;");
        close();
        open(concat("for (; ", i, " < ", own.count, "; ++", i, ')'));
        add_term(own, own.name, i);
        close();
    }

    /// No compiler may regroup a sum of reals, so it is written as 16 sums, which it can keep in vectors. They start
    /// anew every 4096 elements, or a long row would round its last ones away. Advances `i` past what it has folded.
    void write_stretches(const nest& own, const std::string& i) {
        const std::string parts = own.name + "_parts", k = own.name + "_k", end = own.name + "_end";
        const std::string part = concat(parts, '[', k, ']'), index = concat('(', i, " + ", k, ')');
        const auto open_parts = [&](const std::string& count) {
            open(concat("for (ulong ", k, " = 0; ", k, " < ", count, "; ++", k, ')'));
        };
        open(concat("while (", own.count, " - ", i, " >= 16)"));
        line("const ulong ", end, " = ", i, " + min(", own.count, " - ", i, ", 4096ul) / 16 * 16;");
        line(types_.stored(trace_[own.start].type), ' ', parts, "[16];");
        open_parts("16");
        run(own, own.term, part, index);
        close();
        open(concat("for (", i, " += 16; ", i, " < ", end, "; ", i, " += 16)"));
        open_parts("16");
        add_term(own, part, index);
        close();
        close();
        const std::string half = own.name + "_half";
        open(concat("RILL_UNROLL for (ulong ", half, " = 8; ", half, " > 0; ", half, " /= 2)"));
        open_parts(half);
        join(own, part, part, concat(parts, '[', k, " + ", half, ']'));
        close();
        close();
        line("if (", end, " <= 4096) ", own.name, " = ", parts, "[0];");
        line("else");
        join(own, own.name, own.name, parts + "[0]");
        close();
    }

    /// The operator sees only the lanes that have an element.
    void write_shared_fold(const nest& own) {
        const std::string mine = own.name + "_mine", other = own.name + "_other", total = mine + ".value";
        for (const std::string& each : {mine, other}) movable(trace_[own.start].type, each);
        line("if (team.lane < ", own.count, ')');
        run(own, own.term, total, "(ulong)team.lane");
        add_term(own, total, open_loop(own, 1));
        close();
        const std::string d = open_rounds(own);
        take(other, mine, "team.lane ^ " + d, d + " < 32");
        line("if (team.lane % (2 * ", d, ") == 0 && team.lane + ", d, " < ", own.count, ')');
        join(own, total, total, other + ".value");
        close();
        take(mine, mine, "0");
        line(own.name, " = ", total, ';');
    }

    void write_scan(const nest& own) {
        const std::string before = own.name + "_before", through = own.name + "_through";
        line(types_.value(trace_[own.term].type), ' ', before, ", ", through, ';');
        line("RILL_IN_ORDER");
        const std::string i = open_loop(own);
        run(own, own.term, through, i);
        line("if (", i, " == 0) ", before, " = ", through, ';');
        line("else");
        join(own, through, before, through);
        run(own, trace_.after(own.join), {}, i, before, through);
        line(before, " = ", through, ';');
        close();
    }

    /// In rounds of one element for each lane. At the end of one, each lane takes the fold of the one before it, so
    /// lane 0 gets that of the whole round.
    void write_shared_scan(const nest& own) {
        const std::string first = own.name + "_first", i = own.name + "_i", has_element = concat(i, " < ", own.count);
        const std::string mine = own.name + "_mine", other = own.name + "_other", carry = own.name + "_carry";
        const std::string through = mine + ".value";
        for (const std::string& each : {mine, other, carry}) movable(trace_[own.term].type, each);
        open(concat("for (ulong ", first, " = 0; ", first, " < ", own.count, "; ", first, " += team.size)"));
        line("const ulong ", i, " = ", first, " + team.lane;");
        line("if (", has_element, ')');
        run(own, own.term, through, i);
        line("if (team.lane == 0 && ", first, " > 0)");
        join(own, through, carry + ".value", through);
        const std::string d = open_rounds(own);
        take(other, mine, concat("(team.lane - ", d, ") % team.size"));
        line("if (team.lane >= ", d, " && ", has_element, ')');
        join(own, through, other + ".value", through);
        close();
        take(other, mine, "(team.lane - 1) % team.size");
        line("if (team.lane > 0) ", carry, ".value = ", other, ".value;");
        line("if (", has_element, ')');
        run(own, trace_.after(own.join), {}, i, carry + ".value", through);
        line(carry, ".value = ", other, ".value;");
        close();
    }

    bool has_vectors_;
};

} // namespace rill::detail
