// The cases on data that starts or ends in ordinary host memory. 2^28 elements are 1 GiB.
#pragma once

#include "inputs.hpp"

namespace perf {

inline constexpr auto mapped_word = [](auto x) { return 3U * x + 1U; };

namespace model {

inline outcome transferred(std::size_t n) { return tabulated(n, words{}); }
inline outcome streamed_reduce(std::size_t n) { return number(total<word>(n, words{})); }

inline outcome streamed_transform(std::size_t n) {
    return tabulated(n, [](std::size_t i) { return mapped_word(words{}(i)); });
}

} // namespace model

namespace cases {

// A case that moves data in one direction. Each byte crosses the bus once, so it counts as read but not as written.
constexpr auto one_way(std::string_view name) {
    case_of<words, output<word>> transfer({name, model::transferred});
    transfer.written_width = 0;
    return transfer;
}

constexpr auto upload = one_way("upload"), download = one_way("download"), to_host = one_way("to_host");
constexpr case_of<words> streamed_reduce({"streamed_reduce", model::streamed_reduce});
constexpr case_of<words, output<word>> streamed_transform({"streamed_transform", model::streamed_transform});

} // namespace cases
} // namespace perf
