// Writes a whole program: the text with its holes filled, after the types and functions that they stand for.
#pragma once

#include <rill/emit/fault_text.hpp>
#include <rill/emit/run_writer.hpp>
#include <rill/emit/sharing_text.hpp>
#include <rill/emit/stage_writer.hpp>
#include <rill/emit/statement_writer.hpp>
#include <rill/emit/volatile_members.hpp>

namespace rill::detail {

class source_writer {
public:
    source_writer(const kernel_description& description, const trace& traced, const parameter_layout& layout,
                  const device_traits& traits)
        : description_(description), trace_(traced), layout_(layout), traits_(traits),
          types_(traits, traits.rounds_local_addresses && has_local_memory(description)), helpers_(types_),
          statements_(traced, layout, types_, helpers_, traits, description.runs) {}

    [[gnu::cold]] std::string write() {
        require_distinct_holes();
        std::string text;
        for (const kernel_text& each : description_.texts)
            text += filled(has_stages() ? stage_writer(description_, traits_).staged(each.text()) : each.text()) + '\n';
        const std::string parameters = parameter_macros();
        if (!description_.is_an_engines) types_.require_aligned_local_members(text);
        text = concat(traits_.has_double ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "",
                      "#pragma OPENCL FP_CONTRACT OFF\n"
                      "#define RILL_INLINE static inline __attribute__((always_inline))\n"
                      "#define RILL_UNROLL _Pragma(\"unroll\")\n",
                      in_order_macro, vectors_macro(), description_.prelude[0], description_.prelude[1],
                      fault_reporter(), shares_rows_ ? sharing_text : "", types_.definitions(), parameters,
                      helpers_.definitions(description_.is_an_engines ? text : ""), functions_, text);
        return traits_.overlooks_struct_copies ? with_volatile_members(text) : text;
    }

private:
    using kinds = filling::kinds;

    static bool has_local_memory(const kernel_description& description) {
        return std::ranges::any_of(description.texts,
                                   [](const kernel_text& each) { return names_local_memory(each.text()); });
    }

    /// `RILL_IN_ORDER` marks a loop whose floating-point sums must not be regrouped, as Intel's compiler would.
    static constexpr const char* in_order_macro = R"(#ifdef __INTEL_LLVM_COMPILER
#define RILL_IN_ORDER _Pragma("clang loop vectorize(disable) ")
#else
#define RILL_IN_ORDER
#endif
)";

    /// `RILL_VECTORISED` marks a loop that is meant for vectors, and whose folds may be regrouped.
    const char* vectors_macro() const {
        return traits_.vectorises_unasked ? "#define RILL_VECTORISED\n"
                                          : "#define RILL_VECTORISED _Pragma(\"clang loop vectorize(enable) \")\n";
    }

    /// A call costs a GPU registers, of which a kernel on rows has none to spare. A copy at each check costs build
    /// time.
    std::string fault_reporter() const {
        constexpr std::ptrdiff_t most_copies = 8;
        if (!trace_.has_checks) return "";
        const bool is_copied = traits_.runs_ptx() && trace_.row_length > 0 &&
                               std::ranges::count(trace_.instructions, op::check, &instruction::code) <= most_copies;
        return concat("#define RILL_CALL ", description_.fused_call.value_or(0), "\n#define RILL_COLD ",
                      is_copied ? "inline\n" : "__attribute__((noinline))\n", error_report_text);
    }

    void require_distinct_holes() const {
        for (const hole& each : description_.holes)
            if (find(each.name) != &each) refuse("the hole $", each.name, " is filled twice");
    }

    std::string parameter_macros() {
        std::string parameters, arguments;
        const auto add = [&](const std::string& type, const std::string& name, const std::string& passed) {
            const char* comma = parameters.empty() ? "" : ", ";
            parameters += concat(comma, type, ' ', name);
            arguments += concat(comma, passed);
        };
        const std::size_t width = layout_.words_per_parameter();
        for (std::size_t k = 0; k < layout_.word_parameters(); ++k)
            add(width == 1 ? "const ulong" : concat("const ulong", width), concat("rill_w", k), concat("rill_w", k));
        add("__global const ulong*", "rill_numbers", "rill_numbers");
        if (trace_.has_checks)
            for (const char* name : {"rill_report", "rill_alarm"}) add("__global uint*", name, name);
        for (std::size_t i = 0; i < trace_.accesses.size(); ++i)
            add(concat("__global ", types_.stored(trace_.accesses[i].type),
                       description_.has_no_aliases ? "* restrict" : "*"),
                concat("rill_m", i), concat("rill_m", passed_for(i)));
        std::string text, loads;
        if (has_stages()) {
            text = concat("#define RILL_PASSED ", parameters, "\n#define RILL_PASSED_ON ", arguments, '\n');
            for (const char* name : {"rill_group", "rill_groups"}) add("const uint", name, name);
        }
        for (std::size_t i = 0; i < trace_.accesses.size(); ++i) {
            if (trace_.accesses[i].use != access::uses::scalar) continue;
            const std::string type = "const " + types_.stored(trace_.accesses[i].type), name = concat("rill_v", i);
            loads += concat(' ', type, ' ', name, " = ", operation_writer::element(i, ""), ';');
            if (has_stages()) add(type, name, name);
            else text += concat("#define ", name, ' ', operation_writer::element(i, ""), '\n');
        }
        if (has_stages()) text += concat("#define RILL_LOAD_SCALARS", loads, '\n');
        return concat(text, "#define RILL_PARAMETERS ", parameters, "\n#define RILL_ARGUMENTS ", arguments, '\n',
                      word_macros(), '\n');
    }

