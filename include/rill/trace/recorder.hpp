// Builds a trace while a function runs on symbolic values, running it once for each of its paths.
#pragma once

#include <rill/core/message.hpp>
#include <rill/core/scoped_value.hpp>
#include <rill/core/shared_state.hpp>
#include <rill/ir/interval_analysis.hpp>
#include <rill/ir/path_analysis.hpp>
#include <rill/trace/itinerary.hpp>
#include <rill/trace/layout.hpp>
#include <rill/trace/vetting_history.hpp>

#include <algorithm>
#include <atomic>
#include <exception>
#include <utility>

namespace rill {

/// The most paths that one traced function may have, with those of its `for` loops.
inline constexpr std::size_t max_traced_paths = 2048;

namespace detail {

class vetting;

/// A node, and the recorder that it belongs to.
struct tagged_node {
    std::uint32_t recorder = 0; ///< 0: none
    node index = no_node;

    bool operator==(const tagged_node&) const = default;
};

/// When a traced value was made. Every run of a function gives a C++ variable the same birth, so this names the
/// variable across runs.
struct birth {
    tagged_node block;
    node before = 0;           ///< the node that was to be recorded next
    std::uint32_t ordinal = 0; ///< among those that were made before the same node
};

/// The paths of a block form a tree, explored depth first. A later run of the function first replays the nodes that
/// it shares with an earlier one, checking them instead of appending, until it reaches the side not yet taken: the
/// frontier.
///
/// The body of a `for` loop cannot be called by itself. There each turn of the C++ loop explores one path, from the
/// loop's head, and only a path that leaves the loop takes another run of the function.
class recorder {
public:
    /// What the function being traced may do.
    struct permissions {
        bool literals = false;   ///< its host numbers are expected to stay the same
        bool writes = false;     ///< it runs exactly once for each element, so it may have effects
        bool run_stores = false; ///< it is an output, whose stores are unconditional
    };

    recorder();

    static recorder* active_or_null() { return this_thread().active_recorder; }

    static recorder& active() {
        recorder* const known = active_or_null();
        return known ? *known : refuse_outside();
    }

    const trace& recorded() const { return trace_; }
    const instruction& operator[](node at) const { return trace_[at]; }
    const permissions& permitted() const { return permitted_; }
    bool has_effects() const { return has_effects_; }

    node emit(const instruction& next);

    node emit(op code, const device_type* type, node a = no_node, node b = no_node, node c = no_node) {
        return emit({code, a, b, c, type});
    }

    node emit_number(number value);

    /// A size that `owner` keeps in its `slot`. It is passed once however often it is used, so the device's compiler
    /// can share what is computed from it.
    node emit_kept_size(const void* owner, std::size_t slot, std::size_t size);

    /// An instruction that touches memory. Accesses with no pattern are shared, since every path may repeat them.
    node emit_access(op code, node a, const access& used, node check = no_node);

    node emit_check(node holds, fault kind, node value, node limit);

    /// Enters `index` in the ledger of one source, whose `access` is ignored.
    node emit_claim(node index, ledger wanted);

    /// The latest load from `used`, of which there must be one.
    node last_load_of(const access& used) const;

    /// Memory that kernel text addresses by itself.
    std::size_t add_access(const access& used);

    /// A number that kernel text names by itself.
    std::size_t add_number(const number& value);

    /// Makes `take` throw with this reason. The trace can still be examined through `recorded`.
    void forbid_running(const char* reason) { objection_ = reason; }

    /// Ends the recording.
    trace take();

    /// Notes that the next instruction changes `place`, which lies in a span.
    void note_effect(node place);

    /// Refuses a write unless the function may have effects, and the memory is a span or the position's own row.
    void require_writable(bool is_own);

    /// Notes that the function prints or tests something, which is reason enough to run it.
    void note_report() { has_effects_ = true; }

    void note_nest(const nest_support& support) { trace_.nests = &support; }

    /// Notes that a position has a row, and the mean length of those.
    void note_rows(std::size_t length) { trace_.row_length = std::max(trace_.row_length, length); }

