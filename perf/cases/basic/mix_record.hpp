// The struct_transform case's lambda, which Rill both runs and traces on its own.
#pragma once

#include "backend/rill.hpp"

namespace perf {

inline constexpr auto mix_record = [](auto r) {
    return rill::make<record>(r.a + r.b, r.b ^ r.c, 3 * r.c + r.d, r.d - r.a);
};

} // namespace perf
