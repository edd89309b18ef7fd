#pragma once

#include <rill/runtime/error_report.hpp>

namespace rill::detail {

RILL_BODY buffer buffer_on_host(const command_queue& queue, std::size_t bytes) {
    using create_buffer = cl_mem (*)(cl_context, cl_mem_flags, cl_bitfield, std::size_t, void*, cl_int*);
    constexpr cl_bitfield located_on_host = 1;
    const auto function = reinterpret_cast<create_buffer>(
        queue.get_device().platform().get_extension_function_address("clCreateBufferNV"));
    return buffer(create("clCreateBufferNV", function, queue.get_context().get(), buffer::read_write, located_on_host,
                         bytes, nullptr),
                  false);
}

RILL_BODY error_report::error_report(command_queue idle, const device_traits& traits)
    : idle_(std::move(idle)), memory_(idle_.get_context(), sizeof(words)) {
    const wait_mode_scope quiet(wait_mode::holds_back);
    words blank;
    blank.fill(nothing);
    idle_.enqueue_write_buffer_async(memory_, 0, sizeof blank, blank.data()).wait();
    if (!traits.has_host_buffers) return;
    alarm_ = buffer_on_host(idle_, sizeof *is_raised_);
    const std::uint32_t silent = 0;
    idle_.enqueue_write_buffer_async(alarm_, 0, sizeof silent, &silent).wait();
}

RILL_BODY error_report::~error_report() {
    ignoring_errors([&] { arm(idle_); });
}

RILL_BODY void error_report::arm(const command_queue& queue) {
    if (!is_raised_) return;
    check(clEnqueueUnmapMemObject(queue, alarm_, is_raised_, 0, nullptr, nullptr), "clEnqueueUnmapMemObject");
    is_raised_ = nullptr;
}

RILL_BODY event error_report::follow(const command_queue& queue, event launched) noexcept {
    first_word_ = 0;
    ignoring_errors([&] {
        event followed;
        if (alarm_)
            is_raised_ = static_cast<std::uint32_t*>(
                queue.enqueue_map_buffer_async(alarm_, CL_MAP_READ, 0, sizeof *is_raised_, followed, launched));
        else followed = queue.enqueue_read_buffer_async(memory_, 0, sizeof first_word_, &first_word_, launched);
        launched = followed;
    });
    return launched;
}

RILL_BODY std::optional<noted_fault> error_report::read() const {
    if (is_raised_ ? !shows_fault() : first_word_ == nothing) return {};
    const wait_mode_scope quiet(wait_mode::holds_back);
    words seen;
    idle_.enqueue_read_buffer(memory_, 0, sizeof seen, seen.data());
    if (seen[0] == nothing) return {};
    std::array<std::uint64_t, 3> facts{};
    for (std::size_t bit = 0; bit < fact_bits; ++bit)
        facts[bit / 64] |= std::uint64_t{seen[1 + bit] == seen[0]} << bit % 64;
    return noted_fault{static_cast<fault>(facts[2] % 256), facts[0], facts[1], seen[0], facts[2] / 256};
}

RILL_BODY std::unique_ptr<error_report> report_pool::take() {
    const std::lock_guard lock(mutex_);
    if (!idle_) idle_ = command_queue(context_, device_);
    if (blank_.empty()) return std::make_unique<error_report>(idle_, traits_);
    auto taken = std::move(blank_.back());
    blank_.pop_back();
    return taken;
}

RILL_BODY void report_pool::give_back(std::unique_ptr<error_report> report) {
    const std::lock_guard lock(mutex_);
    if (blank_.size() < most_kept) blank_.push_back(std::move(report));
}

RILL_BODY void report_pool::clear() {
    const std::lock_guard lock(mutex_);
    blank_.clear();
    idle_ = {};
}

} // namespace rill::detail
