// Queues, and the default one, which the drop-in shares with Rill.
#pragma once

#include <rill/compat/core/errors.hpp>
#include <rill/compat/core/event.hpp>
#include <rill/compat/core/memory.hpp>
#include <rill/runtime/environment.hpp>
#include <rill/runtime/target.hpp>

namespace boost::compute {

/// Adds the forms of commands that Rill spells in another way.
class command_queue : public detail::context_object<rill::command_queue> {
    using base = rill::command_queue;
    using origin = rill::detail::box_origin;
    using region = rill::detail::box_size;

public:
    enum properties : cl_command_queue_properties {
        enable_profiling = CL_QUEUE_PROFILING_ENABLE,
        enable_out_of_order_execution = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
#ifdef CL_VERSION_2_0
        on_device = CL_QUEUE_ON_DEVICE,
        on_device_default = CL_QUEUE_ON_DEVICE_DEFAULT,
#endif
    };

    enum map_flags : cl_map_flags {
        map_read = CL_MAP_READ,
        map_write = CL_MAP_WRITE,
        map_write_invalidate_region = CL_MAP_WRITE_INVALIDATE_REGION,
    };

    enum mem_migration_flags : cl_mem_migration_flags {
        migrate_to_host = CL_MIGRATE_MEM_OBJECT_HOST,
        migrate_content_undefined = CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED,
    };

    using context_object::context_object;
    command_queue() = default;

    device get_device() const { return base::get_device(); }

    using base::enqueue_map_buffer;
    using base::enqueue_map_image;
    using base::enqueue_native_kernel;
    using base::enqueue_read_image;

    /// @name Map, wait, and set `done` to the command's event
    /// @{
    void* enqueue_map_buffer(const rill::buffer& memory, cl_map_flags flags, size_t offset, size_t size, event& done,
                             const rill::wait_list& after = {}) const {
        void* address = enqueue_map_buffer_async(memory, flags, offset, size, done, after);
        done.wait();
        return address;
    }
    void* enqueue_map_image(const rill::image_object& image, cl_map_flags flags, origin first, region size,
                            size_t& row_pitch, size_t& slice_pitch, event& done,
                            const rill::wait_list& after = {}) const {
        void* address = enqueue_map_image_async(image, flags, first, size, row_pitch, slice_pitch, done, after);
        done.wait();
        return address;
    }
    /// @}

    /// With the pitches before the host's memory.
    event enqueue_read_image(const rill::image_object& from, const size_t* first, const size_t* size, size_t row_pitch,
                             size_t slice_pitch, void* to, const rill::wait_list& after = {}) const {
        return base::enqueue_read_image(from, first, size, to, row_pitch, slice_pitch, after);
    }

    /// Runs a host function that takes nothing.
    event enqueue_native_kernel(void(CL_CALLBACK* function)(), const rill::wait_list& after = {}) const {
        const auto call = [](void* copied) { (*static_cast<decltype(function)*>(copied))(); };
        return base::enqueue_native_kernel(call, &function, sizeof function, 0, nullptr, nullptr, after);
    }

#ifdef CL_VERSION_2_0
    /// A new queue for `target`, on the host or on the device.
    command_queue(const rill::context& owner, const rill::device& target, cl_command_queue_properties flags = 0)
        : context_object(flags & on_device ? made_on_device(owner, target, flags) : base(owner, target, flags)) {}
#endif

#ifdef CL_VERSION_2_1
    /// @name The queue that kernels enqueue to
    /// @{
    command_queue get_default_device_queue() const { return command_queue(get_info<CL_QUEUE_DEVICE_DEFAULT>()); }
    void set_as_default_device_queue() const {
        rill::detail::check(clSetDefaultDeviceCommandQueue(get_context(), get_device(), get()),
                            "clSetDefaultDeviceCommandQueue");
    }
    /// @}

    using base::enqueue_svm_migrate_memory;

