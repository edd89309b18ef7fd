// Kernels that a program writes itself. They do not depend on the schedule.
#include "../support/agreement.hpp"

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(meta_kernel)

using support::refuses;
using support::same;

constexpr rill::kernel_text scale_text = R"(
    __kernel void scale($parameters) {
        const size_t i = get_global_id(0);
        $out(i, $f($in(i)) + $shift);
    })";

template <class In>
rill::meta_kernel scaling(const In& in, rill::vector<int>& out, int factor, int shift) {
    rill::meta_kernel kernel(scale_text);
    kernel.input("in", in).output("out", out).argument("shift", shift);
    kernel.function<int>("f", [factor](auto x) { return factor * x; });
    return kernel;
}

BOOST_AUTO_TEST_CASE(holes_take_ranges_functions_and_values) {
    const rill::vector<int> in{1, 2, 3, 4};
    rill::vector<int> out(4, -1);
    scaling(in, out, 10, 5).run("scale", 3);
    BOOST_TEST(same(rill::to_host(out), std::vector{15, 25, 35, -1}));
    scaling(in | rill::views::reverse, out, 2, 1).run("scale", 4, 2);
    BOOST_TEST(same(rill::to_host(out), std::vector{9, 7, 5, 3}));
    scaling(in, out, 7, 7).run("scale", 0);
    BOOST_TEST(out.front() == 9);
}

BOOST_AUTO_TEST_CASE(values_stay_out_of_the_source_and_constants_go_in) {
    rill::vector<int> numbers(4);
    BOOST_TEST(scaling(numbers, numbers, 10, 5).source() == scaling(numbers, numbers, 11, 6).source());

    const auto source = [](auto value) { return rill::meta_kernel("[1-$n]").constant("n", value).source(); };
    BOOST_TEST(source(12).ends_with("[1-12]\n"));
    BOOST_TEST(source(-12).ends_with("[1-(-12)]\n"));
    BOOST_TEST(source(true).ends_with("[1-1]\n"));
    BOOST_TEST(refuses("$n is 18446744073709551615", [&] { source(~std::uint64_t{0}); }));
}

BOOST_AUTO_TEST_CASE(a_kernel_runs_again_on_any_queue_and_keeps_its_ranges_alive) {
    rill::vector<int> numbers{1, 2};
    rill::meta_kernel doubling = scaling(numbers, numbers, 2, 1);
    const rill::command_queue other(rill::system::default_context(), rill::system::default_device());
    doubling.run("scale", 2);
    doubling.run("scale", 2, other);
    doubling.run("scale", 2);
    BOOST_TEST(same(rill::to_host(numbers), std::vector{15, 23}));

    rill::meta_kernel of_a_temporary = scaling(rill::vector<int>{3, 4}, numbers, 2, 1);
    of_a_temporary.run("scale", 2);
    BOOST_TEST(same(rill::to_host(numbers), std::vector{7, 9}));
}

BOOST_AUTO_TEST_CASE(text_may_have_helpers_several_kernels_and_parts_made_at_run_time) {
    rill::vector<std::int16_t> numbers{1, 2, 3, 4, 5};
    rill::meta_kernel kernel(R"(
        $T mirrored($parameters, const size_t i) { return $data[$count - 1 - i]; }

        __kernel void reverse($parameters) {
            __local $T staged[$count];
            staged[get_local_id(0)] = mirrored($arguments, get_local_id(0));
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            $data[get_local_id(0)] = staged[get_local_id(0)];
        })");
    const std::string more = "__kernel void negate($parameters) { $data[0] *= " + std::to_string(-1) + "; }";
    kernel.append(rill::kernel_text(more));
    kernel.pointer("data", numbers | rill::views::drop(1)).type<std::int16_t>("T").constant("count", 4);
    kernel.run("reverse", 4, 4);
    kernel.run("negate", 1);
    BOOST_TEST(same(rill::to_host(numbers), std::vector{1, -5, 4, 3, 2}));
}

BOOST_AUTO_TEST_CASE(arguments_keep_their_types_also_past_the_limit_on_parameters) {
    enum class level : std::int16_t { low = -300 };
    for (const std::size_t earlier : {std::size_t{0}, support::default_traits().max_parameter_bytes / 8}) {
        rill::vector<float> out(5);
        rill::meta_kernel kernel(R"(
            __kernel void show($parameters) {
                $out(0, $flag + $flag);
                $out(1, -$small);
                $out(2, $level);
                $out(3, $large >> 60);
                $out(4, 1 / $real);
            })");
        for (std::size_t k = 0; k < earlier; ++k) kernel.argument("unused" + std::to_string(k), k);
        kernel.argument("flag", true).argument("small", std::int8_t{-7}).argument("level", level::low);
        kernel.argument("large", ~std::uint64_t{0}).argument("real", 4.0F).output("out", out).run("show", 1);
        BOOST_TEST(same(rill::to_host(out), std::vector<float>{2, 7, -300, 15, 0.25}));
    }
}

BOOST_AUTO_TEST_CASE(mistakes_with_holes_are_named) {
    const auto identity = [](auto x) { return x; };
    BOOST_TEST(refuses("$missing that nothing fills", [] { rill::meta_kernel("$missing").run("k", 1); }));
    BOOST_TEST(refuses("$n is filled twice", [] { rill::meta_kernel("").constant("n", 1).argument("n", 2); }));
    BOOST_TEST(refuses("$f is a function", [&] { rill::meta_kernel("$f;").function<int>("f", identity).source(); }));
    for (const char* name : {"", "two words", "1st", "$n", "parameters", "arguments"})
        BOOST_TEST(refuses("cannot name a hole", [&] { rill::meta_kernel("").constant(name, 1); }));
}

BOOST_AUTO_TEST_CASE(mistakes_with_launches_are_named) {
    rill::vector<int> numbers(4);
    rill::meta_kernel kernel = scaling(numbers, numbers, 2, 1);
    BOOST_TEST(refuses("4 work-items in groups of 3", [&] { kernel.run("scale", 4, 3); }));
    BOOST_TEST(refuses("no kernel named shrink", [&] { kernel.run("shrink", 4); }));
    BOOST_TEST(refuses("scale cannot run in groups of 1048576", [&] { kernel.run("scale", 1 << 20, 1 << 20); }));
    kernel.run("scale", 4);
    BOOST_TEST(numbers.back() == 1);

    rill::meta_kernel own_parameters("__kernel void none() {}  __kernel void more($parameters, int extra) {}");
    for (const char* name : {"none", "more"})
        BOOST_TEST(refuses("must be $parameters and nothing else", [&] { own_parameters.run(name, 1); }));
}

BOOST_AUTO_TEST_CASE(text_that_does_not_compile_is_quoted_each_time) {
    rill::meta_kernel kernel("__kernel void broken($parameters) {\n int x = $n + undeclared;\n}");
    kernel.constant("n", 41);
    BOOST_CHECK_THROW(kernel.run("broken", 1), rill::program_build_failure);
    BOOST_TEST(refuses("|  int x = 41 + undeclared;", [&] { kernel.run("broken", 1); }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
