// The names that kernel text has for what most kernels are given: an input, and an operator to fold with.
#pragma once

#include <rill/emit/kernel_description.hpp>

namespace rill::detail {

inline constexpr library_text items_text = R"(
typedef $item item_t;
)";

/// Gives `$in`, whose elements are `item_t`s.
inline void use_items(kernel_description& kernel, const traced_input& in) {
    if (kernel.append_once(items_text)) kernel.fill("in", in).type("item", in.type);
}

inline constexpr library_text sums_text = R"(
typedef $sum sum_t;
#define COMBINE(a, b) $combine(a, b)
)";

/// Gives `$combine`, which makes one `sum_t` of two.
inline void use_sums(kernel_description& kernel, const traced_function& combine) {
    if (kernel.append_once(sums_text)) kernel.fill("combine", combine).type("sum", combine.type);
}

/// A sum of any type travels between work-items, and between groups, as 32-bit words.
inline constexpr library_text sum_words_text = R"(
#define SUM_WORDS ((sizeof(sum_t) + 3) / 4)
typedef union { uint words[SUM_WORDS]; sum_t value; } sum_words;
)";

} // namespace rill::detail
