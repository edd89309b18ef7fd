// Builds a trace while a function runs on symbolic values, running it once for each of its paths.
#pragma once

#include <rill/core/message.hpp>
#include <rill/ir/interval_analysis.hpp>
#include <rill/ir/path_analysis.hpp>
#include <rill/trace/layout.hpp>
#include <rill/trace/vetting_history.hpp>

#include <algorithm>
#include <atomic>
#include <exception>
#include <utility>

namespace rill {

/// The most paths that one traced function, or one body of a `while_loop`, may have.
inline constexpr std::size_t max_traced_paths = 2048;

namespace detail {

/// How many of the program's device functions the thread is inside of, to trace them.
inline thread_local unsigned device_functions_running = 0;

/// A node, and the recorder that it belongs to.
struct tagged_node {
    std::uint32_t recorder = 0; ///< 0: none
    node index = no_node;

    bool operator==(const tagged_node&) const = default;
};

/// Gives a variable another value while it lives.
template <class T>
class scoped_value {
public:
    scoped_value(T& variable, std::type_identity_t<T> value)
        : variable_(variable), outer_(std::exchange(variable, value)) {}
    scoped_value(const scoped_value&) = delete;
    scoped_value& operator=(const scoped_value&) = delete;
    ~scoped_value() { variable_ = outer_; }

private:
    T& variable_;
    T outer_;
};

/// The paths of a block form a tree, explored depth first. A later run of the function first replays the nodes that
/// it shares with an earlier one, checking them instead of appending, until it reaches the side not yet taken: the
/// frontier. Moving the frontier back has a whole block explored, and so checked, again.
class recorder {
public:
    /// What the function being traced may do.
    struct permissions {
        bool literals = false;   ///< its host numbers are expected to stay the same
        bool writes = false;     ///< it runs exactly once for each element, so it may have effects
        bool run_stores = false; ///< it is an output, whose stores are unconditional
    };

    recorder() {
        static std::atomic<std::uint32_t> made = 0;
        serial_ = made.fetch_add(2, std::memory_order_relaxed) + 1;
        trace_.instructions.reserve(128);
        trace_.numbers.reserve(32);
        trace_.accesses.reserve(12);
        live_.reserve(128);
    }

    static recorder* active_or_null() { return active_; }

    static recorder& active() {
        if (!active_) refuse("a traced value, span or RILL_FUNCTION was used outside a device function");
        return *active_;
    }

    const trace& recorded() const { return trace_; }
    const instruction& operator[](node at) const { return trace_[at]; }
    const permissions& permitted() const { return permitted_; }
    bool has_effects() const { return has_effects_; }

    node emit(const instruction& next) {
        if (is_recorded()) {
            const instruction& earlier = trace_[cursor_];
            const bool patched = next.code == op::block || next.code == op::fork || next.code == op::loop;
            require_same(earlier.code == next.code && earlier.type == next.type && earlier.a == next.a &&
                         earlier.b == next.b && earlier.c == next.c && (patched || earlier.detail == next.detail));
        } else {
            append(next);
        }
        if (at_frontier()) live_.push_back(frontier_++);
        return cursor_++;
    }

    node emit(op code, const device_type* type, node a = no_node, node b = no_node, node c = no_node) {
        return emit({code, a, b, c, type});
    }

    node emit_number(number value) {
        auto& known = trace_.numbers;
        value.may_be_literal = value.may_be_literal || permitted_.literals;
        const std::size_t index = is_recorded() ? trace_[cursor_].number_index() : known.size();
        if (is_recorded()) require_same(index < known.size() && known[index].bits == value.bits);
        else known.push_back(value);
        return emit({op::number, no_node, no_node, no_node, value.type, index * 2 + value.may_be_literal});
    }

