// Catches the plans of a call.
#pragma once

#include "support.hpp"

namespace support {

/// The plans of `call`, which are not run.
std::vector<rill::detail::plan> plans_of(const auto& call) {
    std::vector<rill::detail::plan> plans;
    auto& taker = rill::detail::context_state::of(rill::system::default_context())->first_device().takes_plans;
    const rill::detail::scoped_value taking(taker, [&](const rill::detail::plan& each) { plans.push_back(each); });
    call();
    return plans;
}

} // namespace support
