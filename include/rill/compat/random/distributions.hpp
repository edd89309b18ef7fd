// Distributions that make Boost.Compute's values of an engine's words, so a seeded program keeps its results.
#pragma once

#include <rill/compat/container/vector.hpp>
#include <rill/compat/random/engines.hpp>

#include <rill/algorithm/compact.hpp>
#include <rill/algorithm/nested.hpp>
#include <rill/random/discrete.hpp>
#include <rill/random/uniform.hpp>
#include <rill/trace/math.hpp>

#include <numbers>

namespace boost::compute {
namespace detail {

/// The next words of any engine, also of a program's own.
template <class Engine>
vector<uint_> next_words(Engine& engine, size_t count, command_queue queue) {
    vector<uint_> words(count, queue.get_context());
    if constexpr (requires { engine.generate(words.begin(), words.end(), queue); })
        engine.generate(words.begin(), words.end(), queue);
    else engine.generate(words.begin(), words.end(), identity<uint_>(), queue);
    return words;
}

/// From 0 to 1, both included.
template <class Real>
rill::traced<Real> fraction_of(const rill::traced<uint_>& word) {
    return rill::cast<Real>(word) / rill::detail::fixed(static_cast<Real>(UINT32_MAX));
}

/// `Derived` has `draw(out, engine, queue)`, which fills a view that is not empty.
template <class Derived, class T>
class distribution {
public:
    using result_type = T;

    /// @name Set each element to the next value
    /// @{
    template <device_iterator I, class Engine>
    void generate(I first, I last, Engine& engine, const rill::command_queue& queue) const {
        if (first != last) static_cast<const Derived&>(*this).draw(detail::range_of(first, last), engine, queue);
    }
    template <device_iterator I, class Engine>
    void fill(I first, I last, Engine& engine, const rill::command_queue& queue) const {
        generate(first, last, engine, queue);
    }
    /// @}
};

} // namespace detail

/// The integers from `a` to `b`, both included.
template <class T = uint_>
class uniform_int_distribution : public detail::distribution<uniform_int_distribution<T>, T> {
public:
    explicit uniform_int_distribution(T a = 0, T b = std::numeric_limits<T>::max()) : bounds_(a, b) {}

    T a() const { return bounds_.a(); }
    T b() const { return bounds_.b(); }

private:
    friend detail::distribution<uniform_int_distribution, T>;

    /// A word beyond the last whole multiple of the count is dropped. One word cannot choose among 2^32 values or more,
    /// so there two of them seed one of Rill's engines.
    void draw(const auto& out, auto& engine, const rill::command_queue& queue) const {
        const auto most = static_cast<ulong_>(b()) - static_cast<ulong_>(a());
        if (most >= UINT32_MAX) {
            const std::vector<uint_> seed = rill::to_host(detail::next_words(engine, 2, queue), queue);
            rill::philox4x32 words(ulong_{seed[1]} << 32 | seed[0]);
            return bounds_.generate(out, words, queue);
        }
        const auto count = static_cast<uint_>(most + 1);
        const auto values = rill::views::filter(rill::_1 < UINT32_MAX / count * count) |
                            rill::views::transform([count, low = static_cast<ulong_>(a())](auto word) {
                                return rill::cast<T>(low + word % count);
                            });
        for (auto next = out.begin(); next != out.end();)
            next = rill::copy(detail::next_words(engine, static_cast<size_t>(out.end() - next), queue) | values, next,
                              queue);
    }

    rill::uniform_int_distribution<T> bounds_;
};

/// The numbers from `a` up to `b`.
template <class Real = float>
class uniform_real_distribution : public detail::distribution<uniform_real_distribution<Real>, Real> {
public:
    uniform_real_distribution(Real a = 0, Real b = 1) : a_(a), b_(b) {}

    Real a() const { return a_; }
    Real b() const { return b_; }

private:
    friend detail::distribution<uniform_real_distribution, Real>;