    /// An instruction that touches memory. Accesses with no pattern are shared, since every path may repeat them.
    node emit_access(op code, node a, const access& used, node check = no_node) {
        auto& known = trace_.accesses;
        std::size_t index = known.size();
        if (is_recorded()) {
            index = trace_[cursor_].detail;
            require_same(index < known.size() && known[index].repeats(used));
        } else if (code == op::element) {
            index = static_cast<std::size_t>(std::find(known.begin(), known.end(), used) - known.begin());
        }
        if (index == known.size()) known.push_back(used);
        access::stretch& reach = known[index].reach;
        reach = {std::min(reach.first, used.reach.first), std::max(reach.last, used.reach.last)};
        trace_.has_spans = trace_.has_spans || used.use == access::uses::spanned;
        return emit({code, a, check, no_node, code == op::run_store ? nullptr : used.type, index});
    }

    node emit_check(node holds, fault kind, node value, node limit) {
        trace_.has_checks = true;
        has_zero_divisor_ = has_zero_divisor_ || kind == fault::zero_host_divisor;
        return emit({op::check, holds, value, limit, type_of<bool>(), static_cast<std::uint64_t>(kind)});
    }

    /// Enters `index` in the ledger of one source, whose `access` is ignored.
    node emit_claim(node index, ledger wanted) {
        auto& known = trace_.ledgers;
        const auto found = std::find_if(known.begin(), known.end(), [&](const ledger& each) {
            return is_recorded() ? each.access == trace_[cursor_].detail
                                 : each.source == wanted.source && each.offset == wanted.offset;
        });
        if (found == known.end()) {
            wanted.access = add_access({nullptr, type_of<std::uint32_t>(), 0, 0, {}, access::uses::unchecked});
            known.push_back(wanted);
        } else {
            found->places = std::max(found->places, wanted.places);
            wanted.access = found->access;
        }
        return emit({op::claim, index, no_node, no_node, type_of<bool>(), wanted.access});
    }

    /// The latest load from `used`, of which there must be one.
    node last_load_of(const access& used) const {
        node at = cursor_ - 1;
        while (trace_[at].code != op::run_load || trace_.accesses[trace_[at].detail] != used) --at;
        return at;
    }

    /// Memory that kernel text addresses by itself.
    std::size_t add_access(const access& used) {
        trace_.accesses.push_back(used);
        return trace_.accesses.size() - 1;
    }

    /// A number that kernel text names by itself.
    std::size_t add_number(const number& value) {
        trace_.numbers.push_back(value);
        return trace_.numbers.size() - 1;
    }

    /// Ends the recording.
    trace take() { return std::move(trace_); }

    /// Notes that the next instruction changes `place`, which lies in a span.
    void note_effect(node place) {
        if (!permitted_.writes)
            fail("only for_each may write through a span; other algorithms may call their functions any number of "
                 "times");
        has_effects_ = true;
        trace_.accesses[trace_.element_under(place)->detail].is_span_written = true;
    }

    /// Notes that the kernel will keep the parameter `index` below `size`.
    void bound_index(node index, std::size_t size) { bounded_index_ = index, index_bound_ = size; }

    interval interval_of(node at) const { return interval_analysis(trace_, bounded_index_, index_bound_)(at); }

    /// Whether a branch has been left out, since no value can take it.
    bool has_dead_branches() const { return has_dead_branches_; }

    /// Which side of `condition` this run takes. One that can go only one way leaves its outcome in the place of a
    /// fork.
    bool fork(node condition) {
        if (const std::optional<bool> outcome = known_outcome(condition)) {
            has_dead_branches_ = true;
            emit_number({*outcome, trace_[condition].type, true});
            return *outcome;
        }
        const bool is_new = at_frontier();
        const node at = emit(op::fork, nullptr, condition);
        if (is_new) {
            if (++paths_ > max_traced_paths)
                fail("a device function has more than ", max_traced_paths,
                     " paths. If a C++ loop's condition depends on device data, use rill::while_loop, with a traced "
                     "state (see rill::lift); to choose between values without adding a path, use rill::where");
            open_forks_.push_back(at);
        }
        if (std::binary_search(open_forks_.begin(), open_forks_.end(), at)) return true;
        cursor_ = static_cast<node>(trace_[at].detail) + 1;
        return false;
    }

