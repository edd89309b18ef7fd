// The algorithms that drop, part and fold elements by their values or by groups of equal keys.
#include "../support/side_by_side.hpp"

namespace groups_tests {

using namespace side_by_side;
using support::refuses;
using support::same;
using word = std::uint32_t;

namespace model {

/// Calls `visit(key, values, values_end)` for each group.
void for_each_group(auto first, auto last, auto values, auto equal, auto visit) {
    while (first != last) {
        auto end = std::adjacent_find(first, last, std::not_fn(equal));
        end += end != last;
        visit(*first, values, values + (end - first));
        values += end - std::exchange(first, end);
    }
}

auto inclusive_scan_by_key(auto first, auto last, auto values, auto out, auto equal, auto op) {
    for_each_group(first, last, values, equal,
                   [&](auto, auto from, auto to) { out = std::partial_sum(from, to, out, op); });
    return out;
}

auto exclusive_scan_by_key(auto first, auto last, auto values, auto out, auto init, auto equal, auto op) {
    for_each_group(first, last, values, equal, [&](auto, auto from, auto to) {
        for (auto sum = init; from != to; ++from) *out++ = std::exchange(sum, op(sum, *from));
    });
    return out;
}

auto reduce_by_key(auto first, auto last, auto values, auto keys_out, auto out, auto op, auto equal) {
    for_each_group(first, last, values, equal, [&](auto key, auto from, auto to) {
        *keys_out++ = key;
        *out++ = std::accumulate(from + 1, to, *from, op);
    });
    return std::pair(keys_out, out);
}

auto run_length_encode(auto first, auto last, auto out, auto lengths) {
    const std::vector<int> ones(static_cast<std::size_t>(last - first), 1);
    return reduce_by_key(first, last, ones.begin(), out, lengths, std::plus<>{}, std::equal_to<>{});
}

auto unique_by_key(auto first, auto last, auto values, auto equal) {
    return reduce_by_key(
        first, last, values, first, values, [](auto kept, auto) { return kept; }, equal);
}

} // namespace model

/// Drops the elements from `end` on, whose values the standard leaves unspecified.
void cut(auto& vector, auto end) { vector.resize(static_cast<std::size_t>(end - vector.begin())); }

const auto numbers = uniform(-1000, 1000);
const auto words = uniform<word>(0, 0xffffffff, 3);

/// Groups of one, of a few, of many tiles, and a single one.
void for_each_grouping(const auto& check) {
    check(uniform(0, 1 << 30));
    check(runs(1));
    check(runs(2000));
    check(uniform(3, 3));
}

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(groups)

BOOST_AUTO_TEST_CASE(sums_of_terms) {
    agree([](auto pick, auto& a) { return static_cast<std::size_t>(STANDARD(count)(ALL(a), 2)); }, uniform(0, 5));
    agree(
        [](auto pick, auto& a, auto& b) {
            return std::tuple(STANDARD(transform_reduce)(ALL(a), b.begin(), word{7}),
                              STANDARD(inner_product)(ALL(a), b.begin(), word{9}),
                              STANDARD(transform_reduce)(ALL(a), word{1}, std::bit_xor<>{}, rill::_1 / 3));
        },
        words, uniform<word>(0, 999));
    agree([](auto pick,
             auto& a) { return STANDARD(inner_product)(ALL(a), a.begin(), 0.1F, std::minus<>{}, std::multiplies<>{}); },
          uniform<float>(-99, 99));
}

BOOST_AUTO_TEST_CASE(scans_of_terms) {
    const auto widened = [](auto x) { return rill::cast<word>(x) * 65'599U; };
    agree(
        [=](auto pick, auto& a, auto& b, auto& c) {
            return std::pair(STANDARD(transform_inclusive_scan)(ALL(a), b.begin(), compose, widened) - b.begin(),
                             STANDARD(transform_exclusive_scan)(ALL(a), c.begin(), word{0x30005}, compose, widened) -
                                 c.begin());
        },
        uniform<std::uint8_t>(0, 255), blank<word>(), blank<word>());
}

BOOST_AUTO_TEST_CASE(partial_sum_is_a_left_fold_to_the_bit) {
    agree(
        [](auto pick, auto& a) {
            return STANDARD(partial_sum)(ALL(a), a.begin(), [](auto sum, auto x) { return sum - x * x; }) - a.begin();
        },
        words);
    agree([](auto pick, auto& a) { return STANDARD(partial_sum)(ALL(a), a.begin()) - a.begin(); },
          uniform<float>(-1'000'000, 9'000'000));
}

BOOST_AUTO_TEST_CASE(removing) {
    agree(
        [](auto pick, auto& a, auto& out) {
            cut(out, STANDARD(remove_copy)(ALL(a), out.begin(), 2));
            cut(a, STANDARD(remove)(ALL(a), 3));
        },
        uniform(0, 5), blank());
    agree(
        [](auto pick, auto& a, auto& out) {
            cut(out, STANDARD(remove_copy_if)(askew(a), a.end(), out.begin(), is_odd));
            cut(a, STANDARD(remove_if)(askew(a), a.end(), is_odd));
        },
        runs(100), blank());
}

BOOST_AUTO_TEST_CASE(unique_keeps_the_first_of_each_group) {
    for_each_grouping([](auto keys) {
        agree(
            [](auto pick, auto& a, auto& out) {
                cut(out, STANDARD(unique_copy)(ALL(a), out.begin(), same_ten));
                cut(a, STANDARD(unique)(ALL(a), same_ten));
            },
            keys, blank());
    });
    agree([](auto pick, auto& a) { cut(a, STANDARD(unique)(askew(a), a.end())); }, runs<std::uint8_t>(1));
    agree(
        [](auto pick, auto& keys, auto& values) {
            const auto [keys_end, values_end] = MODELLED(unique_by_key)(ALL(keys), values.begin(), same_ten);
            cut(keys, keys_end), cut(values, values_end);
        },
        runs(1), uniform<double>(0, 999));
}

BOOST_AUTO_TEST_CASE(partitions_are_stable) {
    for_each_grouping([](auto values) {
        agree([](auto pick, auto& a) { return STANDARD(stable_partition)(ALL(a), is_odd) - a.begin(); }, values);
    });
    agree(
        [](auto pick, auto& a) {
            return pick(rill::partition, [](auto... args) { return std::stable_partition(args...); })(ALL(a), is_odd) -
                   a.begin();
        },
        numbers);
    agree(
        [](auto pick, auto& a, auto& yes, auto& no) {
            const auto ends = STANDARD(partition_copy)(askew(a), a.end(), yes.begin(), no.begin(), is_odd);
            return std::pair(ends.first - yes.begin(), ends.second - no.begin());
        },
        numbers, blank(), blank<double>());
}

BOOST_AUTO_TEST_CASE(scans_by_key_never_swap_operands) {
    for_each_grouping([](auto keys) {
        agree(
            [](auto pick, auto& a, auto& values, auto& out) {
                return std::pair(
                    MODELLED(inclusive_scan_by_key)(ALL(a), values.begin(), out.begin(), same_ten, compose) -
                        out.begin(),
                    MODELLED(exclusive_scan_by_key)(ALL(a), values.begin(), values.begin(), word{0x30005}, same_ten,
                                                    compose) -
                        values.begin());
            },
            keys, words, blank<word>());
    });
}

BOOST_AUTO_TEST_CASE(reduce_by_key_keeps_the_first_key) {
    const auto reduce = [](auto pick, auto& keys, auto& values, auto& keys_out, auto& out) {
        const auto ends =
            MODELLED(reduce_by_key)(ALL(keys), values.begin(), keys_out.begin(), out.begin(), compose, same_ten);
        return std::pair(ends.first - keys_out.begin(), ends.second - out.begin());
    };
    for_each_grouping([&](auto keys) { agree(reduce, keys, words, blank(), blank<word>()); });
    agree([&](auto pick, auto& keys, auto& values) { return reduce(pick, keys, values, keys, values); }, runs(1),
          words);
    agree(
        [](auto pick, auto& a, auto& out, auto& lengths) {
            return MODELLED(run_length_encode)(askew(a), a.end(), out.begin(), lengths.begin()).second -
                   lengths.begin();
        },
        runs<std::int64_t>(20), blank<std::int64_t>(), blank());
}

BOOST_AUTO_TEST_CASE(short_outputs_are_filled_and_never_overrun) {
    const auto keys = rill::to_vector(rill::views::iota(0, 9000) | rill::views::transform(rill::_1 * 11));
    const rill::vector<word> values(9000, 5);
    rill::vector<int> keys_out(9000, -1);
    rill::vector<word> out(9000);
    const auto few = keys_out | rill::views::take(4000);
    BOOST_TEST(refuses("the output of keys has 4000 elements, but 9000", [&] {
        rill::reduce_by_key(keys, values.begin(), few.begin(), out.begin(), compose, same_ten);
    }));
    BOOST_TEST(same(rill::to_host(few.end() - 1, few.end()), std::vector{3999 * 11}));
    BOOST_TEST(refuses("the second output has 4000 elements, but 4500",
                       [&] { rill::partition_copy(keys, rill::discard, few.begin(), is_odd); }));
    BOOST_TEST(same(rill::to_host(keys_out.begin() + 3999, keys_out.begin() + 4001), std::vector{3999 * 22, -1}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(groups)

BOOST_AUTO_TEST_CASE(functions_may_be_left_out_before_a_queue) {
    rill::command_queue& queue = rill::system::default_queue();
    rill::vector<int> keys{1, 1, 2, 12, 12}, out(5);
    const rill::vector<int> values{1, 2, 3, 4, 5};
    const auto holds = [&](const std::vector<int>& want) { return same(rill::to_host(out), want); };
    rill::inclusive_scan_by_key(keys, values.begin(), out.begin(), same_ten, queue);
    BOOST_TEST(holds({1, 3, 6, 4, 9}));
    rill::exclusive_scan_by_key(keys, values.begin(), out.begin(), queue);
    BOOST_TEST(holds({0, 1, 0, 0, 4}));
    rill::exclusive_scan_by_key(ALL(keys), values.begin(), out.begin(), 10, queue);
    BOOST_TEST(holds({10, 11, 10, 10, 14}));
    BOOST_TEST(
        (rill::reduce_by_key(keys, values.begin(), rill::discard, out.begin(), std::multiplies<>{}, queue).first -
         rill::discard) == 3);
    BOOST_TEST(holds({2, 3, 20, 10, 14}));
    rill::inclusive_scan_by_key(keys, values.begin(), keys.begin(), queue);
    BOOST_TEST(same(rill::to_host(keys), std::vector{1, 3, 3, 4, 9}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace groups_tests
