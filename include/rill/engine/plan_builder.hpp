// What planners write a plan with: kernel text and its holes, a launch shape, scratch memory, and steps.
#pragma once

#include <rill/device/chunk.hpp>
#include <rill/device/group.hpp>
#include <rill/device/hand_off.hpp>
#include <rill/device/prelude.hpp>
#include <rill/device/tile.hpp>
#include <rill/engine/isolation.hpp>
#include <rill/engine/joined_launches.hpp>
#include <rill/engine/tile_shape.hpp>
#include <rill/engine/tracer.hpp>
#include <rill/ir/run_cost.hpp>
#include <rill/ir/trace_appender.hpp>

#include <optional>

namespace rill::detail {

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

/// The narrowest type that can count `most` things.
inline const device_type* counter_type(std::size_t most) {
    return with_counter(most, []<class Count>(Count) { return type_of<Count>(); });
}

/// A planner chooses a shape with `use_tiles` or `use_chunks`, appends text, fills all holes, adds its launches, and
/// calls `finish`, in that order.
class plan_builder : public kernel_description {
public:
    /// The text knows the tracer's length as `$size`.
    plan_builder(tracer& traced, const device_profile& device)
        : device_(device), length_(traced.length()), size_(traced.size()), plan_({}, traced.tape().take()) {
        is_from_engine = true;
        use_prelude(*this, device.traits);
        plan_.positions = size_;
        count("size", length_);
        if (!length_.has_checks()) return;
        trace_appender tape(plan_.traced);
        fill("size_checks",
             traced_value{tape.block(nullptr, [&] { return length_.write_checks(tape), no_node; }), nullptr});
    }

    const extent& length() const { return length_; }

    /// The most that the length may be. Shapes and scratch memory go by this.
    std::size_t size() const { return size_; }
    bool is_short() const { return size_ <= device_.tuned.most_short_size; }
    const trace& recorded() const { return plan_.traced; }
    trace& recorded() { return plan_.traced; }

    const device_profile& device() const { return device_; }
    const device_traits& traits() const { return device_.traits; }
    bool is_on(schedule which) const { return traits().is_on(which); }

    /// @name Fillings of a planner's own. The forms with a name also fill that hole
    /// @{
    template <plain_number T>
    number_argument number(T value) {
        plan_.traced.numbers.emplace_back(bits_of(value), type_of<T>(), false);
        return {plan_.traced.numbers.size() - 1, type_of<T>()};
    }

    template <plain_number T>
    number_argument argument(std::string_view name, T value) {
        const number_argument made = number(value);
        fill(name, made);
        return made;
    }

    /// A number that may be on the device. It is then a traced function, and else an argument.
    template <std::unsigned_integral T = std::uint64_t>
    filling count(const extent& value) {
        if (!value.is_on_device()) return number(static_cast<T>(value.most()));
        trace_appender tape(plan_.traced);
        const auto body = [&] { return tape.emit(op::cast, type_of<T>(), value.write(tape)); };
        return traced_value{tape.block(type_of<T>(), body), type_of<T>()};
    }

    template <std::unsigned_integral T = std::uint64_t>
    void count(std::string_view name, const extent& value) {
        fill(name, count<T>(value));
    }

    pointer_argument pointer(const device_type* element, shared_memory memory, std::size_t offset = 0) {
        auto& accesses = plan_.traced.accesses;
        accesses.push_back(
            {std::move(memory), element, static_cast<std::int64_t>(offset), 0, {}, access::uses::unchecked});
        return {accesses.size() - 1, element};
    }

    shared_memory scratch(std::string_view name, const device_type* element, std::size_t count,
                          scratch_kind kind = scratch_kind::plain) {
        shared_memory made = make_temporary(count, element->size, kind);
        fill(name, pointer(element, made));
        return made;
    }

