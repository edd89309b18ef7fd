// The algorithms on the map engine that generate, replace and move elements.
#include "../support/side_by_side.hpp"

namespace rearrange_tests {

using namespace side_by_side;
using support::refuses;
using support::same;
namespace views = rill::views;

namespace model {

auto gather_if(auto map, auto last, auto stencil, auto in, auto out, auto predicate) {
    const std::vector<int> before(in, in + (last - map));
    for (; map != last; ++map, ++out)
        if (predicate(*stencil++)) *out = before[static_cast<std::size_t>(*map)];
    return out;
}

auto gather(auto map, auto last, auto in, auto out) {
    return gather_if(map, last, map, in, out, [](int) { return true; });
}

void scatter_if(auto first, auto last, auto map, auto stencil, auto out, auto predicate) {
    for (const int x : std::vector<int>(first, last)) {
        if (predicate(*stencil++)) out[*map] = x;
        ++map;
    }
}

void scatter(auto first, auto last, auto map, auto out) {
    scatter_if(first, last, map, map, out, [](int) { return true; });
}

void tabulate(auto first, auto last, auto function) {
    for (std::size_t i = 0; first != last; ++i) *first++ = static_cast<int>(function(i));
}

} // namespace model

std::vector<int> permutation(std::size_t size) {
    std::vector<int> indices(size);
    std::iota(ALL(indices), 0);
    std::shuffle(ALL(indices), std::mt19937(7));
    return indices;
}

const auto numbers = uniform(-1000, 1000);

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(rearrange)

BOOST_AUTO_TEST_CASE(counted_forms_stop_at_their_count) {
    agree(
        [](auto pick, auto& a, auto& b) {
            const auto half = std::ssize(a) / 2;
            const auto changed = STANDARD(for_each_n)(a.begin(), half, [](auto& x) { x += 7; });
            const auto copied = STANDARD(copy_n)(a.begin(), half, b.begin());
            const auto filled = STANDARD(fill_n)(a.begin(), half / 2, 5);
            return std::tuple(changed - a.begin(), copied - b.begin(), filled - a.begin());
        },
        numbers, blank());
}

BOOST_AUTO_TEST_CASE(tabulate_gives_the_index) {
    agree([](auto pick, auto& a) { MODELLED(tabulate)(ALL(a), [](auto i) { return i * i % 1001; }); }, blank());
}

BOOST_AUTO_TEST_CASE(a_device_generator_runs_once_for_each_element) {
    rill::vector<int> counter(1), tickets(100'003);
    const auto end = rill::generate_n(tickets.begin(), 100'000,
                                      [next = rill::span(counter)] { return rill::atomic_add(next[0], 1); });
    BOOST_TEST((end - tickets.begin()) == 100'000);
    auto got = rill::to_host(tickets.begin(), end);
    std::sort(ALL(got));
    BOOST_TEST(same(got, std::views::iota(0, 100'000)));
}

BOOST_AUTO_TEST_CASE(replacing) {
    agree([](auto pick, auto& a) { STANDARD(replace)(ALL(a), 3, -1); }, uniform(0, 5));
    agree([](auto pick, auto& a) { STANDARD(replace_if)(askew(a), a.end(), is_odd, 4.9); }, numbers);
    agree([](auto pick, auto& a,
             auto& out) { return STANDARD(replace_copy)(ALL(a), out.begin(), 3.0F, 0.5F) - out.begin(); },
          uniform(0, 5), blank<float>());
    agree([](auto pick, auto& a) { return STANDARD(replace_copy_if)(ALL(a), a.begin(), is_odd, 0) - a.begin(); },
          numbers);
}

BOOST_AUTO_TEST_CASE(reversing_swapping_and_rotating) {
    agree([](auto pick, auto& a) { STANDARD(reverse)(ALL(a)); }, numbers);
    agree([](auto pick, auto& a, auto& b) { return STANDARD(swap_ranges)(ALL(a), b.begin()) - b.begin(); }, numbers,
          blank());
    for (const double share : {0.0, 0.3, 1.0}) {
        agree([=](auto pick, auto& a) { return STANDARD(rotate)(a.begin(), part_way(a, share), a.end()) - a.begin(); },
              numbers);
        agree(
            [=](auto pick, auto& a, auto& out) {
                return STANDARD(rotate_copy)(a.begin(), part_way(a, share), a.end(), out.begin()) - out.begin();
            },
            numbers, blank());
    }
}

BOOST_AUTO_TEST_CASE(shifting) {
    for (const std::ptrdiff_t distance : {0, 1, 1000}) {
        agree([=](auto pick, auto& a) { return STANDARD(shift_left)(ALL(a), distance) - a.begin(); }, numbers);
        agree([=](auto pick, auto& a) { return STANDARD(shift_right)(ALL(a), distance) - a.begin(); }, numbers);
    }
}

BOOST_AUTO_TEST_CASE(views_may_be_copied_onto_themselves) {
    auto want = numbers(200'001);
    rill::vector got(want);
    rill::shift_left(got | views::stride(2), 3);
    for (std::size_t i = 0; i + 6 < want.size(); i += 2) want[i] = want[i + 6];
    rill::copy(got | views::reverse, got.begin());
    std::reverse(ALL(want));
    BOOST_TEST(same(rill::to_host(got), want));
}

BOOST_AUTO_TEST_CASE(adjacent_difference_also_in_place) {
    agree(
        [](auto pick, auto& a, auto& out) { return STANDARD(adjacent_difference)(ALL(a), out.begin()) - out.begin(); },
        numbers, blank());
    agree([](auto pick, auto& a) { return STANDARD(adjacent_difference)(ALL(a), a.begin()) - a.begin(); }, numbers);
    // The difference of two bytes is an int, and no element is divided by what is not there.
    agree(
        [](auto pick, auto& a, auto& out) {
            STANDARD(adjacent_difference)
            (askew(a), a.end(), out.begin(), [](auto x, auto before) { return x / before - x; });
        },
        uniform<std::uint8_t>(1, 255), blank());
}

BOOST_AUTO_TEST_CASE(neighbours_are_right_through_views) {
    const auto host = numbers(70'000);
    const rill::vector in(host);
    const auto check = [](const auto& view) {
        auto want = rill::to_host(view);
        std::adjacent_difference(ALL(want), want.begin());
        rill::vector<int> got(want.size());
        rill::adjacent_difference(view, got.begin());
        BOOST_TEST(same(rill::to_host(got), want));
    };
    check(views::zip(in | views::reverse, in | views::stride(3), views::iota(5), in) | views::transform([](auto row) {
              return std::get<0>(row) - 2 * std::get<1>(row) + std::get<2>(row) * std::get<3>(row);
          }));
}

BOOST_AUTO_TEST_CASE(gathering_and_scattering_also_in_place) {
    agree(
        [](auto pick, auto& map, auto& a, auto& out) {
            const auto end = MODELLED(gather)(ALL(map), a.begin(), out.begin());
            MODELLED(gather)(ALL(map), a.begin(), a.begin());
            return end - out.begin();
        },
        permutation, numbers, blank());
    agree(
        [](auto pick, auto& map, auto& a, auto& out) {
            MODELLED(scatter)(ALL(a), map.begin(), out.begin());
            MODELLED(scatter)(ALL(a), map.begin(), a.begin());
        },
        permutation, numbers, blank());
    agree(
        [](auto pick, auto& map, auto& stencil, auto& a, auto& out) {
            MODELLED(scatter_if)(ALL(a), map.begin(), stencil.begin(), out.begin(), is_odd);
            MODELLED(scatter_if)(ALL(a), map.begin(), stencil.begin(), a.begin(), is_odd);
            return MODELLED(gather_if)(ALL(map), stencil.begin(), a.begin(), a.begin(), is_odd) - a.begin();
        },
        permutation, uniform(0, 9, 5), numbers, blank());
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(rearrange)

BOOST_AUTO_TEST_CASE(a_host_generator_is_called_in_order) {
    std::vector<std::uint64_t> want(2'200'000);
    rill::vector<std::uint64_t> got(want.size());
    std::generate(ALL(want), std::mt19937_64(3));
    rill::generate(got, std::mt19937_64(3));
    BOOST_TEST(same(rill::to_host(got), want));

    int calls = 0;
    rill::generate_n(got.begin(), 3, [&calls] { return ++calls; });
    BOOST_TEST(same(rill::to_host(got | views::take(4)), std::vector<std::uint64_t>{1, 2, 3, want[3]}));
}

BOOST_AUTO_TEST_CASE(copy_n_crosses_to_and_from_the_host) {
    const std::vector<int> from{1, 2, 3};
    std::vector<int> to(3);
    rill::vector<int> middle(3);
    BOOST_TEST((rill::copy_n(from.begin(), 2, middle.begin() + 1) - middle.begin()) == 3);
    BOOST_TEST((rill::copy_n(middle.begin(), 3, to.begin()) - to.begin()) == 3);
    BOOST_TEST(same(to, std::vector{0, 1, 2}));
    BOOST_TEST((rill::copy_n(from.begin(), -1, middle.begin()) == middle.begin()));
    BOOST_TEST((rill::fill_n(middle.begin(), -1, 7) == middle.begin()));
}

BOOST_AUTO_TEST_CASE(a_gather_may_be_changed_in_place) {
    const auto order = permutation(50'000);
    const rill::vector indices(order);
    rill::vector<float> data(uniform<float>(0, 9)(order.size()));
    const auto gathered = views::gather(data, indices);
    auto want = rill::to_host(gathered);
    const auto change = [](auto pick, auto& a) {
        STANDARD(transform)(ALL(a), a.begin(), rill::_1 - 4);
        STANDARD(replace)(ALL(a), 3.0F, -3.0F);
        STANDARD(reverse)(ALL(a));
        STANDARD(inclusive_scan)(ALL(a), a.begin());
        STANDARD(partial_sum)(ALL(a), a.begin());
    };
    change([](const auto& own, const auto&) { return own; }, gathered);
    change([](const auto&, const auto& other) { return other; }, want);
    BOOST_TEST(same(rill::to_host(gathered), want));
}

BOOST_AUTO_TEST_CASE(indices_that_a_stencil_rules_out_are_not_used) {
    const rill::vector<int> map{1, 1 << 30, 0}, stencil{1, 0, 2}, in{10, 20, 30};
    rill::vector<int> out(3);
    rill::gather_if(map, stencil.begin(), in.begin(), out.begin(), rill::system::default_queue());
    BOOST_TEST(same(rill::to_host(out), std::vector{20, 0, 10}));
    rill::scatter_if(in, map.begin(), stencil.begin(), out.begin());
    BOOST_TEST(same(rill::to_host(out), std::vector{30, 10, 10}));
}

BOOST_AUTO_TEST_CASE(misuse_is_refused) {
    rill::vector<int> a{1, 2, 3, 4}, b(3);
    BOOST_TEST(refuses("has 3 elements, but 4", [&] { rill::swap_ranges(a, b.begin()); }));
    BOOST_TEST(refuses("has 3 elements, but 4", [&] { rill::fill_n(b.begin(), 4, 0); }));
    BOOST_TEST(refuses("has 3 elements, but 4", [&] { rill::copy_n(b.begin(), 4, a.begin()); }));
    BOOST_TEST(refuses("the map has 3", [&] { rill::scatter(a, b.begin(), a.begin()); }));
    BOOST_TEST(refuses("overlap", [&] { rill::swap_ranges(a.begin(), a.end() - 1, a.begin() + 1); }));
    BOOST_TEST(refuses("overlaps", [&] { rill::rotate_copy(a, a.begin() + 1, a.begin()); }));
    BOOST_TEST(refuses("different ranges", [&] { rill::rotate(a, b.begin()); }));
    BOOST_TEST(refuses("must not be negative", [&] { rill::shift_left(a, -1); }));
    BOOST_TEST(same(rill::to_host(a), std::vector{1, 2, 3, 4}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace rearrange_tests
