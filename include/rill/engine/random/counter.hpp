// Fills a range from a counter-based generator, computing each block of words once.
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

/// The tracer's size counts the `skipped` draws too, which an earlier call took from the first block.
struct counter_job {
    traced_draw values;
    traced_function make_block;
    std::uint64_t skipped;
};

plan plan_counter(tracer& traced, const counter_job& job, const device_profile& device);

/// Fills `out`, which is not empty, with the draws from `start` on. That is at a multiple of their size.
template <class Cipher, random_draw Draw, view Out>
void run_counter(const counter_position& start, const Draw& draw, const Out& out, optional_queue queue) {
    using block_array = std::array<std::uint32_t, words_per_block>;
    const std::uint64_t skipped = start.word / Draw::words;
    const auto make_block = [&](const auto& block) { return Cipher::words(start.block + block, start.seed); };
    tracer kernel(skipped + out.size());
    const counter_job job{trace_draw(kernel, draw, out), kernel.function<block_array, std::uint64_t>(make_block),
                          skipped};
    kernel.run(plan_counter, job, queue);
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

#ifndef RILL_COMPILED
#include <rill/engine/random/counter.ipp>
#endif
