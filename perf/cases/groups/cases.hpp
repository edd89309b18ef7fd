// The cases that fold groups of equal keys. The values are all one stream of random words.
#pragma once

#include "inputs.hpp"

namespace perf {

// Each block of 2 * Mean keys is cut in two at a random place.
template <std::size_t Mean>
struct grouped_keys : input<word> {
    static constexpr std::size_t block = 2 * Mean;

    static std::size_t cut(std::size_t number) { return 1 + random_word(20, number) % (block - 1); }
    static std::size_t begin(std::size_t group) { return group / 2 * block + group % 2 * cut(group / 2); }

    word operator()(std::size_t i) const { return static_cast<word>(i / block * 2 + (i % block >= cut(i / block))); }
};

// Differences of a hash, so that the sum of any stretch is known at once.
struct telescoping : input<word> {
    static word sum_before(std::size_t i) { return random_word(21, i); }
    word operator()(std::size_t i) const { return sum_before(i + 1) - sum_before(i); }
};

namespace model {

template <class Keys>
outcome reduce_by_key(std::size_t n) {
    const std::size_t groups = Keys{}(n - 1) + std::size_t{1};
    const auto sum = [n](std::size_t group) {
        return telescoping::sum_before(std::min(n, Keys::begin(group + 1))) -
               telescoping::sum_before(Keys::begin(group));
    };
    return join(tabulated(groups, [](std::size_t group) { return static_cast<word>(group); }), tabulated(groups, sum));
}

template <class Keys>
outcome scan_by_key(std::size_t n) {
    return tabulated(n, [](std::size_t i) {
        return telescoping::sum_before(i + 1) - telescoping::sum_before(Keys::begin(Keys{}(i)));
    });
}

} // namespace model

namespace cases {

template <std::size_t Mean>
constexpr auto reduce_by_key(std::string_view name) {
    return case_of<grouped_keys<Mean>, telescoping, output<word>, output<word, 1>>(
        {name, model::reduce_by_key<grouped_keys<Mean>>});
}

// Named for the mean length of their groups.
constexpr auto reduce_by_key_1 = reduce_by_key<1>("reduce_by_key_1");
constexpr auto reduce_by_key_4 = reduce_by_key<4>("reduce_by_key_4");
constexpr auto reduce_by_key_500 = reduce_by_key<500>("reduce_by_key_500");
constexpr case_of<grouped_keys<4>, telescoping, output<word>>
    inclusive_scan_by_key({"inclusive_scan_by_key", model::scan_by_key<grouped_keys<4>>});

} // namespace cases
} // namespace perf
