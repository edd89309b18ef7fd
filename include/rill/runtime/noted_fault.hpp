// An error that a kernel has met, and its message.
#pragma once

#include <rill/core/message.hpp>
#include <rill/ir/trace.hpp>

namespace rill::detail {

struct noted_fault {
    /// Stands for all positions from this one on, and for a function that has no position.
    static constexpr std::uint32_t no_position = 0xfffffffe;

    fault kind;
    std::uint64_t value, limit;
    std::uint32_t position;
    std::size_t call = 0; ///< among those of one launch

    [[gnu::cold]] std::string what(std::uint64_t first_position = 0) const;

private:
    std::string outside(const char* what) const;

    std::string cause() const;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/noted_fault.ipp>
#endif
