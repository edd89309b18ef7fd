// Plans are values: they are made and examined without a device, and can be run again.
#include "../support/plans.hpp"

#include <rill/engine/plan_builder.hpp>
#include <rill/engine/rows/team_shape.hpp>

namespace plan_tests {

using namespace rill::detail;
using support::plans_of;
using support::refuses;
using support::same;

inline const device_traits hopper{.name = "Hopper",
                                  .is_gpu = true,
                                  .compute_units = 132,
                                  .max_group_size = 1024,
                                  .local_memory = 48 << 10,
                                  .nvidia_architecture = 9,
                                  .chosen_schedule = schedule::gpu,
                                  .chosen_exchange = exchange::ptx};

inline plan sort_plan(std::size_t size, const device_profile& device) {
    tracer traced(size);
    untyped_elements keys;
    keys.element_size = 2;
    return plan_radix_sort(traced, {plain_chain(type_of<std::uint16_t>(), sort_order::ascending), keys}, device);
}

inline std::vector<std::string> kernels_of(const plan& planned) {
    std::vector<std::string> names;
    for (const plan::step& each : planned.steps)
        if (const auto* launch = std::get_if<plan::launch>(&each)) names.emplace_back(launch->kernel);
    return names;
}

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(plans)

BOOST_AUTO_TEST_CASE(a_plan_needs_no_device) {
    using names = std::vector<std::string>;
    const plan passes = sort_plan(1 << 20, {hopper});
    BOOST_TEST(same(kernels_of(passes),
                    names{"count_all_digits", "plan_passes", "sort_by_digit", "sort_by_digit", "bring_home"}));
    BOOST_TEST(same(kernels_of(sort_plan(1000, {hopper})), names{"sort_alone"}));
    BOOST_TEST(source_of(passes, hopper).find("vote.sync.ballot") != std::string::npos);

    const std::string printed = to_string(passes);
    for (const char* line : {"borrow $spare_elements, 2097152 bytes\n", "take 2 for $epoch\n", "set $pass to 1\n",
                             "launch plan_passes, 768 in groups of 384\n"})
        BOOST_TEST(printed.find(line) != std::string::npos, line << "is not in\n" << printed);
}

BOOST_AUTO_TEST_CASE(a_call_may_have_a_tuning_of_its_own) {
    tuning narrow = tuning_table;
    for (tile_tuning& each : narrow[tuning_row::radix].tiles) each.group = 128;
    BOOST_TEST(std::get<plan::launch>(sort_plan(1 << 20, {hopper, narrow}).steps.back()).group_size == 128U);
    BOOST_TEST(std::get<plan::launch>(sort_plan(1 << 20, {hopper}).steps.back()).group_size == 384U);
}

BOOST_AUTO_TEST_CASE(a_function_with_a_loop_gets_more_work_items) {
    const auto work_items = [](std::size_t size, const auto& function) {
        tracer traced(size);
        const auto in = rill::views::iota(0) | rill::views::transform(function);
        const map_job job{traced.input<int>(in), traced.output<int>(temporary_view<int>(size))};
        return std::get<plan::launch>(plan_map(traced, job, {hopper}).steps.back()).work_items;
    };
    const auto halved = [](auto x) { return rill::while_loop(x, rill::_1 > 9, rill::_1 / 2); };
    BOOST_TEST(work_items(1 << 16, halved) == 1U << 16);
    BOOST_TEST(work_items(1 << 26, halved) <= 1U << 24);
    BOOST_TEST(work_items(1 << 16, rill::_1 / 2) <= 1U << 14);
}

BOOST_AUTO_TEST_CASE(a_team_is_within_a_warp_or_a_whole_group) {
    trace traced;
    traced.instructions.resize(1);
    for (traced.row_length = 1; traced.row_length < 1 << 20; traced.row_length += 1 + traced.row_length / 8) {
        for (const bool are_uneven : {false, true}) {
            const team_shape shape = team_shape_for(traced, {}, are_uneven, {hopper});
            BOOST_TEST(shape.group % shape.lanes == 0U);
            BOOST_TEST((shape.lanes <= 32 || shape.lanes == shape.group), "rows of " << traced.row_length);
        }
    }
}

static_assert(!std::default_initializable<reduce_job> && !std::convertible_to<traced_function, traced_input>);

BOOST_AUTO_TEST_CASE(a_hole_is_filled_exactly_once) {
    const auto source_with = [](std::initializer_list<const char*> filled) {
        tracer traced(1);
        plan_builder kernel(traced, {hopper});
        kernel.append("$width");
        for (const char* name : filled) kernel.constant(name, 7);
        return source_of(kernel.finish(), hopper);
    };
    BOOST_TEST(source_with({"width"}).ends_with("\n7\n"));
    BOOST_TEST(refuses("$width that nothing fills", [&] { return source_with({"widht"}); }));
    BOOST_TEST(refuses("$width is filled twice", [&] { return source_with({"width", "width"}); }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(plans)

BOOST_AUTO_TEST_CASE(a_plan_runs_again_on_new_data) {
    constexpr std::size_t size = 100'003;
    rill::vector<unsigned> keys(size), sums(size);
    const std::vector<plan> plans = plans_of([&] {
        rill::sort(keys);
        rill::inclusive_scan(keys, sums.begin());
    });
    BOOST_TEST_REQUIRE(plans.size() == 2U);

    for (const unsigned seed : {1U, 2U, 3U}) {
        auto want = support::random_values<unsigned>(size, 0, 1 << 24, seed);
        rill::copy(want, keys.begin());
        for (const plan& each : plans) run_plan(each, target({}, nullptr));
        std::ranges::sort(want);
        std::partial_sum(want.begin(), want.end(), want.begin());
        BOOST_TEST(same(rill::to_host(sums), want));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace plan_tests
