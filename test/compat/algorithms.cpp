// The drop-in's algorithms and iterators, and how they meet Rill's.
#include "common.hpp"

#include <atomic>
#include <thread>

namespace compat_algorithms {

using bc::lambda::_1, bc::lambda::_2;
using support::has, support::ints;

auto zip(const auto&... iterators) { return bc::make_zip_iterator(boost::make_tuple(iterators...)); }

BOOST_AUTO_TEST_SUITE(device)

BOOST_AUTO_TEST_CASE(a_partial_comparator_keeps_every_value) {
    BOOST_COMPUTE_FUNCTION(bool, by_low_bits, (int a, int b), { return (a & 15) > (b & 15); });
    for (const std::size_t size : {33U, 20001U}) {
        ints want = support::random_values<int>(size, 0, 1 << 30);
        bc::vector<int> data(want);
        bc::sort(data.begin(), data.end(), by_low_bits);
        std::ranges::stable_sort(want, std::greater<>{}, [](int x) { return x & 15; });
        BOOST_TEST(has(data, want));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(host)

BOOST_AUTO_TEST_CASE(rill_sees_through_the_plain_operators) {
    using namespace rill::detail;
    BOOST_TEST((order_of<float>(bc::greater<float>()) == sort_order::descending));
    BOOST_TEST((order_of<int>(_1 < _2) == sort_order::ascending));
    BOOST_TEST((kind_of_fold<int, int>(bc::plus<int>()) == fold_kind::sum));
    BOOST_TEST((kind_of_fold<int, int>(bc::max<int>()) == fold_kind::maximum));
}

BOOST_AUTO_TEST_CASE(each_interface_takes_the_others_iterators) {
    static_assert(std::random_access_iterator<bc::buffer_iterator<int>>);
    BOOST_TEST((bc::system::default_queue() == rill::system::default_queue()));
    bc::vector<int> old{3, 1, 2};
    rill::vector<int> modern(3);
    BOOST_TEST((bc::transform(old.begin(), old.end(), modern.begin(), [](auto x) { return x * 2; }) == modern.end()));
    BOOST_TEST((rill::transform(modern, old.begin(), _1 + 1) == old.end()));
    BOOST_TEST(support::same(rill::to_host(old), ints{7, 3, 5}));
    BOOST_TEST(rill::accumulate(bc::make_counting_iterator(-2), bc::make_counting_iterator(5), 0) == 7);
}

BOOST_AUTO_TEST_CASE(empty_ranges_are_harmless) {
    bc::vector<int> data{1, 2, 3, 4};
    const auto at = data.begin() + 1;
    int untouched = 9;
    bc::reduce(at, at, &untouched);
    bc::reduce(at, at, at);
    bc::fill(at, at, 0), bc::fill_n(at, -1, 0), bc::sort(at, at), bc::for_each(at, at, _1 = 0);
    bc::fill_async(at, at, 0).wait();
    BOOST_TEST(bc::copy_async(at, at, &untouched).get() == &untouched);
    BOOST_TEST((bc::exclusive_scan(at, at, at) == at && bc::copy_if(at, at, at, _1 > 0) == at));
    BOOST_TEST((bc::equal_range(at, at, 2) == std::pair(at, at)));
    BOOST_TEST(untouched == 9);
    BOOST_TEST(has(data, {1, 2, 3, 4}));
}

BOOST_AUTO_TEST_CASE(positions_go_past_32_bits) {
    constexpr bc::ulong_ far = (bc::ulong_{1} << 32) + 7;
    const auto first = bc::make_counting_iterator<bc::ulong_>(0);
    BOOST_TEST((bc::lower_bound(first, first + 2 * far, far) - first) == std::ptrdiff_t{far});
    const auto wrapping = bc::make_counting_iterator<bc::uint_>(0);
    BOOST_TEST((wrapping + far - wrapping) == std::ptrdiff_t{far});
}

BOOST_AUTO_TEST_CASE(ranges_past_their_buffer_are_refused) {
    bc::vector<int> four(4), eight(8);
    BOOST_TEST(support::refuses("has 4 elements, but 8", [&] { bc::copy(eight.begin(), eight.end(), four.begin()); }));
    BOOST_TEST(support::refuses("has 4 elements, but 5", [&] { bc::for_each_n(four.begin(), 5, _1 = 0); }));
    BOOST_TEST(support::refuses("different ranges", [&] { bc::fill(four.begin(), eight.end(), 0); }));
}

BOOST_AUTO_TEST_CASE(adaptors_are_written_through_and_read_on_the_host) {
    const bc::vector<int> map{2, 0, 1}, ids{10, 20, 30};
    const bc::vector<float> masses{1, 2, 3};
    bc::vector<int> wide(6, 0);
    bc::vector<float> moved(3);
    const auto out = zip(bc::make_strided_iterator(wide.begin() + 1, 2), moved.begin());
    bc::gather(map.begin(), map.end(), zip(ids.begin(), masses.begin()), out);
    BOOST_TEST(has(wide, {0, 30, 0, 10, 0, 20}));
    BOOST_TEST(has(moved, {3, 1, 2}));

    const boost::tuple<int, float> row = out[2];
    BOOST_TEST((boost::get<0>(row) == 20 && boost::get<1>(row) == 2));
    const auto picked = bc::make_permutation_iterator(ids.begin(), map.begin());
    BOOST_TEST(int(picked[1]) == 10);
    BOOST_TEST((picked + 3 == bc::make_permutation_iterator(ids.end(), map.end())));

    bc::for_each(out, out + 3, bc::lambda::get<1>(_1) = bc::lambda::get<0>(_1) + 0.5F);
    BOOST_TEST(has(moved, {30.5, 10.5, 20.5}));
}

BOOST_AUTO_TEST_CASE(folds_keep_boosts_conventions) {
    const bc::vector<bc::uchar_> bytes{200, 100, 50};
    bc::vector<int> sums(3);
    bc::inclusive_scan(bytes.begin(), bytes.end(), sums.begin());
    BOOST_TEST(has(sums, {200, 300, 350}));

    BOOST_COMPUTE_FUNCTION(int, add, (int a, int b), { return a + b; });
    int total = -1;
    bc::reduce(sums.begin(), sums.end(), &total, add);
    BOOST_TEST(total == 850);
    bc::reduce(sums.begin() + 1, sums.end(), sums.begin());
    BOOST_TEST(has(sums, {650, 300, 350}));
}

BOOST_AUTO_TEST_CASE(iterators_and_caches_leave_a_buffer_to_its_owner) {
    const auto freed = std::make_shared<std::atomic<bool>>(false);
    bc::buffer memory(bc::system::default_context(), 400);
    memory.set_destructor_callback([freed] { *freed = true; });
    const auto first = bc::make_buffer_iterator<int>(memory);
    bc::fill_n(first, 100, 1);
    bc::for_each_n(first, 100, _1 = _1 + 1);
    BOOST_TEST(bc::accumulate(first, first + 100, 0) == 200);
    memory = {};
    for (int i = 0; i < 1000 && !*freed; ++i) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    BOOST_TEST(freed->load());
}

BOOST_AUTO_TEST_CASE(threads_with_their_own_queues_agree) {
    std::atomic<int> right = 0;
    const auto work = [&](int factor) {
        const bc::command_queue queue(bc::system::default_context(), bc::system::default_device());
        BOOST_COMPUTE_CLOSURE(int, scale, (int x), (factor), { return x * factor; });
        for (int round = 0; round < 20; ++round) {
            bc::vector<int> data(1000, round, queue);
            bc::transform(data.begin(), data.end(), data.begin(), scale, queue);
            right += bc::accumulate(data.begin(), data.end(), 0, queue) == 1000 * round * factor;
        }
    };
    std::array threads{std::thread(work, 2), std::thread(work, 3), std::thread(work, 5)};
    for (std::thread& each : threads) each.join();
    BOOST_TEST(right == 60);
}

BOOST_AUTO_TEST_CASE(engines_continue_their_streams) {
    bc::command_queue& queue = bc::system::default_queue();
    const auto check = [&](auto engine, auto reference) {
        bc::vector<bc::uint_> words(1500);
        engine.generate(words.begin(), words.begin() + 7, queue);
        engine.generate(words.begin() + 7, words.end(), queue);
        std::vector<bc::uint_> want(words.size());
        std::ranges::generate(want, [&] { return static_cast<bc::uint_>(reference()); });
        BOOST_TEST(has(words, want));
    };
    check(bc::mt19937(queue, 42), std::mt19937(42));
    check(bc::linear_congruential_engine<>(queue, 3), std::linear_congruential_engine<bc::uint_, 1099087573, 0, 0>(3));

    bc::vector<bc::uint_> block(2);
    bc::threefry_engine<>(queue).generate(block.begin(), block.end(), queue);
    BOOST_TEST(has(block, {0x6b200159, 0x99ba4efe})); // Random123's known answer
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace compat_algorithms
