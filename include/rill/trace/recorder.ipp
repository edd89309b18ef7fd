#pragma once

#include <rill/trace/recorder.hpp>

namespace rill::detail {

RILL_BODY recorder::recorder() {
    static std::atomic<std::uint32_t> made = 0;
    serial_ = made.fetch_add(2, std::memory_order_relaxed) + 1;
    trace_.instructions.reserve(128);
    trace_.numbers.reserve(32);
    trace_.accesses.reserve(10);
    live_.reserve(128), is_live_.reserve(128);
}

RILL_BODY recorder& recorder::refuse_outside() {
    refuse("a traced value, span or RILL_FUNCTION was used outside a device function");
}

RILL_BODY node recorder::emit(const instruction& next) {
    if (is_recorded()) {
        const instruction& earlier = trace_[cursor_];
        const bool patched = next.code == op::block || next.code == op::fork;
        require_same(earlier.code == next.code && earlier.type == next.type && earlier.a == next.a &&
                     earlier.b == next.b && earlier.c == next.c && (patched || earlier.detail == next.detail));
        ++spent_;
    } else {
        append(next);
    }
    if (at_frontier()) live_.push_back(frontier_++), is_live_.push_back(true);
    births_ = 0;
    return cursor_++;
}

RILL_BODY node recorder::emit_number(number value) {
    auto& known = trace_.numbers;
    value.may_be_literal = value.may_be_literal || permitted_.literals;
    const std::size_t index = is_recorded() ? trace_[cursor_].number_index() : known.size();
    if (is_recorded()) require_same(index < known.size() && known[index].bits == value.bits);
    else known.emplace_back(value.bits, value.type, value.may_be_literal);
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
    } else if (code == op::element || code == op::scalar) {
        index = index_in(known, used);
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
    const auto found = first_where(known, [&](const ledger& each) {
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
    if (objection_) refuse(objection_);
    if (finish_loops_) (this->*finish_loops_)();
    return std::move(trace_);
}

RILL_BODY void recorder::note_effect(node place) {
    access& written = trace_.accesses[trace_.element_under(place)->detail];
    require_writable(written.use == access::uses::spanned);
    has_effects_ = written.is_span_written = true;
}

RILL_BODY void recorder::require_writable(bool is_own) {
    if (!permitted_.writes)
        fail("only for_each may write through a span or a row; other algorithms may call their functions any number "
             "of times");
    if (!is_own) fail("a row that a gather or a cartesian_product gives may come up twice, so it cannot be written");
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
    return branch(condition);
}

RILL_BODY bool recorder::branch(node condition) {
    const bool is_new = at_frontier();
    const node at = emit(op::fork, nullptr, condition);
    if (is_new) {
        if (++paths_ > max_traced_paths)
            fail("a device function has more than ", max_traced_paths,
                 " paths. A loop on host numbers is unrolled, and `for (auto i : rill::loop(rill::lift(n)))` is not. "
                 "For a `while` on device data, use that with a `break`, or rill::while_loop with a state that starts "
                 "from rill::lift. To choose between values without adding a path, use rill::where");
        open_forks_.push_back(at);
    }
    if (vetting_ ? leg_.goal < trace_.end_of(at) : std::binary_search(open_forks_.begin(), open_forks_.end(), at))
        return true;
    cursor_ = trace_.end_of(at) + 1;
    return false;
}

RILL_BODY node recorder::untag(tagged_node value) {
    if (value.recorder != serial_)
        fail("a traced value escaped from the call that made it. Inside a device function, an algorithm can use traced "
             "values only on a row, a rill::span, or a views::iota with a traced bound such as rill::lift(n)");
    if (!(vetting_ || (value.index < is_live_.size() && is_live_[value.index])))
        fail("a traced value escaped from the function or loop body that made it. Return it, assign it to a variable "
             "from before the `for` loop, or make it part of the while_loop's state");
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
             "engine, or a plain variable that a loop's body sets. Make such a variable a traced number, started from "
             "rill::lift, or keep it in the while_loop's state, and take random numbers from Rill's engines");
}

RILL_BODY void recorder::append(const instruction& next) {
    if (trace_.instructions.size() == max_instructions)
        fail("a device function has more than ", max_instructions,
             " operations. A loop on host numbers is unrolled, and `for (auto i : rill::loop(rill::lift(n)))` is not");
    // Field by field: copying the struct with wide loads, just after its fields were stored, stalls the CPU.
    trace_.instructions.emplace_back(next.code, next.a, next.b, next.c, next.type, next.detail);
}

RILL_BODY void recorder::turn_latest_fork() {
    const node turned = open_forks_.back();
    open_forks_.pop_back();
    end_nodes_after(turned);
    const node other_side = emit({op::otherwise});
    trace_.instructions[turned].detail = other_side;
}

RILL_BODY recorder::block_scope::~block_scope() {
    if (!owner_.vetting_) {
        owner_.end_nodes_after(owner_.block_);
        owner_.trace_.instructions[owner_.block_].detail = owner_.frontier_;
    }
    owner_.cursor_ = owner_.trace_.end_of(owner_.block_);
    owner_.open_forks_.resize(outer_forks_);
    owner_.loops_.resize(outer_loops_);
}

RILL_BODY void recorder::block_scope::run(const erased_block& traced) {
    owner_.cursor_ = owner_.block_ + 1;
    owner_.loops_.resize(outer_loops_);
    try {
        const node value = traced.run(traced.body);
        if (owner_.is_broken_)
            owner_.fail("a device function caught an exception from a while_loop or from Rill. The device has no "
                        "exceptions, so return a value that says what happened");
        owner_.emit(op::yield, nullptr, owner_.block_, value);
    } catch (...) {
        owner_.rethrow_from_block();
    }
}

RILL_BODY node recorder::explore(const erased_block& traced) {
    if (vetting_) return replay(traced);
    if (block_ == no_node) is_broken_ = false;
    const bool is_new = at_frontier();
    const node start = emit(op::block, traced.result);
    if (!is_new) return cursor_ = trace_.end_of(start), start;
    for (block_scope scope(*this, start, traced.permitted);; turn_latest_fork()) {
        scope.run(traced);
        require_same(at_frontier());
        if (!scope.has_open_forks()) return start;
    }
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
    const scoped_value running(this_thread().device_functions_running, this_thread().device_functions_running + 1);
    const std::size_t first_number = trace_.numbers.size();
    const node start = explore(traced), length = cursor_ - start;
    std::uint64_t hash = length;
    for (std::size_t k = first_number; k < trace_.numbers.size(); ++k)
        hash = (hash ^ hash >> 32 ^ trace_.numbers[k].bits) * 0x9e3779b97f4a7c15;
    const auto numbers = static_cast<std::uint32_t>(hash >> 32);
    if (const auto need = function.need_of(length, numbers); need != vetting_history::needs::nothing) {
        vet(start, traced, need == vetting_history::needs::all_trials);
        function.add(length, numbers);
    }
    if (has_zero_divisor_ && !is_guarded_ && always_divides_by_zero(start + 1)) trace_.divides_by_zero = true;
    return start;
}

RILL_BODY bool recorder::always_divides_by_zero(node at) const {
    for (;;) {
        const instruction& in = trace_[at];
        if (ends_path(in.code)) return in.code == op::next_turn;
        if (in.code == op::check && static_cast<fault>(in.detail) == fault::zero_host_divisor) return true;
        if (in.code == op::block && trace_.nest_of(at) == no_node && always_divides_by_zero(at + 1)) return true;
        if (in.code == op::fork && !always_divides_by_zero(trace_.end_of(at) + 1)) return false;
        at = trace_.after(at);
    }
}

} // namespace rill::detail
