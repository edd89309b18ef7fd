// The forms that take a projection after their comparator, as those of `std::ranges` do.
#pragma once

#include <rill/algorithm/algorithm.hpp>
#include <rill/trace/orders.hpp>

namespace rill::detail {

/// Compares the keys of two elements. Under `<` and `>`, NaNs among those come last, as they do in a sort of numbers.
template <class Compare, class Projection>
struct projected {
    auto operator()(const auto& a, const auto& b) const {
        const auto first = detail::invoke(key_of, a);
        return sort_order_of(compare)(first, detail::invoke(key_of, b));
    }

    Compare compare;
    Projection key_of;
};

/// Takes any comparator apart into an order and a projection. A binary search projects the elements, but not its
/// needle.
template <class Compare>
projected<Compare, std::identity> parts_of(const Compare& compare) {
    return {compare, {}};
}

template <class Compare, class Projection>
projected<Compare, Projection> parts_of(const projected<Compare, Projection>& compare) {
    return compare;
}

/// A call whose arguments are the `Leading` ones, a comparator, a projection and perhaps a queue.
template <class Function, class Args, class Leading>
struct projected_call {
    static constexpr bool serves = false;
};

template <class Function, class... Args, std::size_t... I>
    requires(sizeof...(I) > 0)
struct projected_call<Function, std::tuple<Args...>, std::index_sequence<I...>> {
    template <std::size_t K>
    using argument = std::tuple_element_t<K, std::tuple<Args...>>;
    using compare = std::decay_t<argument<sizeof...(I)>>;
    using projection = std::decay_t<argument<sizeof...(I) + 1>>;

    static constexpr bool serves = [] {
        if constexpr (operation<compare> && operation<projection>)
            if constexpr (!std::invocable<const Function&, Args...>)
                return std::invocable<const Function&, argument<I>&..., projected<compare, projection>, optional_queue>;
        return false;
    }();

    static auto call(const Function& function, Args&... args) {
        const auto all = std::tie(args...);
        const projected<compare, projection> by_key{std::get<sizeof...(I)>(all), std::get<sizeof...(I) + 1>(all)};
        if constexpr (sizeof...(Args) == sizeof...(I) + 2)
            return function(std::get<I>(all)..., by_key, optional_queue());
        else return function(std::get<I>(all)..., by_key, optional_queue(std::get<sizeof...(I) + 2>(all)));
    }
};

/// How many of `Args` come before the comparator, if they end in a comparator, a projection and perhaps a queue.
template <class... Args>
inline constexpr std::size_t before_comparator = [] {
    const bool is_queue[] = {false, queue_like<std::remove_cvref_t<Args>>...};
    const std::size_t trailing = is_queue[sizeof...(Args)] ? 3 : 2;
    return std::max(sizeof...(Args), trailing) - trailing;
}();

/// What `{}` is in the place of a comparator.
struct ascending_order {};

/// Adds to `Function` the forms with a projection.
template <class Function>
struct projecting : Function {
    using Function::operator();

    template <class... Args, class Call = projected_call<Function, std::tuple<Args...>,
                                                         std::make_index_sequence<before_comparator<Args...>>>>
        requires Call::serves
    auto operator()(Args&&... args) const {
        return Call::call(*this, args...);
    }

    template <device_range R, operation Projection>
    auto operator()(R&& range, ascending_order, Projection key_of, optional_queue queue = {}) const {
        return Function::operator()(range, projected<std::less<>, Projection>{{}, key_of}, queue);
    }

    template <inner_range R, operation Projection>
    auto operator()(const R& range, ascending_order, const Projection& key_of) const {
        return run_nested(Function{}, range, std::less<>{}, key_of);
    }
};

} // namespace rill::detail
