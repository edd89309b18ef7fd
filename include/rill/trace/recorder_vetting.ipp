// Looks for host state, by running a recorded function along all of its paths again, with other numbers of turns.
#pragma once

#include <rill/trace/recorder.hpp>

namespace rill::detail {

RILL_BODY void recorder::vet(node start, const erased_block& traced, std::size_t last_trial) {
    const scoped_value same_authors(trace_.authors, trace_.authors);
    const scoped_value vetting(is_vetting_, true);
    const scoped_value nothing_is_new(frontier_, no_node);
    spent_ = 0;
    for (std::size_t trial = 0; trial <= last_trial && (trial < 3 || spent_ < vetting_budget); ++trial) {
        const std::size_t turns = trial == 0 ? 1 : trial == 1 ? most_turns : trial == 2 ? 0 : trial - 1;
        const scoped_value course(course_, {.turns = turns});
        cursor_ = start;
        replay(traced);
    }
}

RILL_BODY node recorder::replay(const erased_block& traced) {
    const node start = emit(op::block, traced.result);
    if (start < course_.unseen) return cursor_ = end_of(start), start;
    block_scope scope(*this, start, traced.permitted);
    for (node at = start + 1, unseen = start; at < end_of(start); at = trace_.after(at)) {
        if (trace_[at].code != op::yield) continue;
        const scoped_value course(course_, {at, std::exchange(unseen, at), course_.turns});
        scope.run(traced);
    }
    return start;
}

RILL_BODY void recorder::choose_course(entered_loop& loop) {
    const node body_end = end_of(loop.counter + 1);
    const auto next_path_end = [&](node at) {
        do at = trace_.after(at);
        while (at < body_end && (trace_[at].code != op::next_turn || trace_[at].a != loop.counter));
        return at;
    };
    loop.path_end = next_path_end(loop.path_end);
    if (loop.path_end == body_end) ++loop.rounds, loop.path_end = next_path_end(loop.counter);
    const bool goes_round = loop.path_end < body_end && loop.rounds < loop.course.turns && spent_ < vetting_limit;
    course_ = goes_round ? vetting_course{loop.path_end, loop.counter, turns_inside(loop.rounds)} : loop.course;
}

} // namespace rill::detail
