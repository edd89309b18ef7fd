// A draw turns a fixed number of random words into one value. Since it never asks for more, the words of value `i`
// are known beforehand, and all values can be made at once.
#pragma once

#include <rill/engine/engine_kernel.hpp>
#include <rill/engine/random/ciphers.hpp>

namespace rill::detail {

/// It is called with an array of `words` 32-bit words, on the host or traced, and gives a `result_type`.
template <class Draw>
concept random_draw = scalar<typename Draw::result_type> && words_per_block % Draw::words == 0;

template <class T>
inline constexpr std::size_t words_in = (sizeof(T) + 3) / 4;

/// The unsigned type of whole words that holds a `T`.
template <class T>
using bits_t = std::conditional_t<words_in<T> == 1, std::uint32_t, std::uint64_t>;

/// The `index`th `Bits` in an array of words, whose low half comes first.
template <class Bits>
auto bits_at(const auto& words, std::size_t index = 0) {
    if constexpr (words_in<Bits> == 1) return words[index];
    else return cast<Bits>(words[2 * index + 1]) << 32 | words[2 * index];
}

/// An engine's own output.
template <class Bits>
struct bits_draw {
    using result_type = Bits;
    static constexpr std::size_t words = words_in<Bits>;

    auto operator()(const auto& random) const {
        return with_literals([](const auto& all) { return bits_at<Bits>(all); }, random);
    }
};

inline constexpr engine_text draw_text = R"(
#define WORDS $words

RILL_INLINE $item draw($parameters, const uint* words) {
    $word_array taken;
    RILL_UNROLL for (uint k = 0; k < WORDS; ++k) taken.item[k] = words[k];
    return $draw(taken);
}
)";

/// Gives a kernel `$out`, `$item`, and the function `draw`, which makes an item from the `WORDS` words at a pointer.
template <random_draw Draw, view Out>
void use_draw(engine_kernel& kernel, const Draw& draw, const Out& out) {
    using item = typename Draw::result_type;
    using word_array = std::array<std::uint32_t, Draw::words>;
    kernel.traced_output<item>("out", out);
    kernel.traced_function<item, word_array>("draw", draw);
    kernel.append(draw_text).constant("words", Draw::words).template type<word_array>("word_array");
    kernel.type<item>("item");
}

} // namespace rill::detail
