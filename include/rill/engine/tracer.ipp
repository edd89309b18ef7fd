#pragma once

#include <rill/engine/tracer.hpp>

namespace rill::detail {

RILL_BODY device_profile profile_of(const target& where) {
    return {where.traits(), where.state().own_tuning ? *where.state().own_tuning : tuning_table};
}

RILL_BODY overlap tracer::hazard() const {
    require_columns_apart(recorded(), size_);
    return overlap_of(recorded(), size_, size_, true);
}

} // namespace rill::detail
