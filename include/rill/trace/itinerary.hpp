// Where the recorder stands among the paths that `vetting` has it run again.
#pragma once

#include <rill/ir/trace.hpp>

#include <optional>

namespace rill::detail {

/// One replay of a path through a block, or through the body of a loop.
struct vetting_leg {
    node goal = no_node;   ///< the `yield` or `next_turn` that ends the path
    std::size_t turns = 1; ///< how often the loops on the way turn, unless the trial meets them for the first time
};

/// The replays that one visit to a block or a `for` loop makes. First comes a *lap*, in which each path gets `stride`
/// legs. Then the favourite path is run `last_runs` times.
struct itinerary {
    std::optional<vetting_leg> next() {
        const std::size_t lap = ends ? ends->size() * stride : 0, at = step++;
        if (!ends || ends->empty() || at >= lap + last_runs) return {};
        const bool is_other = at < lap && at % stride + 2 >= stride;
        const node goal = (*ends)[is_other ? at / stride : (is_random ? scrambled(at) : favourite) % ends->size()];
        return vetting_leg{goal, is_other || (is_block && at + 1 == lap + last_runs) ? turns : at % 3};
    }

    std::size_t scrambled(std::size_t at) const {
        const std::uint64_t mixed = (favourite * 4099 + at) * 0x9e3779b97f4a7c15;
        return (mixed ^ mixed >> 29) * 0x9e3779b97f4a7c15 >> 40;
    }

    const std::vector<node>* ends = nullptr; ///< of all paths
    bool is_block = false;
    bool is_random = false; ///< the favourite is only the seed of a walk among all paths
    std::size_t favourite = 0, turns = 0;
    std::size_t stride = 0; ///< legs for each path. The last two take that path, and the others the favourite
    std::size_t last_runs = 0;
    std::size_t step = 0;
};

} // namespace rill::detail
