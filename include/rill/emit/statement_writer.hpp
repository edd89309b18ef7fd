// Turns the instructions of a trace into OpenCL C statements that mean what the C++ did.
#pragma once

#include <rill/emit/helper_writer.hpp>
#include <rill/emit/parameter_layout.hpp>
#include <rill/ir/constant_variables.hpp>
#include <rill/ir/kept_text.hpp>

namespace rill::detail {

class statement_writer {
public:
    statement_writer(const trace& traced, const parameter_layout& layout, type_speller& types, helper_writer& helpers)
        : trace_(traced), layout_(layout), types_(types), helpers_(helpers), names_(traced.instructions.size()) {}

    /// The body of a function that computes the outermost block `start`. It calls its parameters `p0`, `p1` and so on,
    /// the element of a run of access 3 `s3`, and the pointer to one that it writes likewise.
    [[gnu::cold]] std::string function_body(node start) {
        begin_function(start);
        write_block(start);
        if (trace_[start].type) line("return ", names_[start], ';');
        return text_;
    }

    /// The same function up to its block `guarded`, which starts with a fork. It gives that fork's condition.
    [[gnu::cold]] std::string condition_body(node start, node guarded) {
        begin_function(start);
        write_paths(start + 1, guarded);
        line("return ", names_[trace_[guarded + 1].a], ';');
        return text_;
    }

    static std::string element(std::size_t access, std::string_view index) {
        return concat("rill_m", access, "[rill_at", access, index, ']');
    }

    std::string number_text(std::size_t index) {
        if (layout_[index] == parameter_layout::places::literal) return types_.literal(trace_.numbers[index]);
        return concat("rill_n", index);
    }

private:
    using kinds = device_type::kinds;

    void begin_function(node start) {
        text_.clear();
        indent_ = 1;
        first_ = start;
        labels_ = 0;
        has_checks_ = has_check(start, trace_.after(start));
        if (has_checks_) line("bool rill_sound = true;");
    }

    bool has_check(node first, node end) const {
        const auto all = trace_.instructions.begin();
        return std::any_of(all + first, all + end, [](const instruction& in) { return in.code == op::check; });
    }

    template <class... Parts>
    void line(const Parts&... parts) {
        text_ += concat(std::string(4 * indent_, ' '), parts..., '\n');
    }

    void open(const std::string& head) {
        line(head, head.empty() ? "{" : " {");
        ++indent_;
    }

    void close(const char* tail = "}") {
        --indent_;
        line(tail);
    }

    /// The variables of a `for` loop stand before it. For a jump out of their scopes, Clang would keep a number that
    /// says where it goes, and test that in every turn.
    void declare(const std::string& type, const std::string& name) {
        if (hoisted_at_ == std::string::npos) return line(type, ' ', name, ';');
        if (hoisted_.find(concat(' ', name, ';')) == std::string::npos)
            hoisted_ += concat(std::string(4 * hoisted_indent_, ' '), type, ' ', name, ";\n");
    }

    void define(const std::string& type, const std::string& name, const std::string& value, bool is_const = true) {
        if (hoisted_at_ == std::string::npos) return line(is_const ? "const " : "", type, ' ', name, " = ", value, ';');
        declare(type, name);
        line(name, " = ", value.starts_with('{') ? concat('(', type, ')') : "", value, ';');
    }

    std::string fresh_name(node at) const { return concat('v', at - first_); }

    /// Every path of a block with forks ends by assigning its result and leaving a `do { } while (0)`.
    void write_block(node start) {
        const auto end = static_cast<node>(trace_[start].detail);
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
        std::string& label = std::ranges::find(scopes_, owner, &scope::owner)->label;
        if (label.empty()) label = concat("rill_end", labels_++);
        line("goto ", label, ';');
    }

