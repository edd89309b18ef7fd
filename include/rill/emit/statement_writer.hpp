// Writes the control flow of a trace as OpenCL C statements.
#pragma once

#include <rill/emit/nest_support.hpp>
#include <rill/emit/sharing_writer.hpp>
#include <rill/ir/constant_variables.hpp>
#include <rill/ir/plain_fold.hpp>

namespace rill::detail {

class statement_writer final : public sharing_writer {
public:
    using sharing_writer::sharing_writer;

    /// The body of a function that computes the outermost block `start`. Its parameters are named `p0`, `p1` and so on.
    /// For access 3, `s3` is the element that was loaded ahead, or a pointer to the one that will be stored.
    [[gnu::cold]] std::string function_body(node start, sharing shared = {}) {
        begin_function(start, shared);
        write_block(start);
        if (trace_[start].type) line("return ", names_[start], ';');
        return take_text();
    }

    /// The body of a function that runs the block `start` only up to `end`, and returns the node `wanted`. The block
    /// must have no fork before `end`. Faults are left for the whole function to note.
    [[gnu::cold]] std::string beginning_of(node start, node end, node wanted) {
        begin_function(start);
        mutes_checks_ = true;
        write_paths(start + 1, end);
        mutes_checks_ = false;
        line("return ", names_[wanted], ';');
        return take_text();
    }

    /// The body of a function that fills `terms` for a fold of the function `start`, and says whether their checks
    /// held. Of `count` elements from `first` on, it takes every `step`-th from `lane` on.
    [[gnu::cold]] std::string terms_of(node start, const plain_fold& fold) {
        begin_part(start, fold);
        names_[fold.first] = "first";
        write_terms(nest_at(fold.start), "0", "lane", "step", "count");
        line("*is_sound = ", has_checks_ ? "rill_sound;" : "true;");
        return take_text();
    }

    /// The body of a function that notes the faults of the term for the element `i`.
    [[gnu::cold]] std::string check_of_term(node start, const plain_fold& fold) {
        begin_part(start, fold);
        names_[fold.first] = "0";
        line(types_.value(trace_[fold.start].type), " unused;");
        term(nest_at(fold.start), "unused", "i");
        return take_text();
    }

    /// The body of a function that joins `a` and `b` as that fold does.
    [[gnu::cold]] std::string join_of(node start, const plain_fold& fold) {
        begin_part(start, fold);
        line(types_.value(trace_[fold.start].type), " joined;");
        join(nest_at(fold.start), "joined", "a", "b");
        line("return joined;");
        return take_text();
    }

private:
    void begin_part(node start, const plain_fold& fold) {
        begin_function(start);
        for (const node at : fold.known) write(at);
    }

    void begin_function(node start, sharing shared = {}) {
        first_ = start;
        labels_ = 0;
        begin_sharing(start, shared);
        has_checks_ = trace_.has(start, trace_.after(start), {op::check});
        if (has_checks_) line("bool rill_sound = true;");
    }

    /// Every path of a block with forks ends by assigning its result and leaving a `do { } while (0)`.
    void write_block(node start) override {
        if (trace_.nest_of(start) != no_node) return (this->*trace_.nests->write_nest)(start);
        if (trace_[start + 1].is_endless_counter()) return write_while(start + 1);
        const node end = trace_.end_of(start);
        if (!has_fork(start + 1, end)) {
            write_paths(start + 1, end - 1);
            if (trace_[start].type) names_[start] = names_[trace_[end - 1].b];
            return;
        }
        if (trace_[start].type && trace_[start].type->is_boolean() && is_cheap_and_harmless(start + 1, end)) {
            names_[start] = write_all_paths(start + 1);
            return;
        }
        names_[start] = fresh_name(start);
        if (trace_[start].type) declare(types_.value(trace_[start].type), names_[start]);
        open("do");
        const std::string label = write_scope(start, start + 1, end);
        close("} while (0);");
        if (!label.empty()) line(label, ":;");
    }

    /// Writes the paths of a block, or of a counter's turn. Gives the label that must follow them, if one of them ends
    /// inside a loop of its own, where `break` and `continue` would mean that loop.
    std::string write_scope(node owner, node first, node end) {
        scopes_.push_back({owner, {}});
        write_paths(first, end);
        std::string label = std::move(scopes_.back().label);
        scopes_.pop_back();
        return label;
    }

    void leave_scope(node owner, const char* keyword) {
        if (scopes_.back().owner == owner) return line(keyword, ';');
        std::string& label = first_where(scopes_, [&](const scope& each) { return each.owner == owner; })->label;
        if (label.empty()) label = concat("rill_end", labels_++);
        line("goto ", label, ';');
    }

    /// Declares the variables that are carried from turn to turn of the loop of `counter`, but for those that an
    /// earlier loop has declared. It looks for them up to `end`.
    void declare_carried(node counter, node end) {
        std::vector<node> declared;
        for (node at = counter; at < end; ++at) {
            const instruction& in = trace_[at];
            if (in.code != op::carried || in.a != counter) continue;
            const auto same = first_where(declared, [&](node each) { return is_same_variable(trace_[each], in); });
            names_[at] = fresh_name(same == declared.end() ? at : *same);
            if (same != declared.end()) continue;
            declared.push_back(at);
            if (trace_[in.b].code == op::number) write(in.b);
            define(types_.value(in.type), names_[at], names_[in.b], false);
        }
    }

