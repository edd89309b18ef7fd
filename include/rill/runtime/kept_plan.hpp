// Lets a call whose size is on the device reuse the plan of the last call of its kind, with its own memory.
//
// Such a plan is slow to make, since it has formulas for its launches and covers every size up to the capacity. It
// seldom changes, since it depends only on that capacity.
#pragma once

#include <rill/runtime/call_recorder.hpp>
#include <rill/runtime/plan_run.hpp>

namespace rill::detail {

/// The look-up for one call: fill in `signature()`, and then call `run` if `find` succeeds, or else `run_and_keep`.
class kept_plan {
public:
    /// Whether the call's plan may be kept. A signature describes a trace fully only if that has no spans, rows or
    /// strided windows.
    static bool suits(const trace& traced, const target& where) {
        return is_plain(traced) && !where.state().takes_plans;
    }

    kept_plan(std::uint64_t planner, const trace& traced, const target& where) : where_(where) {
        signature_.add_words(planner, traced.authors, traced.instructions.size());
        place_ = where.programs().plans().at<place>(signature_.work);
        signature_.work.reserve(traced.instructions.size() * sizeof(instruction) + 2048);
        signature_.memory.reserve(16), signature_.operands.reserve(16);
    }

    /// The caller adds all that its plan depends on.
    call_signature& signature() { return signature_; }

    /// Whether the plan that is kept is the one for that signature.
    bool find() {
        const auto& operands = signature_.operands;
        signature_.add_words(where_.state().own_tuning.get());
        for (memory_handle* const each : operands) {
            const auto is_beside = [&](const memory_handle* other) { return other->shares_allocation_with(*each); };
            signature_.add_words(each->bytes, index_in(operands, each),
                                 first_where(operands, is_beside) - operands.begin());
        }
        const std::lock_guard lock(place_->mutex);
        found_ = place_->latest;
        return found_ && found_->work == signature_.work;
    }

    void run(void* result) const {
        std::vector<storage*> memory(found_->operands.size());
        for (std::size_t k = 0; k < memory.size(); ++k)
            if (const std::size_t index = found_->operands[k]; index != no_operand)
                memory[k] = &static_cast<storage&>(*signature_.operands[index]);
        plan_run(found_->planned, where_, std::move(memory)).run(result);
    }

    /// Runs a new plan, and keeps it if a later call could use it. The kept plan holds only descriptions of its
    /// operands, so it keeps no memory alive.
    void run_and_keep(plan planned, void* result) {
        plan_run(planned, where_).run(result);
        const auto is_copy = [](const plan::step& each) { return std::holds_alternative<plan::copy>(each); };
        if (!is_plain(planned.traced) || has_any(planned.steps, is_copy)) return;

        std::vector<shared_memory> descriptions(signature_.operands.size());
        std::vector<std::size_t> operands;
        for (access& each : planned.traced.accesses) {
            const bool is_operand = each.memory && !each.memory->is_temporary;
            const std::size_t index = is_operand ? index_in(signature_.operands, each.memory.get()) : no_operand;
            operands.push_back(index);
            if (!is_operand) continue;
            if (index == descriptions.size()) return;
            if (!descriptions[index]) descriptions[index] = std::make_shared<memory_handle>(*each.memory);
            each.memory = descriptions[index];
        }
        const auto made = std::make_shared<const entry>(
            entry{std::move(signature_.work), where_.state().own_tuning, std::move(planned), std::move(operands)});
        const std::lock_guard lock(place_->mutex);
        place_->latest = made;
    }

private:
    static constexpr std::size_t no_operand = SIZE_MAX;

    struct entry {
        std::string work;
        std::shared_ptr<const tuning> tuned; ///< so that no other tuning gets its address
        plan planned;
        std::vector<std::size_t> operands; ///< for each access
    };

    struct place {
        std::mutex mutex;
        std::shared_ptr<const entry> latest;
    };

    static bool is_plain(const trace& traced) {
        const auto has_pattern = [](const access& each) { return each.cells || each.rows != 0; };
        return !traced.has_spans && !traced.nests && traced.ledgers.empty() && traced.row_length == 0 &&
               !has_any(traced.accesses, has_pattern);
    }

    const target& where_;
    call_signature signature_;
    std::shared_ptr<place> place_;
    std::shared_ptr<const entry> found_;
};

} // namespace rill::detail