    bool has_stages() const {
        const auto is_scalar = [](const access& each) { return each.use == access::uses::scalar; };
        return description_.is_an_engines &&
               (description_.fused_call || find("gate") || std::ranges::any_of(trace_.accesses, is_scalar));
    }

    /// Names the offsets, and the numbers that are not literals.
    std::string word_macros() {
        const auto word = [width = layout_.words_per_parameter()](std::size_t k) {
            return width == 1 ? concat("rill_w", k) : concat("rill_w", k / width, type_speller::lane(k % width));
        };
        std::string text;
        std::size_t next = 0;
        for (; next < trace_.accesses.size(); ++next)
            text += concat("#define rill_at", next, ' ', word(passed_for(next)), '\n');
        for (std::size_t i = 0; i < trace_.numbers.size(); ++i) {
            if (layout_[i] == parameter_layout::places::literal) continue;
            const std::string bits = layout_[i] == parameter_layout::places::word
                                         ? word(next++)
                                         : concat("rill_numbers[", i - layout_.first_in_buffer(), ']');
            text += concat("#define rill_n", i, ' ', types_.at_start_of(bits, trace_.numbers[i].type), '\n');
        }
        return text;
    }

    std::size_t passed_for(std::size_t access) const {
        return description_.shares_pointers ? trace_.first_alike(access) : access;
    }

    std::string filled(std::string_view text) {
        std::string result;
        for (auto dollar = text.find('$'); dollar != std::string_view::npos; dollar = text.find('$')) {
            const std::string_view word = leading_word(text.substr(dollar + 1));
            result += text.substr(0, dollar);
            text.remove_prefix(dollar + 1 + word.size());
            result += word.empty() ? "$" : expansion(word, text);
        }
        return result += text;
    }

    const hole* find(std::string_view name) const { return description_.find(name); }

    /// The hole that `word` names once `suffix` is taken off.
    const hole* find(std::string_view word, std::string_view suffix, kinds kind) const {
        const hole* found = word.ends_with(suffix) ? find(word.substr(0, word.size() - suffix.size())) : nullptr;
        return found && found->kind == kind ? found : nullptr;
    }

    /// What `$word` stands for. A call takes its opening parenthesis from `rest`.
    std::string expansion(std::string_view word, std::string_view& rest) {
        if (word == "parameters") return "RILL_PARAMETERS";
        if (word == "arguments") return "RILL_ARGUMENTS";
        if (const hole* named = find(word)) {
            switch (named->kind) {
            case kinds::constant: return named->value < 0 ? concat('(', named->value, ')') : concat(named->value);
            case kinds::type: return types_.stored(named->type);
            case kinds::pointer: return concat("(rill_m", named->value, " + rill_at", named->value, ')');
            case kinds::number:
                return concat("((", types_.value(named->type), ')', statements_.number_text(named->index()), ')');
            case kinds::argument: return function_of(*named) + "(RILL_ARGUMENTS)";
            case kinds::function:
            case kinds::function_at: return call(word, function_of(*named), rest);
            case kinds::primitive: return call(word, "rill_" + named->name + "_of_group", rest);
            default: return call(word, single_access(*named), rest);
            }
        }
        if (const hole* input = find(word, "_runs", kinds::input)) return call(word, run_access(*input), rest);
        if (const hole* output = find(word, "_run", kinds::output)) return call(word, run_access(*output), rest);
        if (const hole* input = find(word, "_prefetch", kinds::input)) return call(word, prefetch(*input), rest);
        if (const hole* input = find(word, "_in_team", kinds::input))
            return call(word, shared_access(*input, false), rest);
        if (const hole* input = find(word, "_in_pieces", kinds::input))
            return call(word, shared_access(*input, true), rest);
        if (const hole* input = find(word, "_row_length", kinds::input))
            return call(word, row_bound(*input, word, &instruction::a), rest);
        if (const hole* input = find(word, "_row_first", kinds::input))
            return call(word, row_bound(*input, word, &instruction::b), rest);
        if (find(word, "_memory", kinds::primitive)) return concat("rill_", word);
        refuse("the kernel's text has a hole $", word, " that nothing fills");
    }

