// What the merge engine's planners are asked for.
#pragma once

#include <rill/engine/spare.hpp>
#include <rill/engine/transfer.hpp>
#include <rill/ir/order_analysis.hpp>

namespace rill::detail {

/// How elements are ordered, and which of them may pass each other.
struct merge_order {
    traced_function compare;
    traced_function offset; ///< gives the start of segment k
    extent segments;
    std::size_t longest_segment;
    key_chain keys = {}; ///< what `compare` amounts to in a sort. NaNs among them go where a radix sort puts them
};

struct merge_job {
    traced_input first, second;
    traced_output out;
    extent first_size;
    merge_order order;
};

struct merge_sort_job {
    traced_sides sides;
    merge_order order;
    bool has_alike_ties = false;                        ///< nothing tells apart elements of which neither comes first
    untyped_elements whole_data = {}, whole_spare = {}; ///< the same two places, if the elements lie side by side
};

/// Sorts the segments of a short range. It tells the host through `is_sound` whether the offsets ascend within the
/// data, and if not, it changes nothing.
struct few_segments_job {
    traced_input data;
    traced_output data_out;
    merge_order order;
    traced_output is_sound;
};

} // namespace rill::detail
