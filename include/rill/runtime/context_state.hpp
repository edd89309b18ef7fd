// Everything that Rill keeps for one OpenCL context.
#pragma once

#include <rill/runtime/program_cache.hpp>
#include <rill/runtime/scratch_pool.hpp>

namespace rill::detail {

struct device_state {
    device_state(const context& owner, const device& target)
        : id(target), traits(target), programs(owner, target, traits) {}

    device id;
    device_traits traits;
    program_cache programs;
};

class context_state : public std::enable_shared_from_this<context_state> {
public:
    explicit context_state(const context& owner)
        : context_(owner),
          default_queue_(owner, owner.get_device(), logging().time ? command_queue::enable_profiling : 0),
          scratch_(owner.get_device().global_memory_size() / 4) {
        for (const device& each : owner.get_devices()) devices_.push_back(std::make_unique<device_state>(owner, each));
    }

    /// The state of `owner`. Of the contexts in which no container lives, only the last few stay alive through it.
    static std::shared_ptr<context_state> of(cl_context owner) {
        static constexpr std::size_t max_idle = 8;
        struct registry {
            std::mutex mutex;
            std::vector<std::shared_ptr<context_state>> states;
        };
        static auto& known = *new registry; // never destroyed, since static destructors may still call Rill

        const std::lock_guard lock(known.mutex);
        for (const auto& state : known.states)
            if (state->context_.get() == owner) return state;
        const auto idle = [](const auto& state) { return state.use_count() == 1; };
        if (std::count_if(known.states.begin(), known.states.end(), idle) >= std::ptrdiff_t{max_idle})
            known.states.erase(std::find_if(known.states.begin(), known.states.end(), idle));
        return known.states.emplace_back(std::make_shared<context_state>(context(owner)));
    }

    const context& get_context() const { return context_; }
    command_queue& default_queue() { return default_queue_; }
    scratch_pool& scratch() { return scratch_; }

    /// Held while a command is ordered and enqueued, never while a program builds or the host waits.
    std::mutex& launch_mutex() { return launch_mutex_; }

    device_state& first_device() const { return *devices_.front(); }

    device_state& on(cl_device_id target) const {
        for (const auto& each : devices_)
            if (each->id.get() == target) return *each;
        refuse("the queue's device is not one of its context's devices");
    }

    /// The buffer that `make` gives. If the device has no memory left, the scratch pool gives up its own.
    template <class Make>
    buffer with_room(const Make& make) {
        try {
            return make();
        } catch (const opencl_error&) {
            scratch_.clear();
            return make();
        }
    }

    /// Memory that does not keep this state alive.
    storage allocate_bytes(std::size_t bytes) {
        return {bytes ? with_room([&] { return buffer(context_, bytes); }) : buffer(), bytes, this, {}, {}};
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
        return made;
    }

    /// Memory that the program made itself. Null for a null buffer.
    static shared_storage adopt(const buffer& memory) {
        if (!memory) return nullptr;
        const auto home = of(memory.get_context());
        const auto origin = memory.get_info<std::size_t>(CL_MEM_OFFSET);
        const bool aligned = (reinterpret_cast<std::uintptr_t>(memory.get_host_ptr()) | origin) % 16 == 0;
        cl_mem parent = memory.get_info<cl_mem>(CL_MEM_ASSOCIATED_MEMOBJECT);
        return std::make_shared<storage>(storage{memory, memory.size(), home.get(), home, {}, aligned, parent, origin});
    }

private:
    context context_;
    command_queue default_queue_;
    std::vector<std::unique_ptr<device_state>> devices_;
    scratch_pool scratch_;
    std::mutex launch_mutex_;
};

} // namespace rill::detail