    /// `count` words, with epochs for that many `launches`.
    status_words status(std::size_t count, std::size_t launches) {
        const shared_memory words = make_temporary(count, sizeof(std::uint64_t), scratch_kind::status);
        const number_argument epoch = epochs(words, launches);
        return {pointer(type_of<std::uint64_t>(), words), epoch};
    }

    /// The first of `count` epochs for a temporary, which is cleared if it is new.
    number_argument epochs(const shared_memory& words, std::size_t count) {
        const number_argument first = number(std::uint32_t{0});
        plan_.steps.emplace_back(plan::take_epochs{words, count, first.index()});
        return first;
    }

    /// For `use_tickets`.
    pointer_argument ticket_counters() {
        const shared_memory counters =
            make_temporary(ticket_counter_words, sizeof(std::uint32_t), scratch_kind::counters);
        epochs(counters, 1); // which has them cleared when they are new
        return pointer(type_of<std::uint32_t>(), counters);
    }
    /// @}

    /// The shape in a row of the tuning table, fitted to this kernel and this device.
    tile_shape shape_for(tuning_row row, const tile_needs& needs) const {
        tile_tuning wanted = device_.tile(row);
        const std::size_t busy = traits().compute_units * device_.pick(device_.tuned.busy_work_items);
        // A heavy function gets fewer elements for each work-item until the device is full. Each number of them is
        // another program, so they go in powers of four.
        if (size_ < 4 * busy * wanted.items && has_heavy_work(row))
            wanted.items = std::min(wanted.items, std::size_t{1} << (std::bit_width(size_ / busy | 1) - 1) / 2 * 2);
        return fit_tile(wanted, needs, recorded(), traits());
    }

    /// Divides the input for a GPU schedule, and gives the most tiles that there may be.
    std::size_t use_tiles(tuning_row row, const tile_needs& needs) { return use_tiles(shape_for(row, needs), needs); }

    std::size_t use_tiles(const tile_shape& shape, const tile_needs& needs) {
        shape_ = shape;
        plan_.local_bytes = shape_.local_bytes(needs);
        packs_words = is_short();
        use_groups(*this, traits(), shape_.group);
        use_tile(*this, shape_.rows, shape_.run);
        parts_ = divide_up(length_, tile());
        return divide_up(size_, tile());
    }

    /// For a GPU schedule's kernel that has no tiles.
    void use_group_size(std::size_t group) {
        shape_ = {.group = group};
        parts_ = divide_up(length_, group);
        plan_.local_bytes = 2 * sizeof(std::uint32_t) * group;
        packs_words = is_short();
        use_groups(*this, traits(), group);
    }

    std::size_t group() const { return shape_.group; }
    std::size_t tile() const { return shape_.tile(); }

    /// How many tiles or chunks there are. With a size on the device, there may be none.
    const extent& parts() const { return parts_; }

    /// Its groups take `bytes` of local memory besides what their tiles need.
    void note_local_memory(std::size_t bytes) { plan_.local_bytes += bytes; }

    /// `text` defines `WHEN_EMPTY`, which one work-item runs if a size on the device leaves no group anything to do.
    void when_empty(kernel_text text) {
        if (length_.is_on_device()) append(text);
    }

    /// The groups that a kernel which loops over `tiles` launches: at least one.
    std::size_t groups_for(tuning_row row, std::size_t tiles) const {
        return std::max<std::size_t>(1, std::min(tiles, traits().compute_units * device_.tile(row).waves));
    }

    /// A tile holds its registers while it waits for earlier ones. Fetching the tile `$tiles_ahead` later into the
    /// cache keeps memory busy meanwhile, and lets that tile publish sooner.
    void use_prefetch(tuning_row row) {
        constant("tiles_ahead", traits().has_prefetch() ? device_.tile(row).waves * traits().compute_units : 0);
    }

    /// Gives `$most_polls`, after which a group that `gives_up` stops waiting for another, and `$stall_period`.
    void use_patience(bool gives_up) {
        constant("most_polls", gives_up ? device_.tuned.most_polls : 0);
        constant("stall_period", gives_up ? device_.tuned.stall_period : 0);
    }

