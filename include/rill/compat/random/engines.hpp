// Random engines, with Boost.Compute's streams of words.
#pragma once

#include <rill/compat/algorithm/forwarding.hpp>
#include <rill/compat/functional/objects.hpp>
#include <rill/compat/iterator/memory.hpp>

#include <rill/algorithm/map.hpp>
#include <rill/random/counter_engine.hpp>
#include <rill/random/mt19937.hpp>

namespace boost::compute {
namespace detail {

/// `Stream` is made from a seed, and has `generate(view, queue)` and `discard(count)`.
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

private:
    Stream stream_;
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

private:
    ulong_ key_, counter_ = 0;
};

} // namespace detail

/// @name Engines. Each is made from a queue and an optional seed
/// @{
template <class T>
class mersenne_twister_engine : public detail::random_engine<T, rill::mt19937, uint_{5489}> {
public:
    using mersenne_twister_engine::random_engine::random_engine;
};

template <class T = uint_>
class linear_congruential_engine : public detail::random_engine<T, detail::congruential_stream, uint_{1}> {
public:
    using linear_congruential_engine::random_engine::random_engine;
};

template <class T = uint_>
class threefry_engine : public detail::random_engine<T, detail::threefry_stream, ulong_{0}> {
public:
    using threefry_engine::random_engine::random_engine;
};

using mt19937 = mersenne_twister_engine<uint_>;
using default_random_engine = mt19937;
/// @}

} // namespace boost::compute