    /// The variables that the loop of `counter` is the first to carry. Their mentions lie before `end`.
    void declare_carried(node counter, node end) {
        std::vector<node> declared;
        for (node at = counter; at < end; ++at) {
            const instruction& in = trace_[at];
            if (in.code != op::carried || in.a != counter) continue;
            const auto same =
                std::ranges::find_if(declared, [&](node each) { return is_same_variable(trace_[each], in); });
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
        const auto body_end = static_cast<node>(trace_[counter + 1].detail);
        const std::string& i = names_[counter] = fresh_name(counter);
        declare_carried(counter, end);
        // After a failed check, a `break` that the data should bring might never come.
        const bool may_fail = has_check(counter, body_end);
        const bool may_have_failed = has_checks_ && !may_fail;
        const bool is_outermost = hoisted_at_ == std::string::npos;
        if (is_outermost) hoisted_at_ = text_.size(), hoisted_indent_ = indent_, hoisted_.clear();
        declare(types_.value(in.type), i);
        if (may_have_failed) open("if (rill_sound)");
        open(concat("RILL_IN_ORDER for (", i, " = ", names_[in.a], "; ", i, " < ", names_[in.b],
                    may_fail ? " && rill_sound" : "", "; ++", i, ')'));
        const std::string label = write_scope(counter, counter + 2, body_end);
        if (!label.empty()) line(label, ":;");
        close();
        if (may_have_failed) close();
        if (is_outermost) text_.insert(std::exchange(hoisted_at_, std::string::npos), hoisted_);
    }

    /// The test is written before the loop and again at the end of its body. A `break` between the two would leave a
    /// GPU's compiler with a loop whose turns it cannot count.
    void write_loop(node start) {
        node leave = start + 1;
        while (trace_[leave].code != op::leave_unless) leave = trace_.after(leave);
        const std::string goes_on = fresh_name(start);
        const auto write_test = [&] {
            open("");
            write_paths(start + 1, leave);
            // The values after a failed check might never end the loop.
            line(goes_on, " = ", names_[trace_[leave].a], has_checks_ ? " & rill_sound;" : ";");
            close();
        };
        declare("bool", goes_on);
        write_test();
        open(concat("RILL_IN_ORDER while (", goes_on, ')'));
        write_paths(leave + 1, static_cast<node>(trace_[start].detail) - 1);
        write_test();
        close();
    }

    bool has_fork(node at, node end) const {
        while (at < end && trace_[at].code != op::fork) at = trace_.after(at);
        return at < end;
    }

    bool is_cheap_and_harmless(node at, node end) const {
        constexpr node most_instructions = 48;
        const auto is_harmless = [&](const instruction& in) {
            if (in.code == op::cast) return !trace_[in.a].type->is_real() || !in.type->is_integer();
            const bool is_control = in.code == op::fork || in.code == op::otherwise || in.code == op::yield;
            return is_control || (in.code <= op::member && in.code != op::divide && in.code != op::remainder);
        };
        const auto first = trace_.instructions.begin();
        return end - at <= most_instructions && std::all_of(first + at, first + end, is_harmless);
    }

    /// Computes both sides of every fork and gives the name of the answer. A short comparator or predicate on random
    /// data costs less that way than a CPU's mispredicted branch.
    std::string write_all_paths(node at) {
        while (trace_[at].code != op::fork && trace_[at].code != op::yield) write(at++);
        const instruction& in = trace_[at];
        if (in.code == op::yield) return names_[in.b];
        const std::string if_true = write_all_paths(at + 1),
                          if_false = write_all_paths(static_cast<node>(in.detail) + 1);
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
                at = static_cast<node>(trace_[at + 1].detail) + 1;
                continue;
            }
            if (current.code != op::fork) {
                write(at);
                at = trace_.after(at);
                continue;
            }
            const auto otherwise = static_cast<node>(current.detail);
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
        std::string& name = names_[at];
        switch (in.code) {
        case op::parameter: name = concat('p', in.detail); return;
        case op::number: name = number_text(in.number_index()); return;
        case op::member: name = names_[in.a] + type_speller::member(trace_[in.a].type, in.detail); return;
        case op::operand:
        case op::carried: return;
        case op::run_load: name = concat('s', in.detail); return;
        case op::run_store: return line("*s", in.detail, " = ", names_[in.a], ';');
        case op::element: name = element(in.detail, " + " + names_[in.a]); return;
        case op::table: return line(types_.value(in.type), ' ', name = fresh_name(at), '[', in.detail, "] = {0};");
        case op::cell: name = concat(names_[in.a], '[', cell_index(in), ']'); return;
        case op::reinterpret:
            line("const union { ", types_.stored(trace_[in.a].type), " from; ", types_.stored(in.type), " to; } ",
                 fresh_name(at), " = {", names_[in.a], "};");
            name = fresh_name(at) + ".to";
            return;
        case op::print:
            return line("printf(", string_literal(in.detail_as<kept_text>()->text), in.a == no_node ? "" : ", ",
                        operands(in.a), ");");
        case op::load:
            if (!is_found_by_comparing(in.a)) return write_value(at);
            define(types_.value(in.type), name = fresh_name(at), "0", false);
            return compare_cells(trace_[in.a], name, names_[trace_[in.a].a] + "[k]");
        case op::store:
            if (is_found_by_comparing(in.a))
                return compare_cells(trace_[in.a], names_[trace_[in.a].a] + "[k]", names_[in.b]);
            return line(guard_of(in.a) ? concat("if (", *guard_of(in.a), ") ") : "", names_[in.a], " = ", names_[in.b],
                        ';');
        case op::check:
            line("if (rill_sound && !", names_[in.a], ") rill_note_fault(rill_report, rill_alarm, rill_position, ",
                 in.detail, ", ", names_[in.b], ", ", names_[in.c], ");");
            return define("bool", name = fresh_name(at), "rill_sound &= " + names_[in.a]);
        case op::block: return write_block(at);
        case op::yield:
            if (in.b != no_node) line(names_[in.a], " = ", names_[in.b], ';');
            return leave_scope(in.a, "break");
        case op::next_turn: return leave_scope(in.a, "continue");
        case op::loop: return write_loop(at);
        default: return write_value(at);
        }
    }