    /// Records all paths of `body`, which returns the node of its result, or `no_node` if `result` is null.
    template <class Body>
    node block(const device_type* result, permissions permitted, const Body& body) {
        return explore({result, permitted, &body, run_erased<Body>});
    }

    /// The same for the body of one of the program's functions. When a call is new, that is tried for host state.
    template <class Body>
    node function_block(vetting_history& function, const device_type* result, permissions permitted, const Body& body) {
        return explore_function(function, {result, permitted, &body, run_erased<Body>});
    }

    /// Records a loop, of which `turn` makes one turn.
    template <class Turn>
    void loop(const Turn& turn) {
        record_loop(&turn, [](const void* erased) { (*static_cast<const Turn*>(erased))(); });
    }

    /// While the result lives, what is recorded may well run for no element at all.
    [[nodiscard]] scoped_value<bool> guarded() { return {is_guarded_, true}; }

    tagged_node tag(node index) const { return {serial_, index}; }
    tagged_node innermost_block() const { return tag(block_); }

    /// Refuses a value from another call, from a path that has ended, or from inside a finished loop.
    node untag(tagged_node value) {
        if (value.recorder != serial_ || !std::binary_search(live_.begin(), live_.end(), value.index))
            fail("a traced value escaped from the function or loop body that made it. Return it, or make it part "
                 "of the while_loop's state");
        return value.index;
    }

    /// Refuses the function, also if it catches that.
    template <class... Parts>
    [[noreturn]] void fail(const Parts&... parts) {
        is_broken_ = true;
        refuse(parts...);
    }

    /// An object that lives as long as the recorder.
    template <class T>
    T& keep() {
        auto made = std::make_shared<T>();
        kept_.push_back(made);
        return *made;
    }

private:
    static constexpr std::size_t max_instructions = std::size_t{1} << 20;

    /// A new call is traced again with its loops' bodies run each number of times up to this, while that is cheap.
    static constexpr std::size_t most_turns = 32, vetting_budget = 50'000;

    struct erased_block {
        const device_type* result;
        permissions permitted;
        const void* body;
        node (*run)(const void*);
    };

    template <class Body>
    static node run_erased(const void* body) {
        return (*static_cast<const Body*>(body))();
    }

    bool is_recorded() const { return cursor_ < trace_.instructions.size(); }
    bool at_frontier() const { return cursor_ == frontier_; }
    node end_of(node start) const { return static_cast<node>(trace_[start].detail); }

    std::optional<bool> known_outcome(node condition) {
        if (is_recorded()) {
            const instruction& earlier = trace_[cursor_];
            if (earlier.code != op::number) return {};
            return trace_.numbers[earlier.number_index()].bits != 0;
        }
        facts_.clear();
        for (const node each : live_)
            if (trace_[each].code == op::fork)
                facts_.push_back({trace_[each].a, std::binary_search(open_forks_.begin(), open_forks_.end(), each)});
        return decided_outcome(trace_, condition, facts_);
    }

    void require_same(bool same) {
        if (!same)
            fail("a device function did something else when it was called again. It runs on the host only to be "
                 "traced, not for each element, so it must not use host state that changes: a counter, a random "
                 "engine, or a plain variable that a loop's body sets. Keep such a variable in the while_loop's "
                 "state, and take random numbers from Rill's engines");
    }

    void append(const instruction& next) {
        if (trace_.instructions.size() == max_instructions)
            fail("a device function has more than ", max_instructions,
                 " operations. Loops on host numbers are unrolled; rill::while_loop keeps a loop a loop");
        // Field by field, since a wide copy of what has only just been stored stalls.
        trace_.instructions.emplace_back(next.code, next.a, next.b, next.c, next.type, next.detail);
    }