    void draw(const auto& out, auto& engine, const rill::command_queue& queue) const {
        const auto value = [low = a_, width = b_ - a_](auto word) {
            return rill::math::nextafter(rill::math::fma(detail::fraction_of<Real>(word), width, low), low);
        };
        rill::transform(detail::next_words(engine, out.size(), queue), out.begin(), value, queue);
    }

    Real a_, b_;
};

/// By Box and Muller's transform, which makes two values of two words.
template <class Real = float>
class normal_distribution : public detail::distribution<normal_distribution<Real>, Real> {
public:
    normal_distribution(Real mean = 0, Real stddev = 1) : mean_(mean), stddev_(stddev) {}

    Real mean() const { return mean_; }
    Real stddev() const { return stddev_; }
    static constexpr Real min() { return -max(); }
    static constexpr Real max() { return std::numeric_limits<Real>::infinity(); }

private:
    friend detail::distribution<normal_distribution, Real>;

    void draw(const auto& out, auto& engine, const rill::command_queue& queue) const {
        namespace math = rill::math;
        const vector<uint_> all = detail::next_words(engine, out.size() + out.size() % 2, queue);
        const auto value = [words = rill::unchecked(rill::span(all)), mean = mean_, stddev = stddev_](auto i) {
            constexpr Real turn = 2 * std::numbers::pi_v<float>;
            const auto below_one = math::nextafter(detail::fraction_of<Real>(words[i & ~size_t{1}]), Real{0});
            const auto radius = math::sqrt(-2 * math::log(1 - below_one));
            const auto angle = turn * detail::fraction_of<Real>(words[i | 1U]);
            return math::fma(radius * rill::where((i & 1U) == 0U, math::cos(angle), math::sin(angle)), stddev, mean);
        };
        rill::transform(rill::views::iota(size_t{0}, out.size()), out.begin(), value, queue);
    }

    Real mean_, stddev_;
};

/// True with the chance `p`.
template <class Real = float>
class bernoulli_distribution : public detail::distribution<bernoulli_distribution<Real>, bool> {
public:
    bernoulli_distribution(Real p = 0.5) : p_(p) {}

    Real p() const { return p_; }

private:
    friend detail::distribution<bernoulli_distribution, bool>;

    void draw(const auto& out, auto& engine, const rill::command_queue& queue) const {
        const auto value = [p = p_](auto word) { return p >= 1 || detail::fraction_of<Real>(word) < p; };
        rill::transform(detail::next_words(engine, out.size(), queue), out.begin(), value, queue);
    }

    Real p_;
};

/// Indices, each with a chance in proportion to its weight.
template <class T = uint_>
class discrete_distribution : public detail::distribution<discrete_distribution<T>, T> {
public:
    discrete_distribution() = default;

    /// Rill's checks the weights.
    template <class I>
    discrete_distribution(I first, I last)
        : probabilities_(rill::discrete_distribution<T>(first, last).probabilities()) {}

    std::vector<double> probabilities() const { return probabilities_; }
    static constexpr T min() { return 0; }
    T max() const { return static_cast<T>(probabilities_.size() - 1); }

private:
    friend detail::distribution<discrete_distribution, T>;

    void draw(const auto& out, auto& engine, const rill::command_queue& queue) const {
        std::vector<double> sums(probabilities_.size() - 1);
        std::partial_sum(probabilities_.begin(), probabilities_.end() - 1, sums.begin());
        const rill::vector<float> limits(sums.begin(), sums.end(), queue);
        const auto value = [limits = rill::span(limits)](auto word) {
            return rill::cast<T>(rill::lower_bound(limits, detail::fraction_of<float>(word)));
        };
        rill::transform(detail::next_words(engine, out.size(), queue), out.begin(), value, queue);
    }

    std::vector<double> probabilities_{1};
};

} // namespace boost::compute
