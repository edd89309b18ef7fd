// Sums of reals from left to right, against the bits of `std::accumulate` and `std::partial_sum`.
#include "../support/ordering.hpp"
#include "../support/plans.hpp"

#include <rill/engine/retuned.hpp>

namespace exact_sums {

/// While it lives, short inputs and few cores get the parallel sum too.
struct always_parallel {
    rill::detail::retuned tuned{[](rill::detail::tuning& all) {
        all.least_exact_sum = 0;
        all.least_cores_for_exact_sum = 1;
    }};
};

/// Which NaN an operation gives differs between processors.
template <class T>
std::vector<T> with_one_nan(std::vector<T> values) {
    std::replace_if(
        values.begin(), values.end(), [](T x) { return std::isnan(x); }, std::numeric_limits<T>::quiet_NaN());
    return values;
}

template <class T>
void check(const char* name, const std::vector<T>& terms, T init) {
    BOOST_TEST_INFO_SCOPE(terms.size() << ' ' << name << " from " << init);
    rill::vector data(terms);
    BOOST_TEST(ordering::same_bits(with_one_nan<T>({rill::accumulate(data, init)}),
                                   with_one_nan<T>({std::accumulate(terms.begin(), terms.end(), init)})));

    std::vector<T> want = terms;
    if (!terms.empty()) data[0] = want[0] = init + terms[0];
    std::partial_sum(want.begin(), want.end(), want.begin());
    rill::partial_sum(data, data.begin());
    BOOST_TEST(ordering::same_bits(with_one_nan(rill::to_host(data)), with_one_nan(want)));
}

template <class T>
void check_hard_inputs(std::size_t size) {
    using limits = std::numeric_limits<T>;
    std::mt19937_64 random(size);
    const auto draws = [&](auto draw) {
        std::vector<T> terms(size);
        for (std::size_t i = 0; i < size; ++i) terms[i] = static_cast<T>(draw(i));
        return terms;
    };
    const auto from = [&](auto distribution) { return draws([&](std::size_t) { return distribution(random); }); };
    const auto among = [&](std::vector<T> few) {
        return draws([&](std::size_t) { return few[random() % few.size()]; });
    };
    const T whole = std::ldexp(T{1}, limits::digits), infinity = limits::infinity(); // from `whole` on, steps are 2

    check<T>("uniform", from(std::uniform_real_distribution(0.0, 1.0)), 0);
    check<T>("negative", from(std::uniform_real_distribution(-9.0, 1.0)), 100);
    check<T>("log-normal", from(std::lognormal_distribution(0.0, 3.0)), 0);
    check<T>("noise", from(std::normal_distribution(0.0, 1.0)), 0);
    check<T>("ties", among({1, 3, -1, 2, 0.5}), 1.5F * whole);
    check<T>("ties up to a power of two", among({0.5, 1.5, 1}), whole - std::floor(static_cast<T>(size) / 2));
    check<T>("ones that come to a halt", among({1}), whole - std::floor(static_cast<T>(size) / 3));
    check<T>("hovering", among({-1, -0.75, -0.5, 0.5, 1, 1.25}), whole);
    check<T>("hovering below zero", among({-1, 0.25, 0.5, 0.75}), -whole);
    check<T>("cancelling", draws([&](std::size_t i) { return i % 3 == 1 ? T{0.1F} : i % 3 ? -whole : whole; }), 0);
    check<T>("rare leaps", draws([&](std::size_t i) { return i % 1009 > 1 ? T{0.3F} : i % 1009 ? -whole : whole; }), 0);
    if (sizeof(T) == 8 || !ordering::device_traits().flushes_denormals)
        check<T>("denormals", among({limits::denorm_min(), -limits::denorm_min(), limits::min() / 4096}), 0);
    check<T>("negative zeros", among({-T{0}}), -T{0});
    check<T>("one positive zero", draws([&](std::size_t i) { return i == size / 2 ? T{0} : -T{0}; }), -T{0});
    check<T>("overflowing", among({limits::max() / (static_cast<T>(size) / 2 + 1)}), 0);
    check<T>("infinities",
             draws([&](std::size_t i) { return i == size / 3   ? -infinity
                                               : i == size / 2 ? infinity
                                                               : 1; }), 0);
    check<T>("one NaN", draws([&](std::size_t i) { return i == size / 2 ? limits::quiet_NaN() : -1; }), 0);
}

bool runs_in_parallel(const auto& call) {
    return rill::detail::to_string(support::plans_of(call).back()).find("launch walk") != std::string::npos;
}

} // namespace exact_sums

BOOST_AUTO_TEST_SUITE(device)
BOOST_FIXTURE_TEST_SUITE(left_folds_of_reals, exact_sums::always_parallel)

using namespace exact_sums;

BOOST_AUTO_TEST_CASE(floats) {
    for (const std::ptrdiff_t size : std::vector<std::ptrdiff_t>{1, 225, 3001, 40'003, ordering::scaled(600'001)})
        check_hard_inputs<float>(static_cast<std::size_t>(size));
    if (ordering::device_traits().is_gpu) check_hard_inputs<float>(5'000'011);
}

BOOST_AUTO_TEST_CASE(doubles) {
    for (const std::ptrdiff_t size : {std::ptrdiff_t{3001}, ordering::scaled(1'100'001)})
        check_hard_inputs<double>(static_cast<std::size_t>(size));
}

BOOST_AUTO_TEST_CASE(terms_may_be_computed_left_out_or_subtracted) {
    const auto whole = support::random_values<int>(70'001, -300, 900);
    std::vector<float> reals(whole.size());
    std::transform(whole.begin(), whole.end(), reals.begin(), [](int x) { return static_cast<float>(x) / 7; });
    const rill::vector device_whole(whole);
    const rill::vector device_reals(reals);

    const auto less_odd_squares = [](auto sum, auto x) {
        return x % 2 == 0 ? sum : sum - rill::cast<float>(x * x) * 0.1F;
    };
    BOOST_TEST(rill::accumulate(device_whole, 2.5F, less_odd_squares) ==
               std::accumulate(whole.begin(), whole.end(), 2.5F, less_odd_squares));
    BOOST_TEST(rill::inner_product(device_reals, device_whole.begin(), 0.0) ==
               std::inner_product(reals.begin(), reals.end(), whole.begin(), 0.0));

    const rill::scalar<std::size_t> count(33'333);
    BOOST_TEST(rill::async::accumulate(device_reals | rill::views::take(count), 1.0F).get() ==
               std::accumulate(reals.begin(), reals.begin() + 33'333, 1.0F));
}

BOOST_AUTO_TEST_CASE(only_a_step_that_rounds_once_runs_in_parallel) {
    rill::vector<float> data(100);
    const auto with = [&](auto step) { return [&data, step] { rill::partial_sum(data, data.begin(), step); }; };
    BOOST_TEST(runs_in_parallel(with(std::plus<>{})));
    BOOST_TEST(runs_in_parallel(with([](auto sum, auto x) { return x * x + 1 + sum; })));
    BOOST_TEST(!runs_in_parallel(with([](auto sum, auto x) { return sum + x + 1; })));
    BOOST_TEST(!runs_in_parallel(with([](auto sum, auto x) { return sum + 0.1 * x; })));
    BOOST_TEST(!runs_in_parallel(with([](auto sum, auto x) { return x - sum; })));
    BOOST_TEST(!runs_in_parallel(with([](auto sum, auto x) { return sum > 9 ? sum : sum + x; })));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