    void end_nodes_after(node last) { live_.erase(std::upper_bound(live_.begin(), live_.end(), last), live_.end()); }

    /// Has `start` and all that follows it explored anew.
    void rewind_to(node start) {
        live_.erase(std::lower_bound(live_.begin(), live_.end(), start), live_.end());
        cursor_ = frontier_ = start;
    }

    /// Makes a block the current one, and restores what was current when it ends.
    class block_scope {
    public:
        block_scope(recorder& owner, node start, permissions permitted)
            : owner_(owner), outer_forks_(owner.open_forks_.size()), active_in_(active_, &owner),
              block_in_(owner.block_, start), paths_in_(owner.paths_, 1), permitted_in_(owner.permitted_, permitted) {}

        block_scope(const block_scope&) = delete;
        block_scope& operator=(const block_scope&) = delete;

        ~block_scope() {
            owner_.end_nodes_after(owner_.block_);
            owner_.cursor_ = owner_.frontier_;
            owner_.trace_.instructions[owner_.block_].detail = owner_.cursor_;
            owner_.open_forks_.resize(outer_forks_);
        }

        /// Turns the latest fork that still has a side left, and rewinds. False when there is none.
        bool next_path() {
            if (owner_.open_forks_.size() == outer_forks_) return false;
            const node turned = owner_.open_forks_.back();
            owner_.open_forks_.pop_back();
            owner_.end_nodes_after(turned);
            const node other_side = owner_.emit({op::otherwise});
            owner_.trace_.instructions[turned].detail = other_side;
            owner_.cursor_ = owner_.block_ + 1;
            return true;
        }

    private:
        recorder& owner_;
        std::size_t outer_forks_;
        scoped_value<recorder*> active_in_;
        scoped_value<node> block_in_;
        scoped_value<std::size_t> paths_in_;
        scoped_value<permissions> permitted_in_;
    };

    node explore(const erased_block& traced) {
        if (block_ == no_node) is_broken_ = false;
        const bool is_new = at_frontier();
        const node start = emit(op::block, traced.result);
        if (!is_new) return cursor_ = end_of(start), start;
        block_scope scope(*this, start, traced.permitted);
        try {
            do {
                const node value = traced.run(traced.body);
                if (is_broken_)
                    fail("a device function caught an exception from a while_loop or from Rill. The device has no "
                         "exceptions, so return a value that says what happened");
                emit(op::yield, nullptr, start, value);
                require_same(at_frontier());
            } while (scope.next_path());
        } catch (...) {
            rethrow_from_block();
        }
        return start;
    }

    /// Every path is traced whatever the data, so an exception that only some elements would throw is not the host's.
    [[noreturn, gnu::cold]] void rethrow_from_block() {
        is_broken_ = true;
        try {
            throw;
        } catch (const error&) {
            throw;
        } catch (...) {
            if (paths_ == 1 && !is_in_loop_ && !is_guarded_) throw;
            std::throw_with_nested(error("rill: a device function throws an exception on a path that the data chooses. "
                                         "The device has no exceptions, so return a value that says what happened"));
        }
    }

    node explore_function(vetting_history& function, const erased_block& traced) {
        trace_.authors = (trace_.authors ^ reinterpret_cast<std::uintptr_t>(&function)) * 0x9e3779b97f4a7c15;
        if (is_in_function_ || !at_frontier()) return explore(traced);
        const scoped_value inside(is_in_function_, true);
        const scoped_value running(device_functions_running, device_functions_running + 1);
        const std::size_t first_number = trace_.numbers.size();
        const node start = explore(traced), length = cursor_ - start;
        std::uint64_t hash = length;
        for (std::size_t k = first_number; k < trace_.numbers.size(); ++k)
            hash = (hash ^ hash >> 32 ^ trace_.numbers[k].bits) * 0x9e3779b97f4a7c15;
        const auto numbers = static_cast<std::uint32_t>(hash >> 32);
        if (const auto need = function.need_of(length, numbers); need != vetting_history::needs::nothing) {
            vet(start, traced, need == vetting_history::needs::all_trials ? most_turns : 0);
            function.add(length, numbers);
        }
        if (has_zero_divisor_ && !is_guarded_ && always_divides_by_zero(start + 1)) trace_.divides_by_zero = true;
        return start;
    }

