// A meta_kernel with what engines need: a schedule, a launch shape and scratch memory.
#pragma once

#include <rill/codegen/meta_kernel.hpp>
#include <rill/engine/engine_text.hpp>
#include <rill/engine/isolation.hpp>
#include <rill/engine/overlap.hpp>
#include <rill/engine/tile_shape.hpp>
#include <rill/range/buffer_view.hpp>
#include <rill/runtime/mailbox.hpp>

namespace rill::detail {

/// A tile is `ROWS` rows, and in each row every work-item holds `RUN` consecutive elements: one 16-byte load.
inline constexpr engine_text tile_text = R"(
#define GROUP $group
#define ROWS $rows
#define RUN $run
#define TILE (GROUP * ROWS * RUN)
#define EACH(index, count) RILL_UNROLL for (uint index = 0; index < (count); ++index)
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void

// Ends a kernel that a whole group may also leave before a barrier. Without it, PoCL takes the first work-item's
// branches after the last barrier for those of all.
#define LAST_BARRIER barrier(CLK_LOCAL_MEM_FENCE)

// PoCL 7 moves loads across barriers, and garbles the code that follows conditional ones. It compiles a kernel by
// another, sound method if a loop with a barrier has two exits. Launches have one dimension, so this one ends at once.
#if defined(POCL_DEVICE_ADDRESS_BITS) && __clang_major__ >= 18
#define barrier(fence)                    \
    do {                                  \
        barrier(fence);                   \
        if (get_work_dim() == 1) break;   \
        barrier(fence);                   \
    } while (get_work_dim() != 2)
#endif
)";

/// Loops over blocks that sit in private arrays vectorise, because no pointer can alias those. A `WIDE` loop keeps
/// several vectors in flight.
inline constexpr engine_text chunk_text = R"(
#define BLOCK $block
#define WIDE _Pragma("clang loop interleave_count(4) ")
#define CHUNK ((ulong)get_group_id(0))
#define CHUNK_BEGIN (CHUNK * $chunk_size)
#define CHUNK_END min(CHUNK_BEGIN + $chunk_size, $size)
#define KERNEL __kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
)";

constexpr std::size_t divide_up(std::size_t count, std::size_t unit) { return (count + unit - 1) / unit; }

/// The unsigned type of `size` bytes, which is a power of two up to 16.
inline const device_type* word_of_size(std::size_t size) {
    static const device_type wide{
        device_type::kinds::vector, 16, 16, {}, std::vector<device_type::member>(4, {type_of<std::uint32_t>(), 0, {}})};
    switch (size) {
    case 1: return type_of<std::uint8_t>();
    case 2: return type_of<std::uint16_t>();
    case 4: return type_of<std::uint32_t>();
    case 8: return type_of<std::uint64_t>();
    default: return &wide;
    }
}

/// An engine fills the holes that hold the user's ranges and functions, calls `aim`, and then picks the text and
/// shape for the schedule of the device that it got.
class engine_kernel : public meta_kernel {
public:
    /// `size` is the number of input positions, which the text knows as `$size`.
    explicit engine_kernel(std::size_t size) : size_(finite(size)) {
        input_size_ = size;
        argument("size", std::uint64_t{size});
    }

    using meta_kernel::traced_argument;
    using meta_kernel::traced_function;
    using meta_kernel::traced_input;
    using meta_kernel::traced_output;

    /// @name An engine's text keeps its indices in range, so these check none
    /// @{
    template <view V>
    engine_kernel& input(std::string_view name, const V& range) {
        return unchecked_input(name, range), *this;
    }

    template <view V>
    engine_kernel& output(std::string_view name, const V& range) {
        return traced_output<value_t<V>>(name, range), *this;
    }
    /// @}

    std::size_t size() const { return size_; }
    bool is_short() const { return size_ <= most_short_size; }
    const trace& recorded() const { return recorder_.recorded(); }

    /// Of the outputs with the inputs, other than element for element. Outputs that overlap each other are refused.
    overlap hazard() const {
        require_columns_apart(recorded(), size_);
        return overlap_of(recorded(), size_, size_, true);
    }

    bool has_effects() const { return recorder_.has_effects(); }

    void aim(optional_queue queue) { meta_kernel::aim(target_for(queue)); }
    const target& where() const { return target_.value(); } // NOLINT(bugprone-unchecked-optional-access): throws
    const device_traits& traits() const { return where().traits(); }
    bool is_on(schedule which) const { return traits().chosen_schedule == which; }

    tile_shape shape_for(engine which, const tile_needs& needs) const {
        return fit_tile(tuning_of(which, traits()), needs, recorded(), traits());
    }

    /// Divides the input for a GPU schedule, and gives the number of tiles.
    std::size_t use_tiles(engine which, const tile_needs& needs) {
        shape_ = shape_for(which, needs);
        description_.runs = {shape_.run, shape_.rows, which == engine::reduce};
        description_.packs_words = is_short();
        append(tile_text).constant("group", shape_.group).constant("rows", shape_.rows).constant("run", shape_.run);
        return divide_up(size_, tile());
    }

