// What all schedules of the radix sort know about its keys and values.
#pragma once

#include <rill/engine/plan_builder.hpp>

namespace rill::detail {

/// Keys move as plain bits and values as plain words, so all types of one size and kind share a program.
/// The data is in `$keys` and `$values`. Integers have no `$fraction_bits`.
inline constexpr library_text radix_keys_text = R"(
typedef $bits key_bits;
typedef struct { $value_word words[$value_words]; } value_t;
#define KEY_WIDTH (8 * sizeof(key_bits))
#define SIGN_BIT ((key_bits)((key_bits)1 << (KEY_WIDTH - 1)))
#define ALL_BITS ((key_bits)~0ul)

// An unsigned number that ascends in the order wanted. Both zeros give the same one, and NaNs the highest.
RILL_INLINE key_bits ordered(key_bits key) {
    if ($fraction_bits) {
        const key_bits magnitude = key & ~SIGN_BIT;
        const key_bits infinity = (key_bits)~SIGN_BIT >> $fraction_bits << $fraction_bits;
        return magnitude > infinity               ? ALL_BITS
               : (key >= SIGN_BIT) != $descending ? SIGN_BIT - magnitude
                                                  : SIGN_BIT + magnitude;
    }
    return key ^ ($is_signed ? SIGN_BIT : 0) ^ ($descending ? ALL_BITS : 0);
}

// A key that no other comes after.
#define LAST_KEY ((key_bits)($fraction_bits ? ALL_BITS : ALL_BITS ^ ordered(0)))
)";

/// `$spare_keys` and `$spare_values` are as long as the data.
inline constexpr library_text radix_sides_text = R"(
// One of the two places that the data can be in, from some element on.
typedef struct { __global key_bits* keys; __global value_t* values; } side_t;

RILL_INLINE side_t side_at($parameters, const bool spare, const ulong first) {
    const side_t side = {(spare ? $spare_keys : $keys) + first,
                         (__global value_t*)(spare ? $spare_values : $values) + ($has_values ? first : 0)};
    return side;
}
)";

/// What the planner of each form knows, once it has `radix_keys_text` and its holes.
struct radix_shape {
    const device_type *bits, *value_word;
    std::size_t value_size;
    traced_function add; ///< of counts
};

inline void use_spare_side(plan_builder& kernel, const radix_shape& sorted) {
    const std::size_t words = sorted.value_size / sorted.value_word->size;
    kernel.append(radix_sides_text);
    kernel.scratch("spare_keys", sorted.bits, kernel.size());
    if (words) kernel.scratch("spare_values", sorted.value_word, kernel.size() * words);
    else kernel.fill("spare_values", kernel.pointer(sorted.value_word, nullptr));
}

} // namespace rill::detail
