// Asks what a comparator means.
#pragma once

#include <rill/ir/order_analysis.hpp>
#include <rill/trace/invoke.hpp>

namespace rill::detail {

/// `Compare` is `Order<>` or `Order<Key>`.
template <class Compare, template <class> class Order, class Key>
concept ordering_by = (standard_number<Key> || is_short_real<Key>)&&(std::same_as<Compare, Order<void>> ||
                                                                     std::same_as<Compare, Order<Key>>);

/// Its order is known from its type, so a program that sorts with it compiles no merge sort.
template <class Compare, class Key>
concept standard_order = ordering_by<Compare, std::less, Key> || ordering_by<Compare, std::greater, Key>;

template <class Compare, class Key>
inline constexpr sort_order standard_order_of =
    ordering_by<Compare, std::less, Key> ? sort_order::ascending : sort_order::descending;

/// The keys by which `compare` orders an `A` and a `B`.
template <class A, class B = A, class Compare>
key_chain sort_keys_of(const Compare& compare) {
    static_assert(plain_number<result_t<Compare, A, B>>, "rill: a comparator must return a bool");
    if constexpr (standard_order<Compare, A> && std::same_as<A, B>)
        return plain_chain(type_of<A>(), standard_order_of<Compare, A>);
    else return key_chain_of(probe_of<bool, A, B>(compare));
}

/// Whether `compare` amounts to `<` or `>` on an `A` and a `B`, NaNs aside.
template <class A, class B = A, class Compare>
sort_order order_of(const Compare& compare) {
    static_assert(plain_number<result_t<Compare, A, B>>, "rill: a comparator must return a bool");
    if constexpr (standard_order<Compare, A> && standard_number<B>) return standard_order_of<Compare, A>;
    else if constexpr (plain_number<A> && plain_number<B>) return sort_keys_of<A, B>(compare).plain_order();
    else return sort_order::unknown;
}

/// `compare`, completed to the order that `sort` gives: if it is `<` or `>`, NaNs come last. It refers to `compare`.
template <class Compare>
auto sort_order_of(const Compare& compare) {
    return [&compare]<class A, class B>(const A& a, const B& b) {
        traced<bool> before = holds(compare, a, b);
        if constexpr (traced_number<A> && traced_number<B> && (real_number<plain_t<A>> || real_number<plain_t<B>>))
            if (order_of<plain_t<A>, plain_t<B>>(compare) != sort_order::unknown)
                before = (a == a) & (before | (b != b)); // NOLINT(misc-redundant-expression)
        return before;
    };
}

} // namespace rill::detail
