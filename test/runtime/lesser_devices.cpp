// Devices that do no more than OpenCL asks of them.
#include "../support/driver_layer.hpp"
#include "../support/support.hpp"

#include <rill/emit/volatile_members.hpp>
#include <rill/engine/retuned.hpp>

namespace lesser {

using rill::_1;
using rill::detail::schedule;
using support::random_values, support::refuses, support::same;

/// The default device, made to look like a lesser one, in a context of its own.
struct disguised {
    explicit disguised(const layer::guise& worn) : mask(worn) {}

    layer::disguise mask;
    rill::device id = rill::system::default_device();
    rill::command_queue queue{rill::context(id), id};
};

rill::detail::device_traits traits() { return rill::detail::traits_of(rill::system::default_device()); }

auto has_limits_by_kernel(boost::unit_test::test_unit_id id) {
    return support::needs(traits().limits_groups_by_kernel(), "a GPU schedule on a driver that is not NVIDIA's", id);
}

auto is_portable(boost::unit_test::test_unit_id id) {
    return support::needs(traits().is_on(schedule::gpu_portable), "the schedule gpu-portable", id);
}

} // namespace lesser

BOOST_AUTO_TEST_SUITE(host)

BOOST_AUTO_TEST_CASE(members_become_volatile_and_nothing_else_does) {
    using rill::detail::with_volatile_members;
    BOOST_TEST(
        with_volatile_members("typedef struct __attribute__((aligned(4))) { int a, b[2 * 3]; __global int* p; } t;") ==
        "typedef struct __attribute__((aligned(4))) { volatile int a, b[2 * 3]; __global int*volatile  p; } t;");
    BOOST_TEST(with_volatile_members("struct s {\n#if A\n union { int a; } u; // b;\n#endif\n}; int c;") ==
               "struct s {\n#if A\n volatile union { volatile int a; } u; // b;\n#endif\n}; int c;");
    const std::string others = R"(struct s f(struct s x) { struct s y = {1}; printf("struct { a; }"); return y; })";
    BOOST_TEST(with_volatile_members(others) == others);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(lesser_devices)

using namespace lesser;
using boost::unit_test::precondition;

BOOST_AUTO_TEST_CASE(groups_shrink_to_what_a_kernel_allows, *precondition(has_limits_by_kernel)) {
    const disguised small({.kernel_group_limit = 48});
    std::vector<int> want = random_values<int>(5001, -99, 99);
    rill::vector data(want, small.queue);
    rill::sort(data);
    rill::iterate(9, [&] { rill::inclusive_scan(data, data, std::bit_xor<>{}); });
    std::ranges::sort(want);
    for (int step = 0; step < 9; ++step) std::partial_sum(want.begin(), want.end(), want.begin(), std::bit_xor<>{});
    BOOST_TEST(same(rill::to_host(data), want));
}

BOOST_AUTO_TEST_CASE(denormals_compare_as_on_the_host) {
    const disguised flushing({.flushes_denormals = true});
    const std::vector<float> host{3e-40F, 1e-40F, -2e-40F, 0, -0.0F, 2e-40F, -1e-40F, 1e-40F};
    const rill::vector data(host, flushing.queue);
    BOOST_TEST(rill::count(data, 0.0F) == 2U);
    BOOST_TEST(rill::count_if(data, _1 >= 1e-40F) == 4U);
    BOOST_TEST(rill::count_if(data, [](auto x) { return x ? true : false; }) == 6U);
    const auto [least, greatest] = rill::minmax_element(data);
    BOOST_TEST((least - data.begin()) == 2);
    BOOST_TEST((greatest - data.begin()) == 0);
    BOOST_TEST(rill::reduce(data, -1.0F, [](auto a, auto b) { return rill::max(a, b); }) == 3e-40F);

    const float unit = std::numeric_limits<float>::denorm_min();
    const rill::vector<float> on_edges({-300 * unit, -201 * unit, -200 * unit, 0, 99 * unit, 100 * unit},
                                       flushing.queue);
    rill::vector<int> counts(8, flushing.queue);
    rill::histogram(on_edges, counts, 8, -400 * unit, 400 * unit);
    BOOST_TEST(same(rill::to_host(counts), std::vector{0, 2, 1, 0, 2, 1, 0, 0}));
    rill::histogram(on_edges, counts, 8, 0.0F, 256 * unit);
    BOOST_TEST(same(rill::to_host(counts), std::vector{1, 0, 0, 2, 0, 0, 0, 0}));

    std::vector<float> want = host;
    rill::vector distinct(host, flushing.queue);
    rill::sort(distinct);
    distinct.erase(rill::unique(distinct), distinct.end());
    std::ranges::stable_sort(want);
    want.erase(std::unique(want.begin(), want.end()), want.end());
    BOOST_TEST(same(rill::to_host(distinct), want));
}

BOOST_AUTO_TEST_CASE(a_missing_feature_is_named) {
    const auto add_atomically = [](const rill::command_queue& queue) {
        rill::vector<std::int64_t> sums(1, queue);
        rill::for_each(
            rill::views::iota(0, 9), [s = rill::span(sums)](auto) { rill::atomic_add(s[0], 1); }, queue);
    };
    BOOST_TEST(refuses("has no 64-bit atomics (cl_khr_int64_base_atomics)",
                       [&] { add_atomically(disguised({.lacks_long_atomics = true}).queue); }));
    BOOST_TEST(refuses("has no 64-bit integers (cles_khr_int64)",
                       [] { rill::iota(rill::vector<int>(9, disguised({.lacks_long = true}).queue), 0); }));
    BOOST_TEST(refuses("has no double precision",
                       [] { rill::iota(rill::vector<double>(9, disguised({.lacks_double = true}).queue), 0); }));
}

BOOST_AUTO_TEST_CASE(groups_do_the_work_of_those_that_stall, *precondition(is_portable)) {
    const auto keys = random_values<int>(20'011, 0, 9);
    const rill::vector in(keys);
    const auto reals = in | rill::views::transform(_1 * 0.1F);
    rill::vector<float> calm(keys.size()), sums(keys.size());
    rill::inclusive_scan(reals, calm);

    const rill::detail::retuned stalling([](auto& all) { all.most_polls = 2, all.stall_period = 3; });
    rill::inclusive_scan(reals, sums);
    BOOST_TEST(same(rill::to_host(sums), rill::to_host(calm)));

    std::vector<int> want;
    rill::vector<int> out(keys.size());
    const auto wrote_what_is_wanted = [&](auto end) { return same(rill::to_host(out.begin(), end), want); };
    std::ranges::copy_if(keys, std::back_inserter(want), _1 > 6);
    BOOST_TEST(wrote_what_is_wanted(rill::copy_if(in, out, _1 > 6)));

    want.clear();
    for (std::size_t i = 0; i < keys.size(); ++i)
        if (i == 0 || keys[i] != keys[i - 1]) want.push_back(keys[i]);
        else want.back() += keys[i];
    BOOST_TEST(wrote_what_is_wanted(rill::reduce_by_key(in, in.begin(), rill::discard, out.begin()).second));

    want = random_values<int>(300'007, -999, 999);
    out = rill::vector(want);
    rill::sort(out);
    std::ranges::sort(want);
    BOOST_TEST(wrote_what_is_wanted(out.end()));

    const rill::vector ascending(want);
    BOOST_TEST(wrote_what_is_wanted(rill::set_intersection(ascending, ascending, out.begin())));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