    /// A function with host state does something else sooner or later, which `emit` refuses.
    [[gnu::cold]] void vet(node start, const erased_block& traced, std::size_t last_trial) {
        const scoped_value same_authors(trace_.authors, trace_.authors);
        const scoped_value vetting(is_vetting_, true);
        const scoped_value spending(spent_, 0);
        for (std::size_t trial = 0; trial <= last_trial && (trial < 3 || spent_ < vetting_budget); ++trial) {
            const scoped_value turns(turns_, trial == 0 ? 1 : trial == 1 ? most_turns : trial == 2 ? 0 : trial - 1);
            rewind_to(start);
            explore(traced);
            spent_ += cursor_ - start;
        }
    }

    /// While a function is vetted, the loops in turn `k` of an outer one make `k` turns.
    void record_loop(const void* turn, void (*run)(const void*)) {
        const bool is_new = at_frontier();
        const node start = emit(op::loop, nullptr);
        const scoped_value inside(is_in_loop_, true);
        for (std::size_t k = 0, turns = is_new ? turns_ : 0; k < turns; ++k) {
            const scoped_value inner(turns_, is_vetting_ && (k == 0 || spent_ < vetting_budget) ? k : 1);
            rewind_to(start + 1);
            run(turn);
            emit(op::repeat, nullptr);
            trace_.instructions[start].detail = cursor_;
            end_nodes_after(start);
            spent_ += cursor_ - start;
        }
        require_same(end_of(start) > start);
        cursor_ = end_of(start);
        frontier_ = std::max(frontier_, cursor_);
    }

    /// Whether every path from `at` to the end of its block divides by a host number that is zero.
    [[gnu::cold]] bool always_divides_by_zero(node at) const {
        for (;;) {
            const instruction& in = trace_[at];
            if (in.code == op::yield) return false;
            if (in.code == op::check && static_cast<fault>(in.detail) == fault::zero_host_divisor) return true;
            if (in.code == op::block && always_divides_by_zero(at + 1)) return true;
            if (in.code == op::fork && !always_divides_by_zero(end_of(at) + 1)) return false;
            at = in.code == op::block || in.code == op::loop ? end_of(at) : at + 1;
        }
    }

    static inline thread_local recorder* active_ = nullptr;

    trace trace_;
    std::uint32_t serial_;
    node cursor_ = 0, frontier_ = 0;
    node block_ = no_node;
    std::size_t paths_ = 1;
    permissions permitted_;
    node bounded_index_ = no_node;
    std::size_t index_bound_ = 0;
    std::size_t turns_ = 1, spent_ = 0; ///< how often a loop's body is run, and the nodes that vetting has replayed
    bool is_in_function_ = false, is_in_loop_ = false, is_guarded_ = false, is_vetting_ = false;
    bool has_effects_ = false, has_zero_divisor_ = false, has_dead_branches_ = false;
    bool is_broken_ = false;       ///< an exception has left a part of the trace unfinished
    std::vector<node> live_;       ///< ascending: the nodes that the current path may use
    std::vector<node> open_forks_; ///< ascending: those whose false side is still to be explored
    std::vector<path_fact> facts_;
    std::vector<std::shared_ptr<void>> kept_;
};

inline bool tracing() { return recorder::active_or_null() != nullptr; }

} // namespace detail
} // namespace rill
