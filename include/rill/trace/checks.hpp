// The tests that a kernel makes of what only the device can see. A test that cannot fail is left out.
//
// Once a test has failed, the rest of its function touches no memory through an index from data, and leaves its loops.
#pragma once

#include <rill/trace/recorder.hpp>

namespace rill::detail {

/// The check that the `std::size_t` `index` is below `size`, or `no_node` if it is known to be.
node check_index(node index, std::size_t size, fault kind);

/// `index` if it is below `size`, and else 0.
node safe_index(node index, std::size_t size, fault kind);

/// Notes a fault with a `message`, which is a constant of the program, unless the `bool` `condition` holds.
void check_expectation(node condition, std::string_view message);

/// Notes a fault of this `kind` unless the `std::size_t` `value` is at most `limit`.
void check_at_most(node value, node limit, fault kind);

/// Notes a fault unless the `std::size_t`s `begin` and `end` ascend up to `limit` at most.
void check_segment(node begin, node end, node limit);

/// Whether all checks of the function have held so far.
node checks_so_far();

/// Notes a fault if the integer division is undefined, and gives what to divide by: `divisor`, or 1 after a fault.
node checked_divisor(node dividend, node divisor);

/// Notes a fault if the `std::size_t` `count` is above `most`, the greatest value of the output's type.
void check_count(node count, std::uint64_t most);

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/trace/checks.ipp>
#endif
