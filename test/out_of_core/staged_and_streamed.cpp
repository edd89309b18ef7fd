// Staged transfers, and algorithms on streamed host ranges against std::.
#include "../support/support.hpp"

#include <deque>
#include <ranges>
#include <sstream>

namespace large_data_tests {

namespace detail = rill::detail;
using rill::streamed;
using support::refuses;
using support::same;
using word = std::uint32_t;
using words = std::vector<word>;

/// Some 1,000 elements in a chunk.
constexpr std::size_t small_budget = 16 << 10;

words random_words(std::size_t size, unsigned seed = 1) {
    return support::random_values<word>(size, 0, UINT32_MAX, seed);
}

/// A word is the function `high * x + low` on 16 bits. Their composition does not commute, and zero is no identity.
constexpr auto compose = [](auto f, auto g) {
    return ((f >> 16U) * (g >> 16U) | 1U) << 16U | ((g >> 16U) * f + g) % 65536U;
};
constexpr auto is_odd = [](auto x) { return x % 2U == 1U; };
constexpr auto halved = [](auto x) { return x / 2U; };

/// The factors are odd, so every function affects all later results of a scan.
words random_functions(std::size_t size) {
    words functions = random_words(size);
    for (word& each : functions) each |= 1U << 16U;
    return functions;
}

rill::command_queue new_queue(cl_command_queue_properties properties = 0) {
    return {rill::system::default_context(), rill::system::default_device(), properties};
}

detail::scratch_pool& pool() { return detail::context_state::of(rill::system::default_context())->scratch(); }

/// All that `call` borrows stays in the pool, so this is at least what it held at once.
std::size_t memory_taken_by(const auto& call) {
    pool().clear();
    call();
    return pool().free_bytes();
}

void check_within(std::size_t budget, const auto& call) {
    const std::size_t taken = memory_taken_by(call);
    BOOST_TEST(taken <= budget);
    BOOST_TEST(taken > budget / 10);
}

std::vector<std::size_t> chunk_sizes(const words& values, std::size_t budget) {
    std::vector<std::size_t> sizes;
    rill::for_each_chunk(streamed(values, budget), [&](const auto& chunk) { sizes.push_back(chunk.size()); });
    return sizes;
}

/// Stages on any device, in blocks that split elements.
struct stager {
    static constexpr detail::staging_shape shape{3, 1001};

    stager(const rill::vector<word>& data, const rill::command_queue& queue)
        : memory(*detail::view_of(data).window().memory), where(queue, &memory) {}

    void write(std::size_t first, const words& from) const {
        detail::staged_write(where, memory, first * sizeof(word), from.size() * sizeof(word), from.data(), shape);
    }

    words read(std::size_t first, std::size_t count) const {
        words to(count);
        detail::staged_read(where, memory, first * sizeof(word), count * sizeof(word), to.data(), shape);
        return to;
    }

