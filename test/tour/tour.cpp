#include "tour.hpp"

#include <rill/rill.hpp>

#include <algorithm>
#include <array>
#include <numeric>
#include <random>
#include <source_location>
#include <vector>

namespace tour {
namespace {

namespace views = rill::views;
using rill::command_queue;
using u32 = std::uint32_t;
using words = std::vector<u32>;

/// So wide that a work-item holds one, and that some tiles must shrink to fit 16 KiB.
using wide = std::array<u32, 24>;

/// Part of a tile, and several tiles and a part.
constexpr std::array<std::size_t, 2> sizes{37, 2501};
constexpr std::size_t wide_size = 139;

void expect(bool is_right, std::source_location at = std::source_location::current()) {
    if (!is_right) throw wrong_result(rill::detail::concat(at.file_name(), ':', at.line(), ": wrong result"));
}

template <class T = u32>
std::vector<T> random_values(std::size_t size, u32 limit) {
    std::mt19937 engine(limit);
    std::vector<T> values(size);
    for (T& value : values)
        if constexpr (std::same_as<T, wide>) std::ranges::generate(value, [&] { return engine() % limit; });
        else value = static_cast<T>(engine() % limit);
    return values;
}

/// Associative, but not commutative: the first word is that of `a`, and the others add up.
constexpr auto join_wide = [](auto a, const auto& b) {
    for (std::size_t k = 1; k < a.size(); ++k) a[k] = a[k] + b[k];
    return a;
};

constexpr auto is_odd = [](auto x) { return x % 2 == 1; };

/// Rill cannot read this comparator as a comparison of keys, so it takes the merge sort.
constexpr auto by_high_bits = [](auto a, auto b) { return a / 16 - b / 16 >= 1U << 31; };

void map(const command_queue& queue) {
    const auto scramble = [](auto x) { return 3 * x + 1; };
    words want = random_values(sizes.back(), 1000);
    rill::vector<u32> in(want, queue), out(want.size(), queue);
    rill::transform(in, out.begin(), scramble, queue);
    rill::transform(out, out.begin(), scramble, queue);
    rill::transform(out.begin() + 1, out.end(), in.begin() + 1, scramble, queue); // not aligned
    std::transform(want.begin() + 1, want.end(), want.begin() + 1, [&](u32 x) { return scramble(9 * x + 4); });
    expect(rill::to_host(in, queue) == want);
}

void loops(const command_queue& queue) {
    const auto scramble = [](auto x) {
        auto seen = rill::lift(std::array<u32, 12>{}, x);
        for (auto i : rill::loop(x % 7)) {
            for (auto j : rill::loop(i)) {
                if (seen[(x + j) % 12]++ == 4) return x + i;
                if (j > x % 5) break;
            }
        }
        return rill::cast<u32>(rill::cast<rill::half>(x * 9 + seen[x % 12]));
    };
    words want = random_values(sizes.front(), 1000);
    const rill::vector<u32> in(want, queue);
    std::ranges::transform(want, want.begin(), scramble);
    expect(rill::to_host(in | views::transform(scramble), queue) == want);
}

/// Short rows with a long one among them, and then only long ones.
void rows(const command_queue& queue) {
    const auto center = [](auto row, auto& place) {
        rill::inclusive_scan(row, row);
        if (!row.empty()) row[0] = rill::reduce(row) + place;
        place = rill::find_if(row, is_odd);
    };
    for (const words& offsets : {words{0, 3, 3, 70, 71, 72, 80}, words{1, 100, 170}}) {
        words want = random_values(offsets.back(), 1000), places(offsets.size() - 1, 2);
        rill::vector<u32> all(want, queue), found(places, queue);
        rill::for_each(views::zip(all | views::segments(rill::vector(offsets, queue)), found), center, queue);
        for (std::size_t k = 0; k < places.size(); ++k) {
            const auto first = want.begin() + offsets[k], last = want.begin() + offsets[k + 1];
            std::partial_sum(first, last, first);
            if (first != last) *first = std::reduce(first, last) + places[k];
            places[k] = static_cast<u32>(std::find_if(first, last, is_odd) - first);
        }
        expect(rill::to_host(all, queue) == want && rill::to_host(found, queue) == places);
    }
}

void huge_rows(const command_queue& queue) {
    const words offsets{0, 3, 8000, 8100, 9000};
    words want = random_values(offsets.back(), 1000);
    rill::vector<u32> all(want, queue);
    const auto add_sum = [](auto row) { rill::transform(row, row, rill::_1 + rill::reduce(row)); };
    rill::for_each(all | views::segments(rill::vector(offsets, queue)), add_sum, queue);
    for (std::size_t k = 1; k < offsets.size(); ++k) {
        const auto first = want.begin() + offsets[k - 1], last = want.begin() + offsets[k];
        std::transform(first, last, first, rill::_1 + std::reduce(first, last));
    }
    expect(rill::to_host(all, queue) == want);
}

void reduce(const command_queue& queue) {
    for (const std::size_t size : {sizes.front(), 3 * sizes.back()}) {
        const words host = random_values(size, 1000);
        expect(rill::reduce(rill::vector(host, queue), 5U, queue) == std::reduce(host.begin(), host.end(), 5U));
    }
}

void reduce_wide(const command_queue& queue) {
    auto host = random_values<wide>(wide_size, 1000);
    for (wide& each : host) each[0] = 0;
    const wide want = std::accumulate(host.begin(), host.end(), wide{}, join_wide);
    expect(rill::reduce(rill::vector(host, queue), wide{}, join_wide, queue) == want);
}

void find(const command_queue& queue) {
    const words host = random_values(3 * sizes.back(), 10'000);
    const rill::vector<u32> in(host, queue);
    for (const u32 limit : {0U, 3U, 100U}) {
        const auto is_below = [limit](auto x) { return x < limit; };
        expect(rill::find_if(in, is_below, queue) - in.begin() == std::ranges::find_if(host, is_below) - host.begin());
    }
}

void extremum(const command_queue& queue) {
    for (const std::size_t size : sizes) {
        const words host = random_values(size, 1000);
        const rill::vector<u32> in(host, queue);
        const auto [low, high] = rill::minmax_element(in, queue);
        const auto want = std::minmax_element(host.begin(), host.end());
        expect(low - in.begin() == want.first - host.begin() && high - in.begin() == want.second - host.begin());
    }
}

/// Short and empty segments on both sides of one that takes half of the elements.
words offsets_in(std::size_t size) {
    words offsets = random_values(size / 8, static_cast<u32>(size / 2));
    for (u32& each : offsets) each += each > size / 4 ? static_cast<u32>(size / 2) : 0;
    std::ranges::sort(offsets);
    return offsets;
}

template <class T>
void check_segments(std::size_t size, const auto& op, const command_queue& queue) {
    const auto host = random_values<T>(size, 1000);
    const words offsets = offsets_in(size);
    std::vector<T> want;
    for (std::size_t k = 1; k < offsets.size(); ++k)
        want.push_back(std::accumulate(host.begin() + offsets[k - 1], host.begin() + offsets[k], host[0], op));
    rill::vector<T> out(want.size(), queue);
    rill::segmented_reduce(rill::vector(host, queue), rill::vector(offsets, queue), out.begin(), host[0], op, queue);
    expect(rill::to_host(out, queue) == want);
}

void segmented_reduce(const command_queue& queue) {
    for (const std::size_t size : sizes) check_segments<u32>(size, std::plus<>{}, queue);
}

void segmented_reduce_wide(const command_queue& queue) { check_segments<wide>(wide_size, join_wide, queue); }

void segmented_reduce_refused(const command_queue& queue) {
    const rill::vector<u32> in(random_values(1500, 1000), queue), offsets(random_values(200, 2000), queue);
    rill::vector<u32> out(offsets.size() - 1, queue);
    try {
        rill::segmented_reduce(in, offsets, out.begin(), 0U, std::plus<>{}, queue);
        queue.finish();
    } catch (const rill::error& refusal) {
        if (std::string_view(refusal.what()).find("offset") != std::string_view::npos) return;
        try {
            queue.finish(); // a launch before the driver's failure may have left its error
        } catch (const rill::error& left) {
            expect(std::string_view(left.what()).find("offset") != std::string_view::npos);
        }
        throw;
    }
    expect(false);
}

/// The number of bins and the type decide where a GPU keeps its table.
template <class T>
void check_bins(u32 count, std::size_t size, const command_queue& queue) {
    words keys = random_values(size, count + 2);
    std::fill_n(keys.begin(), size / 4, 1);
    const auto values = random_values<T>(size, 100);
    std::vector<T> want(count, 1);
    for (std::size_t i = 0; i < size; ++i)
        if (keys[i] < count) want[keys[i]] += values[i];
    rill::vector<T> out(count, queue);
    const rill::vector<T> terms(values, queue);
    rill::reduce_by_index(rill::vector(keys, queue), terms.begin(), out.begin(), count, T{1}, queue);
    expect(rill::to_host(out, queue) == want);
}

template <class T, u32 Count>
void bins(const command_queue& queue) {
    check_bins<T>(Count, sizes.back(), queue);
}

template <class T, std::size_t Size>
void bins_past_local_memory(const command_queue& queue) {
    const auto bytes = std::min<std::size_t>(queue.get_device().local_memory_size(), 48 << 10);
    check_bins<T>(static_cast<u32>(bytes / sizeof(T)), Size, queue);
}

constexpr auto odd_and_large = [](auto x, auto push) {
    if (x % 2 == 1) push(x);
    if (x > 20) push(x / 2);
};

words expanded(const words& host) {
    words all;
    for (const u32 x : host) odd_and_large(x, [&](u32 pushed) { all.push_back(pushed); });
    return all;
}

void histogram_of_expansion(const command_queue& queue) {
    const words host = random_values(1500, 40);
    words want(10);
    for (const u32 x : expanded(host)) ++want[x / 4];
    rill::vector<u32> out(want.size(), queue);
    rill::histogram(rill::vector(host, queue) | views::expand(odd_and_large), out.begin(), want.size(), 0, 40, queue);
    expect(rill::to_host(out, queue) == want);
}

template <class Engine, class HostEngine, std::size_t Size = sizes.back()>
void random_words(const command_queue& queue) {
    Engine engine(7);
    HostEngine on_host(7);
    for (const std::size_t size : {sizes.front(), Size}) {
        rill::vector<u32> out(size, queue);
        words want(size);
        engine.generate(out, queue);
        std::ranges::generate(want, std::ref(on_host));
        expect(rill::to_host(out, queue) == want);
    }
}

void shuffle(const command_queue& queue) {
    words ascending(601);
    std::iota(ascending.begin(), ascending.end(), 0U);
    rill::vector<u32> data(ascending, queue);
    rill::shuffle(data, 7, queue);
    const words got = rill::to_host(data, queue);
    expect(got != ascending && std::ranges::is_permutation(got, ascending));
}

/// Enough tiles for a round of trials, and a sum that rounds.
void exact_sum(const command_queue& queue) {
    std::vector<float> want = random_values<float>(17'001, 9999);
    rill::vector<float> data(want, queue);
    rill::partial_sum(data, data.begin(), queue);
    std::partial_sum(want.begin(), want.end(), want.begin());
    expect(rill::to_host(data, queue) == want);
}

void left_fold(const command_queue& queue) {
    const auto horner = [](auto sum, auto x) { return 31 * sum + x; };
    words want = random_values(1500, 1000);
    rill::vector<u32> data(want, queue);
    rill::partial_sum(data, data.begin(), horner, queue);
    std::partial_sum(want.begin(), want.end(), want.begin(), horner);
    expect(rill::to_host(data, queue) == want);
}

void scan(const command_queue& queue) {
    for (const std::size_t size : sizes) {
        words want = random_values(size, 1000);
        rill::vector<u32> data(want, queue);
        rill::exclusive_scan(data, data.begin(), 5U, queue);
        std::exclusive_scan(want.begin(), want.end(), want.begin(), 5U);
        expect(rill::to_host(data, queue) == want);
    }
}

/// With the smallest groups, there are more tiles than a group has work-items.
void scan_wide(const command_queue& queue) {
    auto want = random_values<wide>(35 * 32 + 1, 1000);
    rill::vector<wide> data(want, queue);
    rill::inclusive_scan(data, data.begin(), join_wide, queue);
    std::partial_sum(want.begin(), want.end(), want.begin(), join_wide);
    expect(rill::to_host(data, queue) == want);
}

template <class T>
void check_copy_if(std::size_t size, const auto& keeps, const command_queue& queue) {
    auto want = random_values<T>(size, 1000);
    const rill::vector<T> in(want, queue);
    std::erase_if(want, std::not_fn(keeps));
    rill::vector<T> out(want.size(), queue);
    expect(rill::copy_if(in, out.begin(), keeps, queue) == out.end() && rill::to_host(out, queue) == want);
}

void compact(const command_queue& queue) {
    for (const std::size_t size : sizes) check_copy_if<u32>(size, is_odd, queue);
}

void compact_wide(const command_queue& queue) {
    const auto ends_odd = [](const auto& x) { return is_odd(x.back()); };
    check_copy_if<wide>(wide_size, ends_odd, queue);
}

void split(const command_queue& queue) {
    words want = random_values(sizes.back(), 1000);
    rill::vector<u32> data(want, queue);
    const auto middle = std::stable_partition(want.begin(), want.end(), is_odd);
    expect(rill::stable_partition(data, is_odd, queue) - data.begin() == middle - want.begin());
    expect(rill::to_host(data, queue) == want);
}

void expand(const command_queue& queue) {
    const words host = random_values(1500, 40), want = expanded(host);
    rill::vector<u32> out(want.size(), queue);
    expect(rill::expand(rill::vector(host, queue), out.begin(), odd_and_large, queue) == out.end());
    expect(rill::to_host(out, queue) == want);
}

void group_fold(const command_queue& queue) {
    for (const std::size_t size : {sizes.front(), std::size_t{1024}, sizes.back()}) {
        words keys = random_values(size, 2), heads, sums;
        std::fill_n(keys.begin() + 9, size / 2, 7);
        const words values = random_values(size, 1000);
        for (std::size_t i = 0; i < size; ++i) {
            if (i == 0 || keys[i] != keys[i - 1]) heads.push_back(keys[i]), sums.push_back(0);
            sums.back() += values[i];
        }
        const rill::vector<u32> terms(values, queue);
        rill::vector<u32> got_heads(heads.size(), queue), got_sums(sums.size(), queue);
        rill::reduce_by_key(rill::vector(keys, queue), terms.begin(), got_heads.begin(), got_sums.begin(), queue);
        expect(rill::to_host(got_heads, queue) == heads && rill::to_host(got_sums, queue) == sums);
    }
}

template <class T>
void check_sort(std::vector<T> want, const auto& compare, const command_queue& queue) {
    rill::vector<T> data(want, queue);
    rill::sort(data, compare, queue);
    std::stable_sort(want.begin(), want.end(), compare);
    expect(rill::to_host(data, queue) == want);
}

/// The size decides between counting, many-way merges and passes. Three passes end in the spare memory.
template <class Key, std::size_t Size>
void radix_keys(const command_queue& queue) {
    check_sort(random_values<Key>(Size, 1 << 17), std::less<>{}, queue);
}

template <class Key, class Value, std::size_t Size>
void radix_pairs(const command_queue& queue) {
    const auto keys = random_values<Key>(Size, 200);
    const auto values = random_values<Value>(Size, 1000);
    rill::vector<Key> got_keys(keys, queue);
    rill::vector<Value> got_values(values, queue);
    rill::sort_by_key(got_keys, got_values.begin(), queue);

    words order(Size);
    std::iota(order.begin(), order.end(), 0U);
    std::stable_sort(order.begin(), order.end(), [&](u32 a, u32 b) { return keys[a] < keys[b]; });
    const auto in_order = [&]<class T>(const rill::vector<T>& got, const std::vector<T>& before) {
        return std::ranges::equal(rill::to_host(got, queue), order, [&](const T& x, u32 i) { return x == before[i]; });
    };
    expect(in_order(got_keys, keys) && in_order(got_values, values));
}

/// One pass leaves pieces, of which one has a crowded bin. Then the elements are turned around.
void radix_shortcuts(const command_queue& queue) {
    const auto by_half = [](auto a, auto b) { return (a | 1) < (b | 1); };
    words keys = random_values(4201, UINT32_MAX);
    for (u32 k = 0; k < 66; ++k) keys[k] = 0xffff'0000 + 2 * k;
    check_sort(keys, by_half, queue);
    std::ranges::sort(keys, std::greater<>{});
    check_sort(keys, by_half, queue);
}

void merge(const command_queue& queue) {
    words first = random_values(1500, 3000), second = random_values(900, 2000), want(first.size() + second.size());
    std::ranges::sort(first);
    std::ranges::sort(second);
    rill::vector<u32> out(want.size(), queue);
    rill::merge(rill::vector(first, queue), rill::vector(second, queue), out.begin(), by_high_bits, queue);
    std::ranges::merge(first, second, want.begin(), by_high_bits);
    expect(rill::to_host(out, queue) == want);
}

void set_operation(const command_queue& queue) {
    words first = random_values(1500, 3000), second = random_values(900, 2000), want;
    std::ranges::sort(first);
    std::ranges::sort(second);
    std::ranges::set_union(first, second, std::back_inserter(want), by_high_bits);
    rill::vector<u32> out(want.size(), queue);
    rill::set_union(rill::vector(first, queue), rill::vector(second, queue), out.begin(), by_high_bits, queue);
    expect(rill::to_host(out, queue) == want);
}

void flat_map(const command_queue& queue) {
    words counts = random_values(500, 4), want;
    counts[300] = 2000;
    for (const u32 count : counts)
        for (u32 k = 0; k < count; ++k) want.push_back(count + k);
    rill::vector<u32> out(want.size(), queue);
    rill::copy(rill::vector(counts, queue) | views::flat_map(rill::_1, std::plus<>{}), out.begin(), queue);
    expect(rill::to_host(out, queue) == want);
}

void stencil(const command_queue& queue) {
    constexpr std::size_t rows = 21, columns = 37;
    const words host = random_values(rows * columns, 1000);
    const rill::vector in(host, queue);
    rill::stream<u32, 2> out({rows, columns}, queue);
    const auto sum = [g = rill::streams::gather(rill::streams::reshape(in, out.shape()))](auto at) {
        return g(at[0] - 1, at[1]) + g(at[0], at[1] + 1);
    };
    rill::streams::transform(rill::streams::indices(out), out, sum, queue);
    const words got = rill::to_host(out, queue);
    for (std::size_t i = 0; i < host.size(); ++i)
        expect(got[i] == host[i < columns ? i : i - columns] + host[(i + 1) % columns ? i + 1 : i]);
}

void transpose(const command_queue& queue) {
    constexpr std::size_t rows = 70, columns = 37;
    const words host = random_values(rows * columns, 1000);
    rill::stream<u32, 2> out({columns, rows}, queue);
    rill::streams::transpose(rill::streams::reshape(rill::vector(host, queue), rill::shape{rows, columns}), out, queue);
    const words got = rill::to_host(out, queue);
    for (std::size_t i = 0; i < host.size(); ++i) expect(got[i % columns * rows + i / columns] == host[i]);
}

void merge_sort(const command_queue& queue) {
    for (const std::size_t size : {37UL, 1500UL}) check_sort(random_values(size, 3000), by_high_bits, queue);
}

void merge_sort_wide(const command_queue& queue) {
    const auto by_last = [](const auto& a, const auto& b) { return by_high_bits(16 * a.back(), 16 * b.back()); };
    check_sort(random_values<wide>(wide_size, 50), by_last, queue);
}

void merge_sort_without_order(const command_queue& queue) {
    const words host = random_values(1500, 3000);
    rill::vector<u32> data(host, queue);
    const auto at_random = [](auto a, auto b) { return (a ^ b / 8) % 3 == 0; };
    rill::sort(data, at_random, queue);
    expect(std::ranges::is_permutation(rill::to_host(data, queue), host));
}

/// Segments of `Length` elements each, or of mixed lengths if `Length` is zero.
template <u32 Size, u32 Length>
void segmented_sort(const command_queue& queue) {
    words want = random_values(Size, 3000), offsets = Length ? words{} : offsets_in(Size);
    for (u32 offset = 1; Length > 0 && offset < Size; offset += Length) offsets.push_back(offset);
    rill::vector<u32> data(want, queue);
    rill::segmented_sort(data, rill::vector(offsets, queue), by_high_bits, queue);
    for (std::size_t k = 1; k < offsets.size(); ++k)
        std::stable_sort(want.begin() + offsets[k - 1], want.begin() + offsets[k], by_high_bits);
    expect(rill::to_host(data, queue) == want);
}

constexpr std::array all_stops = std::to_array<stop>({
    {"map", map},
    {"loops", loops},
    {"rows", rows},
    {"huge_rows", huge_rows},
    {"reduce", reduce},
    {"reduce_wide", reduce_wide},
    {"find", find},
    {"extremum", extremum},
    {"segmented_reduce", segmented_reduce},
    {"segmented_reduce_wide", segmented_reduce_wide},
    {"segmented_reduce_refused", segmented_reduce_refused},
    {"bins_atomic", bins<u32, 20>},
    {"bins_atomic_wide", bins<std::uint64_t, 500>},
    {"bins_cached", bins_past_local_memory<u32, 4999>},
    {"bins_private", bins<float, 20>},
    {"bins_in_teams", bins<float, 500>},
    {"bins_sorted", bins_past_local_memory<float, 200>},
    {"histogram_of_expansion", histogram_of_expansion},
    {"philox", random_words<rill::philox4x32, rill::philox4x32>},
    {"twister", random_words<rill::mt19937, std::mt19937>},
    {"twister_in_parts", random_words<rill::mt19937, std::mt19937, 4999>},
    {"shuffle", shuffle},
    {"left_fold", left_fold},
    {"exact_sum", exact_sum},
    {"scan", scan},
    {"scan_wide", scan_wide},
    {"compact", compact},
    {"compact_wide", compact_wide},
    {"split", split},
    {"expand", expand},
    {"group_fold", group_fold},
    {"radix_keys_lone", radix_keys<u32, 150>},
    {"radix_keys_small", radix_keys<u32, 301>},
    {"radix_keys_passes", radix_keys<u32, sizes.back()>},
    {"radix_keys_in_portions", radix_keys<std::uint8_t, 8200>},
    {"radix_pairs_lone", radix_pairs<u32, u32, 150>},
    {"radix_pairs_small", radix_pairs<u32, u32, 301>},
    {"radix_pairs_passes", radix_pairs<u32, u32, 1601>},
    {"radix_wide_pairs", radix_pairs<std::uint64_t, wide, 3100>},
    {"radix_pairs_in_portions", radix_pairs<std::uint8_t, std::uint8_t, 8200>},
    {"radix_shortcuts", radix_shortcuts},
    {"merge", merge},
    {"set_operation", set_operation},
    {"flat_map", flat_map},
    {"stencil", stencil},
    {"transpose", transpose},
    {"merge_sort", merge_sort},
    {"merge_sort_wide", merge_sort_wide},
    {"merge_sort_without_order", merge_sort_without_order},
    {"segmented_sort", segmented_sort<1100, 0>},
    {"short_segments", segmented_sort<1100, 7>},
    {"few_segments", segmented_sort<101, 33>},
});

} // namespace

std::span<const stop> stops() { return all_stops; }

} // namespace tour
