// What `segmented_sort` must know of its offsets before it can plan.
#pragma once

#include <rill/algorithm/reduce.hpp>
#include <rill/range/reorder.hpp>
#include <rill/range/zip.hpp>

namespace rill::detail {

struct offsets_survey {
    std::int64_t first, last, longest;
};

/// Refuses two or more offsets unless they ascend within `size` elements.
template <view Offsets>
offsets_survey survey_offsets(const Offsets& offsets, std::size_t size, optional_queue queue) {
    using limits = std::numeric_limits<std::int64_t>;
    const auto facts = [](const auto& ends) {
        const auto begin = cast<std::int64_t>(std::get<0>(ends)), end = cast<std::int64_t>(std::get<1>(ends));
        return std::tuple(rill::min(begin, end), rill::max(begin, end), end - begin, end - begin);
    };
    const auto join = [](const auto& a, const auto& b) {
        using std::get;
        return std::tuple(rill::min(get<0>(a), get<0>(b)), rill::max(get<1>(a), get<1>(b)),
                          rill::min(get<2>(a), get<2>(b)), rill::max(get<3>(a), get<3>(b)));
    };
    const auto [first, last, shortest, longest] =
        rill::reduce(views::zip(offsets, views::drop(offsets, 1)) | views::transform(facts),
                     std::tuple(limits::max(), limits::min(), limits::max(), limits::min()), join, queue);
    if (first < 0 || std::cmp_greater(last, size))
        refuse("the offsets of segmented_sort run from ", first, " to ", last, ", but the range has ", size,
               " elements");
    if (shortest < 0)
        refuse("the offsets of segmented_sort must ascend, and one is ", -shortest, " below the one before it");
    return {first, last, longest};
}

} // namespace rill::detail
