// The map engine's plan for positions that have rows: how many work-items share each.
#pragma once

#include <rill/device/team.hpp>
#include <rill/engine/plan_builder.hpp>
#include <rill/engine/rows/kernels.hpp>
#include <rill/engine/rows/pieces.hpp>
#include <rill/engine/rows/sharing.hpp>
#include <rill/engine/rows/staged.hpp>
#include <rill/engine/rows/team_shape.hpp>

namespace rill::detail {

class rows_planner {
public:
    rows_planner(plan_builder& kernel, const traced_input& in)
        : kernel_(kernel), in_(in), length_(kernel.recorded().row_length),
          uneven_row_(length_ > 0 ? kernel.recorded().uneven_row_of(in.block()) : no_node) {}

    /// Adds the kernels and their launches, unless each row had better have one work-item, as any element does.
    bool plan() {
        if (length_ == 0) return false;
        choose_pieces();
        if (is_on_cpu() && slots_ == 0) return false;
        const shared_nests nests = sharing_analysis(kernel_.recorded()).of(in_.block());
        if (!nests.admit_pieces) slots_ = 0;
        if (nests.starts.empty() || (is_on_cpu() && slots_ == 0)) return false;
        const device_type* const staged = is_on_cpu() ? nullptr : staged_term(kernel_, in_, nests);
        if (!is_on_cpu() && !staged)
            teams_ = team_shape_for(kernel_.recorded(), nests.starts, are_uneven(), kernel_.device());
        if (teams_.lanes == 1 && slots_ == 0 && !are_uneven()) return false;

        const extent groups = is_on_cpu() ? use_chunks() : staged ? use_staging(kernel_, staged) : use_group();
        if (staged && slots_ > 0 && lets_pieces_follow(kernel_))
            return launch_with_pieces(kernel_, staged, groups, piece_length_), true;
        if (!is_on_cpu() && (!staged || slots_ > 0)) use_teams(kernel_, kernel_.traits());
        const bool has_whole_rows = slots_ == 0 || are_uneven();
        const std::optional<number_argument> phase = use_pieces(nests);
        if (staged) append_staged_rows(kernel_);
        else if (has_whole_rows) append_whole_rows();

        if (!phase) return kernel_.launch_once("map_rows", groups), true;
        if (has_whole_rows) kernel_.launch("map_rows", groups);
        const extent slots =
            are_uneven() ? kernel_.length().at_most(1) * slots_ : kernel_.length() * (slots_ / kernel_.size());
        for (std::uint32_t k = 0; k <= nests.starts.size(); ++k) {
            kernel_.set(*phase, k);
            kernel_.launch("map_pieces", slots);
        }
        return true;
    }

private:
    bool is_on_cpu() const { return kernel_.is_on(schedule::cpu); }
    bool are_uneven() const { return uneven_row_ != no_node; }

    /// Pieces cost launches, so they are for even rows that are too few to fill the device, and for uneven ones among
    /// enough elements to hold a huge one.
    void choose_pieces() {
        const trace& traced = kernel_.recorded();
        const row_tuning& wanted = kernel_.device().tuned[tuning_row::rows];
        const std::size_t most = kernel_.traits().compute_units * wanted.chunks_per_core;
        const std::size_t elements = are_uneven() ? traced.row_extent : kernel_.size() * length_;
        piece_length_ = std::max(wanted.least_chunk, elements / most);
        if (are_uneven()) {
            if (traced[uneven_row_].b != no_node && elements >= least_uneven_pieces * piece_length_)
                slots_ = divide_up(elements, piece_length_);
        } else if (length_ >= least_even_pieces * piece_length_) {
            slots_ = kernel_.size() * (length_ / (4 * piece_length_));
        }
    }

    extent use_chunks() {
        kernel_.use_chunks(tuning_row::map, in_.type->size);
        return kernel_.parts();
    }

    extent use_group() {
        kernel_.use_group_size(teams_.group);
        kernel_.runs = teams_.batch;
        return divide_up(kernel_.length(), teams_.group / teams_.lanes);
    }

    /// Gives the argument `$phase` if there are pieces.
    std::optional<number_argument> use_pieces(const shared_nests& nests) {
        if (slots_ == 0) return kernel_.append(no_pieces_text), std::nullopt;
        kernel_.append(are_uneven() ? uneven_pieces_text : even_pieces_text).append(has_work_text);
        kernel_.append(is_on_cpu() ? piece_chunk_text : piece_team_text).constant("nests", nests.starts.size());
        if (are_uneven()) {
            kernel_.scratch("owners", type_of<std::uint64_t>(), slots_);
            kernel_.argument("piece_length", std::uint64_t{piece_length_});
        }
        constexpr std::size_t widest_alignment = 128;
        const std::size_t stride = divide_up(slots_ * nests.largest_result, widest_alignment) * widest_alignment;
        kernel_.scratch("kept", type_of<std::uint8_t>(), nests.starts.size() * stride);
        kernel_.argument("kept_stride", std::uint64_t{stride});
        return kernel_.argument("phase", std::uint32_t{0});
    }

    void append_whole_rows() {
        if (is_on_cpu()) {
            kernel_.append(row_chunk_text);
            return;
        }
        kernel_.append(team_row_text).constant("lanes", teams_.lanes);
        if (teams_.lanes == teams_.group) kernel_.append(group_rows_text);
        else if (are_uneven()) append_uneven_rows();
        else append_even_rows();
    }

    void append_even_rows() {
        const bool shares_warp = teams_.lanes < largest_part_team(kernel_.traits());
        kernel_.constant("in_step", shares_warp && sharing_analysis(kernel_.recorded()).runs_in_step(in_.block()));
        kernel_.append(even_rows_text);
    }

    void append_uneven_rows() {
        const std::size_t warp = largest_part_team(kernel_.traits());
        const std::size_t most_for_warp = warp * most_items_in_warp;
        kernel_.append(uneven_rows_text).constant("warp", warp).constant("most_for_warp", most_for_warp);
        kernel_.constant("most_for_lanes",
                         teams_.lanes < warp ? teams_.lanes * 3 * least_items_per_lane : most_for_warp);
    }

    plan_builder& kernel_;
    const traced_input& in_;
    std::size_t length_; ///< the mean length of a row
    node uneven_row_;
    team_shape teams_;
    std::size_t piece_length_ = 0, slots_ = 0;
};

} // namespace rill::detail
