// Looks for host state, by running a recorded function along its paths again.
#pragma once

#include <rill/trace/recorder.hpp>
#include <rill/trace/vetting.hpp>

namespace rill::detail {

RILL_BODY void recorder::vet(node start, const erased_block& traced, bool all_trials) {
    spent_ = 0;
    vetting trials(trace_, spent_);
    const scoped_value same_authors(trace_.authors, trace_.authors);
    const scoped_value replaying(vetting_, &trials);
    const scoped_value nothing_is_new(frontier_, no_node);
    trials.make_trials(all_trials, [&](std::size_t turns) {
        leg_ = {.turns = turns};
        cursor_ = start;
        replay(traced);
    });
}

RILL_BODY node recorder::replay(const erased_block& traced) {
    const node start = emit(op::block, traced.result);
    block_scope scope(*this, start, traced.permitted);
    itinerary runs = vetting_->visit_block(start, leg_.turns);
    for (auto next = runs.next(); next && vetting_->has_room(); next = runs.next()) {
        const scoped_value leg(leg_, *next);
        scope.run(traced);
    }
    return start;
}

} // namespace rill::detail
