// Carries the errors that only the device can see to the threads that must hear of them, without a wait of its own.
//
// A launch that can meet one has a report. Memory remembers the work whose results it holds, and passes that on to what
// is computed from it. Each wait looks at the reports of the launches that have ended. An error is thrown once to the
// thread that caused it, and once to any other that uses its results.
#pragma once

#include <rill/core/lists.hpp>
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
    bool reads_ahead = false;              ///< as a find does, which may run on positions that turn out not to count
    std::vector<const char*> call_names{}; ///< see `plan::call_names`
};

/// The first error of one call.
struct device_error {
    std::string message;
    std::uint64_t call;
    std::thread::id cause;                  ///< the thread that made the call
    std::uint64_t position_ahead;           ///< where it was met, if its launch reads ahead, and else zero
    std::vector<std::thread::id> owed = {}; ///< the threads whose next wait must throw it
    std::vector<std::thread::id> told = {}; ///< the threads to which it has been thrown
    bool was_thrown = false, was_printed = false;
    bool is_excused = false; ///< it lies behind a find's first hit, so it does not count

    bool is_news_to(std::thread::id thread) const;

    bool is_owed_to(std::thread::id thread) const { return contains(owed, thread); }
};

/// A command whose results may be wrong, by an error of its own or of the work that it follows. It is *settled* once
/// all of those reports have been read.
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
    void note(std::span<storage* const> touched, std::size_t written, checked_launch* launch);

    /// Frees the reports of the oldest launches, if those have ended.
    void settle_oldest();

    /// Throws the errors that the caller is owed, as one with a line for each.
    void throw_owed();

    /// For a wait that cannot throw. The errors are still owed.
    void print_owed();

    /// Waits for all launches with reports. True if there is an error that no thread has heard of, which is printed.
    bool print_unheard();

    /// Drops the error that the current call has met behind `position` while it read ahead.
    void excuse_behind(std::size_t position);

private:
    static bool is_news(const doubtful_work& work, std::thread::id thread);

    static bool is_of(const device_error& known, std::uint64_t call, std::thread::id thread) {
        return known.call == call && known.cause == thread && !known.is_excused;
    }

    static void add(doubtful_work& work, const std::shared_ptr<device_error>& found);

    /// Collects the errors of the work's sources, and its own if its launch has ended. Gives whether it is then
    /// settled.
    bool settle(doubtful_work& work);

    void settle_all();

    [[gnu::cold]] std::shared_ptr<device_error> error_of(const doubtful_work& work, const noted_fault& found);

    void drop_reported_errors();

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

    /// Arranges that the log forgets the calling thread when that ends, since a later thread may get the same id.
    void forget_at_thread_end();

    std::mutex mutex_;
    std::atomic<bool> is_idle_ = true; ///< there is nothing to settle or to throw
    std::deque<std::shared_ptr<doubtful_work>> unsettled_;
    std::vector<std::shared_ptr<device_error>> errors_;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/error_log.ipp>
#endif
