// Carries the errors that only the device can see to the threads that must hear of them, without a wait of its own.
//
// A launch that can meet one has a report. Memory remembers the work whose results it holds, and passes that on to what
// is computed from it. Each wait looks at the reports of the launches that have ended. An error is thrown once to the
// thread that caused it, and once to any other that uses its results.
#pragma once

#include <rill/runtime/call_scope.hpp>
#include <rill/runtime/error_report.hpp>
#include <rill/runtime/storage.hpp>

#include <cstdio>
#include <deque>
#include <span>
#include <thread>

namespace rill::detail {

/// A launch with a report.
struct checked_launch {
    std::unique_ptr<error_report> report;
    std::weak_ptr<report_pool> pool;
    event done;
    bool reads_ahead = false; ///< as a find does, which may run on positions that turn out not to count
};

/// The first error of one call.
struct device_error {
    std::string message;
    std::uint64_t call;
    std::thread::id cause;
    std::uint64_t position_ahead; ///< where it was met, if its launch reads ahead, and else zero
    std::vector<std::thread::id> owed = {}, told = {};
    bool was_thrown = false, was_printed = false, is_excused = false;

    bool is_news_to(std::thread::id thread) const {
        return !is_excused && std::find(told.begin(), told.end(), thread) == told.end();
    }

    bool is_owed_to(std::thread::id thread) const { return std::find(owed.begin(), owed.end(), thread) != owed.end(); }
};

/// A command whose results may be wrong, by an error of its own or of the work that it follows.
struct doubtful_work {
    std::thread::id thread;
    std::uint64_t call = 0, first_position = 0;
    std::string call_name;
    checked_launch launch;                               ///< has no report once that has been read
    std::vector<std::shared_ptr<doubtful_work>> sources; ///< those that are not settled
    std::vector<std::shared_ptr<device_error>> errors;

    bool is_settled() const { return !launch.report && sources.empty(); }
};

/// It is thread-safe.
class error_log {
public:
    /// Notes a command that has just been enqueued. The first `written` of `touched` hold its results. `launch` may be
    /// null. The caller holds the launch lock.
    [[gnu::noinline]] void note(std::span<storage* const> touched, std::size_t written, checked_launch* launch) {
        const std::lock_guard lock(mutex_);
        auto work = std::make_shared<doubtful_work>();
        if (wait_mode_scope::current() != wait_mode::helps) work->thread = std::this_thread::get_id();
        for (storage* each : touched) {
            if (!each->doubt) continue;
            if (is_news(*each->doubt, work->thread)) work->sources.push_back(each->doubt);
            else if (each->doubt->errors.empty()) each->doubt.reset();
        }
        if (launch) {
            work->launch = std::move(*launch);
            work->call = call_scope::current().number();
            work->first_position = call_scope::current().first_position;
            work->call_name = call_scope::current_name();
        }
        if (work->is_settled()) {
            work.reset();
        } else {
            unsettled_.push_back(work);
            is_idle_ = false;
            forget_at_thread_end();
        }
        for (storage* each : touched.first(written)) each->doubt = work;
    }

    /// Frees the reports of the oldest launches, if those have ended.
    void settle_oldest() {
        if (is_idle_) return;
        const std::lock_guard lock(mutex_);
        while (!unsettled_.empty() && settle(*unsettled_.front())) unsettled_.pop_front();
    }

    /// Throws the errors that the caller is owed, as one with a line for each.
    void throw_owed() {
        constexpr std::size_t most_named = 4;
        if (is_idle_) return;
        const std::lock_guard lock(mutex_);
        settle_all();
        const auto self = std::this_thread::get_id();
        std::string message;
        std::size_t found = 0;
        for (const auto& each : errors_) {
            if (std::erase(each->owed, self) == 0) continue;
            each->told.push_back(self);
            each->was_thrown = true;
            if (++found <= most_named) message += concat(found > 1 ? "\n" : "", each->message);
        }
        tidy();
        if (found > most_named) message += concat("\nrill: later calls that failed too: ", found - most_named);
        if (!message.empty()) throw error(message);
    }

    /// For a wait that cannot throw. The errors are still owed.
    void print_owed() {
        print_if([](const device_error& each) { return each.is_owed_to(std::this_thread::get_id()); });
    }

    /// Waits for all launches with reports. True if there is an error that no thread has heard of, which is printed.
    bool print_unheard() {
        if (std::unique_lock lock(mutex_); !unsettled_.empty())
            for (const auto& each : unsettled_)
                if (each->launch.report) clWaitForEvents(1, &each->launch.done.get());
        is_idle_ = false;
        return print_if([](const device_error& each) { return !each.was_thrown && !each.is_excused; });
    }