    /// Several allocations at once.
    event enqueue_svm_migrate_memory(std::vector<const void*> addresses, const std::vector<size_t>& sizes,
                                     cl_mem_migration_flags flags = 0, const rill::wait_list& after = {}) const {
        if (sizes.size() != addresses.size())
            rill::detail::refuse("there are ", sizes.size(), " sizes for ", addresses.size(), " addresses");
        return enqueue("clEnqueueSVMMigrateMem", clEnqueueSVMMigrateMem, after, static_cast<cl_uint>(sizes.size()),
                       addresses.data(), sizes.data(), flags);
    }
#endif

#ifdef CL_VERSION_2_0
private:
    static base made_on_device(const context& owner, const device& target, cl_command_queue_properties flags) {
        const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, flags, 0};
        return base(rill::detail::create("clCreateCommandQueueWithProperties", clCreateCommandQueueWithProperties,
                                         owner.get(), target.get(), +list),
                    false);
    }
#endif
};

namespace detail {

using rill::detail::optional_queue;
using rill::detail::refuse;

inline bool is_nvidia_device(const device& target) { return target.vendor().starts_with("NVIDIA"); }
inline bool is_amd_device(const device& target) { return target.platform().vendor().starts_with("Advanced Micro"); }

/// The first device that passes every `BOOST_COMPUTE_DEFAULT_` filter that is set, else Rill's own choice.
[[gnu::cold]] inline rill::device device_from_environment() {
    const auto setting = [](const std::string& name) {
        return rill::detail::environment(("BOOST_COMPUTE_DEFAULT_" + name).c_str());
    };
    const std::string name = setting("DEVICE"), driver = setting("PLATFORM"), vendor = setting("VENDOR");
    const std::string type = setting("DEVICE_TYPE");
    const auto has = [](const std::string& text, const std::string& part) {
        return text.find(part) != std::string::npos;
    };
    if (!(name + driver + vendor + type).empty()) {
        const cl_device_type types = has(type, "GPU")   ? rill::device::gpu
                                     : has(type, "CPU") ? rill::device::cpu
                                                        : CL_DEVICE_TYPE_ALL;
        for (const rill::device& each : rill::system::devices())
            if (has(each.name(), name) && has(each.platform().name(), driver) && has(each.vendor(), vendor) &&
                (each.type() & types))
                return each;
        if (setting("ENFORCE").starts_with('1')) throw no_device_found();
    }
    try {
        return rill::system::find_device(rill::detail::environment("RILL_DEVICE"));
    } catch (const rill::no_device_found& cause) {
        throw no_device_found(cause);
    }
}

/// Makes those variables choose the default device, even if Rill's own interface is the first to ask for one.
inline const bool environment_is_heeded = (rill::detail::shared().device_chooser = device_from_environment) != nullptr;

} // namespace detail

/// The defaults are Rill's. All members are thread-safe.
class system : public rill::system {
    using process_default = rill::detail::process_default;

public:
    /// @name As Rill's
    /// @{
    static std::vector<platform> platforms() { return detail::each_as<platform>(rill::system::platforms()); }
    static std::vector<device> devices() { return detail::each_as<device>(rill::system::devices()); }
    static context default_context() { return rill::system::default_context(); }
    /// @}

    /// The device of exactly this name.
    static device find_device(const std::string& name) {
        for (const device& each : devices())
            if (each.name() == name) return each;
        throw no_device_found();
    }

    /// It makes no context, so a queue for it may still become the default one.
    static device default_device() {
        return process_default::existing() ? rill::system::default_device() : detail::device_from_environment();
    }

    /// The queue of all calls that name none.
    static command_queue& default_queue() {
        static auto& queue = *new command_queue(rill::system::default_queue()); // outlives static destructors
        return queue;
    }

    /// Makes `own` the default queue, and its context and device the default ones. If there is a default queue
    /// already, that stays, and `own` is refused unless it is in the default context. Call it before other threads
    /// use that context.
    static command_queue& default_queue(const rill::command_queue& own) {
        if (!own) return default_queue();
        auto& state = process_default::state([&] {
            auto adopted = rill::detail::context_state::of(own.get_context());
            adopted->default_queue() = own;
            return adopted;
        });
        if (state.get_context() != own.get_context()) throw set_default_queue_error();
        return default_queue();
    }
};

namespace detail {

/// The context of `queue`, or the default one.
inline context context_of(optional_queue queue) {
    return queue.get() ? (*rill::detail::borrowed<rill::command_queue>(queue.get())).get_context()
                       : rill::system::default_context();
}

} // namespace detail
} // namespace boost::compute
