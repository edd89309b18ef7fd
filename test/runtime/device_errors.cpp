// Errors that only the device can see: bad indices, divisors and counts, and who hears of them.
#include "../support/support.hpp"

#include <climits>
#include <thread>

namespace device_error_tests {

using support::fails;
using support::refuses;
using support::same;
namespace views = rill::views;

/// A map of many tiles and chunks that reverses, and a table with room around it that no bad index may reach.
struct lookup {
    lookup() {
        rill::copy(views::reverse(views::iota(0, size)), map.begin());
        rill::iota(table, 0);
    }

    void spoil() {
        rill::fill(views::drop(map, 70'001), -2);
        map[54'321] = size + 7;
    }

    void gather(const rill::command_queue& queue = rill::system::default_queue()) {
        rill::gather(map, table.begin(), out.begin(), queue);
    }

    bool margins_are_intact() const {
        const std::vector<int> all = rill::to_host(padded);
        return std::count(all.begin(), all.begin() + margin, -5) + std::count(all.end() - margin, all.end(), -5) ==
               2L * margin;
    }

    static constexpr int size = 100'000, margin = 16;
    rill::vector<int> map = rill::vector<int>(size), out = rill::vector<int>(size);
    rill::vector<int> padded = rill::vector<int>(size + 2 * margin, -5);
    rill::buffer_view<int> table = views::take(views::drop(padded, margin), size);

    static constexpr std::string_view first_bad = "The first position with an error is 54321";
};

BOOST_AUTO_TEST_SUITE(device)
BOOST_FIXTURE_TEST_SUITE(device_errors, lookup)

BOOST_AUTO_TEST_CASE(a_gather_names_its_first_bad_index) {
    const auto call = [&] { gather(); };
    gather();
    BOOST_TEST(same(rill::to_host(out), rill::to_host(map)));
    spoil();
    BOOST_TEST(fails("gather: the index 100007 is outside the 100000 elements of a gather", call));
    BOOST_TEST(fails(first_bad, call));
    map[54'321] = 0;
    BOOST_TEST(fails("the index -2 is", call));
    BOOST_TEST(refuses("reduce: the index -2", [&] { return rill::reduce(views::gather(table, map)); }));

    const rill::vector<int> nothing;
    BOOST_TEST(fails("outside the 0 elements", [&] { rill::gather(map, nothing.begin(), out.begin()); }));
}

BOOST_AUTO_TEST_CASE(every_engine_reports_a_bad_index_of_its_input) {
    spoil();
    const auto in = views::gather(table, map);
    const std::string_view bad = "is outside the 100000 elements";
    BOOST_TEST(fails(bad, [&] { rill::inclusive_scan(in, out.begin()); }));
    BOOST_TEST(fails(bad, [&] { return rill::copy_if(in, out.begin(), rill::_1 > 5); }));
    BOOST_TEST(fails(bad, [&] { rill::histogram(in, out.begin(), 10, 0, 10); }));
    BOOST_TEST(fails(bad, [&] { rill::merge(in, views::take(map, 0), out.begin()); }));
    BOOST_TEST(fails(bad, [&] { return rill::find(in, -77); }));
    BOOST_TEST(fails(bad, [&] { return rill::to_host(in); }));
}

BOOST_AUTO_TEST_CASE(a_scatter_writes_nothing_for_a_bad_index) {
    spoil();
    rill::fill(out, 1);
    BOOST_TEST(fails(first_bad, [&] { rill::scatter(out, map.begin(), table.begin()); }));
    BOOST_TEST(margins_are_intact());
    BOOST_TEST(table[0] == 0);
}

BOOST_AUTO_TEST_CASE(an_index_that_is_not_used_is_not_bad) {
    spoil();
    const auto is_inside = [](auto index) { return index >= 0 && index < size; };
    rill::gather_if(map, map.begin(), table.begin(), out.begin(), is_inside);
    BOOST_TEST(out[1] == size - 2);
    const rill::span cells(table);
    BOOST_TEST(rill::count_if(map, [=](auto index) { return is_inside(index) && cells[index] >= 0; }) == 70'000U);
}

BOOST_AUTO_TEST_CASE(a_find_drops_errors_behind_its_hit) {
    spoil();
    const auto in = views::gather(table, map);
    BOOST_TEST((rill::find(in, size - 1 - 54'320) - in.begin()) == 54'320);
    BOOST_CHECK_NO_THROW(rill::system::finish());
    BOOST_TEST(fails(first_bad, [&] { return rill::find(in, size - 1 - 54'322); }));
}

BOOST_AUTO_TEST_CASE(a_span_checks_reads_writes_and_atomics) {
    const rill::span cells(table);
    const auto change = [&] {
        rill::for_each(map, [cells](auto index) {
            cells[index] = cells[index] * 2;
            rill::atomic_add(cells[index], 1);
        });
    };
    change();
    BOOST_TEST(table[21] == 43);
    spoil();
    BOOST_TEST(fails("100000 elements of a span or a row. " + std::string(first_bad), change));
    BOOST_TEST(margins_are_intact());
    BOOST_TEST(table[0] == 1);
}

BOOST_AUTO_TEST_CASE(a_bad_index_ends_the_loop_that_follows_it) {
    const rill::span parent(table);
    table[9] = -3;
    const auto root_of = [parent](auto start) {
        return rill::while_loop(
            start, [&](auto at) { return parent[at] != at; }, [&](auto at) { return parent[at] - 1; });
    };
    BOOST_TEST(fails("the index -4 is", [&] { rill::transform(map, out.begin(), root_of); }));
}

BOOST_AUTO_TEST_CASE(a_function_of_two_elements_is_checked_too) {
    const rill::span cells(table);
    map[7] = size;
    const auto by_cell = [cells](auto a, auto b) { return cells[a] < cells[b]; };
    BOOST_TEST(refuses("the index 100000 is outside", [&] { return rill::max_element(map, by_cell); }));
    BOOST_TEST(fails("sort: the index 100000 is outside", [&] { rill::sort(map, by_cell); }));
}

BOOST_AUTO_TEST_CASE(an_array_is_checked) {
    const auto prime = [](auto i) { return rill::lift(std::array{2, 3, 5})[i]; };
    BOOST_TEST(rill::reduce(views::iota(0, 3) | views::transform(prime)) == 10);
    BOOST_TEST(fails("the index 3 is outside the 3 elements of an array",
                     [&] { return rill::reduce(views::iota(0, 4) | views::transform(prime)); }));
}

BOOST_AUTO_TEST_CASE(a_quotient_that_does_not_exist_is_an_error) {
    const auto divide = [&] { rill::transform(table, map.begin(), out.begin(), std::divides<>{}); };
    BOOST_TEST(fails("transform: an integer is divided by zero. The first position with an error is 99999", divide));
    table[5] = INT_MIN, map[5] = -1;
    BOOST_TEST(fails("the lowest integer is divided by -1", divide));
    BOOST_TEST(rill::count_if(map, [](auto x) { return x != 0 && 1000 % x == 0; }) == 17U);
}

BOOST_AUTO_TEST_CASE(a_host_divisor_of_zero_is_refused_before_any_write_if_every_path_divides) {
    const std::vector<int> before = rill::to_host(map);
    for (const int divisor : {7, 0}) {
        const auto is_multiple = [divisor](auto x) { return x % divisor == 0; };
        rill::copy(before, map.begin());
        if (divisor) BOOST_TEST((map.end() - rill::remove_if(map, is_multiple)) == 14'286);
        else BOOST_TEST(refuses("divided by zero", [&] { return rill::remove_if(map, is_multiple); }));
    }
    BOOST_TEST(same(rill::to_host(map), before));

    const auto count_from = [&, divisor = 0](int limit) {
        return rill::count_if(map, [=](auto x) { return x >= limit && x / divisor > 0; });
    };
    BOOST_TEST(count_from(size) == 0U);
    BOOST_TEST(refuses("divided by zero", [&] { return count_from(size - 1); }));
}

BOOST_AUTO_TEST_CASE(a_count_must_fit_its_output) {
    rill::vector<std::uint8_t> small(4);
    const rill::vector<int> needles{255, 256};
    const auto ones = [](std::size_t count) { return rill::vector<int>(count, 1); };
    const std::string_view too_many = "the count 256 does not fit the output's type, which holds at most 255";

    rill::histogram(ones(255), small.begin(), 2, 0, 2);
    BOOST_TEST(small[1] == 255);
    BOOST_TEST(fails(too_many, [&] { rill::histogram(ones(256), small.begin(), 2, 0, 2); }));
    rill::run_length_encode(ones(255), out.begin(), small.begin());
    BOOST_TEST(small[0] == 255);
    BOOST_TEST(fails(too_many, [&] { return rill::run_length_encode(ones(256), out.begin(), small.begin()); }));
    rill::lower_bound(table, views::take(needles, 1), small.begin() + 2);
    BOOST_TEST(small[2] == 255);
    BOOST_TEST(fails(too_many, [&] { rill::lower_bound(table, needles, small.begin()); }));
}

BOOST_AUTO_TEST_CASE(each_call_that_failed_is_named) {
    rill::vector<int> map{0, 5}, out(2);
    const auto fail_twice = [&] {
        rill::gather(map, map.begin(), out.begin());
        rill::transform(map, out.begin(), 1 / rill::_1);
    };
    BOOST_TEST(support::fails("is 1\nrill: transform: an integer is divided by zero", fail_twice));
}

BOOST_AUTO_TEST_CASE(a_streamed_call_gives_the_position_in_its_whole_input) {
    std::vector<int> divisors(20'000, 1);
    divisors[17'777] = 0;
    const auto divide = [&] { rill::transform(rill::streamed(divisors, 1 << 16), divisors.begin(), 1 / rill::_1); };
    BOOST_TEST(
        support::fails("transform: an integer is divided by zero. The first position with an error is 17777", divide));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_FIXTURE_TEST_SUITE(device_errors, lookup)

BOOST_AUTO_TEST_CASE(a_call_does_not_wait_in_order_to_check) {
    spoil();
    const rill::command_queue& queue = rill::system::default_queue();
    rill::user_event gate(queue.get_context());
    queue.enqueue_barrier({gate});
    gather();
    gate.set_status(CL_COMPLETE);
    BOOST_TEST(refuses(first_bad, [&] { queue.finish(); }));
}

BOOST_AUTO_TEST_CASE(every_kind_of_wait_throws_it_once) {
    spoil();
    const rill::command_queue& queue = rill::system::default_queue();
    const rill::command_queue other(queue.get_context(), queue.get_device());
    std::vector<int> host(size);
    const std::function<void()> waits[] = {
        [&] { queue.finish(); },
        [&] { queue.enqueue_marker().wait(); },
        [&] { rill::copy(out, host.begin()); },
        [&] { rill::copy_async(out, host.begin()).wait(); },
        [&] { static_cast<void>(rill::reduce(out, other)); },
        [&] { host[0] = out[0]; },
    };
    for (const auto& wait : waits) {
        BOOST_TEST_INFO_SCOPE("wait " << &wait - waits);
        gather();
        BOOST_TEST(refuses(first_bad, wait));
        BOOST_CHECK_NO_THROW(wait());
    }
}

BOOST_AUTO_TEST_CASE(another_thread_hears_of_it_only_if_it_uses_the_results) {
    spoil();
    rill::vector<int> derived(size);
    gather();
    rill::transform(out, derived.begin(), rill::_1 + 1);
    const auto fails_elsewhere = [&](const rill::vector<int>& data) {
        bool has_failed = false;
        std::thread([&] { has_failed = refuses(first_bad, [&] { return rill::reduce(data); }); }).join();
        return has_failed;
    };
    BOOST_TEST(!fails_elsewhere(map));
    BOOST_TEST(fails_elsewhere(derived));
    BOOST_TEST(refuses(first_bad, [] { rill::system::finish(); }));
}

BOOST_AUTO_TEST_CASE(an_index_that_is_known_to_be_in_range_is_not_tested) {
    const rill::span cells(table);
    const auto is_tested = [&](const auto& function) {
        rill::meta_kernel kernel("KERNEL use($parameters) { $f(1); }");
        return kernel.function<int>("f", function).source().find("rill_sound") != std::string::npos;
    };
    BOOST_TEST(is_tested([=](auto x) { return cells[x]; }));
    BOOST_TEST(is_tested([=](auto x) { return cells[x % size]; }));
    BOOST_TEST(is_tested([=](auto x) { return cells[x & 131'071]; }));
    BOOST_TEST(is_tested([=](auto x) { return cells[rill::clamp(x, 0, size)]; }));
    BOOST_TEST(!is_tested([=](auto x) { return cells[x & 65'535]; }));
    BOOST_TEST(!is_tested([=](auto x) { return cells[rill::clamp(x, 0, size - 1)]; }));
    BOOST_TEST(!is_tested([any = rill::unchecked(cells)](auto x) { return any[x] / 3; }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

// This suite runs with RILL_CHECK=1.
BOOST_FIXTURE_TEST_SUITE(checked, lookup)

BOOST_AUTO_TEST_CASE(the_call_itself_throws) {
    spoil();
    BOOST_TEST(refuses(first_bad, [&] { gather(); }));
    BOOST_TEST(refuses(first_bad, [&] { rill::scatter(out, map.begin(), table.begin()); }));
    BOOST_TEST(margins_are_intact());
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace device_error_tests
