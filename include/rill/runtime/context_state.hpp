// Everything that Rill keeps for one OpenCL context.
#pragma once

#include <rill/emit/device_traits.hpp>
#include <rill/runtime/call_scope.hpp>
#include <rill/runtime/program_end.hpp>
#include <rill/runtime/scratch_pool.hpp>

namespace rill::detail {

class program_cache;
class report_pool;
struct plan;
struct tuning;

struct device_state {
    device id;
    device_traits traits;
    program_cache* programs;
    report_pool* reports;

    // These may be set only while no call uses the device.
    std::shared_ptr<const tuning> own_tuning{};     ///< in the place of the table
    std::function<void(const plan&)> takes_plans{}; ///< if it is set, it gets each plan, and none is run
};

class context_state : public std::enable_shared_from_this<context_state> {
public:
    explicit context_state(const context& owner);
    context_state(const context_state&) = delete;
    context_state& operator=(const context_state&) = delete;
    ~context_state();

    static std::shared_ptr<context_state> of(cl_context owner);

    const context& get_context() const { return context_; }
    command_queue& default_queue() { return default_queue_; }
    scratch_pool& scratch() { return scratch_; }

    /// The memory of scalars has a pool of its own, where it cannot push out large blocks.
    scratch_pool& cells() { return cells_; }

    /// Held while a command is ordered and enqueued, never while a program builds or a result is awaited.
    std::mutex& launch_mutex() { return launch_mutex_; }

    /// The caller holds the launch lock.
    std::uint64_t serial_of(storage& memory) { return memory.serial ? memory.serial : memory.serial = ++serials_; }

    device_state& first_device() const { return *first_device_; }

    device_state& on(cl_device_id target) const;

    /// Keeps a mailbox's `mapping`, and unmaps the one that it kept before. So each unmap is enqueued just before the
    /// next wait, where it costs no time of its own.
    void put_off_unmapping(std::shared_ptr<void> mapping);

    /// Frees the scratch memory and the programs that are not in use.
    void trim();

    /// What `attempt` gives. If the driver has no memory for it, all scratch pools give up theirs, and it is called
    /// once more. Some drivers allocate a buffer only for the first command that uses it, so commands come here too.
    template <class Attempt>
    static auto with_room(const Attempt& attempt) {
        try {
            return attempt();
        } catch (const opencl_error& failure) {
            if (!lacks_memory(failure.error_code())) throw;
        }
        make_room();
        return attempt();
    }

    /// A CPU's driver would put off allocating until a command needs the memory, and PoCL aborts if there is none then.
    /// Asking for the host's memory makes it allocate, or fail, at once.
    buffer make_buffer(std::size_t bytes, cl_mem_flags flags = buffer::read_write);

    /// Memory that does not keep this state alive.
    storage allocate_bytes(std::size_t bytes);

    /// The size of `count` elements, which must fit one buffer.
    std::size_t bytes_for(std::size_t count, std::size_t element_size) const;

    /// Memory for a container.
    shared_storage allocate(std::size_t count, std::size_t element_size);

    /// Wraps a container's memory, so that it is counted as `dropped_memory` when its last user lets go.
    static shared_storage counted_when_dropped(shared_storage memory);

    /// Memory that the program made itself. Null for a null buffer.
    static shared_storage adopt(const buffer& memory);

private:
    /// Members whose types are defined only in the `.ipp` file, so that a program that links `rill::compiled` does not
    /// compile them.
    struct hidden_parts;

    static std::size_t batch_of_dropped_memory(const device& target);

    static bool lacks_memory(cl_int status);

    /// Lets enqueued work end, since a released buffer is freed only then, and empties the scratch pools of all
    /// contexts.
    [[gnu::cold]] static void make_room();

    context context_;
    command_queue default_queue_;
    std::unique_ptr<hidden_parts> parts_;
    device_state* first_device_ = nullptr;
    scratch_pool scratch_, cells_{std::size_t{1} << 20};
    std::mutex launch_mutex_;
    std::uint64_t serials_ = 0;
    std::shared_ptr<void> last_mapping_; ///< guarded by the launch lock. It holds a block of `scratch_`
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/context_state.ipp>
#endif
