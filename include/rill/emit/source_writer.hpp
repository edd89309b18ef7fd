// Writes a whole program: the text with its holes filled, after the types and functions that they stand for.
#pragma once

#include <rill/emit/fault_text.hpp>
#include <rill/emit/function_writer.hpp>
#include <rill/emit/sharing_text.hpp>
#include <rill/emit/stage_writer.hpp>
#include <rill/emit/volatile_members.hpp>

namespace rill::detail {

class source_writer : private function_writer {
public:
    source_writer(const kernel_description& description, const trace& traced, const parameter_layout& layout,
                  const device_traits& traits)
        : function_writer(description, traced, layout, traits), layout_(layout) {}

    [[gnu::cold]] std::string write() {
        require_distinct_holes();
        const stage_writer stages(description_, traits_);
        std::string text = description_.joined.empty() ? "" : filled(stages.joining_macros());
        for (const kernel_text& each : description_.texts)
            text += filled(has_stages() ? stages.staged(each.text()) : each.text()) + '\n';
        const std::string parameters = parameter_macros();
        if (!description_.is_from_engine) types_.require_aligned_local_members(text);
        text = concat(traits_.has_double ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "",
                      "#pragma OPENCL FP_CONTRACT OFF\n"
                      "#define RILL_INLINE static inline __attribute__((always_inline))\n"
                      "#define RILL_UNROLL _Pragma(\"unroll\")\n",
                      in_order_macro, vectors_macro(), halves_macro(), description_.prelude[0], description_.prelude[1],
                      fault_reporter(), shares_rows_ ? sharing_text : "", types_.definitions(), parameters,
                      helpers_.definitions(description_.is_from_engine ? text : ""), functions_, text);
        return traits_.overlooks_struct_copies ? with_volatile_members(text) : text;
    }

private:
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

    /// `RILL_HAS_UPPER_HALVES` turns on the workaround for NVIDIA's compiler that `device/group.hpp` describes.
    const char* halves_macro() const {
        const auto has_one = [](const instruction& in) { return in.type && has_upper_half(in.type); };
        return traits_.runs_ptx() && has_any(trace_.instructions, has_one) ? "#define RILL_HAS_UPPER_HALVES\n" : "";
    }

    /// The function that notes a fault. It is inlined only into a kernel on rows with few checks: a call costs
    /// registers, which such a kernel lacks, and each inlined copy costs build time.
    std::string fault_reporter() const {
        constexpr std::size_t most_copies = 8;
        if (!trace_.has_checks) return "";
        const auto is_check = [](const instruction& in) { return in.code == op::check; };
        const bool is_copied =
            traits_.runs_ptx() && trace_.row_length > 0 && count_where(trace_.instructions, is_check) <= most_copies;
        return concat("#define RILL_CALL ", description_.fused_call.value_or(0), "\n#define RILL_COLD ",
                      is_copied ? "inline\n" : "__attribute__((noinline))\n", error_report_text);
    }

    void require_distinct_holes() const {
        for (const hole& each : description_.holes)
            if (const std::string_view name = description_.name_of(each); find(name) != &each)
                refuse("the hole $", name, " is filled twice");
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
            text = concat("#define RILL_LAUNCHED ", parameters, '\n');
            if (!description_.joined.empty()) add("const uint", "rill_stage", "rill_stage");
            text += concat("#define RILL_PASSED ", parameters, "\n#define RILL_PASSED_ON ", arguments, '\n');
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
        return description_.is_from_engine &&
               (description_.fused_call || find("gate") || has_any(trace_.accesses, is_scalar));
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
            text +=
                concat("#define rill_n", i, ' ', by_stage(i, types_.at_start_of(bits, trace_.numbers[i].type)), '\n');
        }
        return text;
    }

    /// A number that starts as `value`, and that joined launches may change.
    std::string by_stage(std::size_t number, std::string value) const {
        std::size_t stage = 0;
        for (const joined_step& each : description_.joined) {
            if (!each.kernel.empty()) ++stage;
            else if (each.number == number)
                value = concat("(rill_stage < ", stage, " ? ", value, " : rill_n", each.another, ')');
        }
        return value;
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
            case kinds::primitive: return call(word, concat("rill_", word, "_of_group"), rest);
            default: return call(word, single_access(*named), rest);
            }
        }
        if (const hole* input = find(word, "_runs", kinds::input)) return call(word, run_access(*input), rest);
        if (const hole* output = find(word, "_run", kinds::output)) return call(word, run_access(*output), rest);
        if (const hole* input = find(word, "_prefetch", kinds::input)) return call(word, prefetch(*input), rest);
        for (const std::string_view part : row_parts)
            if (const hole* input = trace_.nests ? find(word, part, kinds::input) : nullptr)
                return call(word, (this->*trace_.nests->row_part)(*input, part), rest);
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

    const parameter_layout& layout_;
};

} // namespace rill::detail
