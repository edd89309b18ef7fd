// Stores what a function changed in the element that it took by reference.
#pragma once

#include <rill/range/view.hpp>

namespace rill::detail {

/// Whether each number of `a` is the very same traced value as in `b`.
template <class Traced>
bool same_symbols(const Traced& a, const Traced& b) {
    std::vector<tagged_node> first, second;
    for_each_symbol(a, [&](const symbol& each) { first.push_back(each.identity()); });
    for_each_symbol(b, [&](const symbol& each) { second.push_back(each.identity()); });
    return first == second;
}

/// The numbers of an element that a function changes in a `for` loop or after one. A path that leaves the loop may be
/// traced before the turn that makes the change, so a first trace only finds them, and a second writes them back.
class looped_changes {
public:
    /// Takes the element at the end of a path.
    template <class Traced>
    void mark(Traced& element) {
        std::size_t k = 0;
        for_each_symbol(element, [&](symbol& each) {
            if (each.has_changed_as_variable() && !contains(found_, k)) found_.push_back(k);
            if (contains(known_, k++)) each.assume_changed();
        });
    }

    /// Whether the trace that has just ended found new ones.
    bool learn() { return std::exchange(known_, found_) != found_; }

private:
    std::vector<std::size_t> found_, known_;
};

/// Writes `after` to the element at `at`, unless it is `before`. A view that is made of others has a `write_back` of
/// its own, so that only the parts that changed are written.
template <view V, class Traced>
void write_back(const V& target, const position& at, const Traced& before, const Traced& after) {
    if (same_symbols(before, after)) return;
    if constexpr (requires { target.write_back(at, before, after); }) target.write_back(at, before, after);
    else if constexpr (V::writable) target.write(at, after);
    else refuse("for_each's function changed an element of a range that is read-only");
}

/// A tuple as `for_each` hands it to its function. With `std::views::zip`, a copy of the tuple would still refer to the
/// elements. Here it does not, so a change to a copy is refused rather than lost.
template <class Tuple>
struct tuple_in_place : Tuple {
    using rill_host_type = host_t<Tuple>;

    explicit tuple_in_place(const Tuple& values) : Tuple(values) {}

    tuple_in_place(const tuple_in_place& other) : Tuple(static_cast<const Tuple&>(other)) {
        for_each_symbol(static_cast<Tuple&>(*this), [](symbol& each) { each.lose_column(); });
    }

    ~tuple_in_place() = default;

    tuple_in_place& operator=(const tuple_in_place&) = default;
    using Tuple::operator=;
};

template <class Tuple>
inline constexpr bool is_tuple<tuple_in_place<Tuple>> = is_tuple<Tuple>;

template <class... T>
void takes_tuple(const std::tuple<T...>&);

/// The type in which a function that may change it gets a traced `Element`.
template <class Element>
using in_place_t =
    std::conditional_t<requires(const Element& x) { detail::takes_tuple(x); }, tuple_in_place<Element>, Element>;

} // namespace rill::detail

template <class Tuple>
struct std::tuple_size<rill::detail::tuple_in_place<Tuple>> : std::tuple_size<Tuple> {};

template <std::size_t I, class Tuple>
struct std::tuple_element<I, rill::detail::tuple_in_place<Tuple>> : std::tuple_element<I, Tuple> {};
