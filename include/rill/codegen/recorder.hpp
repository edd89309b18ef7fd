// Builds a trace while a function runs on symbolic values, running it once for each of its paths.
#pragma once

#include <rill/codegen/trace.hpp>

#include <algorithm>
#include <atomic>

namespace rill {

/// The most paths that one traced function, or one body of a `while_loop`, may have.
inline constexpr std::size_t max_traced_paths = 2048;

namespace detail {

/// A node, and the recorder that it belongs to.
struct tagged_node {
    std::uint32_t recorder = 0; ///< 0: none
    node index = no_node;

    bool operator==(const tagged_node&) const = default;
};

/// The paths of a block form a tree, explored depth first. A later run of the function first replays the nodes that
/// it shares with an earlier one, checking them instead of appending, until it reaches the side not yet taken.
class recorder {
public:
    /// What the function being traced may do.
    struct permissions {
        bool literals = false;      ///< its host numbers are expected to stay the same
        bool writes = false;        ///< it runs exactly once for each element, so it may have effects
        bool stream_stores = false; ///< it is an output, whose stores are unconditional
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
        if (replaying()) {
            const instruction& earlier = trace_[cursor_];
            const bool patched = next.code == op::block || next.code == op::fork;
            require_same(earlier.code == next.code && earlier.type == next.type && earlier.a == next.a &&
                         earlier.b == next.b && earlier.c == next.c && (patched || earlier.detail == next.detail));
        } else {
            append(next);
        }
        return cursor_++;
    }

    node emit(op code, const device_type* type, node a = no_node, node b = no_node, node c = no_node) {
        return emit({code, a, b, c, type});
    }

    node emit_number(number value) {
        auto& known = trace_.numbers;
        value.may_be_literal = value.may_be_literal || permitted_.literals;
        const std::size_t index = replaying() ? trace_[cursor_].number_index() : known.size();
        if (replaying()) require_same(index < known.size() && known[index].bits == value.bits);
        else known.push_back(value);
        return emit({op::number, no_node, no_node, no_node, value.type, index * 2 + value.may_be_literal});
    }

    /// An instruction that touches memory. Accesses with no pattern are shared, since every path may repeat them.
    node emit_access(op code, node a, const access& used, node check = no_node) {
        auto& known = trace_.accesses;
        std::size_t index = known.size();
        if (replaying()) {
            index = trace_[cursor_].detail;
            require_same(index < known.size() && known[index] == used);
        } else if (code == op::element) {
            index = static_cast<std::size_t>(std::find(known.begin(), known.end(), used) - known.begin());
        }
        if (index == known.size()) known.push_back(used);
        return emit({code, a, check, no_node, code == op::stream_store ? nullptr : used.type, index});
    }

