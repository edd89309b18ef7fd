// The code that moves the consecutive elements of a range hole between memory and its traced function.
#pragma once

#include <rill/emit/operation_writer.hpp>

namespace rill::detail {

/// The instructions of a hole's function that have this code.
inline std::vector<instruction> instructions_of(const trace& traced, const hole& owner, op code) {
    std::vector<instruction> found;
    for (node at = owner.block(); at < traced[owner.block()].detail; ++at)
        if (traced[at].code == code) found.push_back(traced[at]);
    return found;
}

/// Each member gives the body of one function. `function` names the traced one, which takes the index, for an
/// output the element, and then the elements of its runs.
class run_writer {
public:
    run_writer(const trace& traced, const hole& range, run_shape runs, type_speller& types)
        : trace_(traced), types_(types), range_(range), is_input_(range.kind == hole::kinds::input),
          bypasses_cache_(runs.bypasses_cache), length_(runs.length), count_(is_input_ ? runs.count : 1),
          loads_(instructions_of(traced, range, op::run_load)), stores_(instructions_of(traced, range, op::run_store)) {
        if (is_input_ && runs.skips_filtered) find_guard();
    }

    /// The block that a filter guards, if some runs are needed only inside it. Otherwise `no_node`.
    node guard() const { return late_.empty() ? no_node : guard_; }

    /// `T $input(i)` or `$output(i, x)`. `leading` are the function's arguments before the index.
    std::string one(const std::string& function, const char* leading = "RILL_ARGUMENTS") const {
        std::string before;
        // A struct often lies on a wider boundary than its type promises, and can then move in fewer words.
        const auto element = [&](const instruction& moved) {
            const access& used = trace_.accesses[moved.detail];
            if (used.lags) {
                before += concat("    ", type_of_run(moved), " s", moved.detail, "[1] = ", types_.zeros(),
                                 ";\n    if (i) s", moved.detail, "[0] = ", element_at(moved, "(i - 1)"), ";\n");
                return concat('s', moved.detail, "[0]");
            }
            std::string plain = element_at(moved, "i");
            const std::size_t boundary = std::size_t{1} << std::countr_zero(used.type->size | 16);
            if (!used.wide() || boundary <= used.type->alignment) return plain;
            before += concat("    typedef ", type_of_run(moved), " aligned", moved.detail, " __attribute__((aligned(",
                             boundary, ")));\n");
            return concat("*(__global aligned", moved.detail, "*)&", plain);
        };
        std::string call = concat(function, '(', leading, ", i", is_input_ ? "" : ", x"), after;
        for (const instruction& each : loads_) call += ", " + element(each);
        for (const instruction& each : stores_) {
            before += concat("    ", type_of_run(each), " s", each.detail, ";\n");
            call += concat(", &s", each.detail);
            after += concat("    ", element(each), " = s", each.detail, ";\n");
        }
        if (!is_input_) return concat(before, "    ", call, ");\n", after);
        if (after.empty()) return concat(before, "    return ", call, ");\n");
        return concat(before, "    const ", types_.value(range_.type), " x = ", call, ");\n", after, "    return x;\n");
    }

    /// `$input_runs(i, stride, x)` fills `x[r][j]` with element `i + r * stride + j`, issuing its loads before any
    /// other work. `$output_run(i, x)` writes `x[j]` to element `i + j`. Indices are multiples of the run's length.
    /// `passes` names the function that gives the condition of `guard()`; a run in which it never holds does not
    /// load the accesses that only the guarded block needs.
    std::string runs(const std::string& function, const std::string& passes) const {
        const std::string each_run = concat("    RILL_UNROLL for (uint r = 0; r < ", count_, "; ++r) {\n");
        const std::string each_item = concat("        RILL_UNROLL for (uint j = 0; j < ", length_, "; ++j) ");
        std::string held, arguments = concat("(RILL_ARGUMENTS, ", first(), " + j", is_input_ ? "" : ", x[j]");
        std::string early, late, written;
        for (const instruction& each : loads_) {
            held += declaration(each);
            arguments += ", " + item(each);
            (is_late(each) ? late : early) += move(each);
        }
        for (const instruction& each : stores_) {
            held += declaration(each);
            arguments += ", &" + item(each);
            written += move(each);
        }
        if (!late.empty())
            late = concat(each_run, "        bool needed = false;\n", each_item, "needed |= ", passes, arguments,
                          ");\n        if (!needed) continue;\n", late, "    }\n");
        return concat(held, each_run, early, "    }\n", late, each_run, each_item, is_input_ ? "x[r][j] = " : "",
                      function, arguments, ");\n", written, "    }\n");
    }

