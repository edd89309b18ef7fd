// Writes a whole program: the text with its holes filled, after the types and functions that they stand for.
#pragma once

#include <rill/codegen/source/statement_writer.hpp>

namespace rill::detail {

class source_writer {
public:
    source_writer(const kernel_description& description, const trace& traced, const number_placement& placement,
                  const device_traits& traits)
        : description_(description), trace_(traced), placement_(placement), traits_(traits), types_(traits),
          helpers_(types_, traits), statements_(traced, placement, types_, helpers_) {}

    [[gnu::cold]] std::string write() {
        std::string text;
        for (const kernel_text& each : description_.texts) text += filled(each.text()) + '\n';
        const std::string parameters = parameter_macros();
        return concat(traits_.has_double ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "",
                      "#pragma OPENCL FP_CONTRACT OFF\n"
                      "#define RILL_INLINE static inline __attribute__((always_inline))\n"
                      "#define RILL_UNROLL _Pragma(\"unroll\")\n\n",
                      types_.definitions(), parameters, helpers_.definitions(), functions_, text);
    }

private:
    using kinds = hole::kinds;

    std::string parameter_macros() {
        std::string parameters = "__global const ulong* rill_numbers", arguments = "rill_numbers";
        const auto add = [&](const std::string& type, const std::string& name) {
            parameters += concat(", ", type, ' ', name);
            arguments += ", " + name;
        };
        for (std::size_t i = 0; i < trace_.accesses.size(); ++i) {
            add(concat("__global ", types_.stored(trace_.accesses[i].type), '*'), concat("rill_m", i));
            add("const ulong", concat("rill_at", i));
        }
        for (std::size_t i = 0; i < trace_.numbers.size(); ++i)
            if (placement_[i] == number_placement::places::parameter)
                add("const " + types_.stored(trace_.numbers[i].type), concat("rill_n", i));
        return concat("#define RILL_PARAMETERS ", parameters, "\n#define RILL_ARGUMENTS ", arguments, "\n\n");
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

    const hole* find(std::string_view name) const {
        for (const hole& each : description_.holes)
            if (each.name == name) return &each;
        return nullptr;
    }

    /// The range hole that `word` names once `suffix` is taken off.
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
            case kinds::argument: return function_of(*named) + "(RILL_ARGUMENTS)";
            case kinds::function: return call(word, function_of(*named), rest);
            default: return call(word, single_access(*named), rest);
            }
        }
        if (const hole* input = find(word, "_runs", kinds::input)) return call(word, run_access(*input), rest);
        if (const hole* output = find(word, "_run", kinds::output)) return call(word, run_access(*output), rest);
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

    /// The instructions of a hole's function that have this code.
    std::vector<instruction> all_of(op code, const hole& owner) const {
        std::vector<instruction> found;
        for (node at = owner.block(); at < trace_[owner.block()].detail; ++at)
            if (trace_[at].code == code) found.push_back(trace_[at]);
        return found;
    }

    std::string stream_type(const instruction& stream) { return types_.stored(trace_.accesses[stream.detail].type); }
    bool is_backward(const instruction& stream) const { return trace_.accesses[stream.detail].step < 0; }

    /// The traced function itself. The elements of its streams are parameters, so callers decide how they move.
    std::string function_of(const hole& owner) {
        std::string parameters;
        for (const instruction& each : all_of(op::parameter, owner))
            parameters += concat(", const ", types_.value(each.type), " p", each.detail);
        for (const instruction& each : all_of(op::stream_load, owner))
            parameters += concat(", const ", stream_type(each), " s", each.detail);
        for (const instruction& each : all_of(op::stream_store, owner))
            parameters += concat(", ", stream_type(each), "* s", each.detail);
        return define(trace_[owner.block()].type, "rill_traced_" + owner.name, parameters,
                      [&] { return statements_.function_body(owner.block()); });
    }

