// Turns each instruction that is not control flow into OpenCL C that means what the C++ did.
#pragma once

#include <rill/emit/code_lines.hpp>
#include <rill/emit/helper_writer.hpp>
#include <rill/emit/parameter_layout.hpp>
#include <rill/ir/kept_text.hpp>

namespace rill::detail {

class operation_writer : protected code_lines {
public:
    operation_writer(const trace& traced, const parameter_layout& layout, type_speller& types, helper_writer& helpers)
        : trace_(traced), types_(types), names_(traced.instructions.size()), layout_(layout), helpers_(helpers) {}

    static std::string element(std::size_t access, std::string_view index) {
        return concat("rill_m", access, "[rill_at", access, index, ']');
    }

    std::string number_text(std::size_t index) {
        if (layout_[index] == parameter_layout::places::literal) return types_.literal(trace_.numbers[index]);
        return concat("rill_n", index);
    }

protected:
    void write_operation(node at) {
        const instruction& in = trace_[at];
        std::string& name = names_[at];
        switch (in.code) {
        case op::parameter: name = concat('p', in.detail); return;
        case op::number: name = number_text(in.number_index()); return;
        case op::scalar: name = concat("rill_v", in.detail); return;
        case op::member: name = names_[in.a] + type_speller::member(trace_[in.a].type, in.detail); return;
        case op::operand:
        case op::uneven_row:
        case op::even_row:
        case op::carried: return;
        case op::run_load: name = concat('s', in.detail); return;
        case op::run_store: return line("*s", in.detail, " = ", names_[in.a], ';');
        case op::element: name = element_at(in.detail, names_[in.a]); return;
        case op::table:
            return line(types_.value(in.type), ' ', name = fresh_name(at), '[', in.detail, "] = ", types_.zeros(), ';');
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
            if (!mutes_checks_)
                line("if (RILL_RARELY(rill_sound && !", names_[in.a],
                     ")) rill_note_fault(rill_report, rill_alarm, rill_position, ", in.detail, ", ", names_[in.b], ", ",
                     names_[in.c], ");");
            return define("bool", name = fresh_name(at), "rill_sound &= " + names_[in.a]);
        default: return write_value(at);
        }
    }

    std::string fresh_name(node at) const { return concat('v', at - first_); }

    std::string element_at(std::size_t access, const std::string& index) const {
        return has_bases_ ? concat("base", access, '[', index, ']') : element(access, " + " + index);
    }

    const trace& trace_;
    type_speller& types_;
    std::vector<std::string> names_; ///< for each node, an expression that may be repeated
    node first_ = 0;                 ///< of the function being written
    bool mutes_checks_ = false;      ///< they keep the function safe, but note nothing
    bool has_bases_ = false;         ///< pointers `base0` and so on, which include the offsets of their accesses

private:
    using kinds = device_type::kinds;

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

    /// Whether a traced index into a table is written as a comparison with each constant index. A GPU keeps a table in
    /// registers only if its indices are constants. That pays for a short table, and for a longer one that traced
    /// indices only read.
    bool is_found_by_comparing(node place) const {
        constexpr std::uint64_t most_written = 8, most_read = 64;
        const instruction& cell = trace_[place];
        if (cell.code != op::cell || cell.b == no_node) return false;
        const auto writes_it = [&](const instruction& in) {
            return in.code == op::store && trace_[in.a].code == op::cell && trace_[in.a].a == cell.a &&
                   trace_[in.a].b != no_node;
        };
        const std::uint64_t size = trace_[cell.a].detail;
        return size <= most_written || (size <= most_read && !has_any(trace_.instructions, writes_it));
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
            if (is_flushed(in.a) && in.type->is_boolean()) return concat(helpers_.rank(), '(', a, ") != 0");
            if (is_flushed(in.a) && in.type->is_real() && in.type->size == 8)
                return concat(helpers_.exact_widening(), '(', a, ')');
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
            if (in.code >= op::less && is_flushed(in.a))
                return concat("isunordered(", a, ", ", b, ") ? ",
                              in.code == op::not_equal ? "true : " : "false : ", helpers_.rank(), '(', a, ") ", symbol,
                              ' ', helpers_.rank(), '(', b, ')');
            return wraps(in) ? wrapping(in, a, symbol, b) : concat(a, ' ', symbol, ' ', b);
        }
    }

    /// Whether the device would take this value for zero if it were denormal.
    bool is_flushed(node value) const {
        return types_.traits().flushes_denormals && trace_[value].type->kind == kinds::floating &&
               trace_[value].type->size == 4;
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

    const parameter_layout& layout_;
    helper_writer& helpers_;
};

} // namespace rill::detail
