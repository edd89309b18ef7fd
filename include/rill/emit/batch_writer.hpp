// Writes a team's nest so that each lane holds a batch of its elements in registers.
//
// A batch is `runs.count` runs of `runs.length` elements from each row that the nest walks. A lane issues all loads of
// a batch, then computes, and then stores. If `runs.hold_rows`, one batch covers a whole even row, and later nests use
// the same registers.
#pragma once

#include <rill/emit/nest_writer.hpp>
#include <rill/ir/row_analysis.hpp>

namespace rill::detail {

class batch_writer : public nest_writer {
public:
    batch_writer(const trace& traced, const parameter_layout& layout, type_speller& types, helper_writer& helpers,
                 const device_traits& traits, run_shape runs)
        : nest_writer(traced, layout, types, helpers, traits), runs_(runs) {}

protected:
    /// Writes a nest in batches if that suits it, and else as plain loops.
    void write_batches_or_loops(const nest& own) {
        std::vector<walked_row> rows;
        if (own.is_shared) rows = analysis_.rows_of(own.start);
        if (runs_.length > 1) erase_where(rows, [](const walked_row& row) { return row.even == no_node; });
        if (rows.empty()) return write_loops(own);
        open("");
        if (own.kind == nest_kind::fold && runs_.length == 1 && !runs_.hold_rows && !has_effects(own))
            write_fold_in_batches(own);
        else write_batches(own, rows);
        close();
    }

    /// Fills the array `terms` with one lane's batch of a fold without effects. Of the `count` indices that start at
    /// `from`, the lane takes every `step`-th, starting at `lane`. Indices past the end repeat the last one, since a
    /// GPU has too few predicate registers to keep so many conditional loads under way. Failed checks are not noted.
    void write_terms(const nest& own, const std::string& from, const std::string& lane, const std::string& step,
                     const std::string& count) {
        const auto index = [&](const auto& r) {
            return concat("min(", lane, " + ", r, " * ", step, ", ", count, " - 1)");
        };
        std::vector<std::size_t> declared;
        for (node at = own.term; at < trace_.after(own.term); ++at) {
            if (trace_[at].code != op::element || contains(declared, trace_[at].detail)) continue;
            const std::size_t access = declared.emplace_back(trace_[at].detail);
            declare_pointer(concat("base", access), access, element(access, ""));
        }
        mutes_checks_ = has_bases_ = true;
        const std::vector<walked_row> rows = analysis_.rows_of(own.start);
        for (std::size_t k = 0; k < rows.size(); ++k) {
            const std::string first = concat(rows[k].first == no_node ? "" : names_[rows[k].first] + " + ",
                                             own.first.empty() ? "" : own.first + " + ", from);
            declare_pointer(concat("start", k), rows[k].access, element_at(rows[k].access, first));
            line(types_.stored(trace_.accesses[rows[k].access].type), " row", k, '[', runs_.count, "];");
            line("RILL_UNROLL for (uint r = 0; r < ", runs_.count, "; ++r) row", k, "[r] = start", k, '[', index('r'),
                 "];");
        }
        if (types_.traits().runs_ptx()) line("RILL_ISSUE_LOADS;");
        for (std::size_t r = 0; r < runs_.count; ++r) {
            for (std::size_t k = 0; k < rows.size(); ++k) hold(own, rows[k], concat("row", k, '[', r, ']'));
            term(own, concat("terms[", r, ']'), concat('(', from, " + ", index(r), ')'));
        }
        mutes_checks_ = has_bases_ = false;
        held_.clear();
    }

    /// Declares the registers in which nests may keep the `even_row` at `at`.
    void declare_kept(node at) {
        // A compiler then drops the tests of whether each element exists.
        if (runs_.match_rows) names_[trace_[at].a] = concat("(ulong)(", capacity(), ')');
        std::vector<std::size_t> declared;
        for (const instruction& in : trace_.instructions) {
            if (!runs_.hold_rows || in.code != op::element || trace_[in.a].a != trace_[at].b) continue;
            if (contains(declared, in.detail)) continue;
            const std::string name = kept_name(declared.emplace_back(in.detail), at);
            declare_batch(in.detail, name);
            line("bool ", name, "_is_loaded = false;");
        }
    }

    /// If the element `at` is held in a register, makes that register its name and gives true.
    bool name_by_register(node at) {
        if (is_held(at)) names_[at] = held_[at];
        return is_held(at);
    }

private:
    /// Where a lane stands in a stretch of elements: its first `index`, and how many are `left` from there on.
    struct batch {
        std::string index, left;
        bool has_whole_runs = true;
    };

    std::string step() const { return concat("team.size * ", runs_.length); }
    std::string capacity() const { return concat(step(), " * ", runs_.count); }
    static std::string kept_name(std::size_t access, node row) { return concat("rill_row", row, '_', access); }

    std::string left_of(const std::string& count) const {
        return concat("(int)min((ulong)(", count, "), (ulong)(", capacity(), ")) - (int)team.lane * ", runs_.length);
    }