    static std::string call(std::string_view word, const std::string& function, std::string_view& rest) {
        const auto skip_blanks = [&] { rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t\r\n"))); };
        skip_blanks();
        if (!rest.starts_with('(')) refuse("the hole $", word, " is a function, so its arguments must follow it");
        rest.remove_prefix(1);
        skip_blanks();
        return function + (rest.starts_with(')') ? "(RILL_ARGUMENTS" : "(RILL_ARGUMENTS, ");
    }

    /// Defines the function `name` unless it is defined already.
    template <class Body>
    std::string define(const device_type* result, std::string name, const std::string& parameters, Body body) {
        if (std::find(defined_.begin(), defined_.end(), name) != defined_.end()) return name;
        defined_.push_back(name);
        const std::string statements = body();
        functions_ += concat("RILL_INLINE ", types_.value(result), ' ', name, "(RILL_PARAMETERS", parameters, ") {\n",
                             statements, "}\n\n");
        return name;
    }

    /// The elements of a function's runs are parameters, so that its callers decide how they move.
    std::string parameters_of(const hole& owner) {
        std::string text;
        for (const instruction& each : instructions_of(trace_, owner, op::parameter))
            text += concat(", const ", types_.value(each.type), " p", each.detail);
        for (const instruction& each : instructions_of(trace_, owner, op::run_load))
            text += concat(", const ", types_.stored(each.type), " s", each.detail);
        for (const instruction& each : instructions_of(trace_, owner, op::run_store))
            text += concat(", ", types_.stored(trace_.accesses[each.detail].type), "* s", each.detail);
        return text;
    }

    std::string function_of(const hole& owner) {
        return define(trace_[owner.block()].type, "rill_traced_" + owner.name, parameters_of(owner),
                      [&] { return position_of(owner) + statements_.function_body(owner.block()); });
    }

    /// What a failed check reports as its place in the range.
    std::string position_of(const hole& owner) const {
        if (!trace_.has_checks) return "";
        const bool has_none = owner.kind == kinds::function || owner.kind == kinds::argument;
        return concat("    const ulong rill_position = ", has_none ? "RILL_NO_POSITION" : "p0", ";\n");
    }

    run_writer runs_of(const hole& range) { return {trace_, range, description_.runs, types_}; }

    std::string single_access(const hole& range) {
        const bool is_input = range.kind == kinds::input;
        const std::string element = is_input ? "" : concat(", const ", types_.value(range.type), " x");
        return define(is_input ? range.type : nullptr, "rill_one_" + range.name, ", const ulong i" + element,
                      [&] { return runs_of(range).one(function_of(range)); });
    }

    std::string run_access(const hole& range) {
        const std::string element = types_.stored(range.type);
        const std::string rest = range.kind == kinds::input
                                     ? concat("const ulong stride, ", element, " x[][", description_.runs.length, ']')
                                     : concat("const ", element, "* x");
        return define(nullptr, "rill_run_" + range.name, ", const ulong i, " + rest, [&] {
            const run_writer runs = runs_of(range);
            std::string passes;
            if (runs.guard() != no_node)
                passes = define(
                    trace_[trace_[runs.guard() + 1].a].type, "rill_passes_" + range.name, parameters_of(range),
                    [&] { return statements_.beginning_of(range.block(), runs.guard(), trace_[runs.guard() + 1].a); });
            return runs.runs(function_of(range), passes);
        });
    }

    /// `$input_in_team(team, i)`, which all lanes of the team call together, or `$input_in_pieces(team, piece, i)`.
    std::string shared_access(const hole& range, bool in_pieces) {
        shares_rows_ = true;
        const std::string name = (in_pieces ? "pieces_" : "team_") + range.name;
        const std::string shared = concat(", const rill_team team", in_pieces ? ", const rill_piece piece" : "");
        const std::string function = define(range.type, "rill_in_" + name, shared + parameters_of(range), [&] {
            return position_of(range) +
                   statements_.function_body(range.block(), {!traits_.is_on(schedule::cpu), in_pieces});
        });
        return define(range.type, "rill_one_in_" + name, shared + ", const ulong i", [&] {
            return runs_of(range).one(function, in_pieces ? "RILL_ARGUMENTS, team, piece" : "RILL_ARGUMENTS, team");
        });
    }

    /// `$input_row_length(i)` or `$input_row_first(i)`, of an input that has an uneven row.
    std::string row_bound(const hole& range, std::string_view word, node instruction::*which) {
        const node row = trace_.uneven_row_of(range.block()), bound = trace_[row].*which;
        const std::string function = define(trace_[bound].type, concat("rill_", word), parameters_of(range), [&] {
            return position_of(range) + statements_.beginning_of(range.block(), row, bound);
        });
        return define(trace_[bound].type, concat("rill_one_", word), ", const ulong i",
                      [&] { return runs_of(range).one(function); });
    }

    std::string prefetch(const hole& range) {
        return define(nullptr, "rill_prefetch_" + range.name, ", const ulong i, const uint count",
                      [&] { return runs_of(range).prefetch(); });
    }

    const kernel_description& description_;
    const trace& trace_;
    const parameter_layout& layout_;
    const device_traits& traits_;
    type_speller types_;
    helper_writer helpers_;
    statement_writer statements_;
    std::vector<std::string> defined_;
    std::string functions_;
    bool shares_rows_ = false;
};

} // namespace rill::detail
