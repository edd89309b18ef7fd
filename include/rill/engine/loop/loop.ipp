#pragma once

#include <rill/engine/loop/loop.hpp>
#include <rill/engine/loop/replay.hpp>

#include <deque>

namespace rill::detail {

class loop_run {
public:
    loop_run(std::size_t most_steps, const loop_body& body) : most_(most_steps), body_(body) {}

    scalar<std::size_t> run() {
        while (done_ < most_) {
            std::optional<loop_step> step = recorder_.record(body_);
            if (step) {
                if (const loop_cycle cycle = cycle_closed_by(*step); !cycle.empty()) return replay(cycle);
                run_calls(steps_.emplace_back(std::move(*step)).calls, recorder_.where());
                if (steps_.size() == most_recorded_steps) give_up();
            }
            if (++done_ < most_ && !recorder_.condition().get(queue())) return done_;
        }
        return when_done();
    }

private:
    static constexpr std::size_t most_recorded_steps = 32;

    /// Building a kernel takes as long as thousands of launches, so a loop that is about to end gets none of its own.
    static constexpr std::size_t least_fused_steps = 4;

    /// Steps that have been enqueued.
    struct batch {
        batch(std::size_t count, const loop_replay& device) : steps(count), stop(device) {}

        std::size_t steps;
        loop_replay::stop_reader stop;
    };

    optional_queue queue() const { return recorder_.queue() ? optional_queue(recorder_.queue()) : optional_queue(); }

    /// The number of steps done, as a scalar whose `get` waits for the loop's work.
    scalar<std::size_t> when_done() const { return recorder_.queue() ? scalar(done_, queue()) : scalar(done_); }

    /// The steps since the latest one that `step` repeats, or none. A step that does new work on the memory of an
    /// earlier one shows a body that changes, which is refused. It may happen once, since the first step may start from
    /// other values.
    loop_cycle cycle_closed_by(const loop_step& step) {
        if (!step.condition && !recorder_.condition().get()) return {};
        bool has_old_memory = false;
        for (std::size_t k = steps_.size(); k-- > 0;) {
            if (!step.uses_the_memory_of(steps_[k])) continue;
            has_old_memory = true;
            if (!step.does_the_work_of(steps_[k])) continue;
            const loop_cycle cycle = loop_cycle(steps_).subspan(k);
            const auto is_alike = [&](const loop_step& each) { return !each.condition == !step.condition; };
            if (!has_only(cycle, is_alike)) refuse_changing_body();
            return cycle;
        }
        if (has_old_memory && std::exchange(has_changed_once_, true)) refuse_changing_body();
        return {};
    }

    /// Ends the recording, since no step has used the memory of an earlier one. That happens when the body keeps each
    /// step's scalar.
    void give_up() {
        const auto is_like_last = [&](const loop_step& each) { return each.does_the_work_of(steps_.back()); };
        if (count_where(steps_, is_like_last) == 1) refuse_changing_body();
        recorder_.give_up();
        steps_.clear();
    }

    /// The body has been called for the first step of the cycle, which has not been enqueued.
    scalar<std::size_t> replay(loop_cycle cycle) {
        const target where = recorder_.where();
        loop_replay device(cycle, where, most_ - done_ >= least_fused_steps);
        const std::size_t first = done_;
        const auto follow = [&](std::size_t steps) {
            for (const std::size_t end = done_ + steps; done_ < end; ++done_)
                if (done_ > first) recorder_.compare(body_, cycle[(done_ - first) % cycle.size()]);
        };
        std::size_t enqueued = done_;
        const auto enqueue = [&] {
            const std::size_t steps = std::min(device.batch_after(enqueued), most_ - enqueued);
            device.enqueue(steps);
            return enqueued += steps, steps;
        };

        if (!device.has_condition()) {
            while (done_ < most_) {
                const std::size_t steps = enqueue();
                if (steps > 1) where.queue().flush();
                follow(steps);
            }
            return when_done();
        }

        for (; !device.is_fused() && done_ < profile_of(where).tuned.most_awaited_steps; ++enqueued) {
            device.enqueue(1);
            follow(1);
            if (done_ == most_) return when_done();
            if (!recorder_.condition().get(queue())) return done_;
        }

        device.watch_condition();
        std::deque<batch> ahead;
        for (std::size_t confirmed = 0; done_ < most_;) {
            if (ahead.empty() && enqueued < most_) ahead.emplace_back(enqueue(), device);
            follow(std::exchange(confirmed, 0));
            if (ahead.empty()) break;
            // A second batch may be wasted, and helps only a device that lags behind the host.
            if (enqueued < most_ && !ahead.front().stop.has_ended()) ahead.emplace_back(enqueue(), device);
            if (const auto last_steps = ahead.front().stop.steps_run()) return follow(*last_steps), done_;
            confirmed = ahead.front().steps;
            ahead.pop_front();
        }
        return done_;
    }

    std::size_t most_, done_ = 0;
    const loop_body& body_;
    step_recorder recorder_;
    std::vector<loop_step> steps_;
    bool has_changed_once_ = false;
};

RILL_BODY scalar<std::size_t> run_loop(std::size_t most_steps, const std::function<scalar<bool>()>& body) {
    if (tracing()) refuse("iterate is for the host. In a device function, use `for (auto i : rill::loop(n))`");
    if (!call_recorder::active()) return loop_run(most_steps, body).run();

    // In another loop's body, each step is run as plain calls, which the outer loop records.
    for (std::size_t done = 1; done <= most_steps; ++done) {
        const scalar<bool> goes_on = body();
        if (goes_on.cell().memory)
            refuse("iterate: a loop with a condition waits, so it cannot stand in another's body");
        if (!goes_on.get()) return done;
    }
    return most_steps;
}

} // namespace rill::detail