    /// `$input_prefetch(i, count)` hands the memory of `count` elements from `i` to `RILL_PREFETCH(start, bytes)`.
    std::string prefetch() const {
        std::string text;
        for (const instruction& each : loads_)
            if (!lags(each))
                text += concat("    RILL_PREFETCH(&", element_at(each, is_backward(each) ? "(i + count - 1)" : "i"),
                               ", count * ", trace_.accesses[each.detail].type->size, ");\n");
        return text;
    }

private:
    std::string type_of_run(const instruction& moved) const {
        return types_.stored(trace_.accesses[moved.detail].type);
    }
    bool is_backward(const instruction& moved) const { return trace_.accesses[moved.detail].step < 0; }
    bool lags(const instruction& moved) const { return trace_.accesses[moved.detail].lags; }
    bool is_late(const instruction& moved) const { return contains(late_, moved.detail); }
    const char* first() const { return is_input_ ? "(i + r * stride)" : "i"; }

    std::string element_at(const instruction& moved, const std::string& index) const {
        return operation_writer::element(moved.detail, (is_backward(moved) ? " - " : " + ") + index);
    }

    /// The words that a run moves in: up to 16 bytes each where it is aligned, else its elements.
    std::pair<std::string, std::size_t> words_of(const instruction& moved) const {
        const access& used = trace_.accesses[moved.detail];
        if (!used.wide()) return {type_of_run(moved), length_};
        const std::size_t bytes = length_ * used.type->size;
        const std::size_t width = std::size_t{1} << std::countr_zero(bytes | 16);
        return {type_speller::word(width), bytes / width};
    }

    /// An access that lags holds only the element before each run, and takes the others from its leader.
    std::string declaration(const instruction& moved) const {
        if (lags(moved))
            return concat("    ", type_of_run(moved), " s", moved.detail, '[', count_, "] = ", types_.zeros(), ";\n");
        const auto [word, words] = words_of(moved);
        return concat("    union { ", word, " words[", words, "]; ", type_of_run(moved), " items[", length_, "]; } s",
                      moved.detail, '[', count_, is_late(moved) ? concat("] = ", types_.zeros()) : "]", ";\n");
    }

    std::string item(const instruction& moved, const char* j = "j") const {
        if (lags(moved)) return concat("j ? ", item(trace_[moved.a], "(j - 1)"), " : s", moved.detail, "[r]");
        return concat('s', moved.detail, "[r].items[", is_backward(moved) ? concat(length_ - 1, " - ") : "", j, ']');
    }

    std::string move(const instruction& moved) const {
        if (lags(moved))
            return concat("        s", moved.detail, "[r] = ", element_at(moved, concat("sub_sat(", first(), ", 1ul)")),
                          ";\n");
        const auto [word, words] = words_of(moved);
        const std::string lowest = is_backward(moved) ? concat('(', first(), " + ", length_ - 1, ')') : first();
        const std::string memory = concat("((__global ", word, "*)&", element_at(moved, lowest), ")[w]");
        const std::string held = concat('s', moved.detail, "[r].words[w]");
        const std::string each_word = concat("        RILL_UNROLL for (uint w = 0; w < ", words, "; ++w) ");
        if (moved.code == op::run_load) return concat(each_word, held, " = ", memory, ";\n");
        if (bypasses_cache_ && word == "uint4")
            return concat(each_word, "RILL_STORE_UNCACHED(", held, ", &", memory, ");\n");
        return concat(each_word, memory, " = ", held, ";\n");
    }

    /// Finds the block that a filter guards, and the loads that only this block needs. The filter's condition is then
    /// computed twice, so nothing is found unless that is cheap.
    void find_guard() {
        if (trace_.has_checks) return;
        const node start = range_.block(), end = trace_.end_of(start);
        node inner_end = 0;
        for (node at = start + 1; at < end && guard_ == no_node; ++at) {
            const instruction& in = trace_[at];
            for (const op costly : {op::counter, op::call, op::builtin, op::element, op::print})
                if (in.code == costly) return;
            if (in.code != op::block || at < inner_end) continue;
            if (!in.type && trace_[at + 1].code == op::fork && trace_[at + 1].a < at) guard_ = at;
            inner_end = trace_.end_of(at);
        }
        if (guard_ == no_node) return;

        for (const instruction& each : loads_) late_.push_back(each.detail);
        for (node at = start + 1; at < end; ++at) {
            if ((at > guard_ + 1 && at < inner_end) || trace_[at].code == op::member) continue;
            for (node used : {trace_[at].a, trace_[at].b, trace_[at].c}) {
                while (used != no_node && trace_[used].code == op::member) used = trace_[used].a;
                if (used != no_node && trace_[used].code == op::run_load) erase_equal(late_, trace_[used].detail);
            }
        }
    }

    const trace& trace_;
    type_speller& types_;
    const hole& range_;
    bool is_input_, bypasses_cache_;
    std::size_t length_, count_;
    std::vector<instruction> loads_, stores_;
    node guard_ = no_node;
    std::vector<std::uint64_t> late_; ///< the accesses that only the guarded block uses
};

} // namespace rill::detail
