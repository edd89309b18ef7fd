// The group's reduce and scan in a program's own kernels.
#include "../support/support.hpp"

namespace named_fold_tests {

using support::refuses;
using support::same;

/// `x -> first * x + second`. Composing two does not commute.
using affine = std::pair<unsigned, unsigned>;
constexpr auto then = [](const auto& f, const auto& g) {
    return std::pair(f.first * g.first, f.second * g.first + g.second);
};

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(named_folds)

BOOST_AUTO_TEST_CASE(folds_keep_the_order_of_the_work_items) {
    for (const std::size_t group : {std::size_t{64}, std::size_t{21}}) {
        std::vector<affine> steps, want_before;
        for (const unsigned each : support::random_values<unsigned>(3 * group, 0, 1000))
            steps.emplace_back(2 * each + 1, each);
        const affine init{5, 7};
        std::vector<unsigned> want_totals;
        for (auto first = steps.begin(); first != steps.end(); first += std::ssize(steps) / 3) {
            const auto last = first + std::ssize(steps) / 3;
            std::exclusive_scan(first, last, std::back_inserter(want_before), init, then);
            const unsigned total =
                std::accumulate(first, last, 0U, [](unsigned sum, affine x) { return sum + x.second; });
            want_totals.insert(want_totals.end(), group, total * static_cast<unsigned>(group));
        }

        const rill::vector<affine> in(steps);
        rill::vector<affine> before(in.size());
        rill::vector<unsigned> totals(in.size());
        rill::meta_kernel kernel(R"(
            __kernel void folds($parameters) {
                __local $sum_memory for_sums;
                __local $scan_memory for_scans;
                const size_t ID = get_global_id(0), GROUP = ID; // Rill's own names are free
                $totals(ID, $sum($sum($in(ID).second, &for_sums), &for_sums));
                $before(GROUP, $scan($in(ID), $init, &for_scans));
            })");
        kernel.input("in", in).output("before", before).output("totals", totals).argument("init", init);
        kernel.group_reduce<unsigned>("sum", group).group_scan<affine>("scan", group, then).run("folds", in.size());
        BOOST_TEST(same(rill::to_host(totals), want_totals));
        BOOST_TEST(same(rill::to_host(before), want_before));
    }
}

BOOST_AUTO_TEST_CASE(a_fold_serves_one_size_of_group) {
    rill::meta_kernel kernel("__kernel void nothing($parameters) {}");
    kernel.group_reduce<int>("sum", 32);
    BOOST_TEST(refuses("$sum is for groups of 32", [&] { kernel.run("nothing", 64, 64); }));
    BOOST_TEST(refuses("48 work-items in groups of 32", [&] { kernel.run("nothing", 48); }));
    BOOST_TEST(refuses("but $sum is for groups of 32", [&] { kernel.group_scan<int>("scan", 64); }));
    BOOST_TEST(refuses("groups of 0", [&] { kernel.group_scan<int>("scan", 0); }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace named_fold_tests