    /// Notes a row that has its own `length`, among `extent` elements. See `op::uneven_row`.
    void note_uneven_row(node length, node first, node limit, std::size_t extent) {
        trace_.row_extent = std::max(trace_.row_extent, extent);
        emit(op::uneven_row, nullptr, length, first, limit);
    }

    /// Notes a row that starts and ends at multiples of the lowest bit of `grain`. See `op::even_row`.
    void note_even_row(node length, node first, std::size_t grain) {
        trace_.row_grain |= grain;
        emit(op::even_row, nullptr, length, first);
    }

    /// Notes that the kernel will keep the parameter `index` below `size`.
    void bound_index(node index, std::size_t size) { bounded_index_ = index, index_bound_ = size; }

    interval interval_of(node at) const;

    /// Whether a branch has been left out, since no value can take it.
    bool has_dead_branches() const { return has_dead_branches_; }

    /// Which side of `condition` this run takes. If it can go only one way, a constant with that outcome is recorded
    /// instead of a fork, for later runs to replay.
    bool fork(node condition);

    /// Records all paths of `body`, which returns the node of its result, or `no_node` if `result` is null.
    template <class Body>
    node block(const device_type* result, permissions permitted, const Body& body) {
        return explore({result, permitted, &body, run_erased<Body>});
    }

    /// `block` for the body of one of the user's functions. A call that has not been seen before is replayed, to find
    /// out whether it depends on changing host state.
    template <class Body>
    node function_block(vetting_history& function, const device_type* result, permissions permitted, const Body& body) {
        return explore_function(function, {result, permitted, &body, run_erased<Body>});
    }

    /// A block that the device runs any number of times, as a nested algorithm does.
    template <class Body>
    node repeated_block(const device_type* result, const Body& body) {
        return explore_repeated({result, permitted_, &body, run_erased<Body>});
    }

    /// Records a loop that calls `step` while the node that `test` gives holds. It is a `for` loop without bounds.
    template <class Test, class Step>
    void while_loop(const Test& test, const Step& step) {
        const scoped_value inside(is_in_loop_, true);
        block(nullptr, permitted_, [&] {
            for (turn now = first_turn(no_node, no_node); now.exists && branch(test()); now = next_turn(now.counter))
                step();
            return no_node;
        });
    }

    /// Where a `for` loop stands: in a turn of its body if that `exists`, and else past its end.
    struct turn {
        node counter;
        bool exists;
    };

    /// Starts a `for` loop from `first` up to `last`, which have one type, or are both `no_node`.
    turn first_turn(node first, node last);

    turn next_turn(node counter);

    /// The loops that have started in a value's own block since it was made. From the first of them on, the value is a
    /// variable, since the loop's body may assign to it.
    struct loops_seen {
        node first = no_node;
        std::uint32_t latest_turn = 0; ///< differs for each turn of each loop
    };

    loops_seen loops_since(const birth& born) const { return loops_.empty() ? loops_seen{} : find_loops_since(born); }

    birth next_birth() { return {innermost_block(), cursor_, births_++}; }

    /// While the result lives, what is recorded counts as conditional. So an exception or a zero divisor in it is not
    /// sure to be met.
    [[nodiscard]] scoped_value<bool> guarded() { return {is_guarded_, true}; }

    tagged_node tag(node index) const { return {serial_, index}; }
    tagged_node innermost_block() const { return tag(block_); }

    /// Refuses a value from another call, from a path that has ended, or from inside a finished loop.
    node untag(tagged_node value);

    /// Throws, and marks the trace as broken, so that the call fails even if the traced function catches the exception.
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

    /// A `for` loop that the current path has entered, and may since have left.
    struct entered_loop {
        node counter = no_node, block = no_node;
        std::uint32_t turn = 0;
        itinerary rounds;  ///< the turns that vetting makes
        vetting_leg after; ///< what it then goes on with
    };

    struct kept_size {
        const void* owner;
        std::size_t slot, number;
    };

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

    [[noreturn, gnu::cold]] static recorder& refuse_outside();

    bool is_recorded() const { return cursor_ < trace_.instructions.size(); }
    bool at_frontier() const { return cursor_ == frontier_; }

    std::optional<bool> known_outcome(node condition);