    /// `T $input(i)` or `$output(i, x)`.
    std::string single_access(const hole& range) {
        const bool is_input = range.kind == kinds::input;
        const std::string parameters =
            is_input ? ", const ulong i" : concat(", const ulong i, const ", types_.value(range.type), " x");
        return define(is_input ? range.type : nullptr, "rill_one_" + range.name, parameters, [&] {
            const auto element = [&](const instruction& stream) {
                return statement_writer::element(stream.detail, is_backward(stream) ? " - i" : " + i");
            };
            std::string before, call = function_of(range) + (is_input ? "(RILL_ARGUMENTS, i" : "(RILL_ARGUMENTS, i, x"),
                                after;
            for (const instruction& each : all_of(op::stream_load, range)) call += ", " + element(each);
            for (const instruction& each : all_of(op::stream_store, range)) {
                before += concat("    ", stream_type(each), " s", each.detail, ";\n");
                call += concat(", &s", each.detail);
                after += concat("    ", element(each), " = s", each.detail, ";\n");
            }
            return concat(before, is_input ? "    return " : "    ", call, ");\n", after);
        });
    }

    /// The words that a run of one stream moves in: up to 16 bytes each where it is aligned, else its elements.
    std::pair<std::string, std::size_t> words_of(const instruction& stream) {
        static constexpr std::array names{"uchar", "ushort", "uint", "uint2", "uint4"};
        const access& used = trace_.accesses[stream.detail];
        if (!used.wide()) return {stream_type(stream), description_.runs.length};
        const std::size_t bytes = description_.runs.length * used.type->size;
        const auto log_width = static_cast<std::size_t>(std::countr_zero(bytes | 16));
        return {names[log_width], bytes >> log_width};
    }

    /// `$input_runs(i, stride, x)` fills `x[r][j]` with element `i + r * stride + j`, issuing all loads before any
    /// other work. `$output_run(i, x)` writes `x[j]` to element `i + j`. Indices are multiples of the run's length.
    std::string run_access(const hole& range) {
        const bool is_input = range.kind == kinds::input;
        const std::size_t length = description_.runs.length, count = is_input ? description_.runs.count : 1;
        const std::string element = types_.stored(range.type);
        const std::string parameters =
            is_input ? concat(", const ulong i, const ulong stride, ", element, " x[][", length, ']')
                     : concat(", const ulong i, const ", element, "* x");
        return define(nullptr, "rill_run_" + range.name, parameters, [&] {
            const std::string each_run = concat("    RILL_UNROLL for (uint r = 0; r < ", count, "; ++r)\n");
            const std::string first = is_input ? "(i + r * stride)" : "i";
            std::string before, after;
            std::string call = concat(function_of(range), "(RILL_ARGUMENTS, ", first, " + j", is_input ? "" : ", x[j]");
            for (const op code : {op::stream_load, op::stream_store}) {
                for (const instruction& each : all_of(code, range)) {
                    const auto [word, words] = words_of(each);
                    const bool backward = is_backward(each);
                    const std::string held = concat('s', each.detail, "[r]");
                    const std::string lowest = backward ? concat(" - ", first, " - ", length - 1) : " + " + first;
                    const std::string memory =
                        concat("((__global ", word, "*)&", statement_writer::element(each.detail, lowest), ")[w]");
                    const std::string each_word =
                        concat(each_run, "        RILL_UNROLL for (uint w = 0; w < ", words, "; ++w) ");
                    before += concat("    union { ", word, " words[", words, "]; ", stream_type(each), " items[",
                                     length, "]; } s", each.detail, '[', count, "];\n");
                    if (code == op::stream_load) before += concat(each_word, held, ".words[w] = ", memory, ";\n");
                    else after += concat(each_word, memory, " = ", held, ".words[w];\n");
                    call += concat(code == op::stream_load ? ", " : ", &", held, ".items[",
                                   backward ? concat(length - 1, " - ") : "", "j]");
                }
            }
            return concat(before, each_run, "        RILL_UNROLL for (uint j = 0; j < ", length, "; ++j) ",
                          is_input ? "x[r][j] = " : "", call, ");\n", after);
        });
    }

    const kernel_description& description_;
    const trace& trace_;
    const number_placement& placement_;
    const device_traits& traits_;
    type_speller types_;
    helper_writer helpers_;
    statement_writer statements_;
    std::vector<std::string> defined_;
    std::string functions_;
};

} // namespace rill::detail
