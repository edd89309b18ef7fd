// The merge engine: stable merges and merge sorts of any elements under any comparator.
#pragma once

#include <rill/engine/merge/chunks.hpp>
#include <rill/engine/merge/tiles.hpp>
#include <rill/engine/tile_status.hpp>
#include <rill/engine/transfer.hpp>
#include <rill/range/zip.hpp>

namespace rill::detail {

/// Where the segments of a sort begin and end: ascending offsets, from 0 to the size.
template <class Offsets>
struct segments {
    Offsets offsets;
    std::size_t longest;
};

inline auto one_segment(std::size_t size) {
    return segments<strided_view<iota_view<std::size_t>>>{
        {views::iota(std::size_t{0}), 0, static_cast<std::int64_t>(size), 2}, size};
}

/// The passes of one merge or merge sort.
class merge_kernel : public engine_kernel {
public:
    template <class T, class Compare, class Offsets>
    merge_kernel(std::type_identity<T>, std::size_t size, const Compare& compare, const segments<Offsets>& parts)
        : engine_kernel(size), item_size_(sizeof(T)) {
        note_rewriting();
        traced_function<bool, T, T>("compare", [&](const auto& a, const auto& b) { return holds(compare, a, b); });
        traced_function<std::size_t, std::size_t>("offset", [&](const auto& k) { return parts.offsets.read({k}); });
        type<T>("item").argument("segments", parts.offsets.size() - 1);
        constant("alignment", std::max(alignof(T), std::size_t{1} << std::countr_zero(sizeof(T) | 16)));
        constant("segmented", parts.offsets.size() > 2);
        for (const char* name : {"width", "period", "period_mask", "piece_size", "stamp"})
            argument(name, std::uint64_t{0});
        argument("whole_segments", false);
    }

    /// Lets a CPU's sort move whole elements between these two, which are its `$data` and `$spare`.
    template <class T>
    void use_pointers(const buffer_view<T>& data, const buffer_view<T>& spare) {
        pointer("items", data).pointer("spare_items", spare).argument("zero", std::int64_t{0});
        places_ = pointed_places_text;
    }

    /// Call it once the holes are filled and the kernel is aimed.
    void choose_shape(engine which) {
        if (is_on(schedule::cpu)) {
            const std::size_t chunks = use_chunks(which, item_size_);
            piece_ = divide_up(size(), chunks);
            if (which == engine::merge_sort && chunks > 1)
                piece_ = std::min(piece_, std::max<std::size_t>(cached_bytes / item_size_, 2));
            append(merge_paths_text).append(places_).append(merge_chunk_text);
            use_splits(divide_up(size(), piece_) + 1);
        } else {
            // One more work-item's worth of elements lets reads run past the end of a tile.
            const tile_needs needs{.held_per_element = item_size_,
                                   .local_per_element = item_size_,
                                   .local_per_item = 6,
                                   .local_per_group = 2 * item_size_ + tuning_of(which, traits()).bytes,
                                   .layout = tile_layout::odd_singles};
            if (which == engine::merge && is_short()) which = engine::short_merge;
            use_tiles(which, needs);
            piece_ = tile();
            append(merge_paths_text).append(merge_tile_text);
            use_prefetch(*this, which);
            choose_search();
        }
        if (which == engine::merge_sort) append(is_on(schedule::cpu) ? sort_chunk_text : sort_tile_text);
        change("piece_size", std::uint64_t{piece_});
    }

    /// How many elements one group sorts or merges.
    std::size_t piece() const { return piece_; }

    void merge_runs(std::size_t width, std::size_t period) {
        const std::size_t pieces = divide_up(size(), piece_);
        change("width", std::uint64_t{width});
        change("period", std::uint64_t{period});
        change("period_mask", std::uint64_t{period < size() ? ~(period / piece_ - 1) : 0});
        change("stamp", stamped(first_epoch_++));
        launch_groups("find_splits", is_on(schedule::cpu) ? pieces > 1 : searching_groups_);
        launch_groups("merge_runs", pieces);
    }

private:
    static constexpr std::size_t cached_bytes = std::size_t{1} << 18, most_passes = 64, most_tallied = 0xffff;

    /// A launch that only finds splits costs more than a search in each group, unless there are many groups.
    void choose_search() {
        const std::size_t pieces = divide_up(size(), piece_);
        const bool are_few = is_short() && pieces <= std::max<std::size_t>(group() / 4, 1);
        const bool are_tallied = is_short() && traits().orders_stores_between_groups() &&
                                 pieces <= std::min(most_searching_waves * traits().compute_units, most_tallied);
        const std::size_t own_splits = are_few ? pieces : are_tallied ? 2 : 0;
        const std::size_t room = own_splits ? group() / own_splits : probes_per_unit * traits().compute_units / pieces;
        const std::size_t probes = std::bit_floor(std::clamp<std::size_t>(room, 1, std::min(group() / 2, most_probes)));
        argument("own_splits", static_cast<std::uint32_t>(own_splits));
        argument("probes", static_cast<std::uint32_t>(probes));
        constant("is_short", is_short()).constant("has_ptx", traits().chosen_exchange == exchange::ptx);
        searching_groups_ = own_splits ? 0 : divide_up(pieces, group() / probes - 1);

        // Each buffer that a kernel is given makes its launch slower.
        use_splits(searching_groups_ ? pieces + 1 : 0);
        if (are_few) bind("status", type_of<std::uint64_t>(), nullptr);
        else first_epoch_ = use_status_words(*this, 2, most_passes);
    }

