// A draw turns a fixed number of random words into one value. Since it never asks for more, the words of value `i`
// are known beforehand, and all values can be made at once.
#pragma once

#include <rill/engine/random/ciphers.hpp>
#include <rill/engine/tracer.hpp>

namespace rill::detail {

/// It is called with an array of `words` 32-bit words, on the host or traced, and gives a `result_type`.
template <class Draw>
concept random_draw = plain_number<typename Draw::result_type> && words_per_block % Draw::words == 0;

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

/// A draw, and where its values go.
struct traced_draw {
    traced_output out;
    traced_function draw;
    const device_type* word_array; ///< what `draw` takes

    std::size_t words() const { return word_array->members.size(); }
};

template <random_draw Draw, view Out>
traced_draw trace_draw(tracer& kernel, const Draw& draw, const Out& out) {
    using item = typename Draw::result_type;
    using word_array = std::array<std::uint32_t, Draw::words>;
    return {kernel.output<item>(out), kernel.function<item, word_array>(draw), type_of<word_array>()};
}

} // namespace rill::detail
