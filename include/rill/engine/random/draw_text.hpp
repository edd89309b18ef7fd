// How a generator's kernel makes a value of its words.
#pragma once

#include <rill/engine/plan_builder.hpp>
#include <rill/engine/random/draw.hpp>

namespace rill::detail {

inline constexpr library_text draw_text = R"(
#define WORDS $words

RILL_INLINE $item draw($parameters, const uint* words) {
    $word_array taken;
    RILL_UNROLL for (uint k = 0; k < WORDS; ++k) taken.item[k] = words[k];
    return $draw(taken);
}
)";

/// Gives `$out`, `$item`, and the function `draw`, which makes an item from the `WORDS` words at a pointer.
inline void use_draw(plan_builder& kernel, const traced_draw& values) {
    kernel.append(draw_text).fill("out", values.out).fill("draw", values.draw).type("item", values.out.type);
    kernel.type("word_array", values.word_array).constant("words", values.words());
}

} // namespace rill::detail
