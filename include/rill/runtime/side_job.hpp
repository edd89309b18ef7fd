// Host threads, which live no longer than the call that starts them.
#pragma once

#include <rill/core/waits.hpp>

#include <exception>
#include <list>
#include <system_error>
#include <thread>

namespace rill::detail {

/// Runs `work` beside the caller, or at once if the process may start no more threads. Its destructor waits for it.
class side_job {
public:
    template <class Work>
    explicit side_job(const Work& work) {
        const auto guarded = [this, work] {
            const wait_mode_scope helping(wait_mode::helps);
            try {
                work();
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
    void finish();

private:
    void wait();

    std::exception_ptr failure_;
    std::thread thread_;
};

/// Calls `work(k)` for each `k` below `count`, all at once. All have ended when it returns or throws.
template <class Work>
void side_by_side(std::size_t count, const Work& work) {
    std::list<side_job> others;
    for (std::size_t k = 1; k < count; ++k) others.emplace_back([&work, k] { work(k); });
    work(0);
    for (side_job& each : others) each.finish();
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/side_job.ipp>
#endif
