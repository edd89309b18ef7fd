// Where the least and the greatest elements are. For an empty range, that is its end.
#pragma once

#include <rill/algorithm/forms.hpp>
#include <rill/algorithm/predicates.hpp>
#include <rill/engine/reduce/extremum.hpp>

namespace rill {
namespace detail {

template <bool Greatest, class Form = to_caller>
struct extreme_element_function {
    template <indexed_device_range R, function_object Compare = std::less<>>
    [[nodiscard]] found_t<Form, R> operator()(R&& range, const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call(Greatest ? "max_element" : "min_element");
        using checked [[maybe_unused]] = result_t<Compare, value_t<R>, value_t<R>>;
        const auto beats = [&](const auto& x, const auto& earlier) {
            return Greatest ? holds(compare, earlier, x) : holds(compare, x, earlier);
        };
        return position_at(range.begin(), size_in<0>(run_contests<Form>(view_of(range), queue, beats)));
    }
};

template <class Form = to_caller>
struct minmax_element_function {
    template <indexed_device_range R, function_object Compare = std::less<>>
    [[nodiscard]] std::pair<found_t<Form, R>, found_t<Form, R>> operator()(R&& range, const Compare& compare = {},
                                                                           optional_queue queue = {}) const {
        const call_scope call("minmax_element");
        using checked [[maybe_unused]] = result_t<Compare, value_t<R>, value_t<R>>;
        const auto is_less = [&](const auto& x, const auto& earlier) { return holds(compare, x, earlier); };
        const auto both = run_contests<Form>(view_of(range), queue, is_less, negated(compare));
        return {position_at(range.begin(), size_in<0>(both)), position_at(range.begin(), size_in<1>(both))};
    }
};

} // namespace detail

/// `min_element(range, compare = std::less<>{})`: the first of the least.
inline constexpr detail::algorithm<detail::comparing<detail::extreme_element_function<false>>> min_element;

/// `max_element(range, compare = std::less<>{})`: the first of the greatest.
inline constexpr detail::algorithm<detail::comparing<detail::extreme_element_function<true>>> max_element;

/// `minmax_element(range, compare = std::less<>{})`: the first of the least and the last of the greatest, in one pass.
inline constexpr detail::algorithm<detail::comparing<detail::minmax_element_function<>>> minmax_element;

} // namespace rill
