#pragma once

#include <rill/device/named_fold.hpp>
#include <rill/device/prelude.hpp>
#include <rill/emit/words.hpp>
#include <rill/engine/meta_kernel.hpp>

namespace rill {

RILL_BODY meta_kernel::meta_kernel(kernel_text text) { append(text); }

RILL_BODY void meta_kernel::run(std::string_view name, std::size_t work_items, std::size_t group_size,
                                detail::optional_queue queue) {
    if (group_size == 0) group_size = fold_group_size_;
    if (!folds_.empty() && group_size != fold_group_size_)
        detail::refuse("the kernel ", name, " cannot run in groups of ", group_size, ", since $", folds_[0].name,
                       " is for groups of ", fold_group_size_);
    if (group_size != 0 && work_items % group_size != 0)
        detail::refuse("the kernel ", name, " cannot run ", work_items, " work-items in groups of ", group_size);
    const detail::call_scope call("meta_kernel::run");
    const detail::target where = tracer_.target_for(queue);
    detail::plan planned = plan_for(where.traits());
    planned.steps.emplace_back(detail::plan::launch{name, work_items, group_size});
    detail::run_plan(planned, where);
}

RILL_BODY std::string meta_kernel::source(detail::optional_queue queue) const {
    const detail::target where = tracer_.target_for(queue);
    return detail::source_of(plan_for(where.traits()), where.traits());
}

RILL_BODY meta_kernel& meta_kernel::fill(std::string_view name, const detail::filling& with) {
    if (!detail::is_identifier(name) || name == "parameters" || name == "arguments")
        detail::refuse('\'', name,
                       "' cannot name a hole: it must be an identifier other than parameters and arguments");
    if (description_.find(name)) detail::refuse("the hole $", name, " is filled twice");
    description_.fill(name, with);
    return *this;
}

RILL_BODY meta_kernel& meta_kernel::add_fold(std::string_view name, std::size_t group_size,
                                             const detail::traced_function& op, bool scans) {
    if (group_size == 0 || group_size > UINT16_MAX)
        detail::refuse("the fold $", name, " cannot be for groups of ", group_size, " work-items");
    if (!folds_.empty() && group_size != fold_group_size_)
        detail::refuse("the fold $", name, " is for groups of ", group_size, ", but $", folds_[0].name,
                       " is for groups of ", fold_group_size_);
    fill(name, {kinds::primitive});
    folds_.push_back({std::string(name), detail::opening_of_fold(name, group_size), op, scans});
    fold_group_size_ = group_size;
    return *this;
}

RILL_BODY detail::plan meta_kernel::plan_for(const detail::device_traits& traits) const {
    detail::plan planned({}, tracer_.recorded());
    detail::kernel_description& kernel = planned.program;
    detail::use_prelude(kernel, traits);
    for (const group_fold& each : folds_)
        detail::use_named_fold(kernel, traits,
                               {each.name, kernel_text(each.opening), each.op, fold_group_size_, each.scans});
    kernel.texts.insert(kernel.texts.end(), description_.texts.begin(), description_.texts.end());
    for (const detail::hole& each : description_.holes) kernel.fill(description_.name_of(each), each);
    return planned;
}

} // namespace rill