    /// Drops the error that the current call has met behind `position` while it read ahead.
    void excuse_behind(std::size_t position) {
        if (is_idle_) return;
        const std::lock_guard lock(mutex_);
        settle_all();
        for (const auto& each : errors_) {
            if (!is_of(*each, call_scope::current().number(), std::this_thread::get_id())) continue;
            if (each->position_ahead <= position) continue;
            each->is_excused = true;
            each->owed.clear();
        }
    }

private:
    static bool is_news(const doubtful_work& work, std::thread::id thread) {
        const auto matters = [&](const auto& each) { return each->is_news_to(thread); };
        return !work.is_settled() || std::any_of(work.errors.begin(), work.errors.end(), matters);
    }

    static bool is_of(const device_error& known, std::uint64_t call, std::thread::id thread) {
        return known.call == call && known.cause == thread && !known.is_excused;
    }

    static void add(doubtful_work& work, const std::shared_ptr<device_error>& found) {
        if (std::find(work.errors.begin(), work.errors.end(), found) == work.errors.end()) work.errors.push_back(found);
        if (work.thread != std::thread::id() && found->is_news_to(work.thread) && !found->is_owed_to(work.thread))
            found->owed.push_back(work.thread);
    }

    /// Takes in what is known by now, and gives whether that is all.
    bool settle(doubtful_work& work) {
        for (const auto& source : work.sources)
            for (const auto& each : source->errors) add(work, each);
        std::erase_if(work.sources, [](const auto& source) { return source->is_settled(); });

        checked_launch& launch = work.launch;
        if (!launch.report) return work.is_settled();
        if (launch.report->shows_fault()) clWaitForEvents(1, &launch.done.get()); // its status may lag behind
        else if (launch.done.status() > event::complete) return false;
        if (const auto found = launch.report->read()) add(work, error_of(work, *found));
        else if (const auto pool = launch.pool.lock()) pool->give_back(std::move(launch.report));
        launch = {};
        return work.is_settled();
    }

    void settle_all() {
        for (const auto& each : unsettled_) settle(*each);
        std::erase_if(unsettled_, [](const auto& each) { return each->is_settled(); });
    }

    [[gnu::cold]] std::shared_ptr<device_error> error_of(const doubtful_work& work, const noted_fault& found) {
        for (const auto& each : errors_)
            if (is_of(*each, work.call, work.thread)) return each;
        const std::string message =
            concat("rill: ", work.call_name, work.call_name.empty() ? "" : ": ", found.what(work.first_position));
        return errors_.emplace_back(std::make_shared<device_error>(
            device_error{message, work.call, work.thread, work.launch.reads_ahead ? found.position : 0}));
    }

    void tidy() {
        std::erase_if(errors_, [](const auto& each) {
            return each.use_count() == 1 && each->owed.empty() && (each->was_thrown || each->is_excused);
        });
        const auto is_owed = [](const auto& each) { return !each->owed.empty(); };
        is_idle_ = unsettled_.empty() && std::none_of(errors_.begin(), errors_.end(), is_owed);
    }

    template <class Predicate>
    bool print_if(const Predicate& is_wanted) {
        if (is_idle_) return false;
        const std::lock_guard lock(mutex_);
        ignoring_errors([&] { settle_all(); });
        bool found = false;
        for (const auto& each : errors_) {
            if (!is_wanted(*each)) continue;
            found = true;
            if (!std::exchange(each->was_printed, true))
                static_cast<void>(std::fprintf(stderr, "%s\n", each->message.c_str()));
        }
        return found;
    }

    /// A later thread may get the same id.
    void forget_at_thread_end() {
        struct farewell {
            error_log& log;

            ~farewell() {
                if (fork_guard::is_child()) return;
                const auto self = std::this_thread::get_id();
                const std::lock_guard lock(log.mutex_);
                for (const auto& each : log.errors_) std::erase(each->owed, self), std::erase(each->told, self);
                for (const auto& each : log.unsettled_)
                    if (each->thread == self) each->thread = {};
            }
        };
        static thread_local const farewell last_act{*this};
    }

    std::mutex mutex_;
    std::atomic<bool> is_idle_ = true; ///< there is nothing to settle or to throw
    std::deque<std::shared_ptr<doubtful_work>> unsettled_;
    std::vector<std::shared_ptr<device_error>> errors_;
};

} // namespace rill::detail
