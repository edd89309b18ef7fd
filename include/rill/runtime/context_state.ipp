#pragma once

#include <rill/runtime/context_state.hpp>
#include <rill/runtime/device_query.hpp>
#include <rill/runtime/profile.hpp>
#include <rill/runtime/program_cache.hpp>

#include <list>

namespace rill::detail {

/// Owns what a `device_state` points to.
struct kept_device {
    kept_device(const context& owner, const device& target)
        : state{target, traits_of(target), &programs, &reports}, programs(owner, target, state.traits),
          reports(owner, target, state.traits) {}

    device_state state;
    program_cache programs;
    report_pool reports;
};

struct context_state::hidden_parts {
    explicit hidden_parts(std::size_t dropped_batch) : dropped(dropped_batch) {}

    std::list<kept_device> devices;
    dropped_memory dropped;
};

RILL_BODY context_state::~context_state() = default;

RILL_BODY context_state::context_state(const context& owner)
    : context_(owner),
      default_queue_(owner, owner.get_device(), logging().times() ? command_queue::enable_profiling : 0),
      parts_(std::make_unique<hidden_parts>(batch_of_dropped_memory(owner.get_device()))),
      scratch_(owner.get_device().global_memory_size() / 4) {
    start_profile();
    throws_at_once(); // refuses a bad value even if the program has nothing to check
    for (const device& each : owner.get_devices()) parts_->devices.emplace_back(owner, each);
    first_device_ = &parts_->devices.front().state;
}

RILL_BODY std::shared_ptr<context_state> context_state::of(cl_context owner) {
    require_own_driver();
    return this_process().contexts.find_or(owner, [&] { return std::make_shared<context_state>(context(owner)); });
}

RILL_BODY device_state& context_state::on(cl_device_id target) const {
    for (kept_device& each : parts_->devices)
        if (each.state.id.get() == target) return each.state;
    refuse("the queue's device is not one of its context's devices");
}

RILL_BODY void context_state::put_off_unmapping(std::shared_ptr<void> mapping) {
    const std::lock_guard lock(launch_mutex_);
    last_mapping_.swap(mapping);
}

RILL_BODY void context_state::trim() {
    put_off_unmapping(nullptr);
    scratch_.clear();
    cells_.clear();
    parts_->dropped.clear();
    for (kept_device& each : parts_->devices) each.programs.clear(), each.reports.clear();
}

RILL_BODY buffer context_state::make_buffer(std::size_t bytes, cl_mem_flags flags) {
    parts_->dropped.before_allocating();
    return {context_, bytes, first_device().traits.is_cpu ? flags | buffer::alloc_host_ptr : flags};
}

RILL_BODY storage context_state::allocate_bytes(std::size_t bytes) {
    return {bytes ? with_room([&] { return make_buffer(bytes); }) : buffer(), bytes, this};
}

RILL_BODY std::size_t context_state::bytes_for(std::size_t count, std::size_t element_size) const {
    const device_traits& traits = first_device().traits;
    if (count > traits.max_allocation / element_size)
        refuse(count, " elements of ", element_size, " bytes do not fit one buffer of ", traits.name,
               ", which holds at most ", traits.max_allocation, " bytes");
    return count * element_size;
}

RILL_BODY shared_storage context_state::allocate(std::size_t count, std::size_t element_size) {
    auto made = std::make_shared<storage>(allocate_bytes(bytes_for(count, element_size)));
    made->keep_home = shared_from_this();
    return counted_when_dropped(std::move(made));
}

RILL_BODY shared_storage context_state::counted_when_dropped(shared_storage memory) {
    storage* const shown = memory.get();
    return {shown, [held = std::move(memory)](storage* gone) mutable {
                if (gone->last_queue && !fork_guard::is_child())
                    ignoring_errors([&] { gone->home->parts_->dropped.add(gone->bytes, gone->last_queue); });
                held.reset();
            }};
}

RILL_BODY shared_storage context_state::adopt(const buffer& memory) {
    if (!memory) return nullptr;
    const auto home = of(memory.get_context());
    auto made = std::make_shared<storage>(memory, memory.size(), home.get());
    made->keep_home = home;
    made->origin = memory.get_info<std::size_t>(CL_MEM_OFFSET);
    made->wide_aligned = (reinterpret_cast<std::uintptr_t>(memory.get_host_ptr()) | made->origin) % 16 == 0;
    if (cl_mem parent = memory.get_info<cl_mem>(CL_MEM_ASSOCIATED_MEMOBJECT)) made->allocation = parent;
    return made;
}

RILL_BODY std::size_t context_state::batch_of_dropped_memory(const device& target) {
    constexpr std::size_t least = std::size_t{64} << 20;
    return target.type() & device::cpu ? least : std::max<std::size_t>(least, target.global_memory_size() / 64);
}

RILL_BODY bool context_state::lacks_memory(cl_int status) {
    return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
           status == CL_OUT_OF_HOST_MEMORY;
}

RILL_BODY void context_state::make_room() {
    this_process().let_work_end(std::chrono::seconds(5));
    for (const auto& each : this_process().contexts.all()) each->scratch_.clear();
}

} // namespace rill::detail
