// The memory in which a launch, or several of one call in a row, note the first error that they meet.
#pragma once

#include <rill/core/command_queue.hpp>
#include <rill/emit/device_traits.hpp>
#include <rill/runtime/noted_fault.hpp>

#include <array>
#include <mutex>
#include <optional>

namespace rill::detail {

/// A buffer that NVIDIA's driver places in the host's memory, where a kernel writes to it directly.
[[gnu::cold]] buffer buffer_on_host(const command_queue& queue, std::size_t bytes);

/// The layout is in `emit/fault_text.hpp`. A report is made and read on an idle queue, so that neither waits for the
/// program's work. On NVIDIA's driver it also has an *alarm*: a word in the host's memory that the kernel sets on an
/// error. That is mapped after the launch, as a `mailbox` is.
class error_report {
public:
    /// A kernel's parameters for it: the report and the alarm.
    using arguments = std::array<cl_mem, 2>;

    [[gnu::cold]] error_report(command_queue idle, const device_traits& traits);

    error_report(const error_report&) = delete;
    error_report& operator=(const error_report&) = delete;

    ~error_report();

    /// Unmaps the alarm, so that the next launch on `queue` may write it.
    void arm(const command_queue& queue);

    arguments as_arguments() const { return {memory_.get(), alarm_.get()}; }

    /// Enqueues what must follow the launch, and gives the event after which `read` may be called. That maps the alarm
    /// or, without one, copies the report's first word to the host, which costs less than a blocking read later. It
    /// does not throw, since the launch will run in any case.
    event follow(const command_queue& queue, event launched) noexcept;

    /// A hint that the launch has met an error, though it may still be running.
    bool shows_fault() const { return is_raised_ && *static_cast<const volatile std::uint32_t*>(is_raised_); }

    /// The event that `follow` gave must be complete.
    std::optional<noted_fault> read() const;

private:
    static constexpr std::size_t fact_bits = 144;
    static constexpr std::uint32_t nothing = 0xffffffff;
    using words = std::array<std::uint32_t, 1 + fact_bits>;

    command_queue idle_;
    buffer memory_, alarm_;
    std::uint32_t* is_raised_ = nullptr; ///< while the alarm is mapped
    std::uint32_t first_word_ = nothing;
};

/// The blank reports of one device. It is thread-safe.
class report_pool {
public:
    report_pool(context owner, device target, const device_traits& traits)
        : context_(std::move(owner)), device_(std::move(target)), traits_(traits) {}

    std::unique_ptr<error_report> take();

    void give_back(std::unique_ptr<error_report> report);

    void clear();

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

#ifndef RILL_COMPILED
#include <rill/runtime/error_report.ipp>
#endif
