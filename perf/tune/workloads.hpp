// The calls whose time a shape of the tuning table decides.
#pragma once

#include <rill/rill.hpp>

#include <functional>
#include <map>

namespace tune {

using rill::detail::tuning_row;
using word = std::uint32_t;

struct record {
    word key, a, b, c;
};
RILL_ADAPT_STRUCT(record, (key, a, b, c))

struct workload {
    tuning_row tuned;
    bool leads; ///< it is searched when no workload is named
    std::function<void()> call;
    std::function<std::uint64_t()> checksum; ///< of the last call's result; every shape must give the same
};

constexpr auto scrambled = [](auto i) {
    const auto mixed = (i ^ i >> 15) * 0x2c1b3c6dU;
    const auto again = (mixed ^ mixed >> 12) * 0x297a2d39U;
    return again ^ again >> 15;
};

/// Calls `use(workloads, reset)` with the workloads on `size` elements, by name. `reset()` clears their output.
void with_workloads(word size, const auto& use) {
    namespace views = rill::views;
    const auto in = rill::to_vector(views::iota(word{0}, size) | views::transform(scrambled));
    rill::vector<word> out(size);
    std::uint64_t number = 0;
    const auto returned = [&] { return number; };
    const auto written = [&] {
        const auto weighted = [](auto entry) { return (std::get<0>(entry) | 1) * std::get<1>(entry); };
        return rill::reduce(views::enumerate(out) | views::transform(weighted));
    };
    const auto even = rill::_1 % 2 == 0;

    const auto sorting = [&](auto& data, auto make, auto... compare) {
        return [&, make, compare...] {
            rill::transform(in | views::take(data.size()), data.begin(), make);
            rill::sort(data, compare...);
        };
    };
    const auto order_of = [](const auto& data, auto key) {
        return [&data, key] {
            return rill::reduce(views::enumerate(data) | views::transform([key](auto entry) {
                                    return (std::get<0>(entry) | 1) * key(std::get<1>(entry));
                                }));
        };
    };
    rill::vector<word> values(size);
    rill::vector<std::uint64_t> longs(size);
    rill::vector<record> records(size / 4);
    const auto as_long = [](auto x) { return rill::cast<std::uint64_t>(scrambled(x)) << 32 | x; };
    const auto as_record = [](auto x) { return rill::make<record>(x, x + 1, x + 2, x + 3); };
    const auto key_of = [](auto r) { return r.key; };
    const auto by_key = [](auto a, auto b) { return a.key < b.key; };
    rill::vector<std::uint64_t> long_values(size);
    rill::vector<std::uint8_t> bytes(size), byte_values(size);
    const auto sorting_pairs = [&](auto& sorted, auto& moved, auto make) {
        return [&, make] {
            rill::transform(in, sorted.begin(), make);
            rill::iota(moved, 0);
            rill::sort_by_key(sorted, moved.begin());
        };
    };
    auto halves = in;
    const auto middle = halves.begin() + size / 2;
    rill::sort(halves.begin(), middle);
    rill::sort(middle, halves.end());
    const auto merge = [&] { rill::merge(halves.begin(), middle, middle, halves.end(), out.begin()); };

    auto byte_halves =
        rill::to_vector(halves | views::transform([](auto x) { return rill::cast<std::uint8_t>(x >> 24); }));
    const auto byte_middle = byte_halves.begin() + size / 2;
    const auto merge_bytes = [&] {
        rill::merge(byte_halves.begin(), byte_middle, byte_middle, byte_halves.end(), bytes.begin());
    };

    const auto keys = rill::to_vector(views::iota(word{0}, size) | views::transform(rill::_1 / 3));
    const auto reduce_by_key = [&] { rill::reduce_by_key(keys, in.begin(), values.begin(), out.begin()); };
    const auto widened = views::transform([](auto x) { return rill::cast<std::uint64_t>(x); });
    const auto long_keys = rill::to_vector(keys | widened), long_in = rill::to_vector(in | widened);
    const auto reduce_by_long_key = [&] {
        rill::reduce_by_key(long_keys, long_in.begin(), longs.begin(), long_values.begin());
    };
    const auto find_at = [&](word place) {
        return [&, place] { number = (rill::find(keys, place / 3) - keys.begin()); };
    };

    const auto fold_in_order = [&] {
        number = rill::accumulate(in | views::take(size / 256), word{1}, 3 * rill::_1 + rill::_2);
    };
    const auto push_even_twice = [](auto x, auto push) {
        if (x % 2 == 0) push(x), push(x / 2);
    };
    const auto expand = [&] { rill::expand(in | views::take(size / 2), out.begin(), push_even_twice); };
    const auto intersect = [&] { rill::set_intersection(halves.begin(), middle, middle, halves.end(), out.begin()); };
    const auto flatten = [&] {
        rill::copy(in | views::take(size / 16) | views::flat_map(rill::_1 % 16, rill::_1 + rill::_2), out.begin());
    };
    const auto add_row_sums = [&] {
        const auto rows = views::chunk(1024);
        rill::for_each(views::zip(in | rows, out | rows),
                       [](auto row, auto to) { rill::transform(row, to, rill::_1 + rill::reduce(row)); });
    };
    const word side = word{1} << std::bit_width(size) / 2;
    const auto wide_in = rill::streams::reshape(in, rill::shape{size / side, side});
    const auto tall_out = rill::streams::reshape(out, rill::shape{side, size / side});
    const auto blur = [&] {
        const auto cross = [g = rill::streams::gather(wide_in)](auto at) {
            return g(at[0] - 1, at[1]) + g(at[0] + 1, at[1]) + g(at[0], at[1] - 1) + g(at[0], at[1] + 1);
        };
        rill::streams::transform(rill::streams::indices(wide_in), rill::streams::reshape(out, wide_in.shape()), cross);
    };
    const auto count_in_bins = [&] {
        rill::histogram(keys, out.begin(), std::min<word>(size, 256), word{0}, size / 3);
    };
    const auto offsets = views::iota(word{0}, size / 16 + 1) | views::transform(16 * rill::_1);
    const auto reduce_segments = [&] { rill::segmented_reduce(in, offsets, out.begin(), word{0}); };
    const auto add_short_rows = [&] { rill::transform(in | views::segments(offsets), out, rill::reduce); };
    const auto sort_segments = [&] { rill::copy(in, out.begin()), rill::segmented_sort(out, offsets); };
    const auto add_in_order = [&] { number = std::bit_cast<word>(rill::accumulate(in, 0.0F)); };
    const auto by_half = [](auto a, auto b) { return a / 2 < b / 2; };
    const auto by_difference = [](auto a, auto b) { return a / 2 - b / 2 >= 1U << 31; }; // it compares no keys

    // The sorts' times include refilling their inputs. `lone_radix`, `short_merge` and `knockout` serve only small
    // sizes.
    const std::map<std::string, workload> workloads{
        {"map", {tuning_row::map, true, [&] { rill::transform(in, out.begin(), 3 * rill::_1 + 1); }, written}},
        {"ragged_map",
         {tuning_row::ragged_map, true, [&] { rill::transform(in | views::drop(1), out.begin(), 3 * rill::_1); },
          written}},
        {"reverse", {tuning_row::map, false, [&] { rill::reverse_copy(in, out.begin()); }, written}},
        {"reduce", {tuning_row::reduce, true, [&] { number = rill::reduce(in); }, returned}},
        {"fold", {tuning_row::fold, true, fold_in_order, returned}},
        {"set", {tuning_row::set, true, intersect, written}},
        {"flat_map", {tuning_row::flat_map, true, flatten, written}},
        {"rows", {tuning_row::rows, true, add_row_sums, written}},
        {"staged_rows", {tuning_row::staged_rows, true, add_short_rows, written}},
        {"grid", {tuning_row::grid, true, blur, written}},
        {"transpose", {tuning_row::transpose, true, [&] { rill::streams::transpose(wide_in, tall_out); }, written}},
        {"expand", {tuning_row::expand, true, expand, written}},
        {"histogram", {tuning_row::histogram, true, count_in_bins, written}},
        {"segmented_reduce", {tuning_row::segmented_reduce, true, reduce_segments, written}},
        {"random", {tuning_row::random, true, [&] { rill::philox4x32(1).generate(out); }, written}},
        {"scan", {tuning_row::scan, true, [&] { rill::exclusive_scan(in, out.begin(), word{7}); }, written}},
        {"compact", {tuning_row::compact, true, [&] { rill::copy_if(in, out.begin(), even); }, written}},
        {"unique", {tuning_row::compact, false, [&] { rill::unique_copy(keys, out.begin()); }, written}},
        {"find", {tuning_row::find, true, find_at(size - 1), returned}},
        {"find_early", {tuning_row::find, false, find_at(size / 100), returned}},
        {"extremum", {tuning_row::extremum, true, [&] { number = rill::max_element(in) - in.begin(); }, returned}},
        {"keyed_scan",
         {tuning_row::keyed_scan, true, [&] { rill::inclusive_scan_by_key(keys, in.begin(), out.begin()); }, written}},
        {"group_fold", {tuning_row::group_fold, true, reduce_by_key, written}},
        {"group_fold64", {tuning_row::group_fold, false, reduce_by_long_key, order_of(long_values, rill::_1)}},
        {"radix", {tuning_row::radix, true, sorting(out, rill::_1, by_half), written}},
        {"radix_long", {tuning_row::radix_long, true, sorting(longs, as_long, by_half), order_of(longs, rill::_1)}},
        {"radix_numbers", {tuning_row::radix_numbers, true, sorting(out, rill::_1), written}},
        {"radix_long_numbers",
         {tuning_row::radix_long_numbers, true, sorting(longs, as_long), order_of(longs, rill::_1)}},
        {"radix_pairs", {tuning_row::radix_pairs, true, sorting_pairs(values, out, rill::_1), written}},
        {"radix_byte_pairs",
         {tuning_row::radix_byte_pairs, true, sorting_pairs(bytes, byte_values, rill::_1),
          order_of(byte_values, rill::_1)}},
        {"radix_long_pairs",
         {tuning_row::radix_long_pairs, true, sorting_pairs(longs, long_values, as_long),
          order_of(long_values, rill::_1)}},
        {"lone_radix", {tuning_row::lone_radix, false, sorting(out, rill::_1), written}},
        {"knockout", {tuning_row::knockout, false, [&] { rill::top_k(in, 10, out.begin()); }, written}},
        {"merge", {tuning_row::merge, true, merge, written}},
        {"short_merge", {tuning_row::short_merge, false, merge, written}},
        {"merge8", {tuning_row::merge, false, merge_bytes, order_of(bytes, rill::_1)}},
        {"merge_sort", {tuning_row::merge_sort, true, sorting(out, rill::_1, by_difference), written}},
        {"radix_piece", {tuning_row::radix_piece, false, sorting(longs, as_long), order_of(longs, rill::_1)}},
        {"exact_sum", {tuning_row::exact_sum, true, add_in_order, returned}},
        {"short_segments", {tuning_row::short_segments, true, sort_segments, written}},
        {"radix_wide", {tuning_row::radix_wide, true, sorting(records, as_record, by_key), order_of(records, key_of)}},
    };
    use(workloads, [&] { rill::fill(out, 0); });
}

} // namespace tune
