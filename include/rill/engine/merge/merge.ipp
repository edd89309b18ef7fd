#pragma once

#include <rill/device/search.hpp>
#include <rill/device/warp.hpp>
#include <rill/engine/merge/chunks.hpp>
#include <rill/engine/merge/few_segments.hpp>
#include <rill/engine/merge/merge.hpp>
#include <rill/engine/merge/order.hpp>
#include <rill/engine/merge/paths.hpp>
#include <rill/engine/merge/short_segments.hpp>
#include <rill/engine/merge/tiles.hpp>
#include <rill/engine/plan_builder.hpp>

namespace rill::detail {

/// The passes of one merge or merge sort. Text that defines `source` and `target` comes first, and the caller fills
/// `$width`.
class merge_passes {
public:
    merge_passes(plan_builder& kernel, const merge_order& order, const device_type* item)
        : kernel_(kernel), item_(item), period_(kernel.argument("period", std::uint64_t{0})),
          period_mask_(kernel.argument("period_mask", std::uint64_t{0})),
          piece_size_(kernel.argument("piece_size", std::uint64_t{0})),
          pass_(kernel.argument("pass", std::uint32_t{0})), whole_segments_(kernel.argument("whole_segments", false)) {
        kernel.note_rewriting();
        use_order(kernel, order).type("item", item);
        kernel.constant("alignment", std::max(item->alignment, std::size_t{1} << std::countr_zero(item->size | 16)));
        kernel.constant("segmented", order.segments.most() > 1);
        kernel.count("segments", order.segments);
    }

    void use_chunks(tuning_row row, kernel_text places) {
        constexpr std::size_t cached_bytes = std::size_t{1} << 18;
        const std::size_t chunks = kernel_.use_chunks(row, item_->size);
        piece_ = divide_up(kernel_.size(), chunks);
        if (row == tuning_row::merge_sort && chunks > 1)
            piece_ = std::min(piece_, std::max<std::size_t>(cached_bytes / item_->size, 2));
        kernel_.append(merge_paths_text).append(places).append(merge_chunk_text);
        kernel_.scratch("splits", type_of<std::uint64_t>(), pieces() + 1);
        kernel_.set(piece_size_, std::uint64_t{piece_});
        searching_groups_ = one_if_below(1, actual_pieces());
    }

    void use_tiles(tuning_row row) {
        // One more work-item's worth of elements lets reads run past the end of a tile.
        kernel_.use_tiles(row, {.held_per_element = item_->size,
                                .local_per_element = item_->size,
                                .local_per_item = 6,
                                .local_per_group = 2 * item_->size + kernel_.device().tile(row).bytes,
                                .layout = tile_layout::odd_singles});
        piece_ = kernel_.tile();
        kernel_.set(piece_size_, std::uint64_t{piece_});
        use_search(kernel_);
        kernel_.append(merge_paths_text).append(merge_tile_text);
        choose_search(row);
    }

    /// How many elements one group sorts or merges.
    std::size_t piece() const { return piece_; }
    /// The most pieces that there may be. With a size on the device, `actual_pieces` may be fewer.
    std::size_t pieces() const { return divide_up(kernel_.size(), piece_); }

    extent actual_pieces() const { return divide_up(kernel_.length(), piece_); }

    /// Has each piece that is sorted alone start with the first segment from a multiple of `spacing` on.
    void keep_segments_whole(std::size_t spacing) {
        kernel_.set(piece_size_, std::uint64_t{spacing});
        kernel_.set(whole_segments_, true);
    }

    /// Adds one pass, which merges the two runs in each `period` of elements. `is_needed` is 1, or 0 to skip it.
    void merge_runs(std::size_t period, const extent& is_needed) {
        kernel_.set(period_, std::uint64_t{period});
        kernel_.set(period_mask_, std::uint64_t{period < kernel_.size() ? ~(period / piece_ - 1) : 0});
        kernel_.set(pass_, passes_++);
        kernel_.launch("find_splits", is_needed * searching_groups_);
        kernel_.launch("merge_runs", is_needed * actual_pieces());
    }

private:
    /// A launch that only finds splits costs more than a search in each group, unless there are many groups.
    void choose_search(tuning_row row) {
        constexpr std::size_t most_passes = 64;
        const device_traits& traits = kernel_.traits();
        const std::size_t group = kernel_.group();
        const std::size_t most_searching =
            std::min(most_searching_waves * traits.compute_units, most_groups_signing_off);
        if (kernel_.is_short() && pieces() <= std::max<std::size_t>(group / 4, 1)) {
            use_probes(group / pieces());
            kernel_.append(all_splits_text);
        } else if (kernel_.is_short() && traits.orders_stores_between_groups() && pieces() <= most_searching) {
            use_probes(group / 2);
            use_sign_off(kernel_, traits, kernel_.status(1, 1));
            kernel_.append(own_splits_text);
        } else {
            searching_groups_ =
                divide_up(actual_pieces(), group / use_probes(probes_per_unit * traits.compute_units / pieces()) - 1);
            use_flag(kernel_, kernel_.status(2, most_passes));
            kernel_.use_prefetch(row);
            kernel_.append(splits_beforehand_text);
            kernel_.scratch("splits", type_of<std::uint64_t>(), pieces() + 1);
        }
    }