    void write_value(node at) {
        const instruction& in = trace_[at];
        if (in.type->kind == kinds::c_array) {
            names_[at] = expression(in);
        } else {
            names_[at] = fresh_name(at);
            define(types_.value(in.type), names_[at], expression(in), in.code != op::variable);
        }
    }

    std::string cell_index(const instruction& cell) const {
        return cell.b == no_node ? concat(cell.detail) : concat(cell.detail, " + ", names_[cell.b]);
    }

    /// A GPU keeps a table in registers only if its indices are constants. So a short one, or one that traced indices
    /// only read, is searched.
    bool is_found_by_comparing(node place) const {
        constexpr std::uint64_t most_written = 8, most_read = 64;
        const instruction& cell = trace_[place];
        if (cell.code != op::cell || cell.b == no_node) return false;
        const auto writes_it = [&](const instruction& in) {
            return in.code == op::store && trace_[in.a].code == op::cell && trace_[in.a].a == cell.a &&
                   trace_[in.a].b != no_node;
        };
        const std::uint64_t size = trace_[cell.a].detail;
        return size <= most_written || (size <= most_read && std::ranges::none_of(trace_.instructions, writes_it));
    }

    void compare_cells(const instruction& cell, const std::string& to, const std::string& from) {
        line("RILL_UNROLL for (uint k = 0; k < ", trace_[cell.a].detail, "; ++k) ", to, " = k == (uint)(",
             cell_index(cell), ") ? ", from, " : ", to, ';');
    }

    /// The name of the check that must have held before `place` is touched, if there is one.
    const std::string* guard_of(node place) const {
        const instruction* under = trace_.element_under(place);
        return under && under->b != no_node ? &names_[under->b] : nullptr;
    }

    std::string guarded(node place, const std::string& use) const {
        return guard_of(place) ? concat(*guard_of(place), " ? ", use, " : 0") : use;
    }

