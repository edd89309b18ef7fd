// Writes the functions that a program's holes stand for. Each member defines one, and gives its name.
#pragma once

#include <rill/core/function_ref.hpp>
#include <rill/emit/run_writer.hpp>
#include <rill/emit/statement_writer.hpp>

namespace rill::detail {

class function_writer {
public:
    static constexpr std::array<std::string_view, 9> row_parts{"_in_team",   "_in_pieces",  "_row_length",
                                                               "_row_first", "_row_limit",  "_terms",
                                                               "_join",      "_check_term", "_with_fold"};

    /// The function for a hole such as `$input_row_length`: the name of an input with rows, and then one of the
    /// `row_parts`.
    std::string row_part(const hole& range, std::string_view part) {
        const std::string word = concat(name_of(range), part);
        if (part.starts_with("_in_")) return shared_access(range, part == "_in_pieces");
        if (!part.starts_with("_row_")) return fold_part(range, word);
        return row_bound(range, word,
                         part == "_row_length"  ? &instruction::a
                         : part == "_row_first" ? &instruction::b
                                                : &instruction::c);
    }

protected:
    using kinds = filling::kinds;

    function_writer(const kernel_description& description, const trace& traced, const parameter_layout& layout,
                    const device_traits& traits)
        : description_(description), trace_(traced), traits_(traits),
          types_(traits, traits.rounds_local_addresses && has_local_memory(description)), helpers_(types_),
          statements_(traced, layout, types_, helpers_, traits, description.runs) {}

    /// Defines the function `name` unless it is defined already.
    std::string define(const device_type* result, std::string name, const std::string& parameters,
                       function_ref<std::string()> body) {
        if (contains(defined_, name)) return name;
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
        return define(trace_[owner.block()].type, "rill_traced_" + name_of(owner), parameters_of(owner),
                      [&] { return position_of(owner) + statements_.function_body(owner.block()); });
    }

    /// What a failed check reports as its place in the range.
    std::string position_of(const hole& owner) const {
        if (!trace_.has_checks) return "";
        const bool has_none = owner.kind == kinds::function || owner.kind == kinds::argument;
        return concat("    const ulong rill_position = ", has_none ? "RILL_NO_POSITION" : "p0", ";\n");
    }

    std::string name_of(const hole& own) const { return std::string(description_.name_of(own)); }

    run_writer runs_of(const hole& range) { return {trace_, range, description_.runs, types_}; }

    std::string single_access(const hole& range) {
        const bool is_input = range.kind == kinds::input;
        const std::string element = is_input ? "" : concat(", const ", types_.value(range.type), " x");
        return define(is_input ? range.type : nullptr, "rill_one_" + name_of(range), ", const ulong i" + element,
                      [&] { return runs_of(range).one(function_of(range)); });
    }

    std::string run_access(const hole& range) {
        const std::string element = types_.stored(range.type);
        const std::string rest = range.kind == kinds::input
                                     ? concat("const ulong stride, ", element, " x[][", description_.runs.length, ']')
                                     : concat("const ", element, "* x");
        return define(nullptr, "rill_run_" + name_of(range), ", const ulong i, " + rest, [&] {
            const run_writer runs = runs_of(range);
            std::string passes;
            if (runs.guard() != no_node)
                passes = define(
                    trace_[trace_[runs.guard() + 1].a].type, "rill_passes_" + name_of(range), parameters_of(range),
                    [&] { return statements_.beginning_of(range.block(), runs.guard(), trace_[runs.guard() + 1].a); });
            return runs.runs(function_of(range), passes);
        });
    }

    /// The functions of an input with a `plain_fold`:
    /// - `$input_terms(first, lane, step, count, terms, is_sound)` computes a batch of the fold's terms;
    /// - `$input_join(a, b)` is the fold's operator;
    /// - `$input_check_term(position, element)` notes the faults of one term;
    /// - `$input_with_fold(fold, i)` is the input's element `i`, given the fold's result.
    std::string fold_part(const hole& range, const std::string& word) {
        const std::optional<plain_fold> fold = plain_fold_analysis(trace_, range.block()).find();
        if (!fold) refuse("the kernel's text has a hole $", word, " that nothing fills");
        const device_type* const type = trace_[fold->start].type;
        const std::string name = "rill_" + word, value = ", const " + types_.value(type);
        if (word.ends_with("_join"))
            return define(type, name, concat(value, " a", value, " b"),
                          [&] { return statements_.join_of(range.block(), *fold); });
        if (word.ends_with("_check_term"))
            return define(nullptr, name, ", const ulong rill_position, const ulong i",
                          [&] { return statements_.check_of_term(range.block(), *fold); });
        if (word.ends_with("_terms"))
            return define(nullptr, name,
                          concat(", const ulong first, const uint lane, const uint step, const uint count, ",
                                 types_.stored(type), "* terms, bool* is_sound"),
                          [&] { return statements_.terms_of(range.block(), *fold); });
        const std::string function = define(range.type, name, value + " fold" + parameters_of(range), [&] {
            return position_of(range) + statements_.function_body(range.block(), {.has_fold = true});
        });
        return define(range.type, "rill_one_" + word, value + " fold, const ulong i",
                      [&] { return runs_of(range).one(function, "RILL_ARGUMENTS, fold"); });
    }

    /// `$input_in_team(team, i)`, which all lanes of the team call together, or `$input_in_pieces(team, piece, i)`.
    std::string shared_access(const hole& range, bool in_pieces) {
        shares_rows_ = true;
        const std::string name = (in_pieces ? "pieces_" : "team_") + name_of(range);
        const std::string shared = concat(", const rill_team team", in_pieces ? ", const rill_piece piece" : "");
        const std::string function = define(range.type, "rill_in_" + name, shared + parameters_of(range), [&] {
            return position_of(range) +
                   statements_.function_body(range.block(), {!traits_.is_on(schedule::cpu), in_pieces});
        });
        return define(range.type, "rill_one_in_" + name, shared + ", const ulong i", [&] {
            return runs_of(range).one(function, in_pieces ? "RILL_ARGUMENTS, team, piece" : "RILL_ARGUMENTS, team");
        });
    }

    /// `$input_row_length(i)`, `$input_row_first(i)` or `$input_row_limit(i)`, of an input that has an uneven row.
    std::string row_bound(const hole& range, std::string_view word, node instruction::*which) {
        const node row = trace_.uneven_row_of(range.block()), bound = trace_[row].*which;
        const std::string function = define(trace_[bound].type, concat("rill_", word), parameters_of(range), [&] {
            return position_of(range) + statements_.beginning_of(range.block(), row, bound);
        });
        return define(trace_[bound].type, concat("rill_one_", word), ", const ulong i",
                      [&] { return runs_of(range).one(function); });
    }

    std::string prefetch(const hole& range) {
        return define(nullptr, "rill_prefetch_" + name_of(range), ", const ulong i, const uint count",
                      [&] { return runs_of(range).prefetch(); });
    }

    const kernel_description& description_;
    const trace& trace_;
    const device_traits& traits_;
    type_speller types_;
    helper_writer helpers_;
    statement_writer statements_;
    std::string functions_;
    bool shares_rows_ = false;

private:
    static bool has_local_memory(const kernel_description& description) {
        return has_any(description.texts, [](const kernel_text& each) { return names_local_memory(each.text()); });
    }

    std::vector<std::string> defined_;
};

} // namespace rill::detail