    std::size_t use_probes(std::size_t room) {
        const std::size_t probes =
            std::bit_floor(std::clamp<std::size_t>(room, 1, std::min(kernel_.group() / 2, most_probes)));
        kernel_.argument("probes", static_cast<std::uint32_t>(probes));
        return probes;
    }

    plan_builder& kernel_;
    const device_type* item_;
    number_argument period_, period_mask_, piece_size_, pass_, whole_segments_;
    std::size_t piece_ = 0;
    extent searching_groups_;
    std::uint32_t passes_ = 0;
};

RILL_BODY plan plan_merge(tracer& traced, const merge_job& job, const device_profile& device) {
    plan_builder kernel(traced, device);
    kernel.append(merge_ends_text).fill("first", job.first).fill("second", job.second).fill("out", job.out);
    kernel.constant("from_spare", false).constant("to_spare", false);
    kernel.count("width", job.first_size);
    merge_passes passes(kernel, job.order, job.out.type);
    if (kernel.is_on(schedule::cpu)) passes.use_chunks(tuning_row::merge, indexed_places_text);
    else passes.use_tiles(kernel.is_short() ? tuning_row::short_merge : tuning_row::merge);
    passes.merge_runs(kernel.size(), 1);
    return kernel.finish();
}

RILL_BODY bool fits_one_group(std::size_t count, std::size_t item_size, const target& where) {
    const device_traits& traits = where.traits();
    if (traits.is_on(schedule::cpu) || item_size > traits.local_memory / 64) return false;
    return count <= few_segments_shape(item_size, profile_of(where)).tile();
}

RILL_BODY plan plan_few_segments(tracer& traced, const few_segments_job& job, const device_profile& device) {
    plan_builder kernel(traced, device);
    kernel.note_rewriting();
    tile_shape shape = few_segments_shape(job.data.type->size, device);
    // The group may have shrunk since the range was found to fit.
    shape.rows = std::max(shape.rows, divide_up(std::max(kernel.size(), job.order.segments.most() + 1), shape.group));
    kernel.use_tiles(shape, few_segments_needs(job.data.type->size));
    use_warps(kernel.constant("has_warps", device.traits.runs_ptx()), device.traits);
    kernel.append(few_segments_text).type("item", job.data.type).fill("data", job.data).fill("data_out", job.data_out);
    use_order(kernel, job.order).fill("is_sound", job.is_sound);
    kernel.count<std::uint32_t>("segments", job.order.segments);
    kernel.launch("sort_few_segments", 1);
    return kernel.finish();
}

/// On a CPU, elements that lie side by side move whole.
inline kernel_text use_places(plan_builder& kernel, const merge_sort_job& job) {
    if (!job.whole_data.memory) return indexed_places_text;
    kernel.fill("items", kernel.pointer(job.sides.data.type, job.whole_data.memory, job.whole_data.offset));
    kernel.fill("spare_items", kernel.pointer(job.sides.data.type, job.whole_spare.memory));
    kernel.argument("zero", std::int64_t{0});
    return pointed_places_text;
}

RILL_BODY plan plan_merge_sort(tracer& traced, const merge_sort_job& job, const device_profile& device) {
    plan_builder kernel(traced, device);
    if (sort_by_network(kernel, job)) return kernel.finish();
    use_sides(kernel.append(sort_ends_text), job.sides);
    const auto from_spare = kernel.argument("from_spare", false), to_spare = kernel.argument("to_spare", false);
    const auto run_width = kernel.argument("width", std::uint64_t{0});
    merge_passes passes(kernel, job.order, job.sides.data.type);
    if (kernel.is_on(schedule::cpu)) passes.use_chunks(tuning_row::merge_sort, use_places(kernel, job));
    else passes.use_tiles(tuning_row::merge_sort);
    kernel.append(kernel.is_on(schedule::cpu) ? sort_chunk_text : sort_tile_text);

    // Short segments need no pass at all, if pieces are made to end where segments do.
    if (job.order.longest_segment <= passes.piece() / 2 && !kernel.length().is_on_device()) {
        const std::size_t spacing = passes.piece() - job.order.longest_segment;
        passes.keep_segments_whole(spacing);
        kernel.launch("sort_pieces", divide_up(kernel.size(), spacing));
        return kernel.finish();
    }

    bool in_spare = std::bit_width(passes.pieces() - 1) % 2 == 1;
    kernel.set(to_spare, in_spare);
    kernel.launch("sort_pieces", passes.actual_pieces());

    // A pass that the size turns out not to need only moves the data to the other side, so two of those are left out.
    extent is_needed = one_if_below(0, kernel.length());
    for (std::size_t width = passes.piece(); width < kernel.size(); width *= 2, in_spare = !in_spare) {
        kernel.set(from_spare, in_spare);
        kernel.set(to_spare, !in_spare);
        kernel.set(run_width, std::uint64_t{width});
        if (!in_spare) is_needed = one_if_below(width, kernel.length());
        passes.merge_runs(2 * width, is_needed);
    }
    return kernel.finish();
}

} // namespace rill::detail
