#pragma once

#include <rill/core/lists.hpp>
#include <rill/runtime/host_regions.hpp>

namespace rill::detail {

RILL_BODY bool host_regions::contain(const host_region& wanted) {
    const std::lock_guard lock(mutex_);
    return has_any(regions_,
                   [&](const host_region& each) { return each.first <= wanted.first && wanted.last <= each.last; });
}

} // namespace rill::detail
