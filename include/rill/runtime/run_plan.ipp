#pragma once

#include <rill/runtime/call_recorder.hpp>
#include <rill/runtime/launch.hpp>
#include <rill/runtime/mailbox.hpp>
#include <rill/runtime/run_plan.hpp>

namespace rill::detail {

/// One run of a plan, with the scratch memory that it has borrowed.
class plan_run {
public:
    plan_run(const plan& planned, const target& where)
        : plan_(planned), where_(where), kernel_(planned.program, planned.traced, borrow_memory(), where) {}

    void take_steps() {
        std::size_t next = 0;
        try {
            for (; next < plan_.steps.size(); ++next) take(plan_.steps[next], is_followed(next));
        } catch (...) {
            if (next >= plan_.rescued_from) take(plan_.rescue, false);
            throw;
        }
    }

    void collect(void* result) const {
        if (mailbox_) mailbox_->collect(result, result_bytes_);
    }

private:
    /// The memory of each access.
    std::vector<storage*> borrow_memory() {
        std::vector<storage*> memory;
        memory.reserve(plan_.traced.accesses.size());
        for (const access& each : plan_.traced.accesses) memory.push_back(each.memory ? &real(*each.memory) : nullptr);
        return memory;
    }

    storage& real(memory_handle& memory) {
        if (!memory.is_temporary) return static_cast<storage&>(memory);
        for (const auto& [wanted, lent] : borrowed_)
            if (wanted == &memory) return *lent;
        const auto& wanted = static_cast<const temporary&>(memory);
        borrowed_.reserve(8);
        if (wanted.kind != scratch_kind::mailbox)
            return *borrowed_.emplace_back(&memory, where_.scratch(wanted.count, wanted.element_size, wanted.kind))
                        .second;
        result_bytes_ = wanted.count * wanted.element_size;
        return *borrowed_.emplace_back(&memory, mailbox_.emplace(where_, result_bytes_).memory()).second;
    }

    /// Whether the next command after a step is a launch. Any other would not know of the launch's errors.
    bool is_followed(std::size_t step) const {
        while (++step < plan_.steps.size() && std::holds_alternative<plan::set>(plan_.steps[step])) {
        }
        return step < plan_.steps.size() && std::holds_alternative<plan::launch>(plan_.steps[step]);
    }

    void take(const plan::step& any, bool is_followed) {
        if (const auto* launch = std::get_if<plan::launch>(&any)) {
            kernel_.launch(launch->kernel, launch->work_items, launch->group_size,
                           {.call_names = plan_.call_names, .is_followed = is_followed});
        } else if (const auto* set = std::get_if<plan::set>(&any)) {
            kernel_.change_number(set->number, set->bits);
        } else if (const auto* epochs = std::get_if<plan::take_epochs>(&any)) {
            auto& status = static_cast<scratch_block&>(real(*epochs->status));
            kernel_.change_number(epochs->number, bits_of(fresh_epochs(status, epochs->count)));
        } else if (const auto* clear = std::get_if<plan::clear>(&any)) {
            where_.zero(real(*clear->memory), 0, clear->bytes);
        } else if (const auto* copy = std::get_if<plan::copy>(&any)) {
            where_.copy(real(*copy->from), copy->from_offset, real(*copy->to), copy->to_offset, copy->bytes);
        }
    }

    /// Status words are cleared only when they are new, or when their epochs run out.
    std::uint32_t fresh_epochs(scratch_block& status, std::size_t count) const {
        if (status.epoch == 0 || status.epoch + count > last_epoch(where_.traits())) {
            where_.zero(status, 0, status.bytes);
            status.epoch = 0;
        }
        return std::exchange(status.epoch, status.epoch + static_cast<std::uint32_t>(count)) + 1;
    }

    const plan& plan_;
    const target& where_;
    std::vector<std::pair<const memory_handle*, scratch_pool::lease>> borrowed_;
    std::optional<mailbox> mailbox_;
    std::size_t result_bytes_ = 0;
    prepared_kernel kernel_;
};

RILL_BODY void run_plan(const plan& planned, const target& where, void* result) {
    if (call_recorder* const loop = call_recorder::active()) {
        loop->begin_call(where).add(planned);
        if (result || !loop->has_call()) record_plan(planned, where, result);
        return;
    }
    if (where.state().takes_plans) return where.state().takes_plans(planned);
    plan_run run(planned, where);
    run.take_steps();
    run.collect(result);
}

RILL_BODY std::size_t broken_group_limit(const plan& planned, const target& where) {
    if (where.state().takes_plans) return 0;
    const std::shared_ptr<built_program> program = prepared_kernel::program_of(planned.program, planned.traced, where);
    std::size_t broken = 0;
    for (const plan::step& each : planned.steps) {
        const auto* const launch = std::get_if<plan::launch>(&each);
        const std::size_t limit = launch ? program->group_limit(launch->kernel, where.state().id) : 0;
        if (launch && limit < launch->group_size && (broken == 0 || limit < broken)) broken = limit;
    }
    return broken;
}

RILL_BODY void record_plan(const plan& planned, const target& where, const void* result) {
    if (result) call_recorder::active()->after_wait();
    call_recorder::active()->take(planned, where);
}

} // namespace rill::detail