    /// Gives the group's scan, and `slots` places in which groups pass on a sum, for that many `launches`.
    void use_hand_offs(const traced_function& combine, std::size_t slots, std::size_t launches = 1) {
        const device_type* sum = combine.type;
        if (is_on(schedule::gpu))
            use_published_sums(*this, traits(), combine, status(status_words_for(slots, sum->size), launches));
        else use_stored_sums(*this, traits(), combine, pointer(sum, make_temporary(slots, sum->size)));
    }

    /// Divides the input for the `cpu` schedule into at least one chunk and at most `most`, and gives the most
    /// that there may be.
    std::size_t use_chunks(tuning_row row, std::size_t element_size, std::size_t most = unbounded) {
        constexpr std::size_t block_bytes = 512;
        const row_tuning& tuned = device_.tuned[row];
        const std::size_t weight = std::max(recorded().row_length, heavy_chunk_divisor);
        const std::size_t least = divide_up(tuned.least_chunk, has_heavy_work(row) ? weight : 1);
        const extent wanted =
            (length_ / least).at_least(1).at_most(std::min(most, traits().compute_units * tuned.chunks_per_core));
        const std::size_t block = std::bit_floor(std::max<std::size_t>(1, block_bytes / element_size));
        const std::size_t unit = std::min(block, least);
        const extent chunk_size = divide_up(divide_up(length_, wanted), unit).at_least(1) * unit;
        use_chunk(*this, {block, count(chunk_size)});
        parts_ = divide_up(length_, chunk_size).at_most(wanted.most());
        if (!length_.is_on_device()) parts_ = parts_.at_least(1);
        return parts_.most();
    }

    /// Notes that the plan may write an output more than once. A ledger would take that for an index that repeats, so
    /// none is kept.
    void note_rewriting() { rewrites_ = true; }

    /// Notes that the plan changes the elements that it reads, some of which other positions may read too.
    void note_crossed_changes() { has_crossed_changes_ = true; }

    /// Gives an argument another value for the launches that follow.
    template <plain_number T>
    void set(const number_argument& changed, T value) {
        if (changed.type->size != sizeof value) refuse("a kernel's argument is set to a number of another size");
        if (has_launched_) plan_.steps.emplace_back(plan::set{changed.index(), bits_of(value)});
        else plan_.traced.numbers[changed.index()].bits = bits_of(value);
    }

    void clear(const shared_memory& memory, std::size_t bytes) { plan_.steps.emplace_back(plan::clear{memory, bytes}); }

    /// Adds a launch, unless it has no groups. If their number is on the device, its formula must have one shape in all
    /// launches of the kernel.
    void launch(std::string_view kernel, const extent& groups) {
        if (!has_launched_) isolate(unbounded);
        if (groups.most() > 0) plan_.steps.emplace_back(launch_of(kernel, groups));
    }

    /// Adds a plan's only launch, in which each position writes at most one element of each output.
    void launch_once(std::string_view kernel, const extent& groups) {
        access* const staged = recorded().has_spans ? cheaper_to_stage(plan_.traced.accesses) : nullptr;
        std::optional<stand_in> output;
        if (staged) output.emplace(*staged, plan_).serve(*staged);
        isolate(size_);
        launch(kernel, groups);
        if (output) output->copy_back(plan_);
    }

    /// Has `kernel` launched if a step that follows fails.
    void rescue_with(std::string_view kernel, const extent& groups) {
        if (sizes_) return; // it will have only one launch
        plan_.rescue = launch_of(kernel, groups);
        plan_.rescued_from = plan_.steps.size();
    }

    /// Whether its launches will be joined, if they are few enough. A loop keeps them apart, to fuse them with others.
    bool may_join_launches() const {
        return length_.is_on_device() && is_short() && traits().runs_ptx() &&
               plan_.local_bytes + 512 <= traits().local_memory && !call_recorder::active() && !is_heavy(recorded());
    }