    /// The latest load from `stream`, of which there must be one.
    node last_load_of(const access& stream) const {
        node at = cursor_ - 1;
        while (trace_[at].code != op::stream_load || trace_.accesses[trace_[at].detail] != stream) --at;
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

    void change_number(std::size_t index, std::uint64_t bits) { trace_.numbers[index].bits = bits; }

    /// Notes that the next instruction changes device memory.
    void note_effect() {
        if (!permitted_.writes)
            refuse("only for_each may write through a span; other algorithms may call their functions any number "
                   "of times");
        has_effects_ = true;
    }

    void note_author(const void* identity) {
        trace_.authors = (trace_.authors ^ reinterpret_cast<std::uintptr_t>(identity)) * 0x9e3779b97f4a7c15;
    }

    /// Which side of `condition` this run takes.
    bool fork(node condition) {
        const bool is_new = !replaying();
        const node at = emit(op::fork, nullptr, condition);
        if (is_new) {
            if (++paths_ > max_traced_paths)
                refuse("a device function has more than ", max_traced_paths,
                       " paths. If a C++ loop's condition depends on device data, use rill::while_loop, with a traced "
                       "state (see rill::lift); to choose between values without adding a path, use rill::where");
            open_forks_.push_back(at);
        }
        if (trace_[at].detail == 0) return true;
        cursor_ = static_cast<node>(trace_[at].detail) + 1;
        return false;
    }

    /// Records all paths of `body`, which returns the node of its result, or `no_node` if `result` is null.
    template <class Body>
    node block(const device_type* result, permissions permitted, const Body& body) {
        return explore(result, permitted, &body,
                       [](const void* erased) { return (*static_cast<const Body*>(erased))(); });
    }

    tagged_node tag(node index) const { return {serial_, index}; }
    tagged_node innermost_block() const { return tag(block_); }

    /// Refuses a value from another call, from a path that has ended, or from inside a finished loop.
    node untag(tagged_node value) const {
        if (value.recorder != serial_ || !std::binary_search(live_.begin(), live_.end(), value.index))
            refuse("a traced value escaped from the function or loop body that made it. Return it, or make it part "
                   "of the while_loop's state");
        return value.index;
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

    bool replaying() const { return cursor_ < trace_.instructions.size(); }

    static void require_same(bool same) {
        if (!same)
            refuse("a device function did something else when it was called again. It is called once for each of "
                   "its paths, so it must not change or depend on host state between those calls");
    }

    node append(const instruction& next) {
        const auto at = static_cast<node>(trace_.instructions.size());
        if (at == max_instructions)
            refuse("a device function has more than ", max_instructions,
                   " operations. Loops on host numbers are unrolled; rill::while_loop keeps a loop a loop");
        // Field by field, since a wide copy of what has only just been stored stalls.
        trace_.instructions.emplace_back(next.code, next.a, next.b, next.c, next.type, next.detail);
        trace_.has_checks = trace_.has_checks || next.code == op::check;
        live_.push_back(at);
        return at;
    }

    void end_nodes_after(node last) { live_.erase(std::upper_bound(live_.begin(), live_.end(), last), live_.end()); }

    /// Makes a block the current one, and restores what was current when it ends.
    class block_scope {
    public:
        block_scope(recorder& owner, node start, permissions permitted)
            : owner_(owner), outer_recorder_(std::exchange(active_, &owner)),
              outer_block_(std::exchange(owner.block_, start)), outer_paths_(std::exchange(owner.paths_, 1)),
              outer_forks_(owner.open_forks_.size()), outer_permitted_(std::exchange(owner.permitted_, permitted)) {}

        block_scope(const block_scope&) = delete;
        block_scope& operator=(const block_scope&) = delete;

        ~block_scope() {
            owner_.end_nodes_after(owner_.block_);
            owner_.cursor_ = static_cast<node>(owner_.trace_.instructions.size());
            owner_.trace_.instructions[owner_.block_].detail = owner_.cursor_;
            owner_.open_forks_.resize(outer_forks_);
            owner_.permitted_ = outer_permitted_;
            owner_.paths_ = outer_paths_;
            owner_.block_ = outer_block_;
            active_ = outer_recorder_;
        }

        /// Turns the latest fork that still has a side left, and rewinds. False when there is none.
        bool next_path() {
            if (owner_.open_forks_.size() == outer_forks_) return false;
            const node turned = owner_.open_forks_.back();
            owner_.open_forks_.pop_back();
            owner_.end_nodes_after(turned);
            const node other_side = owner_.append({op::otherwise});
            owner_.trace_.instructions[turned].detail = other_side;
            owner_.cursor_ = owner_.block_ + 1;
            return true;
        }

    private:
        recorder& owner_;
        recorder* outer_recorder_;
        node outer_block_;
        std::size_t outer_paths_;
        std::size_t outer_forks_;
        permissions outer_permitted_;
    };

    node explore(const device_type* result, permissions permitted, const void* body, node (*run)(const void*)) {
        const bool is_new = !replaying();
        const node start = emit(op::block, result);
        if (is_new) {
            block_scope scope(*this, start, permitted);
            do {
                const node value = run(body);
                emit(op::yield, nullptr, start, value);
            } while (scope.next_path());
        } else {
            cursor_ = static_cast<node>(trace_[start].detail);
        }
        return start;
    }

    static inline thread_local recorder* active_ = nullptr;

    trace trace_;
    std::uint32_t serial_;
    node cursor_ = 0;
    node block_ = no_node;
    std::size_t paths_ = 1;
    permissions permitted_;
    bool has_effects_ = false;
    std::vector<node> live_;       ///< ascending: the nodes that the current path may use
    std::vector<node> open_forks_; ///< those whose false side is still to be explored
    std::vector<std::shared_ptr<void>> kept_;
};

inline bool tracing() { return recorder::active_or_null() != nullptr; }

} // namespace detail
} // namespace rill
