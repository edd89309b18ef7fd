// Enqueues further steps of a loop's cycle: fused, or call by call.
#pragma once

#include <rill/engine/loop/fusion.hpp>
#include <rill/engine/loop/step_recorder.hpp>
#include <rill/runtime/pinned.hpp>

namespace rill::detail {

class loop_replay {
public:
    /// Which step of a batch found the condition false: the larger word is one more than its number, or zero if none
    /// did.
    using stop_words = std::array<std::uint32_t, 2>;

    loop_replay(loop_cycle cycle, const target& where, bool may_fuse) : cycle_(cycle), where_(where) {
        if (cycle[0].condition) {
            stop_ = where.scratch(1, sizeof(stop_words));
            where.zero(*stop_, 0, sizeof(stop_words));
        }
        if (may_fuse) fused_ = loop_fuser::fuse(cycle, stop_, where);
        for (std::size_t turn = 0; stop_ && !fused_ && turn < cycle.size(); ++turn) gated_.push_back(gated_calls(turn));
    }

    bool has_condition() const { return stop_ != nullptr; }

    /// How many steps to enqueue at once, when `done` are behind. The host follows a batch with a condition only once
    /// that has ended, and the launches after the last step are wasted, so those batches stay short.
    std::size_t batch_after(std::size_t done) const {
        if (!has_condition()) return fused_ ? fused_->most_steps : 1;
        return fused_ ? std::min(fused_->most_steps, std::max<std::size_t>(16, done / 8))
                      : std::clamp<std::size_t>(done / 8, 1, 16);
    }

    void enqueue(std::size_t steps) {
        if (fused_) {
            const call_scope call("iterate");
            run_plan(fused_->of(steps, enqueued_ % cycle_.size()), where_);
        } else {
            for (std::size_t k = 0; k < steps; ++k) enqueue_step(enqueued_ + k, k);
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

        /// Waits. None if all steps of the batch ran, and else how many did.
        std::optional<std::size_t> steps_run() const {
            read_.wait();
            const std::uint32_t stop = std::ranges::max(*words_);
            return stop ? std::optional<std::size_t>(stop - 1) : std::nullopt;
        }

    private:
        scratch_pool::lease pinned_;
        stop_words own_{}, *words_ = &own_;
        event read_;
    };

private:
    /// The last two numbers of each plan are then `$gate_side` and `$gate_step`.
    std::vector<recorded_call> gated_calls(std::size_t turn) const {
        std::vector<recorded_call> calls = cycle_[turn].calls;
        for (recorded_call& each : calls) {
            trace& traced = each.planned.traced;
            const auto add_pointer = [&](const char* name, const access& used) {
                each.planned.program.fill(name, pointer_argument{traced.accesses.size(), used.type});
                traced.accesses.push_back(used);
            };
            add_pointer("gate", {stop_, type_of<std::uint32_t>(), 0, 0, {}, access::uses::unchecked});
            add_pointer("gate_condition",
                        {condition_before(cycle_, turn), type_of<bool>(), 0, 0, {}, access::uses::read});
            for (const char* name : {"gate_side", "gate_step"}) {
                each.planned.program.fill(name, number_argument{traced.numbers.size(), type_of<std::uint32_t>()});
                traced.numbers.push_back({0, type_of<std::uint32_t>(), false});
            }
        }
        return calls;
    }

    void enqueue_step(std::size_t step, std::size_t in_batch) {
        if (!has_condition()) return run_calls(cycle_[step % cycle_.size()].calls, where_);
        std::vector<recorded_call>& calls = gated_[step % cycle_.size()];
        for (recorded_call& each : calls) {
            const auto end = each.planned.traced.numbers.end();
            end[-2].bits = step % 2, end[-1].bits = in_batch + 1;
        }
        run_calls(calls, where_);
    }

    loop_cycle cycle_;
    const target& where_;
    scratch_pool::lease stop_;
    std::optional<fused_loop> fused_;
    std::vector<std::vector<recorded_call>> gated_; ///< by turn
    std::size_t enqueued_ = 0;
};

} // namespace rill::detail