    /// The launches that follow are only for sizes from `least` to `most`. It needs `may_join_launches`.
    void keep_to_sizes(std::size_t least, std::size_t most) {
        if (!sizes_) sizes_ = {argument("least_size", std::uint64_t{0}), argument("most_size", std::uint64_t{0})};
        set(sizes_->first, std::uint64_t{least}), set(sizes_->second, std::uint64_t{most});
    }

    plan finish() {
        if (sizes_ || (may_join_launches() && gains_from_joining(plan_, *this))) join_launches();
        plan_.program = std::move(*this);
        return std::move(plan_);
    }

private:
    /// The groups of a kernel's latest launch. The numbers of their formula are the trace's from `first` on.
    struct group_formula {
        std::string_view kernel;
        std::size_t first;
        extent groups;
    };

    plan::launch launch_of(std::string_view kernel, const extent& groups) {
        if (!groups.is_on_device()) return {kernel, groups.most() * group(), group()};
        const auto known = first_where(formulas_, [&](const group_formula& each) { return each.kernel == kernel; });
        if (known == formulas_.end()) {
            if (formulas_.empty()) formulas_.reserve(8);
            formulas_.push_back({kernel, plan_.traced.numbers.size(), groups});
            count<std::uint32_t>(concat(kernel, "_groups"), groups);
        } else if (!groups.is_copy_of(known->groups)) {
            const auto before = std::exchange(known->groups, groups).numbers(), now = groups.numbers();
            if (before.size() != now.size()) refuse("the groups of ", kernel, " have two formulas");
            for (std::size_t k = 0; k < now.size(); ++k)
                if (before[k] != now[k]) plan_.steps.emplace_back(plan::set{known->first + k, now[k]});
        }
        const std::size_t most = traits().lets_groups_take_turns() ? looping_waves * traits().compute_units : SIZE_MAX;
        return {kernel, std::min(groups.most(), most) * group(), group()};
    }

    void join_launches() {
        if (!sizes_) constant("least_size", 0).constant("most_size", unbounded);
        const std::size_t groups = take_steps_into(joined, plan_) / group();
        use_tickets(*this, traits(), ticket_counters());
        append(joined_launches_text);
        // A ticket costs more than a turn, so there are no more groups than are likely to run at once.
        const std::size_t in_unit =
            std::min(traits().local_memory / plan_.local_bytes, divide_up(joined_work_items, group()));
        launch("joined", std::min(groups, traits().compute_units * in_unit));
    }

    bool has_heavy_work(tuning_row row) const { return spreads_heavy_work(row) && is_heavy(recorded()); }

    /// Runs before the first launch: points the accesses that would race at copies, and gives the ledgers their memory.
    void isolate(std::size_t most_writes) {
        has_launched_ = true;
        trace& traced = plan_.traced;
        if (traced.divides_by_zero && length_.least() > 0)
            refuse_call("an integer is divided by zero, on every path of a function");
        if (has_crossed_changes_) isolate_changes(plan_, size_);
        if (traced.has_spans) isolate_spans(plan_);
        if (rewrites_) return;
        for (const ledger& each : traced.ledgers) {
            const auto is_claim = [&](const instruction& in) {
                return in.code == op::claim && in.detail == each.access;
            };
            const std::size_t claims = count_where(traced.instructions, is_claim);
            open_ledger(each, std::min(most_writes, each.places) * claims, traced.accesses[each.access], plan_);
        }
    }

    device_profile device_;
    extent length_, parts_;
    std::size_t size_;
    plan plan_;
    tile_shape shape_;
    std::vector<group_formula> formulas_;
    std::optional<std::pair<number_argument, number_argument>> sizes_;
    bool has_launched_ = false, rewrites_ = false, has_crossed_changes_ = false;
};

} // namespace rill::detail
