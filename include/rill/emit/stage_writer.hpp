// Turns an engine's kernels into stages: functions that do the work of any groups that they are told to.
//
// That frees a kernel from its launch. A stage loads its scalars once, can take its number of groups from the device,
// can be skipped once a loop has ended, and can be one of several in a launch. These holes steer it, if they are
// filled:
//
// - `$NAME_groups`: how many groups the kernel NAME has. A launch may then have fewer, which take turns.
// - `$size_checks`, and `$size` with the macro `WHEN_EMPTY`: what one work-item does first.
// - `$gate`, `$gate_side`, `$gate_step` and `$gate_condition`: see `gate_text`.
//
// If launches are joined, one kernel runs the others' stages. Its variable `rill_stage` says which one the macros
// `RILL_STAGE_GROUPS` and `RILL_RUN_STAGE(group, stride, locals)` mean, and the numbers that differ between them.
#pragma once

#include <rill/emit/device_traits.hpp>
#include <rill/emit/kernel_description.hpp>
#include <rill/emit/words.hpp>

namespace rill::detail {

class stage_writer {
public:
    stage_writer(const kernel_description& description, const device_traits& traits)
        : description_(description), traits_(traits) {}

    /// The names under which a kernel's stage, and the type of its local memory, are defined.
    static std::string stage_of(std::string_view kernel) { return concat("rill_", kernel, "_stage"); }
    static std::string locals_of(std::string_view kernel) { return concat("rill_", kernel, "_locals"); }

    /// `text` before its holes are filled. Each of its kernels starts a line with `KERNEL name($parameters) {`.
    std::string staged(std::string_view text) const {
        constexpr std::string_view opening = "\nKERNEL ";
        const std::string renumbered = with_own_groups(text);
        std::string result;
        text = renumbered;
        for (auto at = text.find(opening); at != std::string_view::npos; at = text.find(opening)) {
            result += text.substr(0, at + 1);
            const std::string_view name = leading_word(text.substr(at + opening.size()));
            text.remove_prefix(text.find('{', at) + 1);
            const std::string_view body = up_to('}', text);
            text.remove_prefix(body.size() + 1);
            result += group_function(name, body) + stage_function(name);
            if (!description_.fused_call && (description_.joined.empty() || name == "joined")) result += kernel(name);
        }
        return result += text;
    }

    /// `RILL_STAGES`, `RILL_STAGE_LOCALS` and the macros above, before their holes are filled.
    std::string joining_macros() const {
        std::vector<std::pair<std::string_view, std::string>> kernels; // with the test for their stages
        std::size_t stages = 0;
        for (const joined_step& each : description_.joined) {
            if (each.kernel.empty()) continue;
            const auto known = first_where(kernels, [&](const auto& other) { return other.first == each.kernel; });
            std::string& test = (known == kernels.end() ? kernels.emplace_back(each.kernel, "false") : *known).second;
            test += concat(" || rill_stage == ", stages++);
        }
        std::string locals, groups, calls;
        for (const auto& [name, test] : kernels) {
            locals += concat(locals_of(name), " of_", name, "; ");
            groups += concat(test, " ? $", name, "_groups : ");
            calls += concat("if (", test, ") ", stage_of(name), "(RILL_PASSED_ON, group, stride, 0, &locals.of_", name,
                            "); else ");
        }
        return concat("#define RILL_STAGES ", stages, "\n#define RILL_STAGE_LOCALS union { ", locals,
                      "}\n#define RILL_STAGE_GROUPS (", groups, "0)\n#define RILL_RUN_STAGE(group, stride, locals) ",
                      calls, "{}\n");
    }

private:
    /// The *gate* makes a kernel return at once if its loop has ended. Even and odd steps each write their own word of
    /// `$gate`, and read the other. A word is zero while the loop goes on. After that it holds the `$gate_step` of the
    /// first step that was skipped.
    static constexpr std::string_view gate_text = R"(
    const uint earlier = $gate[1 - $gate_side], stop = (earlier | *$gate_condition) ? earlier : $gate_step;
    if (stop && get_global_id(0) == 0) $gate[$gate_side] = stop;
    if (stop) return;)";

