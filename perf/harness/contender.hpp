// One library's implementation of one case, with the library's types erased.
#pragma once

#include "harness/case.hpp"
#include "harness/workspace.hpp"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace perf {

// An implementation bound to its vectors. Each member returns with the device idle.
class trial {
public:
    virtual ~trial() = default;

    virtual void poison() = 0;    // Overwrites the outputs, so that no earlier result can pass for the next.
    virtual void restore() = 0;   // Undoes what the last call did to in-place operands.
    virtual void call() = 0;      // The part that is timed.
    virtual outcome result() = 0; // What the last call produced.
};

struct contender {
    std::string column;
    benchmark_case subject;
    bool needs_warm_up;    // The first call builds or loads kernels.
    std::size_t most_rows; // It sits out larger races, in which it would take too long.
    std::function<std::unique_ptr<trial>(workspace&, std::size_t rows)> bind;
};

using roster = std::vector<contender>;

// The column that all others are compared with.
inline constexpr const char* rill_column = "Rill";

} // namespace perf
