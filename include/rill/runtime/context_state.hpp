// Everything that Rill keeps for one OpenCL context.
#pragma once

#include <rill/runtime/device_query.hpp>
#include <rill/runtime/profile.hpp>
#include <rill/runtime/program_cache.hpp>
#include <rill/runtime/program_end.hpp>
#include <rill/runtime/scratch_pool.hpp>

namespace rill::detail {

struct plan;
struct tuning;

struct device_state {
    device_state(const context& owner, const device& target)
        : id(target), traits(traits_of(target)), programs(owner, target, traits), reports(owner, target, traits) {}

    device id;
    device_traits traits;
    program_cache programs;
    report_pool reports;

    // These may be set only while no call uses the device.
    std::shared_ptr<const tuning> own_tuning;     ///< in the place of the table
    std::function<void(const plan&)> takes_plans; ///< if it is set, it gets each plan, and none is run
};

class context_state : public std::enable_shared_from_this<context_state> {
public:
    explicit context_state(const context& owner)
        : context_(owner),
          default_queue_(owner, owner.get_device(), logging().times() ? command_queue::enable_profiling : 0),
          scratch_(owner.get_device().global_memory_size() / 4), dropped_(batch_of_dropped_memory(owner.get_device())) {
        start_profile();
        throws_at_once(); // refuses a bad value even if the program has nothing to check
        for (const device& each : owner.get_devices()) devices_.push_back(std::make_unique<device_state>(owner, each));
    }

    static std::shared_ptr<context_state> of(cl_context owner) {
        require_own_driver();
        return this_process().contexts.find_or(owner, [&] { return std::make_shared<context_state>(context(owner)); });
    }

    const context& get_context() const { return context_; }
    command_queue& default_queue() { return default_queue_; }
    scratch_pool& scratch() { return scratch_; }

    /// Held while a command is ordered and enqueued, never while a program builds or a result is awaited.
    std::mutex& launch_mutex() { return launch_mutex_; }

    device_state& first_device() const { return *devices_.front(); }

    device_state& on(cl_device_id target) const {
        for (const auto& each : devices_)
            if (each->id.get() == target) return *each;
        refuse("the queue's device is not one of its context's devices");
    }

    /// Frees the scratch memory and the programs that are not in use.
    void trim() {
        scratch_.clear();
        dropped_.clear();
        for (const auto& each : devices_) each->programs.clear(), each->reports.clear();
    }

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
    buffer make_buffer(std::size_t bytes, cl_mem_flags flags = buffer::read_write) {
        dropped_.before_allocating();
        return {context_, bytes, first_device().traits.is_cpu ? flags | buffer::alloc_host_ptr : flags};
    }

    /// Memory that does not keep this state alive.
    storage allocate_bytes(std::size_t bytes) {
        return {bytes ? with_room([&] { return make_buffer(bytes); }) : buffer(), bytes, this};
    }

    /// The size of `count` elements, which must fit one buffer.
    std::size_t bytes_for(std::size_t count, std::size_t element_size) const {
        const device_traits& traits = first_device().traits;
        if (count > traits.max_allocation / element_size)
            refuse(count, " elements of ", element_size, " bytes do not fit one buffer of ", traits.name,
                   ", which holds at most ", traits.max_allocation, " bytes");
        return count * element_size;
    }

    /// Memory for a container.
    shared_storage allocate(std::size_t count, std::size_t element_size) {
        auto made = std::make_shared<storage>(allocate_bytes(bytes_for(count, element_size)));
        made->keep_home = shared_from_this();
        return counted_when_dropped(std::move(made));
    }

    /// The same memory, which belongs to a container. When its last user lets go, it counts as `dropped_memory`.
    static shared_storage counted_when_dropped(shared_storage memory) {
        storage* const shown = memory.get();
        return {shown, [held = std::move(memory)](storage* gone) mutable {
                    if (gone->last_queue && !fork_guard::is_child())
                        ignoring_errors([&] { gone->home->dropped_.add(gone->bytes, gone->last_queue); });
                    held.reset();
                }};
    }

    /// Memory that the program made itself. Null for a null buffer.
    static shared_storage adopt(const buffer& memory) {
        if (!memory) return nullptr;
        const auto home = of(memory.get_context());
        auto made = std::make_shared<storage>(memory, memory.size(), home.get());
        made->keep_home = home;
        made->origin = memory.get_info<std::size_t>(CL_MEM_OFFSET);
        made->wide_aligned = (reinterpret_cast<std::uintptr_t>(memory.get_host_ptr()) | made->origin) % 16 == 0;
        if (cl_mem parent = memory.get_info<cl_mem>(CL_MEM_ASSOCIATED_MEMOBJECT)) made->allocation = parent;
        return made;
    }

private:
    static std::size_t batch_of_dropped_memory(const device& target) {
        constexpr std::size_t least = std::size_t{64} << 20;
        return target.type() & device::cpu ? least : std::max<std::size_t>(least, target.global_memory_size() / 64);
    }

    static bool lacks_memory(cl_int status) {
        return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
               status == CL_OUT_OF_HOST_MEMORY;
    }

    /// A buffer that has been released is freed only when the work on it has ended.
    [[gnu::cold]] static void make_room() {
        this_process().let_work_end(std::chrono::seconds(5));
        for (const auto& each : this_process().contexts.all()) each->scratch_.clear();
    }

    context context_;
    command_queue default_queue_;
    std::vector<std::unique_ptr<device_state>> devices_;
    scratch_pool scratch_;
    dropped_memory dropped_;
    std::mutex launch_mutex_;
};

} // namespace rill::detail
