// The memory in which one launch notes the first error that it meets.
#pragma once

#include <rill/core/command_queue.hpp>
#include <rill/emit/device_traits.hpp>
#include <rill/ir/trace.hpp>

#include <array>
#include <mutex>
#include <optional>

namespace rill::detail {

struct noted_fault {
    /// Stands for all positions from this one on, and for a function that has no position.
    static constexpr std::uint32_t no_position = 0xfffffffe;

    fault kind;
    std::uint64_t value, limit;
    std::uint32_t position;

    [[gnu::cold]] std::string what(std::uint64_t first_position = 0) const {
        if (position == no_position) return cause();
        return concat(cause(), ". The first position with an error is ", first_position + position);
    }

private:
    std::string outside(const char* what) const {
        return concat("the index ", static_cast<std::int64_t>(value), " is outside the ", limit, " elements of ", what);
    }

    std::string cause() const {
        switch (kind) {
        case fault::span_index: return outside("a span");
        case fault::gather_index: return outside("a gather's source or a scatter's output");
        case fault::array_index: return outside("an array");
        case fault::hole_index: return outside("a hole's range");
        case fault::count_overflow:
            return concat("the count ", value, " does not fit the output's type, which holds at most ", limit);
        case fault::repeated_index:
            return concat("the index ", value, " repeats in a gather whose elements are changed. Use reduce_by_index, ",
                          "or an atomic function on a span");
        default: return value == 0 ? "an integer is divided by zero" : "the lowest integer is divided by -1";
        }
    }
};

/// A buffer that NVIDIA's driver places in the host's memory, where a kernel writes to it directly.
[[gnu::cold]] inline buffer buffer_on_host(const command_queue& queue, std::size_t bytes) {
    using create_buffer = cl_mem (*)(cl_context, cl_mem_flags, cl_bitfield, std::size_t, void*, cl_int*);
    constexpr cl_bitfield located_on_host = 1;
    const auto function = reinterpret_cast<create_buffer>(
        queue.get_device().platform().get_extension_function_address("clCreateBufferNV"));
    return buffer(create("clCreateBufferNV", function, queue.get_context().get(), buffer::read_write, located_on_host,
                         bytes, nullptr),
                  false);
}

/// It is made and read on a queue that has no other work, so neither waits for the program's. On NVIDIA's driver it has
/// an alarm: a word that stays mapped, as a `mailbox` does, so that it takes no command to see that all is well.
class error_report {
public:
    /// A kernel's parameters for it: the report and the alarm.
    using arguments = std::array<cl_mem, 2>;

    [[gnu::cold]] error_report(command_queue idle, const device_traits& traits)
        : idle_(std::move(idle)), memory_(idle_.get_context(), sizeof(words)) {
        const wait_mode_scope quiet(wait_mode::holds_back);
        words blank;
        blank.fill(nothing);
        idle_.enqueue_write_buffer_async(memory_, 0, sizeof blank, blank.data()).wait();
        if (!traits.has_host_buffers) return;
        alarm_ = buffer_on_host(idle_, sizeof *is_raised_);
        is_raised_ = static_cast<std::uint32_t*>(
            idle_.enqueue_map_buffer(alarm_, CL_MAP_READ | CL_MAP_WRITE, 0, sizeof *is_raised_));
        *is_raised_ = 0;
    }

    error_report(const error_report&) = delete;
    error_report& operator=(const error_report&) = delete;

    ~error_report() {
        if (is_raised_) ignoring_errors([&] { idle_.enqueue_unmap_buffer(alarm_, is_raised_); });
    }

    arguments as_arguments() const { return {memory_.get(), alarm_.get()}; }

    /// Gives the event from which on the report may be read. Where there is no alarm, a copy of the first word follows
    /// the launch, which costs less than a read that blocks. The launch will run, so this must not fail.
    event follow(const command_queue& queue, event launched) noexcept {
        if (is_raised_) return launched;
        first_word_ = 0;
        ignoring_errors([&] {
            launched = queue.enqueue_read_buffer_async(memory_, 0, sizeof first_word_, &first_word_, launched);
        });
        return launched;
    }

    /// Whether the launch is known to have met an error, though it may still be running.
    bool shows_fault() const { return is_raised_ && *static_cast<const volatile std::uint32_t*>(is_raised_); }

    /// The event that `follow` gave must be complete.
    std::optional<noted_fault> read() const {
        if (is_raised_ ? !shows_fault() : first_word_ == nothing) return {};
        const wait_mode_scope quiet(wait_mode::holds_back);
        words seen;
        idle_.enqueue_read_buffer(memory_, 0, sizeof seen, seen.data());
        if (seen[0] == nothing) return {};
        std::array<std::uint64_t, 3> facts{};
        for (std::size_t bit = 0; bit < fact_bits; ++bit)
            facts[bit / 64] |= std::uint64_t{seen[1 + bit] == seen[0]} << bit % 64;
        return noted_fault{static_cast<fault>(facts[2]), facts[0], facts[1], seen[0]};
    }

private:
    static constexpr std::size_t fact_bits = 136;
    static constexpr std::uint32_t nothing = 0xffffffff;
    using words = std::array<std::uint32_t, 1 + fact_bits>;

    command_queue idle_;
    buffer memory_, alarm_;
    std::uint32_t* is_raised_ = nullptr;
    std::uint32_t first_word_ = nothing;
};

/// The blank reports of one device. It is thread-safe.
class report_pool {
public:
    report_pool(context owner, device target, const device_traits& traits)
        : context_(std::move(owner)), device_(std::move(target)), traits_(traits) {}

    std::unique_ptr<error_report> take() {
        const std::lock_guard lock(mutex_);
        if (!idle_) idle_ = command_queue(context_, device_);
        if (blank_.empty()) return std::make_unique<error_report>(idle_, traits_);
        auto taken = std::move(blank_.back());
        blank_.pop_back();
        return taken;
    }

    void give_back(std::unique_ptr<error_report> report) {
        const std::lock_guard lock(mutex_);
        if (blank_.size() < most_kept) blank_.push_back(std::move(report));
    }

    void clear() {
        const std::lock_guard lock(mutex_);
        blank_.clear();
        idle_ = {};
    }

private:
    static constexpr std::size_t most_kept = 1024;

    context context_;
    device device_;
    const device_traits& traits_;
    std::mutex mutex_;
    command_queue idle_;
    std::vector<std::unique_ptr<error_report>> blank_;
};

} // namespace rill::detail
