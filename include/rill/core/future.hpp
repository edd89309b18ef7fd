#pragma once

#include <rill/core/event.hpp>

namespace rill {

template <class T>
class future;

/// Work on the device that may not be done yet. It converts to its `event`, so it can stand in a wait list. Copies
/// share the event, and none of them waits when it is destroyed.
template <>
class future<void> {
public:
    /// Not `valid()`.
    future() = default;

    /// The work is done when `done` is complete.
    explicit future(event done) : done_(std::move(done)) {}

    /// Whether there is any work behind it. If not, waiting is refused.
    bool valid() const noexcept { return static_cast<bool>(done_); }

    /// @name Return when the work is done, and throw if it failed
    /// @{
    void wait() const { valid_event().wait(); }
    void get() const { wait(); }
    /// @}

    /// @name The event of the work's last command
    /// @{
    const event& get_event() const noexcept { return done_; }
    operator const event&() const { return valid_event(); }
    /// @}

    /// Calls `function()` when the work has ended, under the rules of `event::set_callback`. Gives this future back.
    template <detail::callback F>
    future then(F function) const {
        valid_event().set_callback(std::move(function));
        return *this;
    }

private:
    const event& valid_event() const {
        if (!valid()) detail::refuse("the future has no work behind it: it was default-constructed or moved from");
        return done_;
    }

    event done_;
};

/// A `future<void>` with a result that may be used once the work is done.
template <class T>
class future : public future<void> {
public:
    /// Not `valid()`.
    future() = default;

    /// `result` is ready when `done` is complete.
    future(T result, event done) : future<void>(std::move(done)), result_(std::move(result)) {}

    /// Waits, then gives the result. It may be called any number of times.
    T get() const {
        wait();
        return result_;
    }

    /// As for `future<void>`.
    template <detail::callback F>
    future then(F function) const {
        future<void>::then(std::move(function));
        return *this;
    }

private:
    T result_{};
};

/// A future that gives `result` when `done` is complete.
template <class T>
future<T> make_future(T result, event done) {
    return {std::move(result), std::move(done)};
}

} // namespace rill
