#pragma once

#include <rill/engine/tracer.hpp>

namespace rill::detail {

RILL_BODY device_profile profile_of(const target& where) {
    return {where.traits(), where.state().own_tuning ? *where.state().own_tuning : tuning_table};
}

RILL_BODY const memory_handle* tracer::first_memory() const {
    const memory_handle* const traced = recorded().first_memory();
    return traced ? traced : length_.memory();
}

RILL_BODY bool tracer::is_recorded(std::uint64_t planner, const target& where) const {
    call_recorder& loop = *call_recorder::active();
    call_signature& signature = loop.begin_call(where);
    signature.add_words(planner);
    signature.add(recorded());
    length_.add_to(signature);
    return loop.has_call();
}

RILL_BODY overlap tracer::hazard() const {
    require_columns_apart(recorded(), size_);
    return overlap_of(recorded(), size_, size_, true);
}

} // namespace rill::detail
