// Random engines, with Boost.Compute's streams of words, and distributions, which are Rill's.
#pragma once

#include <rill/compat/algorithm/forwarding.hpp>
#include <rill/compat/functional/objects.hpp>
#include <rill/compat/iterator/memory.hpp>

#include <rill/algorithm/map.hpp>
#include <rill/random/counter_engine.hpp>
#include <rill/random/discrete.hpp>
#include <rill/random/mt19937.hpp>
#include <rill/random/normal.hpp>
#include <rill/random/uniform.hpp>

namespace boost::compute {
namespace detail {

/// `Stream` is made from a seed, and has `generate(view, queue)`, `discard(count)` and `source()`, which gives the
/// engine of Rill's that a distribution draws from.
template <class T, class Stream, auto DefaultSeed>
class random_engine {
    using seed_type = decltype(DefaultSeed);

public:
    using result_type = T;
    static constexpr seed_type default_seed = DefaultSeed;

    explicit random_engine(const rill::command_queue&, seed_type value = default_seed) : stream_(value) {}

    /// @name Start the sequence of a seed, and skip words of it
    /// @{
    void seed(seed_type value, const rill::command_queue&) { stream_ = Stream(value); }
    void seed(const rill::command_queue& queue) { seed(default_seed, queue); }
    void discard(size_t count, const rill::command_queue&) { stream_.discard(count); }
    /// @}

    /// @name Set each element to the next word, or to `function` of it
    /// @{
    template <device_iterator I>
    void generate(I first, I last, const rill::command_queue& queue) {
        if constexpr (std::same_as<I, discard_iterator>) discard(detail::iterator_range_size(first, last), queue);
        else stream_.generate(detail::range_of(first, last), queue);
    }
    template <device_iterator I, class F>
    void generate(I first, I last, const F& function, const rill::command_queue& queue) {
        const rill::detail::target where(queue, nullptr);
        const auto words = rill::detail::scratch_view<T>(where, detail::range_of(first, last).size());
        stream_.generate(words, queue);
        rill::transform(words, detail::native(first), detail::native(function), queue);
    }
    template <device_iterator I>
    void fill(I first, I last, const rill::command_queue& queue) {
        generate(first, last, queue);
    }
    /// @}

    decltype(auto) source() { return stream_.source(); }

private:
    Stream stream_;
};

struct twister_stream : rill::mt19937 {
    using mt19937::mt19937;

    rill::mt19937& source() { return *this; }
};

/// Word `i` is the seed times the multiplier to the power of `i + 1`.
class congruential_stream {
public:
    explicit congruential_stream(uint_ seed) : state_(seed) {}

    void generate(const auto& out, optional_queue queue) {
        const auto word = [state = state_](const auto& i) { return stepped(rill::lift(state), i + 1); };
        rill::transform(rill::views::iota(size_t{0}, out.size()), out.begin(), word, queue);
        discard(out.size());
    }
    void discard(size_t count) { state_ = stepped(state_, count); }

    /// The low bits of these words are too regular to draw from, so one of them only seeds a better engine.
    rill::philox4x32 source() { return discard(1), rill::philox4x32(state_); }

private:
    /// The multiplier's powers repeat after 2^30.
    template <class State>
    static State stepped(State state, const auto& count) {
        uint_ power = 1099087573;
        for (int bit = 0; bit < 30; ++bit, power *= power) state *= rill::where((count >> bit & 1) != 0, power, 1U);
        return state;
    }

    uint_ state_;
};

/// The blocks of Threefry2x32-20. A call advances the counter by as many blocks as it wrote words.
class threefry_stream {
public:
    explicit threefry_stream(ulong_ key) : key_(key) {}

    void generate(const auto& out, optional_queue queue) {
        rill::threefry2x32 words(key_);
        words.discard(counter_), words.discard(counter_); // a block has two
        words.generate(out, queue);
        discard(out.size());
    }
    void discard(size_t count) { counter_ += count; }

    /// The next block seeds an engine, which spares asking a distribution how many words it took.
    rill::philox4x32 source() {
        const auto block =
            rill::threefry2x32::block(std::tuple(counter_, counter_ >> 32), std::tuple(key_, key_ >> 32));
        return discard(1), rill::philox4x32(ulong_{block[1]} << 32 | block[0]);
    }

private:
    ulong_ key_, counter_ = 0;
};

/// The engine of Rill's that stands for `engine`. A program's own engine gives two words to seed one.
template <class Engine>
decltype(auto) source_of(Engine& engine, const rill::command_queue& queue) {
    if constexpr (requires { engine.source(); }) {
        return engine.source();
    } else {
        const scalar<ulong_> seed(queue.get_context());
        const buffer_iterator<uint_> words(seed.get_buffer());
        command_queue own = queue;
        engine.generate(words, words + 2, identity<uint_>(), own);
        return rill::philox4x32(seed.read(queue));
    }
}

/// One of Rill's distributions, for the drop-in's engines.
template <class Distribution>
class distribution : public Distribution {
public:
    using Distribution::Distribution;

    /// @name Set each element to the next value
    /// @{
    template <device_iterator I, class Engine>
    void generate(I first, I last, Engine& engine, const rill::command_queue& queue) const {
        Distribution::generate(detail::range_of(first, last), detail::source_of(engine, queue), queue);
    }
    template <device_iterator I, class Engine>
    void fill(I first, I last, Engine& engine, const rill::command_queue& queue) const {
        generate(first, last, engine, queue);
    }
    /// @}
};

} // namespace detail

/// @name Engines. Each is made from a queue and an optional seed
/// @{
template <class T>
using mersenne_twister_engine = detail::random_engine<T, detail::twister_stream, uint_{5489}>;
template <class T = uint_>
using linear_congruential_engine = detail::random_engine<T, detail::congruential_stream, uint_{1}>;
template <class T = uint_>
using threefry_engine = detail::random_engine<T, detail::threefry_stream, ulong_{0}>;
using mt19937 = mersenne_twister_engine<uint_>;
using default_random_engine = mt19937;
/// @}

/// @name Distributions
/// @{
template <class T = uint_>
using uniform_int_distribution = detail::distribution<rill::uniform_int_distribution<T>>;
template <class T = float>
using uniform_real_distribution = detail::distribution<rill::uniform_real_distribution<T>>;
template <class T = float>
using normal_distribution = detail::distribution<rill::normal_distribution<T>>;
template <class Real = float>
using bernoulli_distribution = detail::distribution<rill::bernoulli_distribution>;
/// @}

/// Indices, each with a chance in proportion to its weight.
template <class T = uint_>
class discrete_distribution : public detail::distribution<rill::discrete_distribution<T>> {
public:
    using discrete_distribution::distribution::distribution;

    /// Rill's keeps its table in one context, and the queue may be of any, so each call makes a table.
    template <detail::device_iterator I, class Engine>
    void generate(I first, I last, Engine& engine, const rill::command_queue& queue) const {
        rill::discrete_distribution<T>(this->probabilities(), queue)
            .generate(detail::range_of(first, last), detail::source_of(engine, queue), queue);
    }

    /// The same.
    template <detail::device_iterator I, class Engine>
    void fill(I first, I last, Engine& engine, const rill::command_queue& queue) const {
        generate(first, last, engine, queue);
    }
};

} // namespace boost::compute
