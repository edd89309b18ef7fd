// What real projects rely on, beyond Boost.Compute's own tests. This file must come first in its translation unit,
// since it checks what <boost/compute/core.hpp> alone declares.
namespace boost::compute {

class buffer;
class command_queue;
class context;
class device;
class image2d;
class image_format;
class image_sampler;
class platform;
class user_event;
class wait_list;
template <class T>
class future;
template <class T>
class mersenne_twister_engine;
template <class T>
class normal_distribution;

} // namespace boost::compute

#include <boost/compute/core.hpp>

#include <vector>

namespace core_alone {

using namespace boost::compute;
using namespace std;
using devices = vector<device>; // would be ambiguous beside the drop-in's containers

} // namespace core_alone

#include "common.hpp"

#include <map>
#include <sstream>

namespace compat_clients {

using support::has, support::ints, support::on_host;

std::ostream& operator<<(std::ostream& out, const bc::event&) { return out << "event"; }

/// OpenCL C that has no `result_type`.
struct twice {
    std::string name;

    friend bc::detail::meta_kernel& operator<<(bc::detail::meta_kernel& k, const twice& own) {
        return k << "2 * " << own.name;
    }
};

BOOST_AUTO_TEST_SUITE(device)

BOOST_AUTO_TEST_CASE(a_functions_source_shares_no_names_with_an_engine) {
    const auto add = bc::make_function_from_source<int(int, int)>("sweep", R"(
        #define ID 5
        #define first 0
        #define min(a, b) 0
        #define NAMED(start) start##_t
        typedef struct { int map; } NAMED(item);
        typedef short sum_t;
        __constant int BLOCK = 1, GROUP = 1;
        int map(item_t x) { return x.map * BLOCK * GROUP + first + min(1, 2); }
        int sweep(int a, int b) { item_t x = {a}; sum_t y = b; return map(x) + y; })");
    bc::vector<int> v(ints{4, 3, 2, 1});
    bc::inclusive_scan(v.begin(), v.end(), v.begin(), add);
    bc::transform(v.begin(), v.end(), v.begin(), v.begin(), add);
    BOOST_TEST(has(v, {8, 14, 18, 20}));
    const auto above = bc::make_function_from_source<bool(int, int)>(
        "above", "typedef float item_t, runs_t; bool above(int a, int b) { return (item_t)a > (runs_t)b; }");
    bc::sort(v.begin(), v.end(), above);
    BOOST_TEST(has(v, {20, 18, 14, 8}));
}

BOOST_AUTO_TEST_CASE(reduce_keeps_the_order_of_a_programs_operator) {
    BOOST_COMPUTE_FUNCTION(int, latest_positive, (int a, int b), { return b > 0 ? b : a; });
    auto numbers = support::random_values<int>(100'003, -9, 1'000'000);
    numbers.back() = 0, numbers[100'001] = 7;
    const bc::vector<int> v(numbers);
    int found = 0;
    bc::reduce(v.begin(), v.end(), &found, latest_positive);
    BOOST_TEST(found == 7);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)

BOOST_AUTO_TEST_CASE(objects_are_classes_with_enums_and_raw_handles) {
    const core_alone::devices all =
        bc::system::platforms().at(0).devices(bc::device::type::cpu | bc::device::type::gpu);
    bc::context owner(core_alone::devices{all.at(0)});
    const bc::command_queue queue(owner, owner.get_devices()[0], bc::command_queue::properties::enable_profiling);
    const bc::memory_object::mem_flags flags = bc::buffer::mem_flags::read_only;
    BOOST_TEST(bc::buffer(owner, 4, flags).get_memory_flags() == cl_mem_flags{CL_MEM_READ_ONLY});
    cl_context* const raw = &owner.get();
    BOOST_TEST((std::map<bc::context, int>{{owner, 1}, {queue.get_context(), 2}}.size() == 1));
    BOOST_TEST(*raw == queue.get_context());

    std::ostringstream ours, theirs;
    ours << queue << bc::event();
    theirs << static_cast<const void*>(queue.get()) << "event";
    BOOST_TEST(ours.str() == theirs.str());
    BOOST_TEST(boost::function<int()>([] { return 1 BOOST_PP_EXPR_IF(1, +2); })() == 3);
}

BOOST_AUTO_TEST_CASE(a_copy_on_the_device_gives_its_own_event) {
    const bc::vector<int> from(ints{1, 2, 3});
    bc::vector<int> same(4, 0);
    bc::vector<float> converted(4, 0.0F);
    const auto copied = bc::copy_async(from.begin() + 1, from.end(), same.begin() + 2);
    const auto computed = bc::copy_async(from.begin() + 1, from.end(), converted.begin() + 1);
    BOOST_TEST(copied.get_event().get_command_type() == bc::event::copy_buffer);
    BOOST_TEST(computed.get_event().get_command_type() == bc::event::ndrange_kernel);
    bc::copy_async(same.begin() + 1, same.end(), same.begin()).wait();
    BOOST_TEST(has(same, {0, 2, 3, 3}));
    BOOST_TEST(has(converted, {0, 2, 3, 0}));
}

BOOST_AUTO_TEST_CASE(text_without_its_type_is_an_operand) {
    bc::vector<float> v(2, 1.0F);
    bc::detail::meta_kernel k("raise");
    k.add_set_arg("amount", 3.0F);
    const auto element = v.begin()[k.get_global_id(0)];
    k << element << " = " << bc::plus<float>()(element, std::string("amount")) << ';';
    k << element << " = " << bc::max<float>()(element, twice{"amount"}) << ';';
    k << element << " = " << bc::multiplies<float>()("amount - 1", element) << ';';
    k.exec_1d(bc::system::default_queue(), 0, 2);
    BOOST_TEST(has(v, {12, 12}));

    bc::detail::meta_kernel mistyped("mistyped");
    const auto half = mistyped.expr<cl_ulong>("0.5f");
    mistyped << v.begin()[mistyped.get_global_id(0)] << " = " << bc::max<float>()(half, half) << ';';
    mistyped.exec_1d(bc::system::default_queue(), 0, 1);
    BOOST_TEST(has(v, {0.5F, 12}));
}

BOOST_AUTO_TEST_CASE(folds_compute_in_the_type_of_their_operator) {
    const bc::vector<bc::uchar_> bytes(std::vector<bc::uchar_>{200, 200, 200, 255, 1});
    const bc::vector<int> keys(ints{1, 1, 1, 2, 2});
    bc::vector<int> heads(2), sums(2), running(5);
    bc::reduce_by_key(keys.begin(), keys.end(), bytes.begin(), heads.begin(), sums.begin(), bc::plus<int>());
    BOOST_TEST(has(sums, {600, 256}));
    bc::reduce_by_key(keys.begin(), keys.end(), bytes.begin(), heads.begin(), sums.begin());
    BOOST_TEST(has(sums, {88, 0}));
    bc::reduce(bytes.begin(), bytes.end(), sums.begin(), bc::plus<int>());
    bc::detail::serial_reduce(bytes.begin(), bytes.end(), sums.begin() + 1, bc::minus<int>());
    BOOST_TEST(has(sums, {856, -456}));
    bc::inclusive_scan(bytes.begin(), bytes.end(), running.begin(), bc::plus<int>());
    BOOST_TEST(has(running, {200, 400, 600, 855, 856}));
    BOOST_TEST(bc::accumulate(bytes.begin(), bytes.end(), 0, bc::plus<int>()) == 856);
    BOOST_TEST(bc::inner_product(bytes.begin(), bytes.end(), keys.begin(), 0) == 1112);
}

BOOST_AUTO_TEST_CASE(a_body_of_one_operator_is_traced) {
    using rill::detail::fold_kind, rill::detail::kind_of_fold, rill::detail::order_of, rill::detail::sort_order;
    BOOST_COMPUTE_FUNCTION(bool, before, (float x, const float y), { return (y < x); });
    BOOST_COMPUTE_FUNCTION(int, before_as_int, (int a, int b), { return a < b; });
    BOOST_COMPUTE_FUNCTION(int, sum, (int a, int b), { return a + b; });
    BOOST_COMPUTE_FUNCTION(bool, shifted, (int a, int b), { return a << b; });
    BOOST_COMPUTE_FUNCTION(bool, longer, (int a, int b), { return a < b + 1; });
    const auto narrowed =
        bc::make_function_from_source<int(int, int)>("add", "int add(char a, int b) { return a + b; }");
    BOOST_TEST((order_of<float>(before) == sort_order::descending));
    BOOST_TEST((order_of<int>(before_as_int) == sort_order::ascending));
    BOOST_TEST((kind_of_fold<int, int>(sum) == fold_kind::sum));
    BOOST_TEST((order_of<float>(before_as_int) == sort_order::unknown));
    BOOST_TEST((order_of<int>(shifted) == sort_order::unknown && order_of<int>(longer) == sort_order::unknown));
    BOOST_TEST((kind_of_fold<int, int>(narrowed) == fold_kind::unknown));
    bc::vector<int> v(ints{3, 1, 2});
    bc::sort(v.begin(), v.end(), before_as_int);
    BOOST_TEST(has(v, {1, 2, 3}));
    BOOST_TEST(bc::accumulate(v.begin(), v.end(), 10, sum) == 16);
    sum.define("b", "a_second_name");
    BOOST_TEST((kind_of_fold<int, int>(sum) == fold_kind::unknown));
}

BOOST_AUTO_TEST_CASE(internal_headers_do_their_algorithms_job) {
    namespace detail = bc::detail;
    bc::command_queue& queue = bc::system::default_queue();
    bc::vector<int> v(ints{3, 1, 4, 2});
    detail::radix_sort(v.begin(), v.end(), false, queue);
    BOOST_TEST(has(v, {4, 3, 2, 1}));
    BOOST_TEST((detail::binary_find(v.begin(), v.end(), bc::_1 < 3, queue) == v.begin() + 2));
    BOOST_TEST((detail::serial_find_extrema(v.begin(), v.end(), bc::less<int>(), true, queue) == v.begin() + 3));
    bc::vector<int> places(2);
    BOOST_TEST((detail::copy_index_if(v.begin(), v.end(), places.begin(), bc::_1 % 2 == 1, queue) == places.end()));
    BOOST_TEST(has(places, {1, 3}));
    detail::scan_on_gpu(v.begin(), v.end(), v.begin(), true, 1, bc::plus<int>(), queue);
    detail::inplace_reduce(v.begin(), v.end(), bc::plus<int>(), queue);
    BOOST_TEST(has(v, {24, 5, 8, 10}));
    BOOST_TEST(detail::calculate_work_size(129, 2, 64) == 128U);
    detail::meta_kernel sum("sum");
    sum << "__local int scratch[3]; const uint TPB = 3, lid = get_local_id(0); scratch[lid] = 1 << lid;"
        << detail::ReduceBody<int, false>::body() << "if (lid == 0) " << v.begin()[0] << " = scratch[0];";
    sum.exec_1d(queue, 0, 3, 3);
    BOOST_TEST(has(v, {7, 5, 8, 10}));
    const bc::vector<bc::int4_> lanes(1, bc::int4_(1, 2, 3, 4));
    BOOST_TEST((static_cast<bc::int2_>(*detail::make_swizzle_iterator<2>(lanes.begin(), "wx")) == bc::int2_(4, 1)));
}

/// The values are those that Boost.Compute 1.74 gives on PoCL.
BOOST_AUTO_TEST_CASE(distributions_give_the_same_values) {
    const auto drawn = []<class T>(T, const auto& distribution) {
        bc::mt19937 engine(bc::system::default_queue(), 7);
        bc::vector<T> values(1001);
        distribution.generate(values.begin() + 1, values.end(), engine, bc::system::default_queue());
        const auto all = on_host(values);
        return std::vector{all[1], all[2], all[1000]};
    };
    const auto close = boost::test_tools::tolerance(1e-5F);
    const auto each = boost::test_tools::per_element();
    const ints weights{1, 0, 2, 5};
    BOOST_TEST(drawn(0, bc::uniform_int_distribution<int>(-3, 40)) == (ints{0, 33, 14}), each);
    BOOST_TEST(drawn(0, bc::bernoulli_distribution<float>(0.25F)) == (ints{1, 1, 0}), each);
    BOOST_TEST(drawn(0, bc::discrete_distribution<int>(weights.begin(), weights.end())) == (ints{0, 2, 3}), each);
    BOOST_TEST(drawn(0.0F, bc::uniform_real_distribution<float>(-1.5F, 7))[2] == 6.26887178F, close);
    const auto normal = drawn(0.0F, bc::normal_distribution<float>(2, 3));
    BOOST_TEST(normal[0] == 2.16961813F, close);
    BOOST_TEST(normal[2] == 0.599215984F, close);

    // The first range rejects half of the engine's 32-bit words, and the second needs more than one word for a value.
    for (const std::int64_t most : {std::int64_t{1} << 31, std::int64_t{1} << 40}) {
        const auto wide = drawn(most, bc::uniform_int_distribution<std::int64_t>(5, most + 5));
        BOOST_TEST((std::ranges::min(wide) > most / 1000 && std::ranges::max(wide) <= most + 5));
    }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace compat_clients
