// Records loops: a nested algorithm, whose body is a function, and a `for` loop, whose body is a part of one.
#pragma once

#include <rill/ir/constant_variables.hpp>
#include <rill/ir/loop_analysis.hpp>
#include <rill/trace/recorder.hpp>
#include <rill/trace/vetting.hpp>

namespace rill::detail {

RILL_BODY void recorder::note_loop() {
    trace_.has_loops = true;
    finish_loops_ = &recorder::simplify_loops;
}

RILL_BODY void recorder::simplify_loops() {
    if (turns_made_ > 0) drop_constant_variables(trace_);
    loop_analysis(trace_, bounded_index_, index_bound_).simplify();
}

RILL_BODY node recorder::explore_repeated(const erased_block& traced) {
    note_loop();
    const scoped_value guard(is_guarded_, true);
    if (!vetting_) return explore(traced);
    const node start = cursor_;
    require_same(is_recorded() && trace_[start].code == op::block);
    // `vetting` knows the loop by the node before its block, since the block's own node stands for visits to the block.
    const std::size_t turns = vetting_->visit_nest(start - 1, leg_.turns);
    for (std::size_t k = 0; k < turns && vetting_->has_room(); ++k) {
        const scoped_value inner(leg_.turns, k % 3);
        cursor_ = start;
        replay(traced);
    }
    cursor_ = trace_.end_of(start);
    births_ = 0;
    return start;
}

RILL_BODY recorder::turn recorder::first_turn(node first, node last) {
    note_loop();
    const node counter = emit(op::counter, first == no_node ? type_of<bool>() : trace_[first].type, first, last);
    loops_.push_back(
        {counter, block_, 0, vetting_ ? vetting_->visit_for_loop(counter, leg_.turns) : itinerary{}, leg_});
    return enter_turn(loops_.back());
}

RILL_BODY recorder::turn recorder::next_turn(node counter) {
    const auto loop = first_where(loops_, [&](const entered_loop& each) { return each.counter == counter; });
    if (loop == loops_.end() || loop->block != block_) fail("a loop's iterator was advanced outside its function");
    emit(op::next_turn, nullptr, counter);
    loops_.erase(loop + 1, loops_.end());
    if (!vetting_) {
        require_same(at_frontier());
        turn_latest_fork();
    }
    return enter_turn(*loop);
}

RILL_BODY recorder::turn recorder::enter_turn(entered_loop& loop) {
    loop.turn = ++turns_made_;
    if (vetting_) leg_ = vetting_->has_room() ? loop.rounds.next().value_or(loop.after) : loop.after;
    cursor_ = loop.counter + 1;
    return {loop.counter, branch(loop.counter)};
}

RILL_BODY recorder::loops_seen recorder::find_loops_since(const birth& born) const {
    loops_seen seen;
    for (const entered_loop& each : loops_)
        if (tag(each.block) == born.block && each.counter >= born.before)
            seen = {std::min(seen.first, each.counter), each.turn};
    return seen;
}

} // namespace rill::detail
