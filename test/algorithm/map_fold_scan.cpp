// The algorithms against the standard library's, at the sizes and offsets where tiles, chunks and wide loads change.
#include "../support/support.hpp"

#include <cmath>

namespace algorithm_support {

using support::random_values;
using support::refuses;
using support::same;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i64 = std::int64_t;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

/// Hundreds of the largest tiles of any GPU.
constexpr std::ptrdiff_t large = 3'000'017;

/// The most elements in one wide load, and so the period of alignment.
constexpr std::ptrdiff_t widest_run = 16;

struct part {
    std::ptrdiff_t offset, size;

    friend std::ostream& operator<<(std::ostream& out, const part& shown) {
        return out << shown.size << " elements from " << shown.offset;
    }
};

/// Sizes on both sides of every power of two that a tile or chunk can be and of some multiples, aligned and not, and
/// every offset.
std::vector<part> parts() {
    std::vector<part> all{{0, 0}, {3, 0}, {0, large}, {1, large / 3}};
    for (std::ptrdiff_t edge = 2; edge <= 1 << 16; edge *= 2)
        for (const std::ptrdiff_t size : {edge - 1, edge, edge + 1, 3 * edge})
            all.insert(all.end(), {{0, size}, {1, size}});
    for (std::ptrdiff_t offset = 0; offset <= widest_run; ++offset) all.push_back({offset, 33'000 + offset % 3});
    return all;
}

/// Values for all the `parts`, on the host and on the device.
template <class T>
struct sample {
    explicit sample(std::vector<T> values) : host(std::move(values)), device(host) {}
    sample(i64 low, i64 high) : sample(random_values<T>(large, low, high)) {}

    std::vector<T> host;
    rill::vector<T> device;
};

#define STD(name) [](auto... args) { return std::name(args...); }

/// `algorithm(first, last, args...)` returns what `reference` does.
template <class T>
void check_result(const sample<T>& in, const auto& algorithm, const auto& reference, const auto&... args) {
    for (const part& each : parts()) {
        const auto call = [&](const auto& function, const auto& data) {
            return function(data.begin() + each.offset, data.begin() + each.offset + each.size, args...);
        };
        const auto got = call(algorithm, in.device);
        BOOST_TEST_REQUIRE((got == static_cast<decltype(got)>(call(reference, in.host))), each);
    }
}

/// `algorithm(first, last, out, args...)` writes what `reference` does, gives the same end, and touches nothing else.
/// The output is aligned like the input, unless `Skew` moves it.
template <class Out, std::ptrdiff_t Skew = 0, class T>
void check_output(const sample<T>& in, const auto& algorithm, const auto& reference, const auto&... args) {
    for (const part& each : parts()) {
        const std::ptrdiff_t start = widest_run + each.offset + Skew;
        const auto call = [&](const auto& function, const auto& data, auto& out) {
            const auto first = data.begin() + each.offset;
            return function(first, first + each.size, out.begin() + start, args...) - out.begin();
        };
        std::vector<Out> want(start + each.size + widest_run, Out{99});
        rill::vector<Out> got(want);
        BOOST_TEST_INFO_SCOPE(each);
        BOOST_TEST_REQUIRE(call(algorithm, in.device, got) == call(reference, in.host, want));
        BOOST_TEST_REQUIRE(same(rill::to_host(got), want));
    }
}

/// `algorithm(first, last, args...)` changes its range as `reference` does, and nothing around it.
template <class T>
void check_change(const sample<T>& in, const auto& algorithm, const auto& reference, const auto&... args) {
    for (const part& each : parts()) {
        std::vector<T> want(in.host.begin(), in.host.begin() + std::min(each.offset + each.size + widest_run, large));
        rill::vector<T> got(want);
        algorithm(got.begin() + each.offset, got.begin() + each.offset + each.size, args...);
        reference(want.begin() + each.offset, want.begin() + each.offset + each.size, args...);
        BOOST_TEST_INFO(each);
        BOOST_TEST_REQUIRE(same(rill::to_host(got), want));
    }
}

auto in_place(auto algorithm) {
    return [algorithm](auto first, auto last, auto... args) { algorithm(first, last, first, args...); };
}

auto greater_than(int limit) {
    return [limit](auto x) { return x > limit; };
}

/// The map `x -> scale * x + shift`, with padding. Composing two is associative, but their order matters.
struct affine {
    u32 scale;
    u64 shift = 0;
    bool operator==(const affine&) const = default;
};
RILL_ADAPT_STRUCT(affine, (scale, shift))

constexpr auto compose = [](auto f, auto g) {
    return rill::make<affine>(f.scale * g.scale, rill::cast<u32>(f.shift * g.scale + g.shift));
};

/// The scales are odd, so every map of a composition affects its result.
sample<affine> affine_maps() {
    std::vector<affine> maps;
    maps.reserve(large);
    for (const u32 bits : random_values<u32>(large, 0, 1 << 30)) maps.push_back({bits | 1, bits / 7});
    return sample(std::move(maps));
}

/// Floats whose sum depends on the order of the additions.
sample<float> inexact_floats() {
    auto values = random_values<float>(large, -1'000'000, 2'000'000);
    for (float& value : values) value /= 997;
    return sample(std::move(values));
}

} // namespace algorithm_support

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(algorithm)

using namespace algorithm_support;

BOOST_AUTO_TEST_CASE(fill) {
    check_change(sample<int>(-9, 9), rill::fill, STD(fill), -7);
    check_change(sample<u8>(0, 9), rill::fill, STD(fill), 300);
}

BOOST_AUTO_TEST_CASE(iota) {
    check_change(sample<i64>(-9, 9), rill::iota, STD(iota), (i64{1} << 32) - 100);
    check_change(sample<int>(-9, 9), rill::iota, STD(iota), u8{250});
}

BOOST_AUTO_TEST_CASE(transform) {
    const auto cubic = [](auto x) { return x * x * x - 1; };
    const sample<int> ints(-999, 999);
    check_output<int>(ints, rill::transform, STD(transform), cubic);
    check_output<int, 3>(ints, rill::transform, STD(transform), cubic);
    check_change(ints, in_place(rill::transform), in_place(STD(transform)), cubic);
    check_output<i64>(sample<i8>(-128, 127), rill::transform, STD(transform), cubic);
}

BOOST_AUTO_TEST_CASE(for_each_changes_two_ranges_of_a_zip) {
    const auto mix = [](auto& wide, auto& narrow) { wide += narrow, narrow ^= 5; };
    const auto narrows = random_values<i16>(large, -99, 99);
    rill::vector<i16> changed;
    const auto on_device = [&](auto first, auto last) {
        changed = rill::vector<i16>(narrows.begin(), narrows.begin() + (last - first));
        rill::for_each(rill::views::zip(rill::detail::between(first, last), changed), mix);
    };
    const auto on_host = [&](auto first, auto last) {
        std::vector<i16> own(narrows.begin(), narrows.begin() + (last - first));
        for (i16& each : own) mix(*first++, each);
        BOOST_TEST_REQUIRE(same(rill::to_host(changed), own));
    };
    check_change(sample<int>(-999, 999), on_device, on_host);
}

BOOST_AUTO_TEST_CASE(transform_of_two_inputs) {
    const sample<i16> first(-999, 999);
    const auto onto_second = [](auto transform) {
        return [transform](auto from, auto to, auto out) { return transform(from, to, out, out, std::minus<>{}); };
    };
    check_output<i16>(first, onto_second(rill::transform), onto_second(STD(transform)));
}

BOOST_AUTO_TEST_CASE(reverse_copy) {
    check_output<int>(sample<int>(-9999, 9999), rill::reverse_copy, STD(reverse_copy));
    check_output<u8>(sample<u8>(0, 255), rill::reverse_copy, STD(reverse_copy));
}

BOOST_AUTO_TEST_CASE(accumulate_sums_in_the_type_of_init) {
    const sample<int> ints(-300, 700);
    check_result(ints, rill::accumulate, STD(accumulate), -17);
    check_result(ints, rill::accumulate, STD(accumulate), u8{200}); // NOLINT(bugprone-fold-init-type)
    check_result(sample<i8>(-128, 127), rill::accumulate, STD(accumulate), i64{1} << 40);
}

BOOST_AUTO_TEST_CASE(accumulate_applies_init_once_for_each_parallel_kind) {
    auto host = random_values<u32>(100'003, 0, 0xffff);
    for (u32& value : host) value = value << 8 | 0x8000'0001;
    const rill::vector<u32> numbers(host);
    const auto check = [&](auto op, std::initializer_list<u32> inits) {
        for (const u32 init : inits)
            BOOST_TEST(rill::accumulate(numbers, init, op) == std::accumulate(host.begin(), host.end(), init, op));
    };
    check(std::multiplies<>{}, {0, 1, 3});
    check(std::bit_and<>{}, {~0U, 0xff});
    check(std::bit_or<>{}, {0, 0x10});
    check(std::bit_xor<u32>{}, {0, 0x12345});
    check([](auto a, auto b) { return std::min(a, b); }, {~0U, 5});
    check([](auto a, auto b) { return rill::max(a, b); }, {0, ~0U});
    check([](auto sum, auto x) { return x % 3 == 0 ? sum - x * x : sum; }, {0, 9});

    const rill::vector<i16> negative{-5, -3, -32768};
    BOOST_TEST(rill::accumulate(negative, i64{-99}, [](auto a, auto b) { return rill::max(a, b); }) == -3);
}

BOOST_AUTO_TEST_CASE(accumulate_is_a_left_fold_to_the_bit) {
    const sample<float> floats = inexact_floats();
    check_result(floats, rill::accumulate, STD(accumulate), 0.1F);
    check_result(sample<u8>(0, 255), rill::accumulate, STD(accumulate), u64{7},
                 [](auto hash, auto x) { return hash * 31 + x; });

    // NOLINTNEXTLINE(bugprone-fold-init-type): each step is meant to truncate
    const int truncated = std::accumulate(floats.host.begin(), floats.host.begin() + 50'000, -1000);
    BOOST_TEST(rill::accumulate(floats.device.begin(), floats.device.begin() + 50'000, -1000) == truncated);
}

BOOST_AUTO_TEST_CASE(accumulate_folds_structs_in_order) {
    check_result(affine_maps(), rill::accumulate, STD(accumulate), affine{3, 4}, compose);
}

BOOST_AUTO_TEST_CASE(reduce) {
    check_result(sample<i64>(-(i64{1} << 40), i64{1} << 40), rill::reduce, STD(reduce));
    check_result(sample<u16>(0, 65535), rill::reduce, STD(reduce), u64{5});
}

BOOST_AUTO_TEST_CASE(reduce_needs_no_identity) {
    const auto least = [](auto a, auto b) { return rill::min(a, b); };
    check_result(sample<float>(1, 1 << 24), rill::reduce, STD(reduce), 1e9F, least);
}

BOOST_AUTO_TEST_CASE(reduce_keeps_the_sign_of_zero) {
    BOOST_TEST(std::signbit(rill::reduce(rill::vector<float>(1000, -0.0F), -0.0F)));
    BOOST_TEST(!std::signbit(rill::reduce(rill::vector<float>(1000, -0.0F), 0.0F)));
}

BOOST_AUTO_TEST_CASE(reduce_into_writes_one_element) {
    rill::vector<int> ones(large, 1), results(5, -1);
    rill::reduce_into(ones, results.begin() + 1, 10);
    rill::reduce_into(ones.begin(), ones.begin(), results.begin() + 2, 20);
    rill::reduce_into(rill::vector<int>(), results.begin() + 3, 30);
    BOOST_TEST(same(rill::to_host(results), std::vector<int>{-1, large + 10, 20, 30, -1}));

    rill::reduce_into(ones, ones.begin() + 1, 0);
    BOOST_TEST(ones[1] == large);
}

BOOST_AUTO_TEST_CASE(count_if) {
    const sample<int> ints(0, 99);
    for (const int limit : {-1, 49, 99}) check_result(ints, rill::count_if, STD(count_if), greater_than(limit));
    check_result(sample<u8>(0, 255), rill::count_if, STD(count_if), greater_than(9));
}

BOOST_AUTO_TEST_CASE(exclusive_scan) {
    const sample<int> ints(-300, 700);
    check_output<int>(ints, rill::exclusive_scan, STD(exclusive_scan), -17);
    check_change(ints, in_place(rill::exclusive_scan), in_place(STD(exclusive_scan)), 5);
    check_output<u64>(sample<u16>(0, 65535), rill::exclusive_scan, STD(exclusive_scan), u64{1} << 40);
}

BOOST_AUTO_TEST_CASE(inclusive_scan) {
    const sample<u8> bytes(0, 255);
    check_output<u8>(bytes, rill::inclusive_scan, STD(inclusive_scan));
    check_change(bytes, in_place(rill::inclusive_scan), in_place(STD(inclusive_scan)));
}

BOOST_AUTO_TEST_CASE(scans_never_swap_operands) {
    const sample<affine> maps = affine_maps();
    check_output<affine>(maps, rill::inclusive_scan, STD(inclusive_scan), compose);
    check_output<affine>(maps, rill::exclusive_scan, STD(exclusive_scan), affine{3, 4}, compose);

    const auto last_marked = [](auto earlier, auto x) { return rill::where(x % 1024 == 0, x, earlier); };
    check_output<i16>(sample<i16>(0, 32767), rill::inclusive_scan, STD(inclusive_scan), last_marked, i16{2048});
}

BOOST_AUTO_TEST_CASE(float_sums_are_close_and_the_same_from_run_to_run) {
    const sample<float> floats = inexact_floats();
    const double exact = std::accumulate(floats.host.begin(), floats.host.end(), 0.0);
    const auto scanned = [&] {
        rill::vector<float> sums(large);
        rill::inclusive_scan(floats.device, sums.begin());
        return rill::to_host(sums);
    };
    const std::vector<float> sums = scanned();
    const float total = rill::reduce(floats.device);
    BOOST_TEST(double{sums.back()} == exact, boost::test_tools::tolerance(1e-3));
    BOOST_TEST(double{total} == exact, boost::test_tools::tolerance(1e-4));
    for (int run = 0; run < 5; ++run) {
        BOOST_TEST(same(scanned(), sums));
        BOOST_TEST(rill::reduce(floats.device) == total);
    }
}

BOOST_AUTO_TEST_CASE(copy_if) {
    const sample<int> ints(0, 9999);
    for (const int limit : {-1, 4999, 9997, 9999})
        check_output<int>(ints, rill::copy_if, STD(copy_if), greater_than(limit));
    check_output<u8>(sample<u8>(0, 255), rill::copy_if, STD(copy_if), greater_than(99));
}

BOOST_AUTO_TEST_CASE(transform_if_applies_its_function_to_survivors_only) {
    const auto reference = [](auto first, auto last, auto out, auto function, auto predicate) {
        for (; first != last; ++first)
            if (predicate(*first)) *out++ = function(*first);
        return out;
    };
    const auto reciprocal = [](auto x) { return (i64{1} << 40) / x; };
    check_output<i64>(sample<i16>(-3, 9), rill::transform_if, reference, reciprocal, greater_than(0));
}

BOOST_AUTO_TEST_CASE(discard_only_counts) {
    const rill::vector<int> numbers{5, -1, 7, 0};
    BOOST_TEST((rill::copy_if(numbers, rill::discard, greater_than(0)) - rill::discard) == 2);
    BOOST_TEST((rill::transform_if(numbers, rill::discard, std::negate<>{}, greater_than(-1)) - rill::discard) == 3);
    BOOST_TEST((rill::transform(numbers, rill::discard, std::negate<>{}) - rill::discard) == 4);
    BOOST_TEST((rill::exclusive_scan(numbers, rill::discard, 0) - rill::discard) == 4);
    BOOST_TEST((rill::copy(numbers, rill::discard) - rill::discard) == 4);
}

BOOST_AUTO_TEST_CASE(a_short_output_of_copy_if_is_filled_and_then_refused) {
    const std::size_t size = 100'000;
    const auto host = random_values<int>(size, 1, 9999);
    const rill::vector<int> numbers(host);
    for (const std::size_t room : {0, 1, 4097, 99'999}) {
        rill::vector<int> out(size, -1);
        const auto cramped = rill::views::take(out, room);
        BOOST_TEST(refuses("has " + std::to_string(room) + " elements, but 100000 are needed",
                           [&] { rill::copy_if(numbers, cramped.begin(), greater_than(0)); }));
        std::vector<int> want(size, -1);
        std::copy_n(host.begin(), room, want.begin());
        BOOST_TEST(same(rill::to_host(out), want));
    }

    rill::vector<int> none;
    BOOST_TEST((rill::copy_if(numbers, none.begin(), greater_than(9999)) == none.end()));
}

BOOST_AUTO_TEST_CASE(copy_if_may_write_up_to_its_input_but_not_over_it) {
    rill::vector<int> numbers{0, 0, 0, 0, 1, 2, 3, 4, 5, 6};
    const auto first = numbers.begin() + 4;
    BOOST_TEST((rill::copy_if(first, numbers.end(), numbers.begin(), greater_than(2)) == first));
    BOOST_TEST(same(rill::to_host(numbers), std::vector{3, 4, 5, 6, 1, 2, 3, 4, 5, 6}));
    BOOST_TEST(refuses("overlaps", [&] { rill::copy_if(first, numbers.end(), numbers.begin(), greater_than(1)); }));
    BOOST_TEST(refuses("overlaps", [&] { rill::copy_if(first, numbers.end(), first, greater_than(5)); }));
    BOOST_TEST(same(rill::to_host(first, numbers.end()), std::vector{1, 2, 3, 4, 5, 6}));
}

BOOST_AUTO_TEST_CASE(sizes_are_64_bit) {
    const auto positions = rill::views::iota(u64{0}, (u64{1} << 32) + 1000);
    const auto last = rill::views::drop(positions, u64{1} << 32);
    BOOST_TEST(rill::accumulate(last, u64{0}) == (u64{1000} << 32) + 999 * 500);

    // Visiting four billion positions is quick only where the schedule suits the device.
    const rill::detail::target where({}, nullptr);
    if (where.traits().is_gpu != (where.traits().chosen_schedule == rill::detail::schedule::cpu))
        BOOST_TEST(rill::count_if(positions, [](auto i) { return i >= 10; }) == positions.size() - 10);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(algorithm)

using namespace algorithm_support;
using enum rill::detail::fold_kind;

template <class State, class Element = State>
rill::detail::fold_kind kind(const auto& step) {
    return rill::detail::kind_of_fold<State, Element>(step);
}

constexpr auto larger = [](auto s, auto x) { return rill::where(s < x, x, s); };

BOOST_AUTO_TEST_CASE(folds_that_may_be_regrouped_are_recognised_in_any_spelling) {
    const std::vector<std::pair<rill::detail::fold_kind, rill::detail::fold_kind>> cases{
        {sum, kind<int>(std::plus<int>{})},
        {sum, kind<int>(std::plus<i64>{})},
        {sum, kind<u8, i64>(std::minus<>{})},
        {sum, kind<int>(rill::_1 + rill::_2 * rill::_2)},
        {sum, kind<int>([](auto s, auto x) { return 1 + (x + s) - x / 2; })},
        {sum, kind<int>([](auto s, auto x) { return x > 0 ? s + x : s; })},
        {sum, kind<int>([](auto s, auto x) { return rill::where(x > 0, s + 1, s - 1); })},
        {sum, kind<int, float>([](auto s, auto x) { return s + (x > 0.5F); })},
        {product, kind<i16>(std::multiplies<>{})},
        {bit_and, kind<i64, i8>(std::bit_and<>{})},
        {bit_or, kind<u32>([](auto s, auto x) { return s | 1U << x; })},
        {bit_xor, kind<u8>(std::bit_xor<>{})},
        {minimum, kind<u8>([](auto s, auto x) { return std::min(s, x); })},
        {minimum, kind<int>([](auto s, auto x) { return s >= x ? x : s; })},
        {minimum, kind<int>([](auto s, auto x) { return rill::min(x * x, s); })},
        {maximum, kind<int>([](auto s, auto x) { return std::max(x, s); })},
        {maximum, kind<i64, u32>(larger)},
        {maximum, kind<u64, int>(larger)},
        {maximum, kind<i16, u8>(larger)},
    };
    for (std::size_t i = 0; i < cases.size(); ++i) BOOST_TEST((cases[i].first == cases[i].second), "case " << i);
}

BOOST_AUTO_TEST_CASE(folds_whose_answer_depends_on_the_grouping_stay_serial) {
    const std::vector cases{
        kind<int, float>(std::plus<>{}),
        kind<i64>(std::plus<int>{}),
        kind<bool>(std::plus<>{}),
        kind<int>(std::divides<>{}),
        kind<int>([](auto s, auto x) { return x - s; }),
        kind<int>([](auto s, auto x) { return s + s + x; }),
        kind<int>([](auto s, auto x) { return s * 31 + x; }),
        kind<int>([](auto s, auto x) { return (s + x) & 0xff; }),
        kind<int>([](auto s, auto x) { return (s + x) % 7; }),
        kind<int>([](auto s, auto x) { return s + (s > x); }),
        kind<int>([](auto s, auto x) { return rill::cast<i16>(s + x); }),
        kind<int>([](auto s, auto x) { return s < 100 ? s + x : s; }),
        kind<int>([](auto s, auto x) { return x > 0 ? s + x : s * x; }),
        kind<int>([](auto s, auto x) { return rill::where(x > 0, s + x, 0); }),
        kind<int>([](auto s, auto x) { return rill::max(s + x, x); }),
        kind<int>([](auto s, auto x) { return s < x ? x + 1 : s; }),
        kind<int>([](auto s, auto x) { return s == x ? x : s; }),
        kind<int>([](auto, auto x) { return x; }),
        kind<int>([](auto s, auto x) {
            auto kept = rill::lift(std::array<int, 1>{});
            kept[0] = s + x;
            return rill::max(s, kept[0]);
        }),
        kind<i8, int>(larger),
        kind<i8, u8>(larger),
        kind<int, u32>(larger),
        kind<int, float>(larger),
        kind<float>(larger),
    };
    for (std::size_t i = 0; i < cases.size(); ++i) BOOST_TEST((cases[i] == unknown), "case " << i);
}

BOOST_AUTO_TEST_CASE(a_short_output_is_refused_before_anything_is_written) {
    const rill::vector<int> in{1, 2, 3};
    rill::vector<int> out{7, 8, 9};
    const auto cramped = out.begin() + 1;
    const std::string_view message = "the output has 2 elements, but 3 are needed";
    BOOST_TEST(refuses(message, [&] { rill::transform(in, cramped, std::negate<>{}); }));
    BOOST_TEST(refuses(message, [&] { rill::reverse_copy(in, cramped); }));
    BOOST_TEST(refuses(message, [&] { rill::inclusive_scan(in, cramped); }));
    BOOST_TEST(refuses(message, [&] { rill::exclusive_scan(in, cramped, 0); }));
    BOOST_TEST(refuses("the output has 0 elements", [&] { rill::reduce_into(in, out.end(), 0); }));
    BOOST_TEST(refuses("the second input has 2", [&] { rill::transform(in, cramped, out.begin(), std::plus<>{}); }));
    BOOST_TEST(same(rill::to_host(out), std::vector{7, 8, 9}));
}

BOOST_AUTO_TEST_CASE(iterators_that_make_no_range_are_refused) {
    rill::vector<int> a(3), b(3);
    BOOST_TEST(refuses("after last", [&] { rill::fill(a.end(), a.begin(), 0); }));
    BOOST_TEST(refuses("different ranges", [&] { rill::fill(a.begin(), b.end(), 0); }));
    BOOST_TEST(refuses("but 4 are needed", [&] { rill::fill(a.begin(), a.end() + 1, 0); }));
    BOOST_TEST(refuses("at -1, outside", [&] { rill::fill(a.begin() - 1, a.end(), 0); }));
    BOOST_TEST(refuses("at 4, outside", [&] { rill::copy_if(a, b.end() + 1, greater_than(0)); }));
    BOOST_TEST(refuses("never ends", [&] { return rill::reduce(rill::views::iota(0)); }));

    const auto stale = a.begin();
    a.resize(1000);
    BOOST_TEST(refuses("moved to new memory", [&] { rill::fill(stale, a.end(), 0); }));
}

BOOST_AUTO_TEST_CASE(an_output_is_its_input_or_apart_from_it) {
    rill::vector<int> numbers{1, 2, 3, 4, 5, 6, 7, 8};
    const auto at = numbers.begin();
    BOOST_TEST(refuses("overlaps", [&] { rill::transform(at, at + 4, at + 3, std::negate<>{}); }));
    BOOST_TEST(refuses("overlaps", [&] { rill::transform(at, at + 4, at + 3, at, std::plus<>{}); }));
    BOOST_TEST(refuses("overlaps", [&] { rill::exclusive_scan(at + 1, at + 5, at, 0); }));
    BOOST_TEST(refuses("overlaps", [&] { rill::reverse_copy(numbers, at); }));
    rill::reverse_copy(at, at + 4, at + 4);
    BOOST_TEST(same(rill::to_host(numbers), std::vector{1, 2, 3, 4, 4, 3, 2, 1}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

#undef STD
