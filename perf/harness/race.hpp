// Checks and times the contenders of one case.
#pragma once

#include "harness/contender.hpp"

#include <chrono>
#include <span>

namespace perf {

using seconds = std::chrono::duration<double>;

struct timing {
    std::string column;
    seconds median{};    // Of single warm calls, from call to finish.
    std::string failure; // Empty if the result was right.
};

// Gives one timing for each entrant. Each is called until it has used the budget, and at least once.
// A wrong result or an exception fails that entrant alone.
std::vector<timing> race(std::span<const contender> entrants, workspace& space, std::size_t rows,
                         const outcome& expected, seconds budget);

} // namespace perf
