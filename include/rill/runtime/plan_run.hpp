// A plan bound to a queue, with its program and the scratch memory that it has borrowed.
#pragma once

#include <rill/runtime/launch.hpp>
#include <rill/runtime/mailbox.hpp>
#include <rill/runtime/plan.hpp>

namespace rill::detail {

class plan_run {
public:
    /// Where `given` has memory for an access, that takes the place of the plan's.
    plan_run(const plan& planned, const target& where, std::vector<storage*> given = {})
        : plan_(planned), where_(where),
          kernel_(planned.program, planned.traced, borrow_memory(std::move(given)), where) {}

    /// If the plan has a result for the host, this waits and writes it to `result`.
    void run(void* result = nullptr) {
        std::size_t next = 0;
        try {
            for (; next < plan_.steps.size(); ++next) take(plan_.steps[next], is_followed(next));
        } catch (...) {
            if (next >= plan_.rescued_from) take(plan_.rescue, false);
            throw;
        }
        if (mailbox_) mailbox_->collect(result, result_bytes_);
    }

    /// Undoes what the steps have set, so that they can be taken again.
    void rewind() {
        for (const plan::step& each : plan_.steps)
            if (const auto* set = std::get_if<plan::set>(&each))
                change_number(set->number, plan_.traced.numbers[set->number].bits);
    }

    /// The number must be one that cannot be a literal.
    void change_number(std::size_t number, std::uint64_t bits) { kernel_.change_number(number, bits); }

private:
    /// The memory of each access.
    std::vector<storage*> borrow_memory(std::vector<storage*> memory) {
        const std::vector<access>& accesses = plan_.traced.accesses;
        memory.resize(accesses.size());
        for (std::size_t k = 0; k < accesses.size(); ++k)
            if (!memory[k] && accesses[k].memory) memory[k] = &real(*accesses[k].memory);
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

    /// Whether the next command after a step is a launch, which can share its error report. Before any other command
    /// the report must be logged, so that the command inherits its errors.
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

} // namespace rill::detail
