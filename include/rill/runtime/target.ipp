#pragma once

#include <rill/runtime/call_recorder.hpp>
#include <rill/runtime/profile.hpp>
#include <rill/runtime/target.hpp>
#include <rill/trace/recorder.hpp>

#include <bit>

namespace rill::detail {

RILL_BODY target::target(optional_queue given, const memory_handle* data)
    : queue_(given.get() ? given.get() : default_queue_for(data).get()),
      home_(home_of(queue(), static_cast<const storage*>(data))),
      device_(&home_->on(queue().get_info<cl_device_id>(CL_QUEUE_DEVICE))),
      out_of_order_((queue().get_properties() & command_queue::enable_out_of_order_execution) != 0) {}

RILL_BODY scratch_pool::lease target::scratch(std::size_t count, std::size_t element_size, scratch_kind kind) const {
    const std::size_t wanted = home_->bytes_for(count, element_size);
    if (call_recorder* const loop = call_recorder::active()) return loop->lend(*this, wanted, kind);
    const auto allocate = [&](std::size_t bytes) {
        return home_->allocate_bytes(std::min(bytes, home_->first_device().traits.max_allocation));
    };
    if (kind != scratch_kind::cell) return home_->scratch().borrow(wanted, kind, queue(), allocate);
    using kept_cell = std::pair<std::shared_ptr<context_state>, scratch_pool::lease>; // the pool must end last
    const auto kept = std::make_shared<kept_cell>(home_, home_->cells().borrow(wanted, kind, queue(), allocate));
    return {kept, kept->second.get()};
}

RILL_BODY void target::submit(std::span<storage* const> touched, std::size_t written, function_ref<void()> enqueue,
                              checked_launch* launch) const {
    before_command();
    const call_scope call("");
    admit(touched, written);
    context_state::with_room([&] {
        const std::lock_guard lock(home_->launch_mutex());
        bool is_doubtful = launch != nullptr;
        for (storage* each : touched) {
            each->hand_to(queue());
            is_doubtful = is_doubtful || each->doubt;
        }
        if (out_of_order_) queue().enqueue_barrier();
        enqueue();
        if (is_doubtful) this_process().errors.note(touched, written, launch);
    });
    if (out_of_order_) close_with_barrier();
}

RILL_BODY checked_launch target::new_report() const {
    this_process().errors.settle_oldest();
    return {context_state::with_room([&] { return device_->reports->take(); }),
            std::shared_ptr<report_pool>(home_, device_->reports),
            {}};
}

RILL_BODY void target::follow(storage& memory, bool to_write) const {
    submit(std::array{&memory}, to_write, [] {});
}

RILL_BODY void target::read(storage& from, std::size_t offset, std::size_t bytes, void* to) const {
    const call_scope call("");
    follow(from);
    const observed_span waiting("wait");
    const logged_command log(queue());
    cl_event done = nullptr;
    context_state::with_room([&] {
        check(clEnqueueReadBuffer(queue(), from.memory, CL_TRUE, offset, bytes, to, 0, nullptr, log ? &done : nullptr),
              "clEnqueueReadBuffer");
    });
    log.end(event(done, false), "download", bytes, "bytes");
    after_wait();
}

RILL_BODY void target::write(storage& to, std::size_t offset, std::size_t bytes, const void* from) const {
    const call_scope call("");
    follow(to, true);
    // Even a blocking write may return before another queue would see the bytes, so both kinds are waited for. On
    // NVIDIA's driver each is the faster one on its side of this size.
    constexpr std::size_t most_async_bytes = std::size_t{64} << 10;
    const logged_command log(queue());
    const event done = context_state::with_room([&] {
        const wait_mode_scope quiet(wait_mode::holds_back);
        return bytes <= most_async_bytes ? queue().enqueue_write_buffer_async(to.memory, offset, bytes, from)
                                         : queue().enqueue_write_buffer(to.memory, offset, bytes, from);
    });
    done.wait();
    log.end(done, "upload", bytes, "bytes");
}

RILL_BODY event target::start_read(storage& from, std::size_t offset, std::size_t bytes, void* to) const {
    const logged_command log(queue());
    event done;
    submit(std::array{&from}, 0, [&] { done = queue().enqueue_read_buffer_async(from.memory, offset, bytes, to); });
    log.end(done, "download", bytes, "bytes");
    return done;
}

RILL_BODY event target::start_write(storage& to, std::size_t offset, std::size_t bytes, const void* from) const {
    const logged_command log(queue());
    event done;
    submit(std::array{&to}, 1, [&] { done = queue().enqueue_write_buffer_async(to.memory, offset, bytes, from); });
    log.end(done, "upload", bytes, "bytes");
    return done;
}

RILL_BODY void target::copy(storage& from, std::size_t from_offset, storage& to, std::size_t to_offset,
                            std::size_t bytes) const {
    const logged_command log(queue());
    cl_event done = nullptr; // only if it is needed, since a small copy would feel it
    submit(std::array{&to, &from}, 1, [&] {
        check(clEnqueueCopyBuffer(queue(), from.memory, to.memory, from_offset, to_offset, bytes, 0, nullptr,
                                  log ? &done : nullptr),
              "clEnqueueCopyBuffer");
    });
    log.end(event(done, false), "copy", bytes, "bytes");
}

RILL_BODY void target::post(storage& to, std::size_t offset, std::span<const std::byte> from) const {
    // A driver copies a fill's pattern at once. That is a power of two in size, and lies at a multiple of it.
    constexpr std::size_t longest_pattern = 128;
    for (std::size_t bytes = 0; !from.empty(); offset += bytes, from = from.subspan(bytes)) {
        bytes = std::min(std::bit_floor(from.size()), std::size_t{1} << std::countr_zero(offset | longest_pattern));
        fill(to, offset, bytes, from.first(bytes), "upload");
    }
}

RILL_BODY void target::zero(storage& to, std::size_t offset, std::size_t bytes) const {
    static constexpr std::array<std::byte, 16> zeros{};
    fill(to, offset, bytes, std::span(zeros).first((offset | bytes) % zeros.size() == 0 ? zeros.size() : 1), "clear");
}

RILL_BODY void target::fill(storage& to, std::size_t offset, std::size_t bytes, std::span<const std::byte> pattern,
                            const char* logged_as) const {
    const logged_command log(queue());
    event done;
    submit(std::array{&to}, 1,
           [&] { done = queue().enqueue_fill_buffer(to.memory, pattern.data(), pattern.size(), offset, bytes); });
    log.end(done, logged_as, bytes, "bytes");
}

RILL_BODY void target::require_same_context(const storage& data) const {
    if (data.home == home_.get()) return;
    if (data.home->get_context() == home_->get_context())
        refuse("the data of this call was made by libraries that each keep their own state. Build them with one "
               "version of Rill, and link the program that loads them with -rdynamic");
    refuse("the queue and all the data of one call must belong to one OpenCL context, and these do not");
}

RILL_BODY void target::admit(std::span<storage* const> touched, std::size_t written) const {
    for (const storage* each : touched) require_same_context(*each);
    const auto belongs_to_container = [](const storage* each) { return each->keep_home != nullptr; };
    if (this_thread().device_functions_running > 0 && has_any(touched.first(written), belongs_to_container))
        refuse("a device function wrote to a container from the host, which would happen while it is traced and "
               "not for each element. Write through a rill::span in for_each");
    for (const storage* each : touched)
        if (each->before_use) each->before_use(queue());
    this_process().used_queues.keep(queue());
}

RILL_BODY void target::close_with_barrier() const {
    try {
        queue().enqueue_barrier();
    } catch (const opencl_error&) {
        const wait_mode_scope quiet(wait_mode::holds_back);
        queue().finish();
    }
}

RILL_BODY std::shared_ptr<context_state> target::home_of(const command_queue& queue, const storage* data) {
    require_own_driver();
    cl_context owner = queue.get_info<cl_context>(CL_QUEUE_CONTEXT);
    if (data && data->home->get_context().get() == owner) return data->home->shared_from_this();
    return context_state::of(owner);
}

} // namespace rill::detail
