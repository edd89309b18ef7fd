// Lets a range stand where an algorithm takes an iterator, such as an output.
#pragma once

#include <rill/range/iterator.hpp>

namespace rill::detail {

/// `argument.begin()` if that is `Wanted` and it is a range, and else `argument`.
template <bool Wanted, class T>
decltype(auto) begin_if(T& argument) {
    if constexpr (Wanted && indexed_device_range<T>) return argument.begin();
    else return argument;
}

/// Calls `Function` with its first `kept()` arguments as they are, and with each later range replaced by its `begin()`.
/// That is enough because every algorithm takes its ranges before its iterators.
template <class Function, class Indices, class... Args>
struct with_iterators;

template <class Function, std::size_t... I, class... Args>
struct with_iterators<Function, std::index_sequence<I...>, Args...> {
    template <std::size_t Kept>
    static constexpr bool can_keep() {
        if constexpr (indexed_device_range<std::tuple_element_t<Kept, std::tuple<Args...>>>)
            return std::invocable<const Function&, decltype(begin_if<(I >= Kept)>(std::declval<Args&>()))...>;
        else return false;
    }

    /// The largest number of kept arguments with which the call compiles, or 0 if there is none.
    template <std::size_t Kept = sizeof...(Args) - 1>
    static constexpr std::size_t kept() {
        if constexpr (Kept == 0) return 0;
        else if constexpr (can_keep<Kept>()) return Kept;
        else return kept<Kept - 1>();
    }

    static auto call(const Function& function, Args&... args) { return function(begin_if<(I >= kept())>(args)...); }
};

/// Adds the forms in which some of the last iterators of `Function` are ranges, which stand for their beginnings.
template <class Function>
struct ranges_for_iterators : Function {
    using Function::operator();

    template <class First, class... Rest,
              class Call = with_iterators<Function, std::index_sequence_for<First, Rest...>, First, Rest...>>
        requires(indexed_device_range<Rest> || ...) && (!std::invocable<const Function&, First, Rest...>) &&
                (Call::kept() > 0)
    auto operator()(First&& first, Rest&&... rest) const {
        return Call::call(*this, first, rest...);
    }
};

} // namespace rill::detail
