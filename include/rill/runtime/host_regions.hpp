// Stretches of the host's memory about which Rill knows something that OpenCL cannot be asked.
#pragma once

#include <rill/core/body.hpp>
#include <rill/runtime/host_region.hpp>

#include <list>
#include <memory>
#include <mutex>

namespace rill::detail {

/// It is thread-safe.
class host_regions {
public:
    /// Holds `added` until the result is gone. `vet` sees each of the others first, and may throw.
    template <class Vet>
    std::shared_ptr<void> add(const host_region& added, const Vet& vet) {
        std::unique_lock lock(mutex_);
        for (const host_region& other : regions_) vet(other);
        const auto place = regions_.insert(regions_.end(), added);
        lock.unlock();
        return {nullptr, [this, place](void*) {
                    const std::lock_guard erasing(mutex_);
                    regions_.erase(place);
                }};
    }

    bool contain(const host_region& wanted);

private:
    std::mutex mutex_;
    std::list<host_region> regions_;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/host_regions.ipp>
#endif