    /// On the `cpu` schedule, `$out_run` writes `length` elements past the caches.
    void use_uncached_runs(std::size_t length) {
        description_.runs = {.length = length, .bypasses_cache = true};
        constant("run", length);
    }

    /// Lets a CPU's compiler see that an output is the very elements of an input. Otherwise it would find at run time
    /// that they overlap, and not vectorise.
    void share_pointers() { description_.shares_pointers = true; }

    std::size_t group() const { return shape_.group; }
    std::size_t tile() const { return shape_.tile(); }

    /// Divides the input for the `cpu` schedule, and gives the number of chunks: at least one.
    std::size_t use_chunks(engine which, std::size_t element_size) {
        constexpr std::size_t block_bytes = 512;
        const std::size_t wanted = std::clamp<std::size_t>(size_ / tuning_of(which).least_chunk, 1,
                                                           traits().compute_units * tuning_of(which).chunks_per_core);
        const std::size_t block = std::bit_floor(std::max<std::size_t>(1, block_bytes / element_size));
        const std::size_t unit = std::min(block, tuning_of(which).least_chunk);
        const std::size_t chunk_size = std::max<std::size_t>(1, divide_up(divide_up(size_, wanted), unit)) * unit;
        append(chunk_text).constant("block", block).argument("chunk_size", std::uint64_t{chunk_size});
        return std::max<std::size_t>(1, divide_up(size_, chunk_size));
    }

    /// `$name` points to the elements of `type` in `memory`.
    void bind(std::string_view name, const device_type* type, const shared_storage& memory, std::size_t offset = 0) {
        const auto index =
            recorder_.add_access({memory, type, static_cast<std::int64_t>(offset), 0, {}, access::uses::unchecked});
        add({std::string(name), hole::kinds::pointer, static_cast<std::int64_t>(index)});
    }

    /// `$name` points to `count` temporary elements of `type`.
    scratch_block& scratch(std::string_view name, const device_type* type, std::size_t count,
                           scratch_kind kind = scratch_kind::plain) {
        const scratch_pool::lease block = where().scratch(count, type->size, kind);
        bind(name, type, block);
        return *block;
    }

    /// Errors that it meets behind some position may be excused, as `error_log` describes.
    void note_reading_ahead() { description_.reads_ahead = true; }

    /// It may write an output more than once, which a ledger would take for an index that repeats.
    void note_rewriting() { rewrites_ = true; }

    /// It changes the elements that it reads, some of which other positions may read too.
    void note_crossed_changes() { has_crossed_changes_ = true; }

    void launch_groups(std::string_view name, std::size_t groups) {
        if (!std::exchange(has_launched_, true)) before_first_launch(unbounded);
        launch(name, groups * group(), group());
    }

    /// The same for a kernel's only launch, in which each position writes one element of each output at most.
    void launch_once(std::string_view name, std::size_t groups) {
        access* const staged = recorded().has_spans ? cheaper_to_stage(recorder_.accesses()) : nullptr;
        std::optional<stand_in> output;
        if (staged) output.emplace(*staged, where()).serve(*staged);
        before_first_launch(size_);
        launch(name, groups * group(), group());
        if (output) output->copy_back(where());
    }

    void name_type(std::string_view name, const device_type* type) {
        add({std::string(name), hole::kinds::type, 0, type});
    }

    /// Gives the argument `name`, which is a `T`, another value for the launches that follow.
    template <scalar T>
    void change(std::string_view name, T value) {
        for (const hole& each : description_.holes) {
            if (each.name != name) continue;
            recorder_.change_number(each.index(), bits_of(value));
            if (prepared_ && !prepared_->change_parameter(each.index(), bits_of(value))) prepared_.reset();
        }
    }

private:
    void before_first_launch(std::size_t most_writes) {
        const trace& traced = recorded();
        std::vector<access>& accesses = recorder_.accesses();
        if (traced.divides_by_zero && size_ > 0) {
            const call_scope call("");
            const std::string_view name = call_scope::current().name();
            refuse(name, name.empty() ? "" : ": ", "an integer is divided by zero, on every path of a function");
        }
        if (has_crossed_changes_) isolate_changes(traced, accesses, size_, where());
        if (traced.has_spans) isolate_spans(accesses, where());
        for (const ledger& each : traced.ledgers) {
            const auto is_claim = [&](const instruction& in) {
                return in.code == op::claim && in.detail == each.access;
            };
            const auto claims = static_cast<std::size_t>(std::ranges::count_if(traced.instructions, is_claim));
            if (!rewrites_)
                open_ledger(each, std::min(most_writes, each.places) * claims, accesses[each.access], where());
        }
    }

    bool has_launched_ = false, rewrites_ = false, has_crossed_changes_ = false;
    std::size_t size_;
    tile_shape shape_;
};

/// Calls `use` with a zero of the narrowest type that can count `most` things.
template <class Use>
auto with_counter(std::size_t most, const Use& use) {
    return most <= std::numeric_limits<std::uint32_t>::max() ? use(std::uint32_t{}) : use(std::uint64_t{});
}

} // namespace rill::detail
