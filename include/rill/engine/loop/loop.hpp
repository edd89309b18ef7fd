// The loop engine, which runs a body of calls many times without the host between them.
//
// It records steps and runs them, until one repeats an earlier one. From there on the device runs ahead through that
// cycle. The host follows: it calls the body once for each step that is known to run, and only compares. So when the
// loop ends, the host's variables are those of a plain loop.
#pragma once

#include <rill/range/scalar.hpp>

namespace rill::detail {

/// Gives the number of steps done. A body without a condition gives a `true` that the host holds.
scalar<std::size_t> run_loop(std::size_t most_steps, const std::function<scalar<bool>()>& body);

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/loop/loop.ipp>
#endif
