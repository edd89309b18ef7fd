// A meta_kernel with what engines need: a schedule, a launch shape and scratch memory.
#pragma once

#include <rill/codegen/meta_kernel.hpp>
#include <rill/engine/overlap.hpp>
#include <rill/engine/tuning.hpp>
#include <rill/range/buffer_view.hpp>
#include <rill/runtime/mailbox.hpp>

namespace rill::detail {

/// A tile is `ROWS` rows, and in each row every work-item holds `RUN` consecutive elements: one 16-byte load.
inline constexpr kernel_text tile_text = R"(
#define GROUP $group
#define ROWS $rows
#define RUN $run
#define TILE (GROUP * ROWS * RUN)
#define EACH(index, count) RILL_UNROLL for (uint index = 0; index < (count); ++index)
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
)";

/// Loops over blocks that sit in private arrays vectorise, because no pointer can alias those.
inline constexpr kernel_text chunk_text = R"(
#define BLOCK $block
#define CHUNK ((ulong)get_group_id(0))
#define CHUNK_BEGIN (CHUNK * $chunk_size)
#define CHUNK_END min(CHUNK_BEGIN + $chunk_size, $size)
#define KERNEL __kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
)";

constexpr std::size_t divide_up(std::size_t count, std::size_t unit) { return (count + unit - 1) / unit; }

/// What a tile needs for each of its elements, runs and work-items, in bytes.
struct tile_needs {
    std::size_t held_per_element;
    std::size_t local_per_element = 0;
    std::size_t local_per_run = 0;
    std::size_t local_per_item = 0;
};

/// An engine fills the holes that hold the user's ranges and functions, calls `aim`, and then picks the text and
/// shape for the schedule of the device that it got.
class engine_kernel : public meta_kernel {
public:
    /// `size` is the number of input positions, which the text knows as `$size`.
    explicit engine_kernel(std::size_t size) : size_(finite(size)) { argument("size", std::uint64_t{size}); }

    using meta_kernel::traced_argument;
    using meta_kernel::traced_function;
    using meta_kernel::traced_input;
    using meta_kernel::traced_output;

    std::size_t size() const { return size_; }
    const trace& recorded() const { return recorder_.recorded(); }
    bool has_effects() const { return recorder_.has_effects(); }

    void aim(optional_queue queue) { meta_kernel::aim(target_for(queue)); }
    const target& where() const { return target_.value(); } // NOLINT(bugprone-unchecked-optional-access): throws
    const device_traits& traits() const { return where().traits(); }
    bool is_on(schedule which) const { return traits().chosen_schedule == which; }

    /// Divides the input for a GPU schedule, and gives the number of tiles.
    std::size_t use_tiles(engine which, const tile_needs& needs) {
        std::size_t widest = 0, streamed = 0;
        for (const access& each : recorded().accesses) {
            if (!each.is_stream()) continue;
            widest = std::max(widest, each.type->size);
            streamed += each.use == access::uses::read ? each.type->size : 0;
        }
        const tile_tuning& tuning = tuning_of(which, traits());
        const std::size_t items =
            std::max<std::size_t>(1, std::min({tuning.items, tuning.bytes / std::max(streamed, needs.held_per_element),
                                               most_unrolled_instructions / recorded().instructions.size()}));
        std::size_t run = std::bit_floor(std::clamp<std::size_t>(16 / (widest ? widest : 4), 1, items));
        std::size_t rows = items / run;
        group_ = std::bit_floor(std::min(tuning.group, traits().max_group_size));

        // An eighth more of each run's share covers the padding against bank conflicts.
        const auto local_bytes = [&] {
            const std::size_t per_row = std::max(run * needs.local_per_element, needs.local_per_run * 9 / 8 + 1);
            return group_ * (rows * per_row + needs.local_per_item) + 4 * needs.local_per_item + 64;
        };
        while (local_bytes() > traits().local_memory) {
            if (rows > 1) --rows;
            else if (run > 1) run /= 2;
            else if (group_ > 32) group_ /= 2;
            else
                refuse("elements of ", needs.held_per_element, " bytes do not fit the local memory of ", traits().name);
        }

        description_.runs = {run, rows, which == engine::reduce};
        append(tile_text).constant("group", group_).constant("rows", rows).constant("run", run);
        return divide_up(size_, group_ * rows * run);
    }

    /// Divides the input for the `cpu` schedule, and gives the number of chunks: at least one.
    std::size_t use_chunks(engine which, std::size_t element_size, std::size_t block_bytes = 1024) {
        const std::size_t wanted =
            std::clamp<std::size_t>(size_ / tuning_of(which).least_chunk, 1, traits().compute_units * chunks_per_core);
        const std::size_t block = std::bit_floor(std::max<std::size_t>(1, block_bytes / element_size));
        const std::size_t chunk_size = std::max<std::size_t>(1, divide_up(divide_up(size_, wanted), block)) * block;
        append(chunk_text).constant("block", block).argument("chunk_size", std::uint64_t{chunk_size});
        return std::max<std::size_t>(1, divide_up(size_, chunk_size));
    }

    /// `$name` points to the elements of `type` in `memory`.
    void bind(std::string_view name, const device_type* type, const shared_storage& memory) {
        const auto index = recorder_.add_access({memory, type, 0, 0, 0, access::uses::unchecked});
        add({std::string(name), hole::kinds::pointer, static_cast<std::int64_t>(index)});
    }

    /// `$name` points to `count` temporary elements of `type`.
    scratch_block& scratch(std::string_view name, const device_type* type, std::size_t count,
                           scratch_kind kind = scratch_kind::plain) {
        const scratch_pool::lease block = where().scratch(count, type->size, kind);
        bind(name, type, block);
        return *block;
    }

    void launch_groups(std::string_view name, std::size_t groups) { launch(name, groups * group_, group_); }

private:
    std::size_t size_;
    std::size_t group_ = 1;
};

/// Calls `use` with a zero of the narrowest type that can count `most` things.
template <class Use>
std::size_t with_counter(std::size_t most, const Use& use) {
    return most <= std::numeric_limits<std::uint32_t>::max() ? use(std::uint32_t{}) : use(std::uint64_t{});
}

} // namespace rill::detail
