// What goes with every wait for a device: a profile may time it, and the errors that kernels have met are thrown.
#pragma once

#include <rill/core/command_observer.hpp>

#include <cstdint>
#include <exception>
#include <utility>

namespace rill::detail {

/// What a thread's waits do with those errors.
enum class wait_mode : std::uint8_t {
    throws,
    holds_back, ///< they stay for a later wait
    helps,      ///< the thread does a part of another one's call, and that one is told
};

/// Sets the caller's `wait_mode` while it lives.
class wait_mode_scope {
public:
    explicit wait_mode_scope(wait_mode mode) : outer_(std::exchange(current_, mode)) {}
    wait_mode_scope(const wait_mode_scope&) = delete;
    wait_mode_scope& operator=(const wait_mode_scope&) = delete;
    ~wait_mode_scope() { current_ = outer_; }

    static wait_mode current() { return current_; }

private:
    RILL_SHARED_STATE static inline thread_local wait_mode current_ = wait_mode::throws;
    wait_mode outer_;
};

/// Set by the runtime, which launches those kernels. A program without it has none.
RILL_SHARED_STATE inline void (*device_error_thrower)() = nullptr;

inline void after_wait() {
    if (wait_mode_scope::current() != wait_mode::throws) return;
    if (command_observer::current) command_observer::current->after_wait();
    if (device_error_thrower) device_error_thrower();
}

/// Set by the runtime while it keeps a profile. `start` is what an earlier call gave, or zero to begin a span.
RILL_SHARED_STATE inline std::int64_t (*span_observer)(const char* what, std::int64_t start) noexcept = nullptr;

/// Shows a stretch of the host's time in the profile, if one is kept.
class observed_span {
public:
    explicit observed_span(const char* what) : what_(what), start_(span_observer ? span_observer(what, 0) : 0) {}
    observed_span(const observed_span&) = delete;
    observed_span& operator=(const observed_span&) = delete;

    ~observed_span() {
        if (start_) span_observer(what_, start_);
    }

private:
    const char* what_;
    std::int64_t start_;
};

/// For destructors, which have nobody to tell of a failure. The errors of kernels stay for a later wait.
template <class Call>
void ignoring_errors(const Call& call) noexcept {
    const wait_mode_scope quiet(wait_mode::holds_back);
    try {
        call();
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): that is its job
    }
}

} // namespace rill::detail