    std::string element_exists(const batch& at, const std::string& run, const std::string& j) const {
        return concat("(int)(", run, " * ", step(), at.has_whole_runs ? "" : " + " + j, ") < ", at.left);
    }

    void write_batches(const nest& own, const std::vector<walked_row>& rows) {
        const auto is_even = [](const walked_row& row) { return row.even != no_node; };
        const bool is_one_batch = runs_.hold_rows && own.first.empty() && has_any(rows, is_even);
        const std::string done = is_one_batch ? "0" : own.variable("done"), mine = own.variable("mine");
        const batch at{own.variable("i"), own.variable("left"), runs_.length == 1 || counts_an_even_row(own)};

        if (own.kind == nest_kind::fold) declare_movable(trace_[own.start].type, mine);
        if (defers_faults(own)) line("const bool ", own.variable("was_sound"), " = rill_sound;");
        open(is_one_batch
                 ? ""
                 : concat("for (ulong ", done, " = 0; ", done, " < ", own.count, "; ", done, " += ", capacity(), ')'));
        line("const ulong ", at.index, " = ", done, " + team.lane * ", runs_.length, ';');
        line("const int ", at.left, " = ", left_of(concat(own.count, " - ", done)), ';');
        const batch in_row{own.first.empty() ? at.index : concat(own.first, " + ", at.index), at.left,
                           at.has_whole_runs};
        std::vector<std::string> names;
        names.reserve(rows.size());
        for (const walked_row& row : rows)
            names.push_back(is_one_batch && may_keep(row, own)
                                ? keep(row)
                                : fetch(row, in_row, concat(own.name, "_row", names.size())));

        for (std::size_t r = 0; r < runs_.count; ++r) {
            for (std::size_t j = 0; j < runs_.length; ++j) {
                for (std::size_t k = 0; k < rows.size(); ++k)
                    hold(own, rows[k], concat(names[k], '[', r, "].items[", j, ']'));
                const std::string index = concat('(', at.index, " + ", r, " * ", step(), " + ", j, ')');
                write_element(own, index, element_exists(at, concat(r), concat(j)), r + j == 0 ? done + " == 0" : "");
            }
        }
        held_.clear();
        for (std::size_t k = 0; k < rows.size(); ++k)
            if (rows[k].is_written) store(rows[k], in_row, names[k]);
        close();
        if (defers_faults(own)) write_search_for_fault(own);
        if (own.kind == nest_kind::fold) join_lanes(own, mine, runs_.length);
    }

    void write_fold_in_batches(const nest& own) {
        const std::string done = own.variable("done"), mine = own.variable("mine"), count = own.variable("count_now");
        declare_movable(trace_[own.start].type, mine);
        if (defers_faults(own)) line("const bool ", own.variable("was_sound"), " = rill_sound;");
        open(concat("for (ulong ", done, " = 0; ", done, " < ", own.count, "; ", done, " += ", capacity(), ')'));
        line("const uint ", count, " = min((ulong)(", own.count, " - ", done, "), (ulong)(", capacity(), "));");
        line(types_.stored(trace_[own.start].type), " terms[", runs_.count, "];");
        write_terms(own, done, "team.lane", "team.size", count);
        for (std::size_t r = 0; r < runs_.count; ++r)
            join_term(own, concat("terms[", r, ']'), concat("team.lane + ", r, " * team.size < ", count),
                      r == 0 ? done + " == 0" : "");
        close();
        if (defers_faults(own)) write_search_for_fault(own);
        join_lanes(own, mine);
    }

    bool has_effects(const nest& own) const {
        return trace_.has(own.term, trace_.after(own.term), {op::print, op::call, op::claim, op::store, op::atomic});
    }

    /// Whether a fold's terms run without noting faults. The call that notes one would keep the gathers of a batch from
    /// being under way at once. A lane whose check has failed runs its terms again to note the fault, so they must have
    /// no effects.
    bool defers_faults(const nest& own) const {
        return own.kind == nest_kind::fold && trace_.has(own.term, trace_.after(own.term), {op::check}) &&
               !has_effects(own);
    }

    void write_search_for_fault(const nest& own) {
        const std::string i = own.variable("again"), unused = own.variable("unused");
        open(concat("if (", own.variable("was_sound"), " && !rill_sound)"));
        line("rill_sound = true;");
        line(types_.value(trace_[own.start].type), ' ', unused, ';');
        open(concat("_Pragma(\"unroll 1\") for (ulong ", i, " = 0; ", i, " < ", own.count, " && rill_sound; ++", i,
                    ')'));
        term(own, unused, i);
        close();
        line("rill_sound = false;");
        close();
    }

    bool counts_an_even_row(const nest& own) const {
        const node count = trace_[trace_.nest_of(own.start)].a;
        return trace_.has(first_, own.start,
                          [&](const instruction& in) { return in.code == op::even_row && in.a == count; });
    }

