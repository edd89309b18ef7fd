// What goes with every wait for a device: a profile may time it, and the errors that kernels have met are thrown.
#pragma once

#include <rill/core/command_observer.hpp>

#include <cstdint>
#include <exception>
#include <utility>

namespace rill::detail {

/// Sets the caller's `wait_mode` while it lives.
class wait_mode_scope {
public:
    explicit wait_mode_scope(wait_mode mode) : outer_(std::exchange(this_thread().waits, mode)) {}
    wait_mode_scope(const wait_mode_scope&) = delete;
    wait_mode_scope& operator=(const wait_mode_scope&) = delete;
    ~wait_mode_scope() { this_thread().waits = outer_; }

    static wait_mode current() { return this_thread().waits; }

private:
    wait_mode outer_;
};

/// Call it after every wait for a device. It throws the errors that kernels have met, unless the `wait_mode` says not
/// to.
inline void after_wait() {
    if (wait_mode_scope::current() != wait_mode::throws) return;
    if (this_thread().observer) this_thread().observer->after_wait();
    if (shared().device_error_thrower) shared().device_error_thrower();
}

/// Shows a stretch of the host's time in the profile, if one is kept.
class observed_span {
public:
    explicit observed_span(const char* what)
        : what_(what), start_(shared().span_observer ? shared().span_observer(what, 0) : 0) {}
    observed_span(const observed_span&) = delete;
    observed_span& operator=(const observed_span&) = delete;

    ~observed_span() {
        if (start_) shared().span_observer(what_, start_);
    }

private:
    const char* what_;
    std::int64_t start_;
};

/// Calls `call` and drops what it throws, as a destructor must. The errors of kernels stay for a later wait.
template <class Call>
void ignoring_errors(const Call& call) noexcept {
    const wait_mode_scope quiet(wait_mode::holds_back);
    try {
        call();
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): that is its job
    }
}

} // namespace rill::detail
