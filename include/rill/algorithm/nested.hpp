// The algorithms inside a device function, on inner ranges. Each is a loop of the one work-item that calls it, in a
// block of its own, so it adds no paths to its caller. A position is a traced `std::size_t`.
#pragma once

#include <rill/algorithm/extremum.hpp>
#include <rill/algorithm/find.hpp>
#include <rill/algorithm/reduce.hpp>
#include <rill/algorithm/search.hpp>
#include <rill/range/span.hpp>

namespace rill::detail {

template <class T, class Body>
auto nested(const Body& body) {
    return in_block<T>(recorder::active().permitted(), body);
}

inline auto indices_of(const inner_range auto& range) { return rill::loop(traced<std::size_t>(range.size())); }

template <inner_range R>
traced_t<typename R::value_type> value_at(const R& range, const traced<std::size_t>& index) {
    return range.element(index);
}

template <class F>
concept fold_function = std::same_as<F, reduce_function> || std::same_as<F, accumulate_function>;

template <fold_function Fold, inner_range R, class T = sum_t<typename R::value_type>, class Operator = std::plus<>>
traced_t<host_t<T>> run_nested(Fold, const R& range, const T& init = {}, const Operator& op = {}) {
    using sum = host_t<T>;
    using term = std::conditional_t<std::same_as<Fold, reduce_function>, sum, typename R::value_type>;
    return nested<sum>([&] {
        traced_t<sum> total = convert<sum>(init);
        for (const auto& x : range) total = convert<sum>(detail::invoke(op, total, convert<term>(x)));
        return total;
    });
}

template <inner_range R, class T, class Operator, class F>
auto run_nested(transform_reduce_function, const R& range, const T& init, const Operator& op, const F& function) {
    return run_nested(reduce_function{}, inner_transform(range, function), init, op);
}

template <inner_range R, inner_range Second, class T>
auto run_nested(transform_reduce_function, const R& range, const Second& second, const T& init) {
    const auto products = inner_transform(inner_zip(range, second.subspan(0, range.size())), std::multiplies<>{});
    return run_nested(reduce_function{}, products, init);
}

template <inner_range R, class Predicate>
traced<std::size_t> run_nested(count_if_function, const R& range, const Predicate& predicate) {
    const auto hit = [&](const auto& x) { return holds(predicate, x); };
    return run_nested(reduce_function{}, inner_transform(range, hit), traced<std::size_t>());
}

template <inner_range R, class T>
traced<std::size_t> run_nested(count_function, const R& range, const T& value) {
    return run_nested(count_if_function{}, range, [&](const auto& x) { return x == value; });
}

template <bool Wanted, inner_range R, class Predicate>
traced<std::size_t> run_nested(find_if_function<Wanted>, const R& range, const Predicate& predicate) {
    return nested<std::size_t>([&] {
        for (auto i : indices_of(range))
            if (static_cast<bool>(holds(predicate, value_at(range, i))) == Wanted) return i;
        return traced<std::size_t>(range.size());
    });
}

template <inner_range R, class T>
traced<std::size_t> run_nested(find_function, const R& range, const T& value) {
    return run_nested(find_if_function<true>{}, range, [&](const auto& x) { return x == value; });
}

template <quantifier Which, inner_range R, class Predicate>
traced<bool> run_nested(quantifier_function<Which>, const R& range, const Predicate& predicate) {
    const auto first = run_nested(find_if_function<Which != quantifier::all>{}, range, predicate);
    return Which == quantifier::any ? first < range.size() : first == range.size();
}

template <bool Greatest, inner_range R, class Compare = std::less<>>
traced<std::size_t> run_nested(extreme_element_function<Greatest>, const R& range, const Compare& compare = {}) {
    return nested<std::size_t>([&] {
        traced<std::size_t> place;
        if (traced<std::size_t>(range.size()) == fixed(std::size_t{0})) return place;
        auto best = value_at(range, place);
        for (auto i : rill::loop(fixed(std::size_t{1}), range.size())) {
            const auto x = value_at(range, i);
            const traced<bool> wins = Greatest ? holds(compare, best, x) : holds(compare, x, best);
            best = select<typename R::value_type>(wins, x, best);
            place = where(wins, i, place);
        }
        return place;
    });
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