    /// Writes the work on one element of a batch. A term that cannot fault is computed even past the end of the row, so
    /// that the compiler can reuse it in a later nest.
    void write_element(const nest& own, const std::string& index, const std::string& exists,
                       const std::string& is_first) {
        if (own.kind == nest_kind::each) return term(own, {}, index, exists);
        const std::string next = own.variable("term");
        open("");
        line(types_.value(trace_[own.start].type), ' ', next, ';');
        mutes_checks_ = defers_faults(own);
        term(own, next, index, is_harmless(own.term) ? "" : exists);
        mutes_checks_ = false;
        join_term(own, next, exists, is_first);
        close();
    }

    void join_term(const nest& own, const std::string& next, const std::string& exists, const std::string& is_first) {
        const std::string total = own.variable("mine") + ".value";
        if (!is_first.empty()) line("if (", is_first, " && ", exists, ") ", total, " = ", next, ';');
        join(own, total, total, next, is_first.empty() ? exists : concat("!(", is_first, ") && ", exists));
    }

    bool is_harmless(node block) const {
        for (node at = block; at < trace_.after(block); ++at) {
            const instruction& in = trace_[at];
            const instruction* const element = in.code == op::load ? trace_.element_under(in.a) : nullptr;
            if (element && !is_held(static_cast<node>(element - trace_.instructions.data()))) return false;
        }
        return !trace_.has(
            block, trace_.after(block),
            {op::check, op::print, op::call, op::claim, op::store, op::atomic, op::cell, op::divide, op::remainder});
    }

    void declare_pointer(const std::string& name, std::size_t access, const std::string& first) {
        line("__global ", types_.stored(trace_.accesses[access].type), "* ", name, " = &", first, ';');
        if (types_.traits().runs_ptx()) line("RILL_OPAQUE(", name, ");");
    }

    bool is_held(node at) const { return at < held_.size() && !held_[at].empty(); }

    void hold(const nest& own, const walked_row& row, const std::string& name) {
        held_.resize(names_.size());
        for (node at = own.term; at < trace_.after(own.term); ++at)
            if (analysis_.is_in(row, own.start, trace_[at])) held_[at] = name;
    }

    /// Whether the row cannot have changed since the function began.
    bool may_keep(const walked_row& row, const nest& own) const {
        const node end = trace_.after(first_);
        const auto repeats = [](const instruction& in) {
            return in.code == op::counter || (in.code == op::nest && from_bits<nest_form>(in.detail).is_in_order);
        };
        return row.is_read && row.even != no_node &&
               !analysis_.changes(row.access, first_, trace_.has(first_, end, repeats) ? end : own.start);
    }

    std::string keep(const walked_row& row) {
        std::string name = kept_name(row.access, row.even);
        open(concat("if (!", name, "_is_loaded)"));
        load(row, {concat("team.lane * ", runs_.length), left_of(names_[trace_[row.even].a])}, name);
        line(name, "_is_loaded = true;");
        close();
        return name;
    }

    std::string fetch(const walked_row& row, const batch& at, std::string name) {
        declare_batch(row.access, name);
        if (row.is_read) load(row, at, name);
        return name;
    }

    std::string word_of(std::size_t access) {
        const device_type* const type = trace_.accesses[access].type;
        return runs_.length == 1 ? types_.stored(type) : type_speller::word(runs_.length * type->size);
    }

    void declare_batch(std::size_t access, const std::string& name) {
        line("union { ", word_of(access), " word; ", types_.stored(trace_.accesses[access].type), " items[",
             runs_.length, "]; } ", name, '[', runs_.count, "] = ", types_.zeros(), ';');
    }

    /// Opens a loop over the runs of a batch, and gives the address of each.
    std::string open_runs(const walked_row& row, const batch& at) {
        open(concat("RILL_UNROLL for (uint r = 0; r < ", runs_.count, "; ++r)"));
        const std::string first = row.first == no_node ? "" : " + " + names_[row.first];
        return concat("(&", element(row.access, concat(first, " + ", at.index)), " + r * ", step(), ')');
    }

    /// A run that starts in an even row also ends in it.
    void load(const walked_row& row, const batch& at, const std::string& name) {
        const std::string address = open_runs(row, at);
        line("if (", element_exists(at, "r", "0"), ") ", name, "[r].word = *(__global ", word_of(row.access), "*)",
             address, ';');
        close();
    }

    void store(const walked_row& row, const batch& at, const std::string& name) {
        const std::string address = open_runs(row, at);
        line("if (", element_exists(at, "r", concat(runs_.length - 1)), ") *(__global ", word_of(row.access), "*)",
             address, " = ", name, "[r].word;");
        for (std::size_t j = 0; !at.has_whole_runs && j + 1 < runs_.length; ++j)
            line(j ? "" : "else { ", "if (", element_exists(at, "r", concat(j)), ") ", address, '[', j, "] = ", name,
                 "[r].items[", j, "];", j + 2 < runs_.length ? "" : " }");
        close();
    }

    run_shape runs_;
    row_analysis analysis_{trace_};
    std::vector<std::string> held_; ///< by node: the registers of the elements that are being written
};

} // namespace rill::detail
