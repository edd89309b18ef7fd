// A kernel whose parameter list starts with parameters of its own, and ends in Rill's.
#pragma once

#include <rill/device/prelude.hpp>
#include <rill/engine/tracer.hpp>
#include <rill/runtime/launch.hpp>
#include <rill/runtime/plan.hpp>

namespace boost::compute::detail {

/// Builds and launches such a kernel. The text, the inputs and the options must outlive it.
class declared_kernel {
public:
    using setter = std::function<void(rill::kernel&)>;

    struct inputs {
        std::vector<setter> parameters;
        std::vector<rill::detail::shared_storage> memory; ///< that they point to
        std::vector<std::function<void(declared_kernel&)>> holes;
    };

    declared_kernel(const std::string& text, const inputs& given, std::string_view options = {}) : given_(given) {
        description_.append(rill::kernel_text(text)).build_options = options;
        for (const auto& fill : given.holes) fill(*this);
    }

    rill::detail::tracer& tracer() { return tracer_; }

    /// Fills `$name`, and `$name_element` with the type that it gives.
    void add_input(const std::string& name, const rill::detail::traced_input& in) {
        description_.fill(name, in).type(name + "_element", in.type);
    }

    std::string source() {
        const rill::detail::target where = tracer_.target_for({});
        rill::detail::use_prelude(description_, where.traits());
        return rill::detail::source_of({description_, tracer_.recorded()}, where.traits());
    }

    void enqueue(std::string_view name, std::size_t work_items, std::size_t group_size,
                 rill::detail::optional_queue queue, const rill::detail::launch_extras& extras) {
        const rill::detail::target where(queue, given_.memory.empty() ? tracer_.recorded().first_memory()
                                                                      : given_.memory.front().get());
        prepared_for(where).launch(name, work_items, group_size, extras);
    }

    rill::kernel separate_kernel(const std::string& name, const rill::detail::target& where) {
        return prepared_for(where).separate_kernel(name);
    }

private:
    rill::detail::prepared_kernel prepared_for(const rill::detail::target& where) {
        rill::detail::use_prelude(description_, where.traits());
        std::vector<rill::detail::storage*> memory;
        for (const rill::detail::access& each : tracer_.recorded().accesses)
            memory.push_back(static_cast<rill::detail::storage*>(each.memory.get()));
        return {description_, tracer_.recorded(), std::move(memory), where, {given_.parameters, given_.memory}};
    }

    const inputs& given_;
    rill::detail::tracer tracer_{0};
    rill::detail::kernel_description description_;
};

} // namespace boost::compute::detail
