// Runs a loop's body on the host, to record a step or to compare it with one that was recorded.
#pragma once

#include <rill/engine/loop/step.hpp>
#include <rill/range/scalar.hpp>
#include <rill/runtime/run_plan.hpp>

namespace rill::detail {

using loop_body = std::function<scalar<bool>()>;

[[noreturn, gnu::cold]] inline void refuse_body(const char* fault, const char* advice) {
    const char* const call = call_scope::current_name();
    refuse("iterate: the body ", fault, *call ? ", in a call of " : "", call, ". ", advice);
}

[[noreturn]] inline void refuse_changing_body() {
    refuse_body("did something else in a later step",
                "From step to step, it may only swap vectors, and assign the scalars and ranges that its calls give. "
                "Keep a counter on the device, as in `turn = turn + 1` on a rill::scalar");
}

[[noreturn]] inline void refuse_waiting_body() {
    refuse_body("waits for the device", "Use the algorithms of rill::async, and return a scalar<bool> to end the loop");
}

inline void run_calls(const std::vector<recorded_call>& calls, const target& where) {
    for (const recorded_call& each : calls) {
        const call_scope call(each.name);
        run_plan(each.planned, where);
    }
}

/// It lends a body its scalars and scratch memory from blocks of its own, always the first that is free. So after a few
/// steps the very same memory comes up again, and a step needs no renaming to be run in the place of a later one.
class step_recorder {
public:
    /// None if the body did what no plan describes. Its calls have then been run, and so are those of all later steps.
    std::optional<loop_step> record(const loop_body& body) {
        step_ = {.calls = {}, .condition = {}, .lent = lent_blocks()};
        try {
            run_body(body);
        } catch (...) {
            give_up();
            throw;
        }
        if (step_.calls.empty()) give_up();
        if (has_given_up_) return {};
        step_.condition = unowned(condition_.cell().memory);
        for (const bool each : lent_blocks()) step_.lent.push_back(each);
        return std::move(step_);
    }

    /// Refuses a body that does not do what `expected` did.
    void compare(const loop_body& body, const loop_step& expected) {
        const scoped_value comparing(expected_, &expected);
        next_call_ = 0;
        run_body(body);
        const shared_storage& cell = condition_.cell().memory;
        if (next_call_ != expected.calls.size() || cell != expected.condition || (!cell && !condition_.get()))
            refuse_changing_body();
    }

    /// From now on, calls are run as they are made.
    void give_up() {
        const scoped_value unobserved(this_thread().observer, nullptr);
        has_given_up_ = true;
        if (!step_.calls.empty()) run_calls(std::exchange(step_.calls, {}), where());
        blocks_.clear();
    }

    /// The condition of the latest step. It is held until the next step has ended, so that step cannot reuse its
    /// memory.
    const scalar<bool>& condition() const { return condition_; }

    /// The queue of the first call, if there has been one.
    const command_queue& queue() const { return queue_; }
    target where() const { return {queue_, nullptr}; }

private:
    struct block {
        scratch_pool::lease memory;
        std::size_t bytes;
        cl_command_queue queue;
    };

    void run_body(const loop_body& body) {
        const auto on_command = [this] { before_command(); };
        const auto on_wait = [] { refuse_waiting_body(); };
        const auto on_call = [this](const target& where) -> call_signature& { return begin_call(where); };
        const auto is_known = [this] { return has_call(); };
        const auto on_plan = [this](const plan& planned, const target& where) { take(planned, where); };
        const auto lender = [this](const target& where, std::size_t bytes, scratch_kind kind) {
            return lend(where, bytes, kind);
        };
        call_recorder calls{{on_command, on_wait}, on_call, is_known, on_plan, lender};
        const scoped_value observed(this_thread().observer, &calls);
        condition_ = body();
    }

    std::vector<bool> lent_blocks() const {
        std::vector<bool> lent(most_compared_blocks);
        for (std::size_t k = 0; k < std::min(blocks_.size(), lent.size()); ++k)
            lent[k] = blocks_[k].memory.use_count() > 1;
        return lent;
    }

    /// A pointer that does not own a block, so that a recorded step does not make it look in use.
    shared_memory unowned(const shared_memory& memory) const {
        const bool is_block = has_any(blocks_, [&](const block& each) { return each.memory == memory; });
        return is_block ? shared_memory(shared_memory(), memory.get()) : memory;
    }

    void before_command() {
        if (expected_) refuse_changing_body();
        give_up();
    }

    call_signature& begin_call(const target& where) {
        if (!queue_) queue_ = where.queue();
        signature_.work.clear(), signature_.memory.clear(), signature_.operands.clear();
        signature_.add_words(where.queue().get(), call_scope::current_name());
        return signature_;
    }

    bool has_call() {
        if (!expected_) return false;
        if (next_call_ == expected_->calls.size() || signature_ != expected_->calls[next_call_++].signature)
            refuse_changing_body();
        return true;
    }

    /// Records a call. A `meta_kernel` ends the recording, since it cannot be skipped and its text need not outlive the
    /// call. So does a call on another queue.
    void take(const plan& planned, const target& where) {
        if (!planned.program.is_from_engine || where.queue() != queue_) give_up();
        if (has_given_up_) {
            const scoped_value unobserved(this_thread().observer, nullptr);
            return run_plan(planned, where);
        }
        plan& kept = step_.calls.emplace_back(signature_, planned, call_scope::current_name()).planned;
        for (access& each : kept.traced.accesses) each.memory = unowned(each.memory);
        for (plan::step& each : kept.steps)
            if (auto* copy = std::get_if<plan::copy>(&each))
                copy->from = unowned(copy->from), copy->to = unowned(copy->to);
    }

    scratch_pool::lease lend(const target& where, std::size_t bytes, scratch_kind kind) {
        for (const block& each : blocks_)
            if (each.memory.use_count() == 1 && each.memory->kind == kind && each.bytes == bytes &&
                each.queue == where.queue().get())
                return each.memory;
        const scoped_value unobserved(this_thread().observer, nullptr);
        scratch_pool::lease made = where.scratch(bytes, 1, kind);
        if (has_given_up_) return made;
        if (homes_.empty() || homes_.back().get() != &where.home()) homes_.push_back(where.home().shared_from_this());
        blocks_.push_back({made, bytes, where.queue().get()});
        return made;
    }

    static constexpr std::size_t most_compared_blocks = 256;

    std::vector<std::shared_ptr<context_state>> homes_; ///< outlive their blocks
    std::vector<block> blocks_;
    command_queue queue_;
    scalar<bool> condition_;
    call_signature signature_;
    loop_step step_;
    const loop_step* expected_ = nullptr;
    std::size_t next_call_ = 0;
    bool has_given_up_ = false;
};

} // namespace rill::detail
