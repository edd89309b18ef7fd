#pragma once

#include <rill/ir/loop_analysis.hpp>
#include <rill/trace/recorder.hpp>

namespace rill::detail {

RILL_BODY recorder::recorder() {
    static std::atomic<std::uint32_t> made = 0;
    serial_ = made.fetch_add(2, std::memory_order_relaxed) + 1;
    trace_.instructions.reserve(128);
    trace_.numbers.reserve(32);
    trace_.accesses.reserve(12);
    live_.reserve(128);
}

RILL_BODY recorder& recorder::active() {
    if (!active_) refuse("a traced value, span or RILL_FUNCTION was used outside a device function");
    return *active_;
}

RILL_BODY node recorder::emit(const instruction& next) {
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

RILL_BODY node recorder::emit_number(number value) {
    auto& known = trace_.numbers;
    value.may_be_literal = value.may_be_literal || permitted_.literals;
    const std::size_t index = is_recorded() ? trace_[cursor_].number_index() : known.size();
    if (is_recorded()) require_same(index < known.size() && known[index].bits == value.bits);
    else known.push_back(value);
    return emit({op::number, no_node, no_node, no_node, value.type, index * 2 + value.may_be_literal});
}

RILL_BODY node recorder::emit_kept_size(const void* owner, std::size_t slot, std::size_t size) {
    const scoped_value never_literal(permitted_.literals, false);
    if (is_recorded()) return emit_number({size, type_of<std::size_t>(), false});
    for (const kept_size& each : kept_sizes_)
        if (each.owner == owner && each.slot == slot && trace_.numbers[each.number].bits == size)
            return emit({.code = op::number, .type = type_of<std::size_t>(), .detail = 2 * each.number});
    kept_sizes_.push_back({owner, slot, trace_.numbers.size()});
    return emit_number({size, type_of<std::size_t>(), false});
}

RILL_BODY node recorder::emit_access(op code, node a, const access& used, node check) {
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

RILL_BODY node recorder::emit_check(node holds, fault kind, node value, node limit) {
    trace_.has_checks = true;
    has_zero_divisor_ = has_zero_divisor_ || kind == fault::zero_host_divisor;
    return emit({op::check, holds, value, limit, type_of<bool>(), static_cast<std::uint64_t>(kind)});
}

RILL_BODY node recorder::emit_claim(node index, ledger wanted) {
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

RILL_BODY node recorder::last_load_of(const access& used) const {
    node at = cursor_ - 1;
    while (trace_[at].code != op::run_load || trace_.accesses[trace_[at].detail] != used) --at;
    return at;
}

RILL_BODY std::size_t recorder::add_access(const access& used) {
    trace_.accesses.push_back(used);
    return trace_.accesses.size() - 1;
}

RILL_BODY std::size_t recorder::add_number(const number& value) {
    trace_.numbers.push_back(value);
    return trace_.numbers.size() - 1;
}

RILL_BODY trace recorder::take() {
    if (trace_.has_loops) loop_analysis(trace_, bounded_index_, index_bound_).simplify();
    return std::move(trace_);
}

RILL_BODY void recorder::note_effect(node place) {
    if (!permitted_.writes)
        fail("only for_each may write through a span; other algorithms may call their functions any number of "
             "times");
    has_effects_ = true;
    trace_.accesses[trace_.element_under(place)->detail].is_span_written = true;
}

RILL_BODY interval recorder::interval_of(node at) const {
    return interval_analysis(trace_, bounded_index_, index_bound_)(at);
}

RILL_BODY bool recorder::fork(node condition) {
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

RILL_BODY node recorder::untag(tagged_node value) {
    if (value.recorder != serial_ || !std::binary_search(live_.begin(), live_.end(), value.index))
        fail("a traced value escaped from the function or loop body that made it. Return it, or make it part "
             "of the while_loop's state");
    return value.index;
}

RILL_BODY std::optional<bool> recorder::known_outcome(node condition) {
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

RILL_BODY void recorder::require_same(bool same) {
    if (!same)
        fail("a device function did something else when it was called again. It runs on the host only to be "
             "traced, not for each element, so it must not use host state that changes: a counter, a random "
             "engine, or a plain variable that a loop's body sets. Keep such a variable in the while_loop's "
             "state, and take random numbers from Rill's engines");
}

RILL_BODY void recorder::append(const instruction& next) {
    if (trace_.instructions.size() == max_instructions)
        fail("a device function has more than ", max_instructions,
             " operations. Loops on host numbers are unrolled; rill::while_loop keeps a loop a loop");
    // Field by field, since a wide copy of what has only just been stored stalls.
    trace_.instructions.emplace_back(next.code, next.a, next.b, next.c, next.type, next.detail);
}

RILL_BODY void recorder::rewind_to(node start) {
    live_.erase(std::lower_bound(live_.begin(), live_.end(), start), live_.end());
    cursor_ = frontier_ = start;
}

RILL_BODY recorder::block_scope::~block_scope() {
    owner_.end_nodes_after(owner_.block_);
    owner_.cursor_ = owner_.frontier_;
    owner_.trace_.instructions[owner_.block_].detail = owner_.cursor_;
    owner_.open_forks_.resize(outer_forks_);
}

RILL_BODY bool recorder::block_scope::next_path() {
    if (owner_.open_forks_.size() == outer_forks_) return false;
    const node turned = owner_.open_forks_.back();
    owner_.open_forks_.pop_back();
    owner_.end_nodes_after(turned);
    const node other_side = owner_.emit({op::otherwise});
    owner_.trace_.instructions[turned].detail = other_side;
    owner_.cursor_ = owner_.block_ + 1;
    return true;
}

RILL_BODY node recorder::explore(const erased_block& traced) {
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

RILL_BODY void recorder::rethrow_from_block() {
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

RILL_BODY node recorder::explore_function(vetting_history& function, const erased_block& traced) {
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

RILL_BODY void recorder::vet(node start, const erased_block& traced, std::size_t last_trial) {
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

RILL_BODY void recorder::record_loop(const void* turn, void (*run)(const void*)) {
    const bool is_new = at_frontier();
    const node start = emit(op::loop, nullptr);
    trace_.has_loops = true;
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

RILL_BODY bool recorder::always_divides_by_zero(node at) const {
    for (;;) {
        const instruction& in = trace_[at];
        if (in.code == op::yield) return false;
        if (in.code == op::check && static_cast<fault>(in.detail) == fault::zero_host_divisor) return true;
        if (in.code == op::block && always_divides_by_zero(at + 1)) return true;
        if (in.code == op::fork && !always_divides_by_zero(end_of(at) + 1)) return false;
        at = in.code == op::block || in.code == op::loop ? end_of(at) : at + 1;
    }
}

} // namespace rill::detail
