// Where one call's commands go, and how they are ordered with the earlier work on the memory that they touch.
#pragma once

#include <rill/core/function_ref.hpp>
#include <rill/core/optional_queue.hpp>
#include <rill/runtime/system.hpp>

#include <array>
#include <span>

namespace rill::detail {

struct checked_launch;

/// The queue, the context and the device of one call. It only borrows the queue, so it must not outlive the call.
class target {
public:
    /// The given queue, else the default queue of the context that `data` lives in, else the default queue.
    target(optional_queue given, const memory_handle* data);

    const command_queue& queue() const { return *queue_; }
    context_state& home() const { return *home_; }
    const device_traits& traits() const { return device_->traits; }
    const device_state& state() const { return *device_; }
    program_cache& programs() const { return *device_->programs; }

    /// Temporary memory, for use on this queue only. Unless it is a `cell`, it must not outlive this object.
    scratch_pool::lease scratch(std::size_t count, std::size_t element_size,
                                scratch_kind kind = scratch_kind::plain) const;

    /// Calls `enqueue` under the launch lock, so that its command follows all of Rill's earlier work on `touched`. The
    /// command writes the first `written` of those. `enqueue` must be safe to repeat, since it is called again if the
    /// device lacks memory. If there is a `launch`, `enqueue` must set its `done`.
    void submit(std::span<storage* const> touched, std::size_t written, function_ref<void()> enqueue,
                checked_launch* launch = nullptr) const;

    /// A blank report for one launch.
    checked_launch new_report() const;

    /// Makes the queue's next commands follow all of Rill's earlier work on `memory`, which they may write.
    void follow(storage& memory, bool to_write = false) const;

    void read(storage& from, std::size_t offset, std::size_t bytes, void* to) const;

    void write(storage& to, std::size_t offset, std::size_t bytes, const void* from) const;

    /// These two only enqueue, so the host's memory is in use until the event is complete.
    event start_read(storage& from, std::size_t offset, std::size_t bytes, void* to) const;

    event start_write(storage& to, std::size_t offset, std::size_t bytes, const void* from) const;

    void copy(storage& from, std::size_t from_offset, storage& to, std::size_t to_offset, std::size_t bytes) const;

    /// A write that does not wait, and yet `from` may be reused at once. It takes a command for every 128 bytes, so it
    /// suits only a few bytes.
    void post(storage& to, std::size_t offset, std::span<const std::byte> from) const;

    void zero(storage& to, std::size_t offset, std::size_t bytes) const;

    void require_same_context(const storage& data) const;

private:
    /// Refuses memory that this command may not touch, and calls the memory's `before_use` hooks.
    void admit(std::span<storage* const> touched, std::size_t written) const;

    void fill(storage& to, std::size_t offset, std::size_t bytes, std::span<const std::byte> pattern,
              const char* logged_as) const;

    /// Ends a command on an out-of-order queue. That command will run in any case, so if the barrier is refused, this
    /// waits instead of throwing.
    void close_with_barrier() const;

    static const command_queue& default_queue_for(const memory_handle* data) {
        return data ? static_cast<const storage*>(data)->home->default_queue() : system::default_queue();
    }

    static std::shared_ptr<context_state> home_of(const command_queue& queue, const storage* data);

    borrowed<command_queue> queue_; ///< releasing a queue flushes it, which takes NVIDIA's driver 2.5 us
    std::shared_ptr<context_state> home_;
    device_state* device_;
    bool out_of_order_;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/target.ipp>
#endif
