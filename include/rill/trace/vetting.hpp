// The order in which a new function's paths are replayed, to expose host state such as a captured counter.
//
// State that one path changes may show only on a second path, and a third may reset it. So each *trial* picks a
// *favourite* among the paths of each block and loop. The favourite is run several times before each of the other
// paths. It is also run last, so that the code after the block sees its effect. Other trials take the paths at random.
#pragma once

#include <rill/trace/itinerary.hpp>

#include <unordered_map>
#include <utility>

namespace rill::detail {

class vetting {
public:
    /// Budgets, in replayed nodes. The random trials get `cheap` between them. Trials of later favourites and of long
    /// loops start only below `affordable`, and all replay stops at `limit`.
    static constexpr std::size_t cheap = 50'000, affordable = 1'000'000, limit = 5'000'000;

    /// `spent` counts those nodes.
    vetting(const trace& traced, const std::size_t& spent) : trace_(traced), spent_(spent) {}

    /// Calls `run(turns)` for each trial, where `turns` is how often its loops turn. Unless `all` is set, there is only
    /// one trial.
    template <class Run>
    void make_trials(bool all, const Run& run) {
        const auto attempt = [&](std::size_t budget, trial next) {
            if (spent_ >= budget) return;
            trial_ = next, ++trials_;
            run(next.turns);
        };
        attempt(limit, {1, 0, false});
        if (!all) return;
        attempt(limit, {0, 0, false});
        for (std::size_t path = 0; path < most_paths_; ++path)
            for (const std::size_t turns : {std::size_t{1}, usual_turns})
                attempt(path == 0 ? limit : affordable, {turns, path, true});
        for (std::size_t path = 0; has_loops_ && path < most_paths_; ++path)
            attempt(affordable, {many_turns, path, false});
        for (std::size_t turns = 2, budget = spent_ + cheap; turns < usual_turns; ++turns)
            attempt(budget, {turns, turns, false});
    }

    /// `turns` is that of the current leg, here and below.
    itinerary visit_block(node block, std::size_t turns) {
        const auto [ends, is_new] = visit(block, trace_.after(block), op::yield);
        if (!is_new || ends->size() == 1) return {ends, true, is_random(), trial_.favourite, turns, 0, 1};
        const std::size_t repeats = std::min(trial_.turns, usual_turns);
        return {ends, true, is_random(), trial_.favourite, trial_.turns, stride_for(repeats), repeats};
    }

    itinerary visit_for_loop(node counter, std::size_t turns) {
        const auto [ends, is_new] = visit(counter, trace_.end_of(counter + 1), op::next_turn);
        has_loops_ = true;
        if (is_new) turns = trial_.turns;
        return {ends, false, is_random(), trial_.favourite, turns, is_new && turns > 0 ? stride_for(turns) : 0, turns};
    }

    /// How often to replay the block of a nested algorithm.
    std::size_t visit_nest(node loop, std::size_t turns) {
        has_loops_ = true;
        return visit(loop, loop, op::nest).second ? trial_.turns : turns;
    }

    bool has_room() const { return spent_ < limit; }

private:
    /// `many_turns` is above the limits that programs commonly put on a loop, such as 1000 or 1024.
    static constexpr std::size_t usual_turns = 32, many_turns = 1100;

    struct trial {
        std::size_t turns, favourite;
        bool has_pairs; ///< the favourite comes before each path
    };

    struct place {
        std::vector<node> ends;
        std::size_t last_trial = 0;
    };

    bool is_random() const { return trial_.turns > 1 && trial_.turns < usual_turns; }

    std::size_t stride_for(std::size_t repeats) const { return trial_.has_pairs ? repeats + 2 : 1; }

    /// Gives the ends of the paths of `start`, and whether this trial has not come here before.
    std::pair<const std::vector<node>*, bool> visit(node start, node end, op ending) {
        place& known = places_[start];
        for (node at = start + 1; known.last_trial == 0 && at < end; at = trace_.after(at))
            if (trace_[at].code == ending && trace_[at].a == start) known.ends.push_back(at);
        most_paths_ = std::max(most_paths_, known.ends.size());
        return {&known.ends, std::exchange(known.last_trial, trials_) != trials_};
    }

    const trace& trace_;
    const std::size_t& spent_;
    std::unordered_map<node, place> places_;
    trial trial_{};
    std::size_t trials_ = 0, most_paths_ = 1;
    bool has_loops_ = false;
};

} // namespace rill::detail