    detail::storage& memory;
    detail::target where;
};

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(streamed_ranges)

BOOST_AUTO_TEST_CASE(a_scan_keeps_its_order_and_its_budget) {
    const words functions = random_functions(300'001);
    words got(functions.size()), want(functions.size());
    std::inclusive_scan(functions.begin(), functions.end(), want.begin(), compose, 0x30007U);
    for (const std::size_t budget : {small_budget, 32 * small_budget}) {
        check_within(budget, [&] { rill::inclusive_scan(streamed(functions, budget), got.data(), compose, 0x30007U); });
        BOOST_TEST(same(std::exchange(got, words(got.size())), want));
    }
}

BOOST_AUTO_TEST_CASE(a_histogram_keeps_its_budget) {
    const words values = support::random_values<word>(1'000'001, 0, 2100);
    std::vector<int> got, want(2048);
    for (const word x : values)
        if (x < want.size()) ++want[x];
    for (const std::size_t budget : {8 * small_budget, 64 * small_budget}) {
        check_within(budget,
                     [&] { rill::histogram(streamed(values, budget), std::back_inserter(got), 2048, 0, 2048); });
        BOOST_TEST(same(std::exchange(got, {}), want));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(staging)

BOOST_AUTO_TEST_CASE(moves_exactly_the_bytes_asked_for) {
    for (const std::size_t size : {1U, 250U, 251U, 1001U, 20'000U}) {
        const words middle = random_words(size, 2);
        words all = random_words(size + 10);
        const rill::vector<word> data(all);
        const stager staged(data, rill::system::default_queue());
        staged.write(3, middle);
        std::copy(middle.begin(), middle.end(), all.begin() + 3);
        BOOST_TEST(same(rill::to_host(data), all));
        BOOST_TEST(same(staged.read(3, size), middle));
    }
}

BOOST_AUTO_TEST_CASE(follows_earlier_work_from_several_threads_on_an_out_of_order_queue) {
    const auto shared = new_queue(rill::command_queue::enable_out_of_order_execution);
    std::array<bool, 3> right{};
    detail::side_by_side(right.size(), [&](std::size_t thread) {
        const auto own = new_queue();
        const words values = random_words(10'000, static_cast<unsigned>(thread));
        rill::vector<word> a(1 << 20, own), b(a.size(), own); // their zeros are still on the way
        stager(a, shared).write(a.size() - values.size(), values);
        rill::copy(a, b.begin(), own);
        right[thread] = stager(b, shared).read(b.size() - values.size(), values.size()) == values;
    });
    BOOST_TEST(same(right, std::array{true, true, true}));
}

BOOST_AUTO_TEST_CASE(a_command_that_fails_halfway_throws_and_gives_the_blocks_back) {
    const words values = random_words(5000);
    const rill::vector<word> data(values.size());
    const auto queue = new_queue();
    const stager staged(data, queue);
    const std::size_t blocks = memory_taken_by([&] { stager(data, rill::system::default_queue()).read(0, 1); });
    BOOST_TEST(blocks >= stager::shape.threads * stager::shape.block_bytes);

    BOOST_TEST(refuses("clEnqueueWriteBuffer", [&] { staged.write(2500, values); }));
    BOOST_TEST(refuses("clEnqueueReadBuffer", [&] { staged.read(2500, values.size()); }));
    staged.write(0, values);
    BOOST_TEST(same(staged.read(0, values.size()), values));
    BOOST_TEST(pool().free_bytes() == blocks);
}

BOOST_AUTO_TEST_CASE(is_only_for_large_pageable_memory_and_a_separate_device) {
    constexpr std::size_t large = detail::least_staged_bytes;
    auto traits = detail::traits_of(rill::system::default_device());
    traits.shares_host_memory = false;
    rill::vector<char, rill::pinned_allocator<char>> pinned(large + 1);
    auto mapped = rill::map_to_host(pinned);
    const char* address = mapped.data();
    BOOST_TEST(!detail::is_worth_staging(traits, address + 1, large));
    BOOST_TEST(detail::is_worth_staging(traits, address + 1, large + 1));
    mapped.unmap();
    BOOST_TEST(detail::is_worth_staging(traits, address, large));
    BOOST_TEST(!detail::is_worth_staging(traits, address, large - 1));
    traits.shares_host_memory = true;
    BOOST_TEST(!detail::is_worth_staging(traits, address, large));
}

BOOST_AUTO_TEST_CASE(a_large_vector_comes_back_whole) {
    words values(2 * detail::least_staged_bytes / sizeof(word) + 12'345);
    std::iota(values.begin(), values.end(), 1U);
    const std::size_t staged =
        memory_taken_by([&] { BOOST_CHECK(rill::to_host(rill::vector<word>(values)) == values); });
    BOOST_TEST((staged == 0) == rill::system::default_device().get_info<bool>(CL_DEVICE_HOST_UNIFIED_MEMORY));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(streamed_ranges)

BOOST_AUTO_TEST_CASE(chunks_come_in_order_and_none_is_empty) {
    const std::size_t full = chunk_sizes(words(10'000), small_budget).front();
    for (const std::size_t size : {std::size_t{0}, std::size_t{1}, full, full + 1, 2 * full, 5 * full - 1}) {
        const words values = random_words(size);
        BOOST_TEST(chunk_sizes(values, small_budget).size() == (size + full - 1) / full);
        words seen;
        rill::for_each_chunk(streamed(values, small_budget),
                             [&](const auto& chunk) { rill::copy(chunk, std::back_inserter(seen)); });
        BOOST_TEST(same(seen, values));
    }
}

BOOST_AUTO_TEST_CASE(folds_count_the_initial_value_once) {
    const words values = random_words(50'001);
    const auto input = streamed(values, small_budget);
    const word sum = std::accumulate(values.begin(), values.end(), 0U);
    check_within(small_budget, [&] { BOOST_TEST(rill::reduce(input, 5U) == sum + 5); });
    BOOST_TEST(rill::reduce(streamed(words(values)), new_queue()) == sum);
    BOOST_TEST(rill::reduce(input, 5U, std::bit_xor<>{}) ==
               std::accumulate(values.begin(), values.end(), 5U, std::bit_xor<>{}));
    const auto odd = static_cast<std::size_t>(std::count_if(values.begin(), values.end(), is_odd));
    check_within(small_budget, [&] { BOOST_TEST(rill::count_if(input, is_odd) == odd); });
}

BOOST_AUTO_TEST_CASE(halves_are_summed_as_a_float) {
    const std::vector<rill::half> ones(70'000, rill::half(1.0F)); // more than the largest half
    BOOST_TEST(rill::reduce(streamed(ones, small_budget)) == 70'000.0F);
}

BOOST_AUTO_TEST_CASE(outputs_may_be_the_input_on_an_out_of_order_queue) {
    const auto queue = new_queue(rill::command_queue::enable_out_of_order_execution);
    words got = random_functions(50'001), want = got;
    const auto input = streamed(got, small_budget);
    const auto check = [&](words::iterator want_end, const auto& call) {
        check_within(small_budget, [&] { BOOST_CHECK(call() - got.begin() == want_end - want.begin()); });
        BOOST_TEST(same(got, want));
    };
    const words functions = got;
    check(std::exclusive_scan(functions.begin(), functions.end(), want.begin(), 0x30007U, compose),
          [&] { return rill::exclusive_scan(input, got.begin(), 0x30007U, compose, queue); });
    check(std::inclusive_scan(want.begin(), want.end(), want.begin(), compose),
          [&] { return rill::inclusive_scan(input, got.begin(), compose, queue); });
    check(std::transform(want.begin(), want.end(), want.begin(), halved),
          [&] { return rill::transform(input, got.begin(), halved, queue); });
    check(std::copy_if(want.begin(), want.end(), want.begin(), is_odd),
          [&] { return rill::copy_if(input, got.begin(), is_odd, queue); });
    BOOST_TEST(refuses("starts 4 bytes into the input", [&] { rill::transform(input, got.begin() + 1, halved); }));
    BOOST_TEST(same(got, want));
}

BOOST_AUTO_TEST_CASE(an_input_that_is_read_once_gives_an_output_of_another_type) {
    std::stringstream text;
    std::vector<std::uint64_t> want;
    for (const word x : random_words(5001)) {
        text << x << ' ';
        if (is_odd(x)) want.push_back(halved(x));
    }
    std::vector<std::uint64_t> got(5001);
    const auto end =
        rill::transform_if(streamed(std::views::istream<word>(text), small_budget), got.begin(), halved, is_odd);
    got.erase(end, got.end());
    BOOST_TEST(same(got, want));
}

BOOST_AUTO_TEST_CASE(a_histogram_takes_edges_and_checks_them_first) {
    const std::deque<word> values(50'000, 7);
    std::array<std::size_t, 3> counts{1, 1, 1};
    const rill::vector<word> edges{0, 7, 8, 100};
    BOOST_CHECK(rill::histogram(streamed(values, 6 * small_budget), edges, counts.begin()) == counts.end());
    BOOST_TEST(same(counts, std::array{0U, 50'000U, 0U}));
    const words none;
    BOOST_TEST(refuses("must ascend", [&] { rill::histogram(streamed(none), rill::vector<word>{2, 1}, &counts[0]); }));
    BOOST_TEST(refuses("number of bins", [&] { rill::histogram(streamed(none), counts.data(), -1, 0, 1); }));
    rill::histogram(streamed(none), edges, counts.data());
    BOOST_TEST(same(counts, std::array{0U, 0U, 0U}));
}

BOOST_AUTO_TEST_CASE(an_empty_range_writes_nothing) {
    const words none;
    word out = 9;
    BOOST_TEST(rill::reduce(streamed(none), 5U) == 5U);
    BOOST_TEST(rill::exclusive_scan(streamed(none), &out, 5U) == &out);
    BOOST_TEST(rill::inclusive_scan(streamed(none), &out) == &out);
    BOOST_TEST(out == 9U);
}

BOOST_AUTO_TEST_CASE(a_budget_is_refused_with_the_least_that_serves) {
    const words values{1, 2, 3, 4};
    std::size_t least = 0;
    try {
        rill::reduce(streamed(values, 0));
    } catch (const rill::error& error) {
        const std::string message = error.what();
        least = std::stoul(message.substr(message.rfind(' ')));
    }
    BOOST_TEST(refuses("too small for one element", [&] { rill::reduce(streamed(values, least - 1)); }));
    check_within(least, [&] { BOOST_TEST(rill::reduce(streamed(values, least)) == 10U); });
}

BOOST_AUTO_TEST_CASE(an_exception_passes_through_while_a_chunk_is_on_its_way) {
    const words values(10'000, 1);
    const auto stop = [](const auto&) { throw std::domain_error("stop"); };
    BOOST_CHECK_THROW(rill::for_each_chunk(streamed(values, small_budget), stop), std::domain_error);
    BOOST_TEST(rill::reduce(streamed(values, small_budget)) == 10'000U);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace large_data_tests
