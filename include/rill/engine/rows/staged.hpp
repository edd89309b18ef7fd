// Plans staged rows: short uneven ones whose terms a group computes together. See `staged_kernels.hpp`.
#pragma once

#include <rill/engine/plan_builder.hpp>
#include <rill/engine/rows/sharing.hpp>
#include <rill/engine/rows/staged_kernels.hpp>
#include <rill/engine/rows/staged_pieces.hpp>
#include <rill/ir/plain_fold.hpp>

namespace rill::detail {

/// The type of the terms of `in`, if they are to be staged.
inline const device_type* staged_term(const plan_builder& kernel, const traced_input& in, const shared_nests& nests) {
    const trace& traced = kernel.recorded();
    const bool suits = traced.row_length < least_unstaged_row && kernel.traits().max_group_size >= 32 &&
                       nests.admit_pieces && nests.starts.size() == 1 && nests.largest_result <= widest_staged_term;
    return suits && plain_fold_analysis(traced, in.block()).find() ? traced[nests.starts[0]].type : nullptr;
}

/// Gives the number of groups that have rows.
inline extent use_staging(plan_builder& kernel, const device_type* term) {
    constexpr tuning_row row = tuning_row::staged_rows;
    kernel.use_tiles(row, {.held_per_element = term->size,
                           .local_per_element = term->size + divide_up(term->size, 8),
                           .local_per_item = 2 * sizeof(std::uint32_t),
                           .local_per_group = term->size,
                           .layout = tile_layout::singles});
    const trace& traced = kernel.recorded();
    const bool is_short = traced.row_extent <= kernel.device().tuned.most_short_size;
    const std::size_t elements = kernel.tile() * (is_short ? 1 : kernel.device().tile(row).waves);
    const std::size_t rows = std::clamp<std::size_t>(elements / (traced.row_length + 1), 1, kernel.group());

    // A GPU takes twice as long over 64-bit indices, and most of the time goes on those.
    const bool is_narrow = std::max(traced.row_extent, kernel.size()) <= INT32_MAX;
    kernel.type("term", term).type("index", word_of_size(is_narrow ? 4 : 8));
    kernel.argument("rows_in_group", static_cast<std::uint32_t>(rows));
    return divide_up(kernel.length(), rows);
}

/// It follows the text of `leaves_to_pieces`.
inline void append_staged_rows(plan_builder& kernel) {
    kernel.append(staged_rows_text).append(staged_kernel_text);
    kernel.constant("pieces_follow", false).constant("row_groups", 0);
}

/// Whether the pieces of huge rows can share the launch of the other rows. That needs groups that start in order, which
/// they do not if they take turns for a size on the device.
inline bool lets_pieces_follow(const plan_builder& kernel) {
    return kernel.traits().runs_ptx() && !kernel.length().is_on_device();
}

inline void launch_with_pieces(plan_builder& kernel, const device_type* term, const extent& row_groups,
                               std::size_t piece_length) {
    const auto piece_bits = static_cast<std::uint32_t>(std::bit_width(piece_length) - 1);
    const std::size_t slots = divide_up(kernel.recorded().row_extent, std::size_t{1} << piece_bits);
    use_status(kernel, kernel.status(slots + status_words_for(slots, term->size), 1));
    kernel.append(ptx_status_text).append(staged_rows_text).append(staged_pieces_text).append(staged_kernel_text);
    kernel.constant("pieces_follow", true);
    kernel.count<std::uint32_t>("row_groups", row_groups);
    kernel.argument("piece_bits", piece_bits);
    kernel.launch_once("map_rows", row_groups + slots);
}

} // namespace rill::detail
