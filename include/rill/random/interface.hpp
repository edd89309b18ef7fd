// The members that all engines have, and those that all distributions have.
#pragma once

#include <rill/engine/random/counter.hpp>
#include <rill/range/bounds.hpp>
#include <rill/range/factories.hpp>
#include <rill/range/transform.hpp>

namespace rill {
namespace detail {

struct engine_base {};
struct counter_engine_base {};

/// How the two interfaces reach the private members of an engine.
struct engine_access {
    template <class Engine, random_draw Draw, view Out>
    static void fill(Engine& source, const Draw& draw, const Out& out, optional_queue queue) {
        const call_scope call("generate");
        if (finite(out.size()) > 0) source.fill(draw, out, queue);
    }

    template <class Engine, random_draw Draw>
    static auto at(const Engine& source, const Draw& draw, const auto& index) {
        return source.nth(draw, index);
    }

    template <class Engine, random_draw Draw>
    static auto take(Engine& source, const Draw& draw, std::integral auto count) {
        const std::size_t size = checked_count(count, "the count of a random view");
        const auto element = [start = source, draw](const auto& index) { return at(start, draw, index); };
        if (size > 0) source.skip(size, Draw::words);
        return views::iota(std::size_t{0}, size) | views::transform(element);
    }
};

template <class T>
concept random_index = any_number<T> && std::integral<plain_t<T>>;

} // namespace detail

/// One of Rill's random engines.
template <class Engine>
concept random_engine = std::derived_from<std::remove_reference_t<Engine>, detail::engine_base>;

/// An engine each of whose words is computed alone, so that it offers random access and views.
template <class Engine>
concept counter_based_engine = std::derived_from<std::remove_reference_t<Engine>, detail::counter_engine_base>;

namespace detail {

template <class Engine, class Word>
class engine_interface : public engine_base {
public:
    using result_type = Word;

    static constexpr result_type min() { return 0; }
    static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }

    /// Sets each element of `range` to the next word, converted as on assignment.
    template <writable_device_range R>
    void generate(R&& range, optional_queue queue = {}) {
        engine_access::fill(static_cast<Engine&>(*this), bits_draw<Word>{}, view_of(range), queue);
    }

    /// The same from `first` to `last`.
    template <device_output_iterator I>
    void generate(const I& first, const I& last, optional_queue queue = {}) {
        generate(between(first, last), queue);
    }
};

template <random_draw Draw>
class distribution_interface {
public:
    using result_type = typename Draw::result_type;

    /// Sets each element of `range` to the next value, converted as on assignment, and advances `source` past them.
    template <writable_device_range R, random_engine Engine>
    void generate(R&& range, Engine&& source, optional_queue queue = {}) const {
        engine_access::fill(source, draw_, view_of(range), queue);
    }

    /// The same from `first` to `last`.
    template <device_output_iterator I, random_engine Engine>
    void generate(const I& first, const I& last, Engine&& source, optional_queue queue = {}) const {
        generate(between(first, last), source, queue);
    }

    /// The next `count` values, as a view that computes them where they are read. `source` advances past them.
    template <counter_based_engine Engine>
    [[nodiscard]] auto view(std::integral auto count, Engine&& source) const {
        return engine_access::take(source, draw_, count);
    }

    /// The value that `generate` would write at `index`, on the host or in a device function. `source` stays as it is.
    template <random_index Index, counter_based_engine Engine>
    [[nodiscard]] auto at(const Index& index, const Engine& source) const {
        return engine_access::at(source, draw_, index);
    }

protected:
    explicit distribution_interface(Draw draw) : draw_(std::move(draw)) {}

    Draw draw_;
};

template <class T>
concept device_real = std::same_as<T, float> || std::same_as<T, double>;

template <class T>
concept device_integer = std::integral<T> && !std::same_as<T, bool> && sizeof(T) <= 8;

} // namespace detail
} // namespace rill
