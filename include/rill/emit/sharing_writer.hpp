// Writes a function for work-items that share a row.
//
// All lanes of a team run the function in step, so each of its values must be the same in all of them. Only lane 0
// carries out effects and reads memory that the kernel writes, and it passes those results to the others. The lanes
// work on different indices only inside a nest.
//
// A huge row is also cut into pieces, and then the function runs once for each piece in each of several launches, or
// *phases*. In phase k it runs its k-th nest on the piece, keeps the result, and returns. Earlier nests give the fold
// of what their pieces have kept. A last phase, on the first piece alone, reaches the end and has the effects.
#pragma once

#include <rill/emit/batch_writer.hpp>

namespace rill::detail {

struct sharing {
    bool in_team = false;   ///< the function has a parameter `team`
    bool in_pieces = false; ///< it has the parameters `team` and `piece`
    bool has_fold = false;  ///< it has a parameter `fold`, which is the result of its only nest
};

class sharing_writer : public batch_writer {
public:
    using batch_writer::batch_writer;

    void write_nest(node start) {
        if (sharing_.has_fold) return static_cast<void>(names_[start] = "fold");
        const instruction& last = trace_[trace_.nest_of(start)];
        const bool is_in_order = from_bits<nest_form>(last.detail).is_in_order;
        const sharing outer = sharing_;
        const nest own = nest_at(start);
        const bool touches_written_memory =
            own.is_shared && trace_.has(start, trace_.after(start), [&](const instruction& in) {
                return in.code == op::element && trace_.accesses[in.detail].may_write();
            });
        if (last.type) declare(types_.value(last.type), names_[start] = own.name);
        if (touches_written_memory) line("rill_team_barrier(team);");
        if (!is_in_order) sharing_ = {};
        if (outer.in_pieces) write_phases(own);
        else write_batches_or_loops(own);
        sharing_ = outer;
        if (touches_written_memory) line("rill_team_barrier(team);");
        if (own.is_shared && trace_.has(start, trace_.after(start), {op::check}))
            line("rill_sound = rill_team_all(team, rill_sound);");
    }

    void write_shared_operation(node at) {
        const instruction& in = trace_[at];
        if (in.code == op::even_row && sharing_.in_team && !sharing_.in_pieces) return declare_kept(at);
        if (in.code == op::element && name_by_register(at)) return;
        const access* const used = in.code == op::load || in.code == op::store ? access_under(in.a) : nullptr;
        const bool is_effect = in.code == op::atomic || in.code == op::claim || in.code == op::print;
        if ((!sharing_.in_team && !sharing_.in_pieces) || (!is_effect && !(used && used->may_write())))
            return write_operation(at);
        const std::string told = fresh_name(at) + "_told";
        if (in.type) declare_movable(in.type, told);
        // The other lanes read an element that is changed in place for themselves.
        if (sharing_.in_team && used && used->use == access::uses::write) line("rill_team_barrier(team);");
        open(sharing_.in_pieces ? "if (team.lane == 0 && piece.is_last_phase)" : "if (team.lane == 0)");
        write_operation(at);
        if (in.type) line(told, ".value = ", names_[at], ';');
        close();
        if (!in.type) return;
        take(told, told, "0");
        define(types_.value(in.type), names_[at] = fresh_name(at), told + ".value");
    }

protected:
    void begin_sharing(node function, sharing wanted) {
        sharing_ = wanted;
        if (!wanted.in_pieces) return;
        declare_movable(trace_[function].type, "rill_nothing");
        line("uint rill_nests_done = 0;");
    }

    nest nest_at(node start) const {
        const instruction& last = trace_[trace_.nest_of(start)];
        const auto [kind, is_in_order] = from_bits<nest_form>(last.detail);
        return {start, last.b, last.c, kind, fresh_name(start), names_[last.a], sharing_.in_team && !is_in_order};
    }

private:
    const access* access_under(node place) const {
        const instruction* const under = trace_.element_under(place);
        return under ? &trace_.accesses[under->detail] : nullptr;
    }

    void write_phases(const nest& whole) {
        const device_type* const type = trace_[whole.start].type;
        const std::string length = whole.variable("length"), kept = whole.variable("kept");
        nest own = whole, rest = whole;
        own.first = whole.variable("from"), own.count = whole.variable("count");
        rest.kind = nest_kind::fold, rest.terms = kept, rest.count = whole.variable("pieces");

        open("");
        // Pieces are made of whole runs.
        line("const ulong ", length, " = ", whole.count, " / piece.count / 16 * 16 + 16, ", rest.count, " = (",
             whole.count, " + ", length, " - 1) / ", length, ';');
        if (type) line("__global ", types_.stored(type), "* const ", kept, " = RILL_KEPT(", types_.stored(type), ");");
        open("if (rill_nests_done++ == piece.phase)");
        open(concat("if (piece.index < ", rest.count, ')'));
        line("const ulong ", own.first, " = piece.index * ", length, ", ", own.count, " = min(", length, ", ",
             whole.count, " - ", own.first, ");");
        write_batches_or_loops(own);
        if (whole.kind == nest_kind::find)
            line(own.name, " = ", own.name, " < ", own.count, " ? ", own.first, " + ", own.name, " : ", whole.count,
                 ';');
        if (type) line("if (team.lane == 0) ", kept, "[piece.index] = ", own.name, ';');
        close();
        line("return rill_nothing.value;");
        close();
        if (whole.kind == nest_kind::fold) write_loops(rest);
        if (whole.kind == nest_kind::find) {
            line(own.name, " = 0;");
            open(concat("if (", rest.count, " > 0)"));
            write_loops(rest);
            close();
        }
        close();
    }

    sharing sharing_; ///< of what is being written
};

} // namespace rill::detail
