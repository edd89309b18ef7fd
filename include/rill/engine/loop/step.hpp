// One step of a loop, as it was recorded.
#pragma once

#include <rill/runtime/call_recorder.hpp>

#include <span>

namespace rill::detail {

struct recorded_call {
    call_signature signature;
    plan planned;
    const char* name;
};

struct loop_step {
    std::vector<recorded_call> calls;
    shared_memory condition; ///< holds a `bool`: whether another step follows. Null if one always does
    std::vector<bool> lent;  ///< which of the loop's blocks of memory were in use before it, and which after it

    /// Whether it makes the same calls, on whatever memory.
    bool does_the_work_of(const loop_step& other) const {
        return has_the_same(&call_signature::work, other) && !condition == !other.condition;
    }

    bool uses_the_memory_of(const loop_step& other) const {
        return has_the_same(&call_signature::memory, other) && condition == other.condition && lent == other.lent;
    }

private:
    bool has_the_same(auto call_signature::*part, const loop_step& other) const {
        if (calls.size() != other.calls.size()) return false;
        for (std::size_t k = 0; k < calls.size(); ++k)
            if (calls[k].signature.*part != other.calls[k].signature.*part) return false;
        return true;
    }
};

/// The steps that a loop repeats, each of which is one turn.
using loop_cycle = std::span<const loop_step>;

/// The condition that decides whether a turn runs.
inline const shared_memory& condition_before(loop_cycle cycle, std::size_t turn) {
    return cycle[(turn + cycle.size() - 1) % cycle.size()].condition;
}

} // namespace rill::detail
