// Long folds on the `cpu` schedule that round as little as a GPU's tree does.
#pragma once

#include <rill/emit/kernel_description.hpp>

namespace rill::detail {

/// Folds `term_t`s in order, but as a balanced tree. It works as a binary counter does: `parts` holds one partial fold
/// for each bit that is set in the number of terms.
inline constexpr library_text pairwise_text = R"(
typedef $pairwise_term term_t;
typedef struct { term_t parts[48]; ulong count; uint size; } pairwise_t;
#define PAIRWISE(name) pairwise_t name; name.count = name.size = 0

RILL_INLINE void add_term($parameters, pairwise_t* fold, term_t term) {
    for (ulong carries = fold->count++; carries & 1; carries >>= 1)
        term = $pairwise_join(fold->parts[--fold->size], term);
    fold->parts[fold->size++] = term;
}

// There must be a term.
RILL_INLINE term_t total_of($parameters, const pairwise_t* fold) {
    term_t total = fold->parts[fold->size - 1];
    for (uint k = fold->size - 1; k > 0; --k) total = $pairwise_join(fold->parts[k - 1], total);
    return total;
}
)";

inline void use_pairwise(kernel_description& kernel, const traced_function& join) {
    kernel.append(pairwise_text).fill("pairwise_join", join).type("pairwise_term", join.type);
}

} // namespace rill::detail