    void use_splits(std::size_t count) {
        if (count == 0) bind("splits", type_of<std::uint64_t>(), nullptr);
        else scratch("splits", type_of<std::uint64_t>(), count);
    }

    std::size_t item_size_;
    kernel_text places_ = indexed_places_text;
    std::size_t piece_ = 0, searching_groups_ = 0;
    std::uint32_t first_epoch_ = 0;
};

/// A merge reads its two inputs as one array.
inline constexpr engine_text merge_ends_text = R"(
RILL_INLINE $item source($parameters, const bool spare, const bool in_second_run, const ulong i) {
    return in_second_run ? $second(i - $width) : $first(i);
}
RILL_INLINE void prefetch_source($parameters, const bool in_second_run, const ulong i, const uint count) {
    if (in_second_run) $second_prefetch(i - $width, count);
    else $first_prefetch(i, count);
}
RILL_INLINE void target($parameters, const bool spare, const ulong i, const $item x) { $out(i, x); }
)";

/// A sort moves the data between its place and a spare one.
inline constexpr engine_text sort_ends_text = R"(
RILL_INLINE $item source($parameters, const bool spare, const bool in_second_run, const ulong i) {
    return spare ? $spare(i) : $data(i);
}
RILL_INLINE void prefetch_source($parameters, const bool in_second_run, const ulong i, const uint count) {
    if ($from_spare) $spare_prefetch(i, count);
    else $data_prefetch(i, count);
}
RILL_INLINE void target($parameters, const bool spare, const ulong i, const $item x) {
    if (spare) $spare_out(i, x);
    else $data_out(i, x);
}
)";

/// Merges two sorted views, as elements of type `T`, into `out`, which is as long as both. Of equal elements, those of
/// `first` come first.
template <class T, view First, view Second, view Out, class Compare>
void run_merge(const First& first, const Second& second, const Out& out, const Compare& compare, optional_queue queue) {
    const std::size_t size = out.size();
    if (size == 0) return;
    require_apart(first, out);
    require_apart(second, out);

    merge_kernel kernel(std::type_identity<T>{}, size, compare, one_segment(size));
    kernel.traced_input<T>("first", [&](const position& at) { return first.read(at); });
    kernel.traced_input<T>("second", [&](const position& at) { return second.read(at); });
    kernel.traced_output<T>("out", out);
    kernel.append(merge_ends_text).constant("from_spare", false).constant("to_spare", false);
    kernel.aim(queue);
    kernel.choose_shape(engine::merge);
    kernel.merge_runs(first.size(), size);
}

/// Room for `size` elements that wastes nothing on padding: the members of a padded tuple get a column each.
template <class T>
struct unpadded {
    static constexpr std::size_t element_size = sizeof(T);
    static auto room(const target& where, std::size_t size) { return scratch_view<T>(where, size); }
};

/// Each column takes four of a kernel's parameters, of which a device may allow as few as 128.
inline constexpr std::size_t most_spare_columns = 8;

template <class... Members>
    requires(sizeof...(Members) > 0 && sizeof...(Members) <= most_spare_columns &&
             (unpadded<Members>::element_size + ... + 0) < sizeof(std::tuple<Members...>))
struct unpadded<std::tuple<Members...>> {
    static constexpr std::size_t element_size = (unpadded<Members>::element_size + ...);
    static auto room(const target& where, std::size_t size) {
        return views::zip(unpadded<Members>::room(where, size)...);
    }
};

/// Scratch memory for a copy of `data` that is no larger than the data, which may be a zip of columns.
template <view V>
auto spare_for(const V& data, const target& where) {
    if constexpr (contiguous_device_range<V>) return scratch_view<value_t<V>>(where, data.size());
    else return unpadded<value_t<V>>::room(where, data.size());
}

/// Sorts each segment of `data`, stably.
template <view V, class Compare, class Offsets>
void run_merge_sort(const V& data, const Compare& compare, const segments<Offsets>& parts, optional_queue queue) {
    using T = value_t<V>;
    const std::size_t size = data.size();
    merge_kernel kernel(std::type_identity<T>{}, size, compare, parts);
    kernel.input("data", data).output("data_out", data);
    require_columns_apart(kernel.recorded(), size);
    kernel.aim(queue);
    const auto spare = spare_for(data, kernel.where());
    kernel.input("spare", spare).output("spare_out", spare).argument("from_spare", false).argument("to_spare", false);
    kernel.append(sort_ends_text);
    if constexpr (contiguous_device_range<V>)
        if (kernel.is_on(schedule::cpu)) kernel.use_pointers(buffer_view<T>(data.window()), spare);
    kernel.choose_shape(engine::merge_sort);

    // Short segments need no pass at all, if pieces are made to end where segments do.
    const std::size_t piece = kernel.piece();
    if (parts.longest <= piece / 2) {
        const std::size_t spacing = piece - parts.longest;
        kernel.change("piece_size", std::uint64_t{spacing});
        kernel.change("whole_segments", true);
        return kernel.launch_groups("sort_pieces", divide_up(size, spacing));
    }

    bool in_spare = std::bit_width(divide_up(size, piece) - 1) % 2 == 1;
    kernel.change("to_spare", in_spare);
    kernel.launch_groups("sort_pieces", divide_up(size, piece));
    for (std::size_t width = piece; width < size; width *= 2, in_spare = !in_spare) {
        kernel.change("from_spare", in_spare);
        kernel.change("to_spare", !in_spare);
        kernel.merge_runs(width, 2 * width);
    }
}

} // namespace rill::detail
