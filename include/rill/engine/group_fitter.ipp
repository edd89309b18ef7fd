#pragma once

#include <rill/engine/group_fitter.hpp>

namespace rill::detail {

RILL_BODY device_profile profile_of(const target& where) {
    return {where.traits(), where.state().own_tuning ? *where.state().own_tuning : tuning_table};
}

RILL_BODY device_profile group_fitter::profile() const {
    return {lowered_ ? *lowered_ : where_.traits(), profile_of(where_).tuned};
}

RILL_BODY bool group_fitter::accept(const plan& planned) {
    const std::size_t limit = broken_group_limit(planned, where_);
    if (limit == 0 || limit >= profile().traits.max_group_size) return true;
    lowered_ = std::make_unique<device_traits>(where_.traits());
    lowered_->max_group_size = limit;
    return false;
}

} // namespace rill::detail
