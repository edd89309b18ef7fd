// Engines whose word `i` is a keyed function of `i`.
#pragma once

#include <rill/random/interface.hpp>

namespace rill {

/// The blocks that `Cipher` makes of the counters 0, 1, 2, ... with the seed as its key. Different seeds give
/// independent sequences. It is a small host value that owns nothing, so device functions may capture it, and it is a
/// `std::uniform_random_bit_generator`.
template <class Cipher>
class counter_engine : public detail::engine_interface<counter_engine<Cipher>, typename Cipher::word>,
                       public detail::counter_engine_base {
public:
    using result_type = typename Cipher::word;
    static constexpr std::uint64_t default_seed = Cipher::default_seed;

    counter_engine() = default;
    explicit counter_engine(std::uint64_t value) : next_{value} {}

    /// Starts the sequence of `value`.
    void seed(std::uint64_t value = default_seed) { next_ = {value}; }

    /// Skips `count` words, at no cost.
    void discard(std::uint64_t count) {
        if (count > 0) skip(count, word_draw::words);
    }

    /// The next word, on the host.
    result_type operator()() {
        const result_type word = at(0);
        discard(1);
        return word;
    }

    /// The word that `generate` would write at `index`, on the host or in a device function.
    template <detail::random_index Index>
    [[nodiscard]] auto at(const Index& index) const {
        return nth(word_draw{}, index);
    }

    /// The next `count` words, as a view that computes them where they are read. The engine advances past them.
    [[nodiscard]] auto view(std::integral auto count) { return detail::engine_access::take(*this, word_draw{}, count); }

    /// The cipher itself: an array of words from a counter and a key, which are arrays or tuples of host or traced
    /// integers.
    [[nodiscard]] static auto block(const auto& counter, const auto& key) { return Cipher::block(counter, key); }

    friend bool operator==(const counter_engine& a, const counter_engine& b) { return a.next_ == b.next_; }

private:
    friend detail::engine_access;
    using word_draw = detail::bits_draw<result_type>;

    void skip(std::uint64_t draws, std::size_t words) { next_ = next_.after(draws, words); }

    template <class Draw>
    auto nth(const Draw& draw, const auto& index) const {
        return detail::draw_at<Cipher>(next_.after(0, Draw::words), draw, index);
    }

    template <class Draw, class Out>
    void fill(const Draw& draw, const Out& out, detail::optional_queue queue) {
        detail::run_counter<Cipher>(next_.after(0, Draw::words), draw, out, queue);
        skip(out.size(), Draw::words);
    }

    detail::counter_position next_{default_seed};
};

/// Philox4x32-10, the fastest engine here. With a seed below 2^32 its words are those of C++26's `std::philox4x32`.
using philox4x32 = counter_engine<detail::philox_cipher>;

/// Threefry2x32-20, which needs no multiplication.
using threefry2x32 = counter_engine<detail::threefry_cipher<std::uint32_t>>;

/// Threefry2x64-20, whose words have 64 bits.
using threefry2x64 = counter_engine<detail::threefry_cipher<std::uint64_t>>;

} // namespace rill
