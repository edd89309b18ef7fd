// Runs plans.
#pragma once

#include <rill/runtime/plan.hpp>
#include <rill/runtime/target.hpp>

namespace rill::detail {

/// Enqueues the steps of a plan that was made for this device. If the plan has a result for the host, this waits and
/// writes it to `result`.
void run_plan(const plan& planned, const target& where, void* result = nullptr);

/// The lowest limit on a group that one of the plan's launches would pass, or zero. It builds the program.
std::size_t broken_group_limit(const plan& planned, const target& where);

/// What `run_plan` does in the body of a loop, for a call whose signature has been given to its recorder.
void record_plan(const plan& planned, const target& where, const void* result);

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/run_plan.ipp>
#endif
