// The inputs and checks that the tests of sorting, selection and merging share. Each distinct kernel takes seconds to
// build, so most of them work on one element type under one family of comparators.
#pragma once

#include "support.hpp"

#include <rill/engine/retuned.hpp>

#include <cstring>
#include <set>

namespace ordering {

using support::refuses;
using support::same;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

enum class shape : std::uint8_t { uniform, few_valued, constant, sorted, reversed, skewed, one_digit, one_outlier };

inline constexpr std::array shape_names{"uniform",  "few-valued", "constant",  "sorted",
                                        "reversed", "skewed",     "one-digit", "one-outlier"};

struct trial {
    shape keys;
    std::ptrdiff_t size, offset = 0;

    friend std::ostream& operator<<(std::ostream& out, const trial& shown) {
        return out << shown.size << ' ' << shape_names.at(static_cast<std::size_t>(shown.keys)) << " keys from "
                   << shown.offset;
    }
};

/// Each shape at each size, at changing offsets.
inline std::vector<trial> all_shapes(std::initializer_list<std::ptrdiff_t> sizes) {
    std::vector<trial> all;
    for (const std::ptrdiff_t size : sizes)
        for (std::size_t keys = 0; keys < shape_names.size(); ++keys)
            all.push_back({static_cast<shape>(keys), size, std::ssize(all) % 5});
    return all;
}

inline rill::detail::device_traits device_traits() { return rill::detail::traits_of(rill::system::default_device()); }

/// `size`, or a tenth of it under a GPU schedule that is forced on a CPU. Tiles there are less than a tenth of a GPU's,
/// so the input still spans as many.
inline std::ptrdiff_t scaled(std::ptrdiff_t size) {
    const auto traits = device_traits();
    return traits.is_gpu || traits.chosen_schedule == rill::detail::schedule::cpu ? size : size / 10;
}

/// Each shape within one tile, in a few tiles, and in several chunks.
inline std::vector<trial> usual_trials() { return all_shapes({0, 1, 2, 61, 3001, scaled(70'001)}); }

/// Adds the sizes on both sides of each edge.
inline void add_edges(std::vector<trial>& all, const std::set<std::size_t>& edges) {
    for (const std::size_t edge : edges)
        for (const std::size_t size : {edge - 1, edge, edge + 1})
            all.push_back({all.size() % 2 ? shape::uniform : shape::few_valued, static_cast<std::ptrdiff_t>(size),
                           std::ssize(all) % 5});
}

/// The usual trials, the edges of each tile and chunk that the engine can have on this device, and hundreds of tiles.
inline std::vector<trial> thorough_trials(rill::detail::tuning_row row) {
    const auto traits = device_traits();
    const std::size_t chunk = rill::detail::tuning_table[row].least_chunk;
    const auto tile = rill::detail::device_profile{traits}.tile(row);
    std::set<std::size_t> edges{2 * tile.group * tile.items, 3 * tile.group * tile.items};
    for (std::size_t items = 1; items <= tile.items; ++items) edges.insert(tile.group * items);
    for (std::size_t edge = 4; std::cmp_less_equal(edge, scaled(1 << 16)); edge *= 2) edges.insert(edge);
    if (traits.chosen_schedule == rill::detail::schedule::cpu) edges.insert({2 * chunk, 3 * chunk});

    auto all = usual_trials();
    add_edges(all, edges);
    all.insert(all.end(), {{shape::uniform, scaled(2'100'003)}, {shape::skewed, scaled(500'009), 1}});
    return all;
}

/// While it lives, inputs of any size get the kernels for long ones.
struct treated_as_long {
    rill::detail::retuned tuned{[](rill::detail::tuning& all) { all.most_short_size = 0; }};
};

/// Sizes spaced so closely that each way of finding a merge's split points gets some of them.
inline std::vector<std::ptrdiff_t> sizes_for_every_split_search() {
    std::vector<std::ptrdiff_t> sizes;
    for (std::ptrdiff_t size = 200; std::cmp_less(size, 2000 * device_traits().compute_units); size += size / 4)
        sizes.push_back(size);
    return sizes;
}

/// Seeded integers that use all the bits of `T`, as far as the shape allows.
template <std::integral T>
std::vector<T> keys_of(const trial& wanted, u64 seed = 0) {
    constexpr u64 width = 8 * sizeof(T), base = 0x3c96'a5c3'69e1'7b2d;
    std::mt19937_64 random(seed << 32 | static_cast<u64>(wanted.size));
    const u64 digit = 8 * (random() % sizeof(T));
    const auto draw = [&] {
        const u64 bits = random();
        switch (wanted.keys) {
        case shape::few_valued: return bits % 5 * base;
        case shape::constant:
        case shape::one_outlier: return base;
        case shape::skewed: return bits >> (64 - width) >> random() % width;
        case shape::one_digit: return base ^ (bits % 256 << digit);
        default: return bits;
        }
    };

    std::vector<T> keys(wanted.size);
    for (T& key : keys) key = static_cast<T>(draw());
    if (wanted.keys == shape::sorted) std::sort(keys.begin(), keys.end());
    if (wanted.keys == shape::reversed) std::sort(keys.rbegin(), keys.rend());
    if (wanted.keys == shape::one_outlier && !keys.empty()) keys[random() % keys.size()] = static_cast<T>(random());
    return keys;
}

/// Seeded floats, a quarter of them zeros, infinities, NaNs and the like, of either sign.
template <std::floating_point T>
std::vector<T> keys_of(const trial& wanted) {
    using limits = std::numeric_limits<T>;
    using bits = std::conditional_t<sizeof(T) == 4, u32, u64>;
    constexpr std::array special{T{0}, limits::infinity(), limits::quiet_NaN(), limits::max(), limits::min()};
    std::mt19937_64 random(wanted.size);
    std::vector<T> keys;
    keys.reserve(wanted.size);
    for (const bits each : keys_of<bits>(wanted)) {
        const T key = random() % 4 ? std::bit_cast<T>(each) : special.at(random() % special.size());
        keys.push_back(random() % 2 ? key : -key);
    }
    return keys;
}

/// The order that the sorts promise for floats.
inline auto nans_last(auto compare) {
    return [compare](auto a, auto b) { return compare(a, b) || (!std::isnan(a) && std::isnan(b)); };
}

inline std::vector<u32> positions(std::ptrdiff_t size) {
    std::vector<u32> all(size);
    std::iota(all.begin(), all.end(), 0U);
    return all;
}

/// Comparators see the key alone, so the tag shows how ties were broken.
struct entry {
    u32 key, tag;
    auto operator<=>(const entry&) const = default;
};
RILL_ADAPT_STRUCT(entry, (key, tag))

/// Keys below 2^31, with ascending tags. Those of different seeds differ.
inline std::vector<entry> entries_of(const trial& wanted, u32 seed = 0) {
    std::vector<entry> entries;
    entries.reserve(wanted.size);
    for (u32 tag = seed << 24; const u32 key : keys_of<u32>(wanted, seed)) entries.push_back({key / 2, tag++});
    return entries;
}

/// Whether `p * a.key + q * b.key + r` is negative, in 32 bits. All such comparators share their kernels.
inline auto linear_order(int p, int q, int r) {
    return [p = static_cast<u32>(p), q = static_cast<u32>(q), r = static_cast<u32>(r)](auto a, auto b) {
        return p * a.key + q * b.key + r >= 0x8000'0000U;
    };
}

inline const auto ascending = linear_order(1, -1, 0), descending = linear_order(-1, 1, 0);

/// Comparators that are not strict weak orders: `<=`, always true, "less by a margin", and one with no pattern at all.
inline const std::array broken_orders{linear_order(1, -1, -1), linear_order(0, 0, -1), linear_order(1, -1, 1 << 28),
                                      linear_order(0x5bd1'e995, 0x2545'f491, 7)};

template <class T, class Compare = std::less<>>
std::vector<T> sorted(std::vector<T> values, Compare compare = {}) {
    std::stable_sort(values.begin(), values.end(), compare);
    return values;
}

/// Like `same`, but it tells -0.0 from +0.0 and one NaN from another. `T` must have no padding.
template <class T>
boost::test_tools::assertion_result same_bits(const std::vector<T>& got, const std::vector<T>& want) {
    const auto equal = [](const T& a, const T& b) {
        return std::memcmp(&a, &b, sizeof(T)) == 0; // NOLINT(bugprone-suspicious-memory-comparison)
    };
    const auto [at, other] = std::mismatch(got.begin(), got.end(), want.begin(), want.end(), equal);
    boost::test_tools::assertion_result result(at == got.end() && other == want.end());
    result.message() << "got " << got.size() << " elements for " << want.size() << ", equal up to " << at - got.begin();
    return result;
}

/// Values on the device, between elements that nothing may change.
template <class T>
class guarded {
public:
    guarded(const std::vector<T>& values, std::ptrdiff_t offset)
        : before_(margin + offset), size_(std::ssize(values)), all_(framed(values)) {}

    /// Room for an output. What is not written counts as a guard.
    guarded(std::size_t size, std::ptrdiff_t offset) : guarded(std::vector(size, guard()), offset) {}

    auto begin() { return all_.begin() + before_; }
    auto end() { return begin() + size_; }
    auto range() { return all_ | rill::views::drop(before_) | rill::views::take(size_); }

    /// Fails the test if a guard has changed.
    std::vector<T> values() const {
        const auto all = rill::to_host(all_);
        std::vector<T> inner(all.begin() + before_, all.begin() + before_ + size_);
        BOOST_TEST_REQUIRE(same_bits(all, framed(inner)), "an element outside the range has changed");
        return inner;
    }

    boost::test_tools::assertion_result holds(std::vector<T> want) const {
        if (std::ssize(want) < size_) want.resize(size_, guard());
        return same_bits(values(), want);
    }

private:
    static constexpr std::ptrdiff_t margin = 16;

    static T guard() {
        std::array<unsigned char, sizeof(T)> bytes{};
        bytes.fill(0x5a);
        return std::bit_cast<T>(bytes);
    }

    std::vector<T> framed(const std::vector<T>& values) const {
        std::vector<T> all(before_ + size_ + margin, guard());
        std::copy(values.begin(), values.end(), all.begin() + before_);
        return all;
    }

    std::ptrdiff_t before_, size_;
    rill::vector<T> all_;
};

} // namespace ordering
