#pragma once

#include <rill/core/waits.hpp>
#include <rill/runtime/side_by_side.hpp>

#include <exception>
#include <list>
#include <system_error>
#include <thread>

namespace rill::detail {

/// Runs `work(k)` beside the caller, or at once if the process may start no more threads. Its destructor waits for it.
class side_job {
public:
    side_job(function_ref<void(std::size_t)> work, std::size_t k) {
        const auto guarded = [this, work, k] {
            const wait_mode_scope helping(wait_mode::helps);
            try {
                work(k);
            } catch (...) {
                failure_ = std::current_exception();
            }
        };
        try {
            thread_ = std::thread(guarded);
        } catch (const std::system_error&) {
            guarded();
        }
    }

    side_job(const side_job&) = delete;
    side_job& operator=(const side_job&) = delete;
    ~side_job() { wait(); }

    /// Waits, and throws what the work threw.
    void finish() {
        wait();
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    void wait() {
        if (thread_.joinable()) thread_.join();
    }

    std::exception_ptr failure_;
    std::thread thread_;
};

RILL_BODY void side_by_side(std::size_t count, function_ref<void(std::size_t)> work) {
    std::list<side_job> others;
    for (std::size_t k = 1; k < count; ++k) others.emplace_back(work, k);
    work(0);
    for (side_job& each : others) each.finish();
}

} // namespace rill::detail