    void require_same(bool same);

    void append(const instruction& next);

    void end_nodes_after(node last) {
        for (; !live_.empty() && live_.back() > last; live_.pop_back()) is_live_[live_.back()] = false;
    }

    /// Which side of a fork that can go both ways this run takes.
    bool branch(node condition);

    /// Starts the false side of the latest fork whose false side is unexplored, and moves the frontier there.
    void turn_latest_fork();

    void note_loop();

    void simplify_loops();

    turn enter_turn(entered_loop& loop);

    loops_seen find_loops_since(const birth& born) const;

    /// Makes a block the current one, and restores what was current when it ends.
    class block_scope {
    public:
        block_scope(recorder& owner, node start, permissions permitted)
            : owner_(owner), outer_forks_(owner.open_forks_.size()), outer_loops_(owner.loops_.size()),
              active_in_(this_thread().active_recorder, &owner), block_in_(owner.block_, start),
              paths_in_(owner.paths_, 1), permitted_in_(owner.permitted_, permitted) {}

        block_scope(const block_scope&) = delete;
        block_scope& operator=(const block_scope&) = delete;

        ~block_scope();

        bool has_open_forks() const { return owner_.open_forks_.size() > outer_forks_; }

        /// Runs the function once, from the block's start.
        void run(const erased_block& traced);

    private:
        recorder& owner_;
        std::size_t outer_forks_, outer_loops_;
        scoped_value<recorder*> active_in_;
        scoped_value<node> block_in_;
        scoped_value<std::size_t> paths_in_;
        scoped_value<permissions> permitted_in_;
    };

    node explore(const erased_block& traced);

    /// Passes on an exception from a traced function. Every path is traced whatever the data, so one from a conditional
    /// path might never be thrown on the host. That one is wrapped in an error that says so.
    [[noreturn, gnu::cold]] void rethrow_from_block();

    node explore_function(vetting_history& function, const erased_block& traced);

    /// Replays the function that starts at `start`, as `vetting` directs. One with host state soon records something
    /// else, which `emit` refuses.
    [[gnu::cold]] void vet(node start, const erased_block& traced, bool all_trials);

    /// Follows paths of a block that has been recorded.
    [[gnu::cold]] node replay(const erased_block& traced);

    node explore_repeated(const erased_block& traced);

    /// Whether every path from `at` to the end of its block divides by a host number that is zero.
    [[gnu::cold]] bool always_divides_by_zero(node at) const;

    trace trace_;
    std::uint32_t serial_;
    node cursor_ = 0, frontier_ = 0;
    node block_ = no_node;
    std::size_t paths_ = 1;
    permissions permitted_;
    node bounded_index_ = no_node;
    std::size_t index_bound_ = 0;
    std::uint32_t births_ = 0, turns_made_ = 0;
    const char* objection_ = nullptr;
    vetting* vetting_ = nullptr; ///< while a recorded function is run again
    vetting_leg leg_;
    std::size_t spent_ = 0; ///< the nodes that have been replayed
    bool is_in_function_ = false, is_in_loop_ = false, is_guarded_ = false;
    bool has_effects_ = false, has_zero_divisor_ = false, has_dead_branches_ = false;
    bool is_broken_ = false; ///< an exception has left a part of the trace unfinished
    /// The first loop sets it, so a program without loops does not compile their analysis.
    void (recorder::*finish_loops_)() = nullptr;
    std::vector<node> live_;       ///< ascending: the nodes that the current path may use
    std::vector<char> is_live_;    ///< the same, for each node
    std::vector<node> open_forks_; ///< ascending: those whose false side is still to be explored
    std::vector<entered_loop> loops_;
    std::vector<path_fact> facts_;
    std::vector<kept_size> kept_sizes_;
    std::vector<std::shared_ptr<void>> kept_;
};

inline bool tracing() { return recorder::active_or_null() != nullptr; }

} // namespace detail
} // namespace rill

#ifndef RILL_COMPILED
#include <rill/trace/recorder.ipp>
#include <rill/trace/recorder_loops.ipp>
#include <rill/trace/recorder_vetting.ipp>
#endif
