#pragma once

#include <rill/ir/access.hpp>

namespace rill::detail {

RILL_BODY bool access::repeats(const access& other) const {
    const bool is_same_memory =
        memory && other.memory ? memory->shares_allocation_with(*other.memory) && memory->origin == other.memory->origin
                               : memory == other.memory;
    return is_same_memory && type == other.type && offset == other.offset && step == other.step && use == other.use &&
           lags == other.lags && rows == other.rows &&
           (cells && other.cells ? *cells == *other.cells : cells == other.cells);
}

RILL_BODY bool access::wide() const {
    const auto first_byte = static_cast<std::size_t>(step == 1 ? offset + lead : offset + 1 - lead) * type->size;
    return is_consecutive() && (!memory || memory->wide_aligned) && first_byte % 16 == 0;
}

} // namespace rill::detail