    /// The list that ends at `last`, as designated initialisers if a record is given.
    std::string operands(node last, const device_type* designated = nullptr) const {
        std::vector<node> values;
        for (; last != no_node; last = trace_[last].b) values.push_back(trace_[last].a);
        std::string text;
        for (std::size_t i = 0; i < values.size(); ++i)
            text += concat(i ? ", " : "", designated ? type_speller::member(designated, i) + " = " : "",
                           names_[values[values.size() - 1 - i]]);
        return text;
    }

    std::string expression(const instruction& in) {
        const auto name = [&](node of) { return of == no_node ? std::string() : names_[of]; };
        std::string a = name(in.a), b = name(in.b), c = name(in.c);
        switch (in.code) {
        case op::variable: return a;
        case op::load: return guarded(in.a, a);
        case op::cast:
            if (trace_[in.a].type->is_short_real()) a = concat(helpers_.widening(trace_[in.a].type), '(', a, ')');
            if (in.type->is_short_real()) return concat(helpers_.narrowing(in.type), '(', a, ')');
            return in.type->kind == kinds::boolean ? a + " != 0" : concat('(', types_.value(in.type), ')', a);
        case op::negate: return wraps(in) ? wrapping(in, "0", "-", a) : '-' + a;
        case op::complement: return '~' + a;
        case op::logical_not: return '!' + a;
        case op::select: return concat(a, " ? ", b, " : ", c);
        case op::clamp:
            return concat(c.empty() ? "" : concat(c, " ? (ulong)", a, " : "), "min((ulong)max(", a, ", 0l), ", b, ')');
        case op::make:
            if (in.type->kind == kinds::vector) return concat('(', types_.value(in.type), ")(", operands(in.a), ')');
            if (in.type->kind == kinds::array) return concat("{{", operands(in.a), "}}");
            return concat('{', operands(in.a, in.type->kind == kinds::record ? in.type : nullptr), '}');
        case op::builtin: return concat(in.detail_as<char>(), '(', operands(in.a), ')');
        case op::call: return concat(helpers_.hand_written(*in.detail_as<opencl_function>()), '(', operands(in.a), ')');
        case op::claim: return concat(helpers_.claim(), "(rill_m", in.detail, ", rill_at", in.detail, ", ", a, ')');
        case op::atomic:
            return guarded(in.a, concat(helpers_.atomic(in.detail_as<char>(), in.type), "(&", a, ", ", b,
                                        c.empty() ? "" : ", ", c, ')'));
        default:
            static constexpr std::array symbols{"+",  "-",  "*", "/", "%",  "&",  "|",  "^",
                                                "<<", ">>", "<", ">", "<=", ">=", "==", "!="};
            const char* symbol = symbols.at(static_cast<std::size_t>(in.code) - static_cast<std::size_t>(op::add));
            return wraps(in) ? wrapping(in, a, symbol, b) : concat(a, ' ', symbol, ' ', b);
        }
    }

    /// Regrouping a signed sum may overflow where the host's order does not, so these are computed as unsigned.
    static bool wraps(const instruction& in) {
        return in.type->kind == kinds::signed_integer &&
               (in.code == op::add || in.code == op::subtract || in.code == op::multiply || in.code == op::negate ||
                in.code == op::shift_left);
    }

    static std::string wrapping(const instruction& in, const std::string& a, const char* symbol, const std::string& b) {
        return concat('(', type_speller::as_unsigned(in.type), ')', a, ' ', symbol, ' ', b);
    }

    struct scope {
        node owner;
        std::string label;
    };

    const trace& trace_;
    const parameter_layout& layout_;
    type_speller& types_;
    helper_writer& helpers_;
    std::vector<std::string> names_; ///< for each node, an expression that may be repeated
    std::string text_;
    std::string hoisted_;
    std::size_t hoisted_at_ = std::string::npos, hoisted_indent_ = 0; ///< where they go, inside a `for` loop
    std::vector<scope> scopes_;
    std::size_t indent_ = 0, labels_ = 0;
    node first_ = 0;
    bool has_checks_ = false; ///< in the function being written
};

} // namespace rill::detail
