// Views and their iterators, and the fusing of `filter` and `expand` into what consumes them.
#include "../support/agreement.hpp"

namespace view_test {

namespace views = rill::views;
using support::host_results;
using support::identical;
using support::integers;
using support::many_tiles;
using support::refuses;
using support::same;

using ints = std::vector<int>;

/// Pushes nothing, or up to a dozen values, from branches and from a loop.
constexpr auto unfold = [](auto x, auto push) {
    if (x % 5 == 0) return;
    if (x % 2) push(-x);
    rill::while_loop(
        x % 11, [](auto k) { return k > 4; },
        [&](auto k) {
            if (k % 3 != 0) push(x + k);
            return k - 1;
        });
    if (x > 900) push(7);
};

ints unfolded(const ints& values) {
    ints pushed;
    for (const int x : values) unfold(x, [&](int y) { pushed.push_back(y); });
    return pushed;
}

/// Whether `call` borrows scratch memory of `bytes` or more.
template <class Call>
bool borrows(std::size_t bytes, const Call& call) {
    const rill::detail::target where({}, nullptr);
    where.home().scratch().clear();
    call();
    bool found = true;
    where.home().scratch().borrow(bytes, rill::detail::scratch_kind::plain, where.queue(), [&](std::size_t) {
        found = false;
        return rill::detail::storage{};
    });
    return found;
}

/// How many of the arrays under `range` a kernel reads in 16-byte words.
template <class R>
std::ptrdiff_t wide_reads(const R& range) {
    rill::detail::tracer kernel(range.size());
    kernel.input<rill::detail::value_t<R>>(range);
    return std::ranges::count_if(kernel.recorded().accesses, &rill::detail::access::wide);
}

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(lazy_views)

BOOST_AUTO_TEST_CASE(sizes_follow_the_standard_library) {
    const auto ten = views::iota(0, 10);
    BOOST_TEST((ten | views::take(4)).size() == 4U);
    BOOST_TEST(views::take(ten, 40).size() == 10U);
    BOOST_TEST((ten | views::drop(4)).size() == 6U);
    BOOST_TEST(views::drop(ten, 40).empty());
    BOOST_TEST((ten | views::stride(3)).size() == 4U);
    BOOST_TEST((ten | views::stride(40)).size() == 1U);
    BOOST_TEST((ten | views::take(0) | views::reverse | views::stride(2)).empty());
    BOOST_TEST(views::zip(ten, views::iota(5), views::repeat('x', 7)).size() == 7U);
    BOOST_TEST(views::iota(std::int8_t{-128}, std::int8_t{127}).size() == 255U);
    BOOST_TEST(views::gather(ten, views::repeat(1, 30)).size() == 30U);
}

BOOST_AUTO_TEST_CASE(bad_arguments_are_refused) {
    const auto ten = views::iota(0, 10);
    BOOST_TEST(refuses("must not be negative", [&] { views::take(ten, -1); }));
    BOOST_TEST(refuses("must not be negative", [&] { views::drop(ten, -1); }));
    BOOST_TEST(refuses("must not be negative", [&] { views::repeat(1, -1); }));
    BOOST_TEST(refuses("must not be zero", [&] { views::stride(ten, 0); }));
    BOOST_TEST(refuses("after its end", [&] { views::iota(3, 2); }));
    BOOST_TEST(refuses("cannot be reversed", [&] { views::reverse(views::iota(0)); }));
    BOOST_TEST(refuses("never ends", [&] { static_cast<void>(rill::to_host(views::iota(0))); }));
    BOOST_TEST(refuses("no element 10", [&] { ten[10]; }));
    BOOST_TEST(
        refuses("different ranges", [&] { static_cast<void>(rill::to_host(ten.begin(), views::iota(1, 9).end())); }));
}

BOOST_AUTO_TEST_CASE(iterators_have_random_access) {
    rill::vector<int> v(integers(0, 10));
    const int offset = 100;
    const auto shifted = v | views::reverse | views::transform([offset](auto x) { return x + offset; });
    static_assert(std::random_access_iterator<decltype(shifted.begin())>);
    static_assert(std::random_access_iterator<decltype(views::zip(v, v).begin())>);
    static_assert(rill::device_output_iterator<decltype((v | views::stride(2)).begin())>);
    static_assert(!rill::device_output_iterator<decltype(shifted.begin())>);
    static_assert(!rill::writable_device_range<decltype(std::as_const(v) | views::reverse)>);

    decltype(shifted.begin()) at;
    at = shifted.end() - 3;
    BOOST_TEST(*at == 102);
    BOOST_TEST(at[-1] == 103);
    BOOST_TEST((shifted.begin() < at && at - shifted.begin() == 7));
    BOOST_TEST(rill::to_host(at, shifted.end()) == (ints{102, 101, 100}));

    (v | views::reverse)[1] = -8;
    BOOST_TEST(v[8] == -8);
}

BOOST_AUTO_TEST_CASE(a_view_owns_a_temporary) {
    const auto make = [] {
        const auto backwards = views::gather(rill::vector<int>{2, 1, 0}) | views::drop(1);
        return rill::vector<int>{10, 20, 30} | backwards;
    };
    const auto view = make();
    const rill::vector<int> would_reuse_the_memory(3, -1);
    BOOST_TEST(rill::to_host(view) == (ints{20, 10}));
}

BOOST_AUTO_TEST_CASE(contiguous_memory_keeps_its_wide_loads) {
    rill::vector<int> a(64), b(64);
    static_assert(rill::contiguous_device_range<decltype(a | views::drop(4) | views::take(8))>);
    BOOST_TEST(wide_reads(a | views::drop(4) | views::take(9)) == 1);
    BOOST_TEST(wide_reads(a | views::transform(std::negate<>()) | views::drop(8)) == 1);
    BOOST_TEST(wide_reads(a | views::reverse) == 1);
    BOOST_TEST(wide_reads(a | views::stride(1) | views::enumerate) == 1);
    BOOST_TEST(wide_reads(views::zip(a, b | views::reverse) | views::drop(4) | views::reverse) == 2);
    BOOST_TEST(wide_reads(views::gather(a, b)) == 1);
    BOOST_TEST(wide_reads(a | views::drop(1)) == 0);
    BOOST_TEST(wide_reads(a | views::stride(2)) == 0);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(lazy_views)

BOOST_AUTO_TEST_CASE(composed_views_read_the_right_elements) {
    // The first size leaves the reversed arrays aligned for wide loads, and the second does not.
    for (const std::size_t size : {many_tiles / 16 * 16, many_tiles}) {
        const auto a = support::random_values<int>(size, 0, 999);
        const auto b = support::random_values<std::uint8_t>(size, 0, 255, 2);
        const rill::vector va(a);
        const rill::vector vb(b);
        const auto table = views::iota(5) | views::stride(3) | views::drop(2);
        const auto all = views::zip(va | views::drop(3), vb | views::reverse, views::repeat(std::pair('x', 2.5f)),
                                    va | views::reverse | views::stride(2) | views::drop(1), views::gather(table, vb),
                                    vb | views::gather(va) | views::transform(rill::_1 * 2) | views::enumerate) |
                         views::drop(16) | views::take(size / 2 - 40);
        const auto want = host_results(integers(16, static_cast<int>(size / 2 - 24)), [&](std::size_t i) {
            return std::tuple{a[i + 3],      b[size - 1 - i],           std::pair('x', 2.5f), a[size - 3 - 2 * i],
                              11 + 3 * b[i], std::tuple{i, b[a[i]] * 2}};
        });
        BOOST_TEST(identical(rill::to_host(all), want));
    }
}

BOOST_AUTO_TEST_CASE(composed_views_write_the_right_elements) {
    const int size = many_tiles / 8 * 8;
    auto order = integers(0, size);
    std::shuffle(order.begin(), order.end(), std::mt19937(1));
    rill::vector<std::int16_t> backwards(size);
    rill::vector<int> spaced(2 * size + 1), scattered(size);
    const auto out = views::zip(backwards | views::reverse, spaced | views::drop(1) | views::stride(2),
                                scattered | views::gather(rill::vector(order)));
    const auto end = rill::transform(views::iota(0, size), out.begin(), [](auto i) {
        return std::tuple{i, -i, i + 1};
    });
    BOOST_TEST((end == out.end()));

    std::vector<std::int16_t> want_backwards(size);
    ints want_spaced(2 * size + 1), want_scattered(size);
    for (int i = 0; i < size; ++i) {
        want_backwards[size - 1 - i] = static_cast<std::int16_t>(i);
        want_spaced[1 + 2 * i] = -i;
        want_scattered[order[i]] = i + 1;
    }
    BOOST_TEST(same(rill::to_host(backwards), want_backwards));
    BOOST_TEST(same(rill::to_host(spaced), want_spaced));
    BOOST_TEST(same(rill::to_host(scattered), want_scattered));
}

BOOST_AUTO_TEST_CASE(for_each_changes_elements_through_views) {
    auto a = support::random_values<int>(many_tiles, 0, 999), b = a;
    rill::vector va(a), vb(b);
    const auto rows = views::zip(va | views::reverse, views::gather(vb, views::iota(0))) | views::enumerate;
    rill::for_each(rows | views::filter([](auto row) { return std::get<0>(row) % 3 != 0; }), [](auto& row) {
        auto& [x, y] = std::get<1>(row);
        if (x > y) std::swap(x, y);
        else y += std::get<0>(row);
    });
    for (std::size_t i = 0; i < many_tiles; ++i) {
        if (i % 3 == 0) continue;
        int &x = a[many_tiles - 1 - i], &y = b[i];
        if (x > y) std::swap(x, y);
        else y += static_cast<int>(i);
    }
    BOOST_TEST(same(rill::to_host(va), a));
    BOOST_TEST(same(rill::to_host(vb), b));
}

BOOST_AUTO_TEST_CASE(expand_keeps_input_order_then_push_order) {
    for (const std::size_t size : {std::size_t{0}, std::size_t{1}, std::size_t{1000}, many_tiles}) {
        const auto values = support::random_values<int>(size, 1, 999);
        ints want = unfolded(values);
        const auto count = std::ssize(want);
        want.push_back(12345);
        const rill::vector in(values);
        rill::vector<int> out(want.size(), 12345);
        BOOST_TEST(std::distance(out.begin(), rill::expand(in, out.begin(), unfold)) == count);
        BOOST_TEST(same(rill::to_host(out), want));
        BOOST_TEST((rill::expand(in, rill::discard, unfold) - rill::discard) == count);
        if (size > 1) BOOST_TEST(refuses("are needed", [&] { rill::expand(in, out.begin() + 2, unfold); }));
    }
}

BOOST_AUTO_TEST_CASE(filter_and_expand_fuse_into_their_consumers) {
    const auto values = support::random_values<int>(many_tiles, 0, 999);
    const auto twice = [](auto x, auto push) {
        push(x);
        push(rill::cast<std::int64_t>(x) << 20);
    };
    const rill::vector in(values);
    const auto pipeline = in | views::filter(rill::_1 % 7 != 0) | views::expand(unfold) |
                          views::transform(rill::_1 + 1) | views::filter(rill::_1 % 4 != 0) |
                          views::expand<std::int64_t>(twice);
    ints kept;
    std::copy_if(values.begin(), values.end(), std::back_inserter(kept), rill::_1 % 7 != 0);
    std::vector<std::int64_t> want;
    for (const int x : unfolded(kept))
        if ((x + 1) % 4 != 0) twice(x + 1, [&](std::int64_t y) { want.push_back(y); });
    const std::int64_t sum = std::reduce(want.begin(), want.end());

    rill::vector<std::int64_t> out(want.size()), total(1);
    const auto consume = [&] {
        BOOST_TEST(rill::reduce(pipeline) == sum);
        BOOST_TEST(std::cmp_equal(rill::count_if(pipeline, rill::_1 > 0), std::ranges::count_if(want, rill::_1 > 0)));
        BOOST_TEST((rill::copy(pipeline, out.begin()) == out.end()));
        BOOST_TEST(same(rill::to_host(rill::to_vector(pipeline)), want));
        rill::for_each(pipeline, [s = rill::span(total)](auto x) { rill::atomic_add(s[0], x); });
    };
    BOOST_TEST(!borrows(many_tiles / 2, consume));
    BOOST_TEST(same(rill::to_host(out), want));
    BOOST_TEST(total[0] == sum);

    // The way to the host does go through scratch memory, which shows that `borrows` sees it.
    BOOST_TEST(borrows(many_tiles / 2, [&] { BOOST_TEST(same(rill::to_host(pipeline), want)); }));
}

BOOST_AUTO_TEST_CASE(a_filter_guards_what_follows_it) {
    const auto values = support::random_values<int>(many_tiles, -3, 3);
    const ints table{4, 5, 6};
    const auto look_up = [](const auto& from) { return [from](auto x) { return from[x - 1] + 60 / x; }; };
    const auto pipeline = rill::vector(values) | views::transform(rill::where(rill::_1 < 0, 2'000'000'000, rill::_1)) |
                          views::filter(rill::_1 > 0 && rill::_1 < 4) |
                          views::transform(look_up(rill::span(rill::vector(table))));
    ints want;
    for (const int x : values)
        if (x > 0) want.push_back(look_up(table)(x));
    const auto consume = [&] {
        const auto kept = rill::to_vector(pipeline);
        BOOST_TEST(kept.capacity() == want.size());
        BOOST_TEST(same(rill::to_host(kept), want));
        BOOST_TEST(rill::reduce(pipeline) == std::reduce(want.begin(), want.end()));
    };
    BOOST_TEST(!borrows(many_tiles / 2, consume));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace view_test
