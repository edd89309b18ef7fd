// Long folds on the `cpu` schedule that round as little as a GPU's tree does.
#pragma once

#include <rill/engine/engine_kernel.hpp>

namespace rill::detail {

/// Folds `term_t`s with `JOIN`, in order, but pair by pair. It holds a fold for each bit that is set in their count.
inline constexpr engine_text pairwise_text = R"(
typedef struct { term_t parts[48]; ulong count; uint size; } pairwise_t;
#define PAIRWISE(name) pairwise_t name; name.count = name.size = 0

RILL_INLINE void add_term($parameters, pairwise_t* fold, term_t term) {
    for (ulong carries = fold->count++; carries & 1; carries >>= 1) term = JOIN(fold->parts[--fold->size], term);
    fold->parts[fold->size++] = term;
}

// There must be a term.
RILL_INLINE term_t total_of($parameters, const pairwise_t* fold) {
    term_t total = fold->parts[fold->size - 1];
    for (uint k = fold->size - 1; k > 0; --k) total = JOIN(fold->parts[k - 1], total);
    return total;
}
)";

/// Whether the grouping of a fold in this type can change its result.
inline bool rounds(const device_type* type) {
    return type->kind == device_type::kinds::floating ||
           std::ranges::any_of(type->members, [](const device_type::member& each) { return rounds(each.type); });
}

} // namespace rill::detail
