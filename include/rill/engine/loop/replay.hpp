// Enqueues further steps of a loop's cycle: fused, or call by call.
#pragma once

#include <rill/engine/loop/fusion.hpp>
#include <rill/engine/loop/step_recorder.hpp>
#include <rill/runtime/pinned.hpp>
#include <rill/runtime/plan_run.hpp>

#include <cmath>

namespace rill::detail {

/// A call that a loop enqueues again and again.
class replayed_call {
public:
    explicit replayed_call(const recorded_call& recorded) : planned_(recorded.planned), name_(recorded.name) {}

    /// Its kernels then do nothing once `condition` has been false. See `emit/stage_writer.hpp`.
    void put_behind_gate(const shared_memory& gate, const shared_memory& condition) {
        ready_.reset();
        trace& traced = planned_.traced;
        const auto add_pointer = [&](const char* name, const access& used) {
            planned_.program.fill(name, pointer_argument{traced.accesses.size(), used.type});
            traced.accesses.push_back(used);
        };
        add_pointer("gate", {gate, type_of<std::uint32_t>(), 0, 0, {}, access::uses::unchecked});
        add_pointer("gate_condition", {condition, type_of<bool>(), 0, 0, {}, access::uses::read});
        gate_side_ = traced.numbers.size();
        for (const char* name : {"gate_side", "gate_step"}) {
            planned_.program.fill(name, number_argument{traced.numbers.size(), type_of<std::uint32_t>()});
            traced.numbers.push_back({0, type_of<std::uint32_t>(), false});
        }
    }

    /// A short call stays ready for the next step. A long one would hardly gain, and gives back its scratch memory.
    void enqueue(const target& where, std::size_t step, std::size_t in_batch) {
        const call_scope call(name_);
        if (where.state().takes_plans) return run_plan(planned_, where);
        if (ready_) ready_->rewind();
        else ready_ = std::make_unique<plan_run>(planned_, where);
        if (gate_side_)
            ready_->change_number(*gate_side_, step % 2), ready_->change_number(*gate_side_ + 1, in_batch + 1);
        ready_->run();
        if (planned_.positions > profile_of(where).tuned.most_fused_size) ready_.reset();
    }

private:
    plan planned_;
    const char* name_;
    std::optional<std::size_t> gate_side_; ///< among the trace's numbers. The next is the gate's step
    std::unique_ptr<plan_run> ready_;
};

class loop_replay {
public:
    /// Which step of a batch found the condition false: the larger word is one more than its number, or zero if none
    /// did.
    using stop_words = std::array<std::uint32_t, 2>;

    loop_replay(loop_cycle cycle, const target& where, bool may_fuse) : cycle_(cycle), where_(where) {
        if (cycle[0].condition) stop_ = where.scratch(1, sizeof(stop_words));
        if (may_fuse) fused_ = loop_fuser::fuse(cycle, stop_, where);
        for (std::size_t turn = 0; !fused_ && turn < cycle.size(); ++turn)
            calls_.emplace_back(cycle[turn].calls.begin(), cycle[turn].calls.end());
    }

    bool has_condition() const { return stop_ != nullptr; }
    bool is_fused() const { return fused_.has_value(); }

    /// From now on, the device skips the steps that follow a false condition.
    void watch_condition() {
        where_.zero(*stop_, 0, sizeof(stop_words));
        for (std::size_t turn = 0; turn < calls_.size(); ++turn)
            for (replayed_call& each : calls_[turn]) each.put_behind_gate(stop_, condition_before(cycle_, turn));
    }

    /// How many steps to enqueue at once, after `done` of them. The host follows a batch with a condition only once
    /// that has ended. Call by call, each batch costs a read and the last one wastes launches, and the square root of
    /// `done` balances the two.
    std::size_t batch_after(std::size_t done) const {
        if (!has_condition()) return fused_ ? fused_->most_steps : 1;
        return fused_ ? std::min(fused_->most_steps, std::max<std::size_t>(16, done / 8))
                      : std::clamp<std::size_t>(static_cast<std::size_t>(std::sqrt(static_cast<double>(done))), 1, 16);
    }

    void enqueue(std::size_t steps) {
        if (fused_) {
            const call_scope call("iterate");
            run_plan(fused_->of(steps, enqueued_ % cycle_.size()), where_);
        } else {
            for (std::size_t k = 0; k < steps; ++k)
                for (replayed_call& each : calls_[(enqueued_ + k) % cycle_.size()])
                    each.enqueue(where_, enqueued_ + k, k);
        }
        enqueued_ += steps;
    }

    /// For a loop with a condition: tells where the latest batch stops, if it does.
    class stop_reader {
    public:
        explicit stop_reader(const loop_replay& loop) {
            // NVIDIA's driver would wait at once for a read into memory that is not pinned.
            if (loop.where_.traits().has_host_buffers) {
                pinned_ = pinned_block(loop.where_, sizeof own_);
                words_ = static_cast<stop_words*>(pinned_->mapped.get());
            }
            read_ = loop.where_.start_read(*loop.stop_, 0, sizeof own_, words_);
            loop.where_.queue().flush();
        }

        stop_reader(const stop_reader&) = delete;
        stop_reader& operator=(const stop_reader&) = delete;

        ~stop_reader() {
            ignoring_errors([&] { read_.wait(); });
        }

        bool has_ended() const { return read_.status() <= CL_COMPLETE; }

        /// Waits. None if all steps of the batch ran, and else how many did.
        std::optional<std::size_t> steps_run() const {
            read_.wait();
            const std::uint32_t stop = *std::max_element(words_->begin(), words_->end());
            return stop ? std::optional<std::size_t>(stop - 1) : std::nullopt;
        }

    private:
        scratch_pool::lease pinned_;
        stop_words own_{}, *words_ = &own_;
        event read_;
    };

private:
    loop_cycle cycle_;
    const target& where_;
    scratch_pool::lease stop_;
    std::optional<fused_loop> fused_;
    std::vector<std::vector<replayed_call>> calls_; ///< by turn
    std::size_t enqueued_ = 0;
};

} // namespace rill::detail
