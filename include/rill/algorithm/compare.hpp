// Comparisons of two ranges, element by element. They stop soon after the first difference.
#pragma once

#include <rill/algorithm/find.hpp>
#include <rill/engine/transfer.hpp>
#include <rill/range/zip.hpp>

namespace rill {
namespace detail {

struct mismatch_function {
    template <sized_device_range A, sized_device_range B, operation Equal = std::equal_to<>>
    [[nodiscard]] std::pair<iterator_t<A>, iterator_t<B>> operator()(A&& a, B&& b, const Equal& equal = {},
                                                                     optional_queue queue = {}) const {
        const call_scope call("mismatch");
        const std::size_t at = index_where(views::zip(a, b), on_both(negated(equal)), queue);
        return {advanced(a.begin(), at), advanced(b.begin(), at)};
    }

    template <sized_device_range A, device_iterator B, operation Equal = std::equal_to<>>
    [[nodiscard]] std::pair<iterator_t<A>, B> operator()(A&& a, const B& b, const Equal& equal = {},
                                                         optional_queue queue = {}) const {
        require_room(b, size_of(a), "the second input");
        return (*this)(a, subrange(b, advanced(b, size_of(a))), equal, queue);
    }
};

struct equal_function {
    template <sized_device_range A, class B, operation Equal = std::equal_to<>>
        requires sized_device_range<B> || device_iterator<std::remove_cvref_t<B>>
    [[nodiscard]] bool operator()(A&& a, B&& b, const Equal& equal = {}, optional_queue queue = {}) const {
        const call_scope call("equal");
        if constexpr (sized_device_range<B>)
            if (view_of(a).size() != view_of(b).size()) return false;
        return mismatch_function{}(a, b, equal, queue).first == advanced(a.begin(), size_of(a));
    }
};

struct lexicographical_compare_function {
    template <sized_device_range A, sized_device_range B, function_object Compare = std::less<>>
    [[nodiscard]] bool operator()(A&& a, B&& b, const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call("lexicographical_compare");
        const auto pairs = views::zip(a, b);
        const auto differ = [&](const auto& x, const auto& y) { return holds(compare, x, y) | holds(compare, y, x); };
        const std::size_t at = index_where(pairs, on_both(differ), queue);
        bool is_less = view_of(a).size() < view_of(b).size();
        if (at < pairs.size()) download(slice(make_transform{}(pairs, on_both(compare)), at, 1), &is_less, queue);
        return is_less;
    }
};

/// The second range may also be given by its first iterator alone.
template <class Function>
using elementwise_algorithm = two_range_algorithm<algorithm<equating<Function>>>;

} // namespace detail

/// `mismatch(range, other, equal = std::equal_to<>{})` gives the first places at which they differ or one ends. `other`
/// is a range or an iterator.
inline constexpr detail::elementwise_algorithm<detail::mismatch_function> mismatch;

/// `equal(range, other, equal = std::equal_to<>{})`. `other` is a range, whose size then counts, or an iterator.
inline constexpr detail::elementwise_algorithm<detail::equal_function> equal;

/// `lexicographical_compare(first, second, compare = std::less<>{})`.
inline constexpr detail::two_range_algorithm<detail::comparing<detail::lexicographical_compare_function>>
    lexicographical_compare;

} // namespace rill
