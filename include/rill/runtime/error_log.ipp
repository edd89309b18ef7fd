#pragma once

#include <rill/runtime/error_log.hpp>

namespace rill::detail {

RILL_BODY bool device_error::is_news_to(std::thread::id thread) const { return !is_excused && !contains(told, thread); }

[[gnu::noinline]] RILL_BODY void error_log::note(std::span<storage* const> touched, std::size_t written,
                                                 checked_launch* launch) {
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

RILL_BODY void error_log::settle_oldest() {
    if (is_idle_) return;
    const std::lock_guard lock(mutex_);
    while (!unsettled_.empty() && settle(*unsettled_.front())) unsettled_.pop_front();
}

RILL_BODY void error_log::throw_owed() {
    constexpr std::size_t most_named = 4;
    if (is_idle_) return;
    const std::lock_guard lock(mutex_);
    settle_all();
    const auto self = std::this_thread::get_id();
    std::string message;
    std::size_t found = 0;
    for (const auto& each : errors_) {
        if (!erase_equal(each->owed, self)) continue;
        each->told.push_back(self);
        each->was_thrown = true;
        if (++found <= most_named) message += concat(found > 1 ? "\n" : "", each->message);
    }
    drop_reported_errors();
    if (found > most_named) message += concat("\nrill: later calls that failed too: ", found - most_named);
    if (!message.empty()) throw error(message);
}

RILL_BODY void error_log::print_owed() {
    print_if([](const device_error& each) { return each.is_owed_to(std::this_thread::get_id()); });
}

RILL_BODY bool error_log::print_unheard() {
    if (std::unique_lock lock(mutex_); !unsettled_.empty())
        for (const auto& each : unsettled_)
            if (each->launch.report) clWaitForEvents(1, &each->launch.done.get());
    is_idle_ = false;
    return print_if([](const device_error& each) { return !each.was_thrown && !each.is_excused; });
}

RILL_BODY void error_log::excuse_behind(std::size_t position) {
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

RILL_BODY bool error_log::is_news(const doubtful_work& work, std::thread::id thread) {
    const auto matters = [&](const auto& each) { return each->is_news_to(thread); };
    return !work.is_settled() || has_any(work.errors, matters);
}

RILL_BODY void error_log::add(doubtful_work& work, const std::shared_ptr<device_error>& found) {
    if (!contains(work.errors, found)) work.errors.push_back(found);
    if (work.thread != std::thread::id() && found->is_news_to(work.thread) && !found->is_owed_to(work.thread))
        found->owed.push_back(work.thread);
}

RILL_BODY bool error_log::settle(doubtful_work& work) {
    for (const auto& source : work.sources)
        for (const auto& each : source->errors) add(work, each);
    erase_where(work.sources, [](const auto& source) { return source->is_settled(); });

    checked_launch& launch = work.launch;
    if (!launch.report) return work.is_settled();
    if (launch.report->shows_fault()) clWaitForEvents(1, &launch.done.get()); // its status may lag behind
    else if (launch.done.status() > event::complete) return false;
    if (const auto found = launch.report->read()) add(work, error_of(work, *found));
    else if (const auto pool = launch.pool.lock()) pool->give_back(std::move(launch.report));
    launch = {};
    return work.is_settled();
}

RILL_BODY void error_log::settle_all() {
    for (const auto& each : unsettled_) settle(*each);
    erase_where(unsettled_, [](const auto& each) { return each->is_settled(); });
}

RILL_BODY std::shared_ptr<device_error> error_log::error_of(const doubtful_work& work, const noted_fault& found) {
    for (const auto& each : errors_)
        if (is_of(*each, work.call, work.thread)) return each;
    const std::vector<const char*>& names = work.launch.call_names;
    const std::string name = found.call < names.size() ? names[found.call] : work.call_name;
    const std::string message = concat("rill: ", name, name.empty() ? "" : ": ", found.what(work.first_position));
    return errors_.emplace_back(std::make_shared<device_error>(
        device_error{message, work.call, work.thread, work.launch.reads_ahead ? found.position : 0}));
}

RILL_BODY void error_log::drop_reported_errors() {
    erase_where(errors_, [](const auto& each) {
        return each.use_count() == 1 && each->owed.empty() && (each->was_thrown || each->is_excused);
    });
    const auto is_owed = [](const auto& each) { return !each->owed.empty(); };
    is_idle_ = unsettled_.empty() && !has_any(errors_, is_owed);
}

RILL_BODY void error_log::forget_at_thread_end() {
    static error_log* const the_log = this; // a process has only one

    // MinGW frees a thread's variables before it destroys them, so this one holds nothing.
    struct thread_end_hook {
        ~thread_end_hook() {
            if (fork_guard::is_child()) return;
            error_log& log = *the_log;
            const auto self = std::this_thread::get_id();
            const std::lock_guard lock(log.mutex_);
            for (const auto& each : log.errors_) erase_equal(each->owed, self), erase_equal(each->told, self);
            for (const auto& each : log.unsettled_)
                if (each->thread == self) each->thread = {};
        }
    };
    static thread_local const thread_end_hook hook;
}

} // namespace rill::detail
