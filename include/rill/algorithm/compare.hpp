// Comparisons of two ranges, element by element. They stop soon after the first difference.
#pragma once

#include <rill/algorithm/find.hpp>
#include <rill/engine/transfer.hpp>
#include <rill/range/zip.hpp>

namespace rill {
namespace detail {

/// The second range of a comparison, which may be given by its first iterator.
template <class A, class B>
auto second_range(A& first, B& second) {
    if constexpr (indexed_device_range<B>) return view_of(second);
    else return counted(second, size_of(first), "the second input");
}

template <class B>
concept range_or_iterator = indexed_device_range<B> || device_iterator<std::remove_cvref_t<B>>;

template <class Form = to_caller>
struct mismatch_function {
    template <indexed_device_range A, range_or_iterator B, operation Equal = std::equal_to<>>
    [[nodiscard]] auto operator()(A&& a, B&& b, const Equal& equal = {}, optional_queue queue = {}) const
        -> std::pair<found_t<Form, A>, std::conditional_t<Form::waits, std::remove_cvref_t<decltype(begin_if<true>(b))>,
                                                          scalar<std::size_t>>> {
        const call_scope call("mismatch");
        const auto at =
            find_where<Form, std::size_t>(views::zip(a, second_range(a, b)), on_both(negated(equal)), the_index, queue);
        return {position_at(a.begin(), at), position_at(begin_if<true>(b), at)};
    }
};

template <class Form = to_caller>
struct equal_function {
    template <indexed_device_range A, range_or_iterator B, operation Equal = std::equal_to<>>
    [[nodiscard]] result_in<Form, bool> operator()(A&& a, B&& b, const Equal& equal = {},
                                                   optional_queue queue = {}) const {
        const call_scope call("equal");
        const auto second = second_range(a, b);
        const auto a_size = usable_in<Form>(length_of(view_of(a)), queue);
        const auto b_size = usable_in<Form>(length_of(second), queue);
        if (extent(a_size).least() > most_of(b_size) || extent(b_size).least() > most_of(a_size)) return false;
        const auto all_agree = [&](const auto& index, const auto&) {
            return index == value_of(longer(a_size, b_size));
        };
        return find_where<Form, bool>(views::zip(a, second), on_both(negated(equal)), all_agree, queue);
    }
};

template <class Form = to_caller>
struct lexicographical_compare_function {
    template <indexed_device_range A, indexed_device_range B, function_object Compare = std::less<>>
    [[nodiscard]] result_in<Form, bool> operator()(A&& a, B&& b, const Compare& compare = {},
                                                   optional_queue queue = {}) const {
        const call_scope call("lexicographical_compare");
        const auto pairs = views::zip(a, b);
        const auto differ = [&](const auto& x, const auto& y) { return holds(compare, x, y) | holds(compare, y, x); };
        const auto at = as_length(find_where<Form, std::size_t>(pairs, on_both(differ), the_index, queue), unbounded);
        const auto decide = [&] {
            const traced<std::size_t> index(value_of(at));
            const traced<bool> is_shorter(value_of(length_of(view_of(a))) < value_of(length_of(view_of(b))));
            return index < value_of(length_of(pairs)) ? on_both(compare)(pairs.read({index})) : is_shorter;
        };
        return evaluate<Form, bool>(decide, target_of(pairs, queue).queue());
    }
};

/// The second range may also be given by its first iterator alone.
template <class Function>
using elementwise_algorithm = two_range_algorithm<algorithm<equating<Function>>>;

} // namespace detail

/// `mismatch(range, other, equal = std::equal_to<>{})` gives the first places at which they differ or one ends. `other`
/// is a range or an iterator.
inline constexpr detail::elementwise_algorithm<detail::mismatch_function<>> mismatch;

/// `equal(range, other, equal = std::equal_to<>{})`. `other` is a range, whose size then counts, or an iterator.
inline constexpr detail::elementwise_algorithm<detail::equal_function<>> equal;

/// `lexicographical_compare(first, second, compare = std::less<>{})`.
inline constexpr detail::two_range_algorithm<detail::comparing<detail::lexicographical_compare_function<>>>
    lexicographical_compare;

} // namespace rill