    static std::string with_own_groups(std::string_view text) {
        static constexpr std::array<std::array<std::string_view, 2>, 4> meanings{{
            {"get_group_id(0)", "((size_t)rill_group)"},
            {"get_num_groups(0)", "((size_t)rill_groups)"},
            {"get_global_id(0)", "((size_t)rill_group * GROUP + get_local_id(0))"},
            {"get_global_size(0)", "((size_t)rill_groups * GROUP)"},
        }};
        std::string result(text);
        for (const auto& [call, meaning] : meanings)
            for (auto at = result.find(call); at != std::string::npos; at = result.find(call, at))
                result.replace(at, call.size(), meaning);
        return result;
    }

    /// `text` up to the first `mark` outside the braces that it opens.
    static std::string_view up_to(char mark, std::string_view text) {
        int depth = 0;
        for (const std::string_view token : tokens_of(text)) {
            if (depth == 0 && token[0] == mark) return {text.begin(), token.begin()};
            depth += (token == "{") - (token == "}");
        }
        refuse("a kernel's text lacks a '", mark, '\'');
    }

    /// The kernel's body as a function for one group. Only a kernel may declare local memory, so the `__local`
    /// declarations at the start of the body become the members of a struct that is passed in.
    static std::string group_function(std::string_view name, std::string_view body) {
        constexpr std::string_view local = "\n    __local ";
        std::string members, kept, named, unnamed;
        while (body.starts_with(local)) {
            const std::string_view statement = body.substr(0, up_to(';', body).size() + 1);
            body.remove_prefix(statement.size());
            if (statement.find('=') != std::string_view::npos) kept += statement;
            else members += concat(' ', statement.substr(local.size()));
        }
        for (const std::string& each : names_declared_in(members)) {
            named += concat("#define ", each, " (rill_locals->", each, ")\n");
            unnamed += concat("#undef ", each, '\n');
        }
        return concat("typedef struct {", members.empty() ? " uint none;" : members, " } ", locals_of(name), ";\n",
                      named, "RILL_INLINE void rill_", name, "_group($parameters, __local ", locals_of(name),
                      "* rill_locals) {", kept, body, "}\n", unnamed);
    }

    std::string stage_function(std::string_view name) const {
        const bool counts_groups = description_.find(concat(name, "_groups")) != nullptr;
        std::string text = concat("\nRILL_INLINE void ", stage_of(name),
                                  "(RILL_PASSED, uint rill_group, const uint rill_stride, uint rill_groups,\n"
                                  "        __local ",
                                  locals_of(name), "* rill_locals) {\n    RILL_LOAD_SCALARS\n");
        if (description_.has_device_size())
            text += concat("    if (rill_group == 0 && get_local_id(0) == 0) {\n",
                           description_.find("size_checks") ? "        $size_checks;\n" : "",
                           "#ifdef WHEN_EMPTY\n        if ($size == 0) WHEN_EMPTY;\n#endif\n    }\n");
        if (counts_groups) text += concat("    rill_groups = $", name, "_groups;\n");
        const std::string work = concat("rill_", name, "_group($arguments, rill_locals);\n");
        if (!counts_groups && !description_.fused_call) return concat(text, "    ", work, "}\n");
        if (!traits_.lets_groups_take_turns() && !description_.fused_call)
            return concat(text, "    if (rill_group < rill_groups) {\n        ", work,
                          "        LAST_BARRIER;\n    }\n}\n");
        return concat(text, "    for (; rill_group < rill_groups; rill_group += rill_stride) {\n        ", work,
                      "        LAST_BARRIER;\n    }\n}\n");
    }

    std::string kernel(std::string_view name) const {
        const bool is_gated = description_.find("gate") != nullptr;
        return concat("\nKERNEL ", name, "(RILL_LAUNCHED) {\n    __local ", locals_of(name), " locals;",
                      description_.joined.empty() ? "" : "\n    const uint rill_stage = 0;", is_gated ? gate_text : "",
                      "\n    ", stage_of(name),
                      "(RILL_PASSED_ON, get_group_id(0), get_num_groups(0), get_num_groups(0), &locals);\n",
                      is_gated ? "    LAST_BARRIER;\n" : "", '}');
    }

    const kernel_description& description_;
    const device_traits& traits_;
};

} // namespace rill::detail
