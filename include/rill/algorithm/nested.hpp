// The algorithms inside a device function, on inner ranges. Each is traced in a block of its own, so it adds no paths
// to its caller. The engine decides whether one work-item or a team runs it. A position is a traced `std::size_t`.
#pragma once

#include <rill/algorithm/extremum.hpp>
#include <rill/algorithm/find.hpp>
#include <rill/algorithm/reduce.hpp>
#include <rill/algorithm/search.hpp>
#include <rill/engine/rows/nests.hpp>
#include <rill/range/span.hpp>

namespace rill::detail {

template <class T, class Body>
auto nested(const Body& body) {
    return in_block<T>(recorder::active().permitted(), body);
}

inline traced<std::size_t> length_of(const inner_range auto& range) { return traced<std::size_t>(range.size()); }

inline interval bounds_of(const traced<std::size_t>& count) {
    return recorder::active().interval_of(use_as<std::size_t>(count));
}

/// Whether `range` is not empty. If the bounds of its size show that, the trace does not fork, so later code can reuse
/// what a fold has computed.
bool has_elements(const inner_range auto& range) {
    return bounds_of(length_of(range)).low > 0 || length_of(range) != fixed(std::size_t{0});
}

/// The size of `range`. It is an error if `other` is shorter, and then this gives zero.
traced<std::size_t> length_within(const inner_range auto& range, const inner_range auto& other) {
    const traced<std::size_t> needed = length_of(range), room = length_of(other);
    if (use_as<std::size_t>(needed) == use_as<std::size_t>(room) || bounds_of(needed).high <= bounds_of(room).low)
        return length_of(range);
    const traced<bool> fits = checked(needed <= room, fault::short_inner_range, needed, room);
    return where(fits, needed, fixed(std::size_t{0}));
}

/// `function(a, b)` of each element of `range` and the one at its index in `second`.
template <inner_range R, inner_range Second, class F>
auto inner_pairwise(const R& range, const Second& second, const F& function) {
    const auto on_pair = [&function](const auto& pair) {
        return detail::invoke(function, std::get<0>(pair), std::get<1>(pair));
    };
    length_within(range, second);
    return inner_transform(inner_zip(range, second), on_pair);
}

/// `op`, with its result as a `T`.
template <class T, class Operator>
auto joining(const Operator& op) {
    return [&op](const auto& a, const auto& b) { return convert<T>(detail::invoke(op, a, b)); };
}

template <inner_range R>
traced_t<typename R::value_type> value_at(const R& range, const traced<std::size_t>& index) {
    return convert<typename R::value_type>(range.element(index));
}

// These return `auto`, not a type made from `T`: Clang would form that type before it has checked `R`, and so fail on
// calls that are meant for other overloads.

template <inner_range R, class T = sum_t<typename R::value_type>, class Operator = std::plus<>>
auto run_nested(reduce_function<>, const R& range, const T& init = {}, const Operator& op = {}) {
    using sum = host_t<T>;
    const auto term = [&](const auto& i) { return convert<sum>(value_at(range, i)); };
    const auto join = joining<sum>(op);
    return nested<sum>([&] {
        if (!has_elements(range)) return convert<sum>(init);
        const auto terms = nested_fold<sum>(length_of(range), term, join);
        return join(convert<sum>(init), terms);
    });
}

template <inner_range R, class T, class Operator = std::plus<>>
auto run_nested(accumulate_function<>, const R& range, const T& init, const Operator& op = {}) {
    using sum = host_t<T>;
    return nested<sum>([&] {
        traced_t<sum> total = convert<sum>(init);
        for (const auto& x : range) total = joining<sum>(op)(total, convert<typename R::value_type>(x));
        return total;
    });
}

template <inner_range R, class T, class Operator, class F>
    requires(!inner_range<T>)
auto run_nested(transform_reduce_function<>, const R& range, const T& init, const Operator& op, const F& function) {
    return run_nested(reduce_function<>{}, inner_transform(range, function), init, op);
}

template <class F>
concept product_function = std::same_as<F, transform_reduce_function<>> || std::same_as<F, inner_product_function<>>;

template <product_function Product, inner_range R, inner_range Second, class T, class Operator = std::plus<>,
          class F = std::multiplies<>>
auto run_nested(Product, const R& range, const Second& second, const T& init, const Operator& op = {},
                const F& function = {}) {
    using fold =
        std::conditional_t<std::same_as<Product, inner_product_function<>>, accumulate_function<>, reduce_function<>>;
    return run_nested(fold{}, inner_pairwise(range, second, function), init, op);
}

template <inner_range R, class Predicate>
traced<std::size_t> run_nested(count_if_function<>, const R& range, const Predicate& predicate) {
    const auto hit = [&](const auto& x) { return holds(predicate, x); };
    return run_nested(reduce_function<>{}, inner_transform(range, hit), traced<std::size_t>());
}

template <inner_range R, class T>
traced<std::size_t> run_nested(count_function<>, const R& range, const T& value) {
    return run_nested(count_if_function<>{}, range, [&](const auto& x) { return x == value; });
}

template <bool Wanted, inner_range R, class Predicate>
traced<std::size_t> run_nested(find_if_function<Wanted>, const R& range, const Predicate& predicate) {
    return nested_find(length_of(range), [&](const auto& i) {
        const traced<bool> answer = holds(predicate, value_at(range, i));
        return Wanted ? answer : !answer;
    });
}

template <inner_range R, class T>
traced<std::size_t> run_nested(find_function<>, const R& range, const T& value) {
    return run_nested(find_if_function<true>{}, range, [&](const auto& x) { return x == value; });
}

template <quantifier Which, inner_range R, class Predicate>
traced<bool> run_nested(quantifier_function<Which>, const R& range, const Predicate& predicate) {
    const auto first = run_nested(find_if_function<Which != quantifier::all>{}, range, predicate);
    return Which == quantifier::any ? first < range.size() : first == range.size();
}

/// The index of the best element, where `beats(later, earlier)` says whether a later one is better. Each element is
/// first compared with element 0, and replaced by it unless it wins. So a NaN is the result only if it is element 0, as
/// on the host.
template <inner_range R, class Beats>
traced<std::size_t> winner_of(const R& range, const Beats& beats) {
    using leader = std::pair<typename R::value_type, std::size_t>;
    const auto winner = [&](const auto& earlier, const auto& later) {
        return select<leader>(beats(later.first, earlier.first), later, earlier);
    };
    const auto join = [&](const auto& a, const auto& b) {
        const auto in_order = a.second < b.second;
        const auto earlier = select<leader>(in_order, a, b), later = select<leader>(in_order, b, a);
        return winner(earlier, later);
    };
    return nested<std::size_t>([&] {
        const traced<std::size_t> zero;
        if (length_of(range) == zero) return zero;
        const std::pair first(value_at(range, zero), zero);
        const auto term = [&](const auto& i) { return winner(first, std::pair(value_at(range, i), i)); };
        return nested_fold<leader>(length_of(range), term, join).second;
    });
}

template <bool Greatest, inner_range R, class Compare = std::less<>>
traced<std::size_t> run_nested(extreme_element_function<Greatest>, const R& range, const Compare& compare = {}) {
    return winner_of(range, [&](const auto& x, const auto& earlier) {
        return Greatest ? holds(compare, earlier, x) : holds(compare, x, earlier);
    });
}

template <inner_range R, class Compare = std::less<>, class Projection = std::identity>
auto run_nested(minmax_element_function<>, const R& range, const Compare& compare = {}, const Projection& key_of = {}) {
    const inner_transform keys(range, key_of);
    const auto least = run_nested(extreme_element_function<false>{}, keys, compare);
    return std::pair(least, winner_of(keys, negated(compare)));
}

template <bool Greatest, inner_range R, class Compare, class Projection>
traced<std::size_t> run_nested(extreme_element_function<Greatest> find, const R& range, const Compare& compare,
                               const Projection& key_of) {
    return run_nested(find, inner_transform(range, key_of), compare);
}

/// An inner range as the binary searches read one.
template <inner_range R>
struct searched_range : view_base {
    auto size() const { return range.size(); }
    auto read(const position& at) const { return value_at(range, at.index()); }

    const R& range;
};

template <class Find, inner_range R, class T, class Compare = std::less<>, class Projection = std::identity>
auto run_nested(search_function<Find>, const R& range, const T& needle, const Compare& compare = {},
                const Projection& key_of = {}) {
    return Find{}(searched_range<R>{{}, range}, convert<host_t<T>>(needle),
                  needle_order<Compare, Projection>{{compare, key_of}});
}

} // namespace rill::detail
