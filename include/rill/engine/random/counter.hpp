// Fills a range from a counter-based generator, computing each block of words once.
//
// Draws are numbered from the start of the first block. The first `$skipped` of them were used by an earlier call, and
// `$size` counts them too.
#pragma once

#include <rill/engine/random/draw.hpp>

namespace rill::detail {

/// The next unused word of a counter-based sequence.
struct counter_position {
    std::uint64_t seed = 0;
    std::uint64_t block = 0;
    std::uint32_t word = 0; ///< within the block

    bool operator==(const counter_position&) const = default;

    /// After `count` draws of `words` each. A draw starts at a multiple of its size, and so lies within one block.
    counter_position after(std::uint64_t count, std::size_t words) const {
        const std::size_t per_block = words_per_block / words, draws = divide_up(word, words) + count % per_block;
        return {seed, block + count / per_block + draws / per_block,
                static_cast<std::uint32_t>(draws % per_block * words)};
    }
};

inline constexpr engine_text counter_block_text = R"(
#define PER_BLOCK (4 / WORDS)

RILL_INLINE void make_block($parameters, const ulong block, uint* words) {
    const $block_array made = $make_block(block);
    RILL_UNROLL for (uint k = 0; k < 4; ++k) words[k] = made.item[k];
}
)";

/// A work-item's `$span` of consecutive draws is both whole blocks and whole runs.
inline constexpr engine_text counter_tile_text = R"(
KERNEL generate($parameters) {
    for (uint r = 0; r < ROWS; ++r) {
        const ulong first = (((ulong)get_group_id(0) * ROWS + r) * GROUP + get_local_id(0)) * $span;
        uint words[$span * WORDS];
        $item x[$span];
        EACH(b, $span / PER_BLOCK) make_block($arguments, first / PER_BLOCK + b, words + 4 * b);
        EACH(j, $span) x[j] = draw($arguments, words + j * WORDS);
        if ($skipped == 0 && first + $span <= $size) {
            EACH(k, $span / RUN) $out_run(first + k * RUN, x + k * RUN);
        } else {
            EACH(j, $span) if (first + j >= $skipped && first + j < $size) $out(first + j - $skipped, x[j]);
        }
    }
}
)";

inline constexpr engine_text counter_chunk_text = R"(
KERNEL generate($parameters) {
    const ulong end = CHUNK_END;
    for (ulong first = CHUNK_BEGIN; first < end; first += BLOCK) {
        uint words[BLOCK * WORDS];
        WIDE for (ulong b = 0; b < BLOCK / PER_BLOCK; ++b) make_block($arguments, first / PER_BLOCK + b, words + 4 * b);
        const ulong count = min((ulong)BLOCK, end - first);
        for (ulong j = sub_sat($skipped, first); j < count; ++j)
            $out(first + j - $skipped, draw($arguments, words + j * WORDS));
    }
}
)";

/// Fills `out`, which is not empty, with the draws from `start` on. That is at a multiple of their size.
template <class Cipher, random_draw Draw, view Out>
void run_counter(const counter_position& start, const Draw& draw, const Out& out, optional_queue queue) {
    using block_array = std::array<std::uint32_t, words_per_block>;
    const std::uint64_t skipped = start.word / Draw::words;
    engine_kernel kernel(skipped + out.size());
    use_draw(kernel, draw, out);
    kernel.traced_function<block_array, std::uint64_t>(
        "make_block", [&](const auto& block) { return Cipher::words(start.block + block, start.seed); });
    kernel.append(counter_block_text).argument("skipped", skipped).template type<block_array>("block_array");
    kernel.aim(queue);

    if (kernel.is_on(schedule::cpu)) {
        // Counting each word as one byte makes a `BLOCK` long enough for several vectors of cipher blocks.
        const std::size_t chunks = kernel.use_chunks(engine::random, Draw::words);
        kernel.append(counter_chunk_text);
        return kernel.launch_groups("generate", chunks);
    }
    const tile_needs needs{sizeof(typename Draw::result_type)};
    const tile_shape shape = kernel.shape_for(engine::random, needs);
    const std::size_t span = std::max(shape.run, words_per_block / Draw::words);
    kernel.use_tiles(engine::random, needs);
    kernel.append(counter_tile_text).constant("span", span);
    kernel.launch_groups("generate", divide_up(kernel.size(), shape.group * shape.rows * span));
}

/// The draw that `run_counter` would write at `index`, a host or a traced number. It takes a whole block.
template <class Cipher, random_draw Draw>
auto draw_at(const counter_position& start, const Draw& draw, const auto& index) {
    const auto words_of = [](const auto& nth, const auto& first_block, const auto& seed) {
        constexpr std::uint32_t size = Draw::words, per_block = words_per_block / size;
        const auto block = Cipher::words(first_block + nth / per_block, seed);
        const auto first = low_half(nth) % per_block * size;
        return [&]<std::uint32_t... K>(std::integer_sequence<std::uint32_t, K...>) {
            return std::array{block[first + K]...};
        }(std::make_integer_sequence<std::uint32_t, size>{});
    };
    return draw(
        with_literals(words_of, cast<std::uint64_t>(index) + start.word / Draw::words, start.block, start.seed));
}

} // namespace rill::detail