    /// The loop of `counter`. What follows it, up to `end`, is left to the caller.
    void write_turns(node counter, node end) {
        const instruction& in = trace_[counter];
        const node body_end = trace_.end_of(counter + 1);
        const std::string& i = names_[counter] = fresh_name(counter);
        declare_carried(counter, end);
        // After a failed check, a `break` that the data should bring might never come.
        const bool may_fail = trace_.has(counter, body_end, {op::check});
        const bool may_have_failed = has_checks_ && !may_fail;
        // The body's variables are declared before the loop. Otherwise Clang compiles each jump out of their scope to a
        // store of its target, and tests that in every turn.
        with_hoisting([&] {
            declare(types_.value(in.type), i);
            if (may_have_failed) open("if (rill_sound)");
            open(concat("RILL_IN_ORDER for (", i, " = ", names_[in.a], "; ", i, " < ", names_[in.b],
                        may_fail ? " && rill_sound" : "", "; ++", i, ')'));
            const std::string label = write_scope(counter, counter + 2, body_end);
            if (!label.empty()) line(label, ":;");
            close();
            if (may_have_failed) close();
        });
    }

    /// The test is written before the loop and again at the end of its body. A `break` between the two would leave a
    /// GPU's compiler with a loop whose turns it cannot count.
    void write_while(node counter) {
        const node leave = trace_.test_of(counter);
        const std::string goes_on = fresh_name(counter);
        const auto write_test = [&] {
            open("");
            write_paths(counter + 2, leave);
            // The values after a failed check might never end the loop.
            line(goes_on, " = ", names_[trace_[leave].a], has_checks_ ? " & rill_sound;" : ";");
            close();
        };
        declare("bool", goes_on);
        write_test();
        open(concat("RILL_IN_ORDER while (", goes_on, ')'));
        write_paths(leave + 1, trace_.end_of(leave) - 1);
        write_test();
        close();
    }

    bool has_fork(node at, node end) const {
        while (at < end && trace_[at].code != op::fork) at = trace_.after(at);
        return at < end;
    }

    bool is_cheap_and_harmless(node at, node end) const {
        constexpr node most_instructions = 48;
        const auto may_harm = [&](const instruction& in) {
            if (in.code == op::cast) return trace_[in.a].type->is_real() && in.type->is_integer();
            const bool is_control = in.code == op::fork || in.code == op::otherwise || in.code == op::yield;
            return !is_control && (in.code > op::member || in.code == op::divide || in.code == op::remainder);
        };
        return end - at <= most_instructions && !trace_.has(at, end, may_harm);
    }

    /// Computes both sides of every fork and gives the name of the answer. A short comparator or predicate on random
    /// data costs less that way than a CPU's mispredicted branch.
    std::string write_all_paths(node at) {
        while (trace_[at].code != op::fork && trace_[at].code != op::yield) write(at++);
        const instruction& in = trace_[at];
        if (in.code == op::yield) return names_[in.b];
        const std::string if_true = write_all_paths(at + 1), if_false = write_all_paths(trace_.end_of(at) + 1);
        define("bool", fresh_name(at),
               concat('(', names_[in.a], " & ", if_true, ") | (!", names_[in.a], " & ", if_false, ')'));
        return fresh_name(at);
    }

    /// Only the shorter side of a fork is nested, which keeps a thousand paths within a compiler's limit on depth.
    void write_paths(node at, node end) {
        while (at < end) {
            const instruction& current = trace_[at];
            if (current.code == op::counter) {
                write_turns(at, end);
                at = trace_.end_of(at + 1) + 1;
                continue;
            }
            if (current.code != op::fork) {
                write(at);
                at = trace_.after(at);
                continue;
            }
            const node otherwise = trace_.end_of(at);
            if (otherwise - at <= end - otherwise) {
                open(concat("if (", names_[current.a], ')'));
                write_paths(at + 1, otherwise);
                at = otherwise + 1;
            } else {
                open(concat("if (!", names_[current.a], ')'));
                write_paths(otherwise + 1, end);
                end = otherwise;
                ++at;
            }
            close();
        }
    }

    void write(node at) {
        const instruction& in = trace_[at];
        switch (in.code) {
        case op::block: return write_block(at);
        case op::next_turn: return leave_scope(in.a, "continue");
        case op::yield:
            if (in.b != no_node) line(names_[in.a], " = ", names_[in.b], ';');
            return leave_scope(in.a, "break");
        default: return trace_.nests ? (this->*trace_.nests->write_operation)(at) : write_operation(at);
        }
    }

    struct scope {
        node owner;
        std::string label;
    };

    std::vector<scope> scopes_;
    std::size_t labels_ = 0;
    bool has_checks_ = false; ///< in the function being written
};

} // namespace rill::detail
