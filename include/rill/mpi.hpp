// All of Rill, and its algorithms over the ranks of an MPI communicator. Link `rill::mpi`.
#pragma once

#include <rill/rill.hpp>

#include <rill/mpi/device.hpp>
#include <rill/mpi/fold.hpp>
#include <rill/mpi/sort.hpp>

/// @namespace rill::mpi
/// Algorithms over the concatenation, in rank order, of the ranges that the ranks of a communicator pass.
///
/// Each takes the communicator first, and then the arguments of its namesake in `rill`. All ranks must make the same
/// call, with the same types and functions; their ranges may differ in size, and may be empty. A call returns when the
/// device has finished. If it fails on one rank, it throws `rill::mpi::error` on all, and has changed no input.
