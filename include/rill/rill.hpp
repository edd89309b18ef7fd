// All of Rill.
#pragma once

#ifndef __cpp_concepts
#error "rill: compile with -std=c++20 or later"
#endif

// These come first because compilers print the chain of includes before an error, and theirs are meant to be read.
// clang-format off
#include <rill/trace/layout.hpp>
#include <rill/trace/aggregate.hpp>
#include <rill/trace/adapt_struct.hpp>
#include <rill/trace/adapt_template.hpp>
#include <rill/trace/invoke.hpp>
#include <rill/trace/placeholders.hpp>
#include <rill/trace/control.hpp>
#include <rill/range/adaptor.hpp>
#include <rill/range/transform.hpp>
#include <rill/range/zip.hpp>
#include <rill/algorithm/algorithm.hpp>
// clang-format on

#include <rill/algorithm/async.hpp>
#include <rill/algorithm/by_key.hpp>
#include <rill/algorithm/compact.hpp>
#include <rill/algorithm/compare.hpp>
#include <rill/algorithm/copy.hpp>
#include <rill/algorithm/copy_async.hpp>
#include <rill/algorithm/events.hpp>
#include <rill/algorithm/extremum.hpp>
#include <rill/algorithm/find.hpp>
#include <rill/algorithm/generate.hpp>
#include <rill/algorithm/histogram.hpp>
#include <rill/algorithm/iterate.hpp>
#include <rill/algorithm/map.hpp>
#include <rill/algorithm/merge.hpp>
#include <rill/algorithm/nested.hpp>
#include <rill/algorithm/nested_outputs.hpp>
#include <rill/algorithm/partition.hpp>
#include <rill/algorithm/permutation.hpp>
#include <rill/algorithm/rearrange.hpp>
#include <rill/algorithm/reduce.hpp>
#include <rill/algorithm/remove.hpp>
#include <rill/algorithm/replace.hpp>
#include <rill/algorithm/scan.hpp>
#include <rill/algorithm/scatter.hpp>
#include <rill/algorithm/search.hpp>
#include <rill/algorithm/segmented_reduce.hpp>
#include <rill/algorithm/segmented_scan.hpp>
#include <rill/algorithm/segmented_sort.hpp>
#include <rill/algorithm/select.hpp>
#include <rill/algorithm/set.hpp>
#include <rill/algorithm/shuffle.hpp>
#include <rill/algorithm/sort.hpp>
#include <rill/algorithm/subsequence.hpp>
#include <rill/container/array.hpp>
#include <rill/container/map_to_host.hpp>
#include <rill/container/mapped_view.hpp>
#include <rill/container/vector.hpp>
#include <rill/engine/meta_kernel.hpp>
#include <rill/out_of_core/streamed.hpp>
#include <rill/random/counter_engine.hpp>
#include <rill/random/discrete.hpp>
#include <rill/random/mt19937.hpp>
#include <rill/random/normal.hpp>
#include <rill/random/uniform.hpp>
#include <rill/range/combine.hpp>
#include <rill/range/flat_map.hpp>
#include <rill/range/gather.hpp>
#include <rill/range/rows.hpp>
#include <rill/range/span.hpp>
#include <rill/range/transform_output.hpp>
#include <rill/stream/expand.hpp>
#include <rill/stream/holes.hpp>
#include <rill/stream/reduce.hpp>
#include <rill/stream/scatter.hpp>
#include <rill/stream/sources.hpp>
#include <rill/stream/stream.hpp>
#include <rill/stream/transform.hpp>
#include <rill/stream/transpose.hpp>
#include <rill/trace/atomic.hpp>
#include <rill/trace/complex.hpp>
#include <rill/trace/hand_written.hpp>
#include <rill/trace/loop.hpp>
#include <rill/trace/math.hpp>
#include <rill/trace/vector_types.hpp>

/// @namespace rill
/// Algorithms, containers, random numbers and OpenCL objects. The algorithms are function objects, and so variables.

/// @namespace rill::views
/// Lazy ranges, which launch nothing of their own.

/// @namespace rill::math
/// OpenCL's built-in functions, for traced values and for plain ones.
