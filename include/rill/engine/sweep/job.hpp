// What the jobs of scan, compact, expand and group fold share: each tile or chunk needs the fold of all earlier ones
// before it can write.
#pragma once

#include <rill/emit/filling.hpp>

#include <optional>

namespace rill::detail {

struct sweep {
    traced_input in;
    traced_function combine;
    traced_value seed;
    bool is_seeded;                      ///< whether the first tile starts from `seed`
    std::optional<traced_value> padding; ///< on the GPU schedules: the item that fills the last tile
};

} // namespace rill::detail
