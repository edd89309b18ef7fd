// What all of a queue's commands rest on. Each file of this folder adds one family of them to `command_queue`.
#pragma once

#include <rill/core/event.hpp>

namespace rill::detail {

class queue_handle : public handle<cl_command_queue, clRetainCommandQueue, clReleaseCommandQueue> {
public:
    using handle::handle;

protected:
    static constexpr cl_bool blocking = CL_TRUE, at_once = CL_FALSE;

    /// Calls one of the functions that end in a wait list and an event.
    template <class Command, class... Args>
    event enqueue(const char* call, Command command, const wait_list& after, Args... args) const {
        require_own_driver();
        before_command();
        cl_event done = nullptr;
        check(command(get(), args..., after.size(), after.get_event_ptr(), &done), call);
        return event(done, false);
    }

    /// `enqueue` for a command that blocks. Like every wait, it throws the errors that kernels have met.
    template <class Command, class... Args>
    event enqueue_and_wait(const char* call, Command command, const wait_list& after, Args... args) const {
        const observed_span waiting("wait");
        event done = enqueue(call, command, after, args...);
        after_wait();
        return done;
    }

    /// Ends a blocking map as `enqueue_and_wait` ends other commands. If that throws, nothing stays mapped.
    void* after_mapping(cl_mem memory, void* address) const {
        try {
            after_wait();
        } catch (...) {
            clEnqueueUnmapMemObject(get(), memory, address, 0, nullptr, nullptr);
            throw;
        }
        return address;
    }

    /// For the commands that map, and so give an address. `done` may be one of `after`.
    template <class Command, class... Args>
    void* enqueue_map(const char* call, Command command, const wait_list& after, event& done, Args... args) const {
        before_command();
        cl_event made = nullptr;
        void* address = create(call, command, get(), args..., after.size(), after.get_event_ptr(), &made);
        done = event(made, false);
        return address;
    }

    /// NVIDIA's driver keeps a fill's count and offset in 32 bits. Past them it hangs, or fills the wrong bytes.
    static constexpr std::size_t reach_of_a_fill = std::size_t{1} << 30;

    /// Calls `fill(at, bytes, after)` for each piece. The last piece goes first, so a size that is too large fails
    /// before anything is written.
    template <class Fill>
    static event fill_in_pieces(std::size_t size, std::size_t piece, wait_list after, const Fill& fill) {
        for (; size > piece; size -= piece) after = fill(size - piece, piece, after);
        return fill(0, size, after);
    }
};

} // namespace rill::detail
