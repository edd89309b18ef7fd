// Functions, types and kernels in Boost.Compute's style.
#include "common.hpp"

namespace compat_functions {

struct corner {
    bc::uchar_ flag;
    bc::float4_ place; // aligned only as a float is
};

struct box {
    char tag;
    bc::long_ stamp;
    corner ends[2];
    bc::short_ level;
};

struct handle {
    int low, high;
};

/// A program's own function object: `x * x`.
struct square {
    using result_type = int;

    template <class Operand>
    struct text {
        using result_type = int;
        Operand x;

        friend bc::detail::meta_kernel& operator<<(bc::detail::meta_kernel& k, const text& call) {
            return k << '(' << call.x << " * " << call.x << ')';
        }
    };

    template <class Operand>
    text<Operand> operator()(const Operand& x) const {
        return {x};
    }
};

/// A program's own iterator: the odd elements of a buffer.
struct odd_iterator {
    using value_type = int;
    using difference_type = std::ptrdiff_t;
    using reference = int;
    using pointer = void;
    using iterator_category = std::random_access_iterator_tag;

    bc::buffer memory;
    difference_type at;

    struct text {
        using result_type = int;
        const odd_iterator& base;
        std::string index;

        friend bc::detail::meta_kernel& operator<<(bc::detail::meta_kernel& k, const text& element) {
            return k << k.get_buffer_identifier<int>(element.base.memory) << "[2 * (" << element.base.at << " + "
                     << element.index << ") + 1]";
        }
    };

    text operator[](const auto& index) const { return {*this, bc::detail::meta_kernel::expr_to_string(index)}; }
    odd_iterator& operator+=(difference_type n) { return at += n, *this; }
    odd_iterator& operator++() { return *this += 1; }
    odd_iterator& operator--() { return *this += -1; }
    difference_type operator-(const odd_iterator& other) const { return at - other.at; }
};

/// A function object that spells out the type of its expression, as some Boost.Compute programs do. `element_of` does
/// the same for an iterator.
struct halve : bc::function<int(int)> {
    halve() : function("abs") {}

    template <class Arg>
    bc::detail::invoked_function<int, boost::tuple<Arg>> operator()(const Arg& x) const {
        return {"halve", "int halve(int x) { return x / BY; }", {{"BY", "2"}}, boost::make_tuple(x)};
    }
};

template <class Index>
bc::detail::buffer_iterator_index_expr<int, Index> element_of(const bc::vector<int>& data, const Index& index) {
    return data.begin()[index];
}

/// Notes the source of the kernel that calls `function`.
template <class F>
struct spy {
    using result_type = void;
    F function;
    std::string* source;

    auto operator()(auto x) const {
        return bc::detail::printed<void>(
            [=, this](bc::detail::meta_kernel& k) { *source = (k << function(x)).source(); });
    }
};

/// What a closure sees as a pointer to the last element.
struct tail {
    const bc::vector<int>& data;

    friend bc::detail::meta_kernel& operator<<(bc::detail::meta_kernel& k, const tail& own) {
        return k << k.get_buffer_identifier<int>(own.data.get_buffer()) << " + " << own.data.size() - 1;
    }
};

} // namespace compat_functions

template <>
struct boost::compute::detail::capture_traits<compat_functions::tail> {
    static std::string type_name() { return "__global const int*"; }
};

BOOST_COMPUTE_ADAPT_STRUCT(compat_functions::corner, Corner, (flag, place))
BOOST_COMPUTE_ADAPT_STRUCT(compat_functions::box, Box, (tag, stamp, ends, level))
BOOST_COMPUTE_TYPE_NAME(compat_functions::handle, int2)

template <>
struct boost::compute::is_device_iterator<compat_functions::odd_iterator> : boost::true_type {};

template <>
struct boost::compute::detail::set_kernel_arg<compat_functions::handle> {
    void operator()(kernel& target, size_t index, const compat_functions::handle& value) const {
        target.set_arg(index, value.high);
    }
};

namespace compat_functions {

using bc::lambda::_1;
using support::has, support::ints;

BOOST_AUTO_TEST_SUITE(device)

BOOST_AUTO_TEST_CASE(padded_and_nested_structs_line_up) {
    std::vector<box> boxes(777);
    for (int i = 0; box & each : boxes) {
        each = {char(i % 100), bc::long_{i} << 33, {{1, {0, 0, 0, 0}}, {2, {0, 0, i, 0}}}, bc::short_(-i)};
        ++i;
    }
    bc::vector<box> data(boxes);
    BOOST_COMPUTE_FUNCTION(box, fold, (box b), {
        b.stamp += b.tag + b.level + b.ends[1].flag * (long)b.ends[1].place.z;
        return b;
    });
    bc::transform(data.begin(), data.end(), data.begin(), fold);
    for (box& each : boxes) each.stamp += each.tag + each.level + 2 * bc::long_(each.ends[1].place.z);
    BOOST_TEST(std::ranges::equal(support::on_host(data), boxes, [](const box& a, const box& b) {
        return a.stamp == b.stamp && a.level == b.level && a.ends[1].place == b.ends[1].place;
    }));
}

BOOST_AUTO_TEST_CASE(closures_see_current_captures) {
    const ints numbers = support::random_values<int>(5000, 0, 2);
    const bc::vector<int> data(numbers);
    bc::vector<float> table{0.5F, 1.0F / 3, 2};
    float wanted = 0;
    BOOST_COMPUTE_CLOSURE(bool, matches, (int i), (table, wanted), { return table[i] == wanted; });
    for (const float value : {1.0F / 3, std::numeric_limits<float>::infinity(), 1e-30F}) {
        table.assign(1000 + table.size(), 0); // another buffer
        table[1] = wanted = value;
        BOOST_TEST(bc::count_if(data.begin(), data.end(), matches) == std::size_t(std::ranges::count(numbers, 1)));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(host)

BOOST_AUTO_TEST_CASE(bind_takes_any_number_of_arguments) {
    BOOST_COMPUTE_FUNCTION(int, digits, (int a, int b, int c, int d, int e),
                           { return (((a * 10 + b) * 10 + c) * 10 + d) * 10 + e; });
    bc::vector<int> data{1, 2};
    bc::transform(data.begin(), data.end(), data.begin(), bc::bind(digits, 9, bc::placeholders::_1, 8, 7, data[1]));
    BOOST_TEST(has(data, {91872, 92872}));
}

BOOST_AUTO_TEST_CASE(constants_are_exact_in_every_kind_of_text) {
    for (const float value : {std::nextafter(1.0F / 3, 1.0F), -std::numeric_limits<float>::infinity()}) {
        const bc::vector<float> data{1.0F / 3, value, value};
        const bc::function<bool(float)> is_value = _1 == value;
        BOOST_TEST(bc::count(data.begin(), data.end(), value) == 2U);
        BOOST_TEST(bc::count_if(data.begin(), data.end(), is_value) == 2U);
    }
}

BOOST_AUTO_TEST_CASE(lambdas_mix_operators_and_built_ins) {
    bc::vector<int> data{0, -5, 20, 2};
    bc::transform(data.begin(), data.end(), data.begin(), if_else(_1 != 0 && 10 / _1 != 0, abs(_1) << 1, -max(_1, 3)));
    BOOST_TEST(has(data, {-3, 10, -20, 4}));

    bc::vector<bc::float2_> points{{1, 2}, {3, 4}};
    bc::transform(points.begin(), points.end(), points.begin(), abs(_1 * -2.0) + bc::float2_(0.5, 0));
    BOOST_TEST(bc::accumulate(points.begin(), points.end(), bc::float2_(0)) == bc::float2_(9, 12));
}

BOOST_AUTO_TEST_CASE(two_functions_of_one_name_meet_in_a_kernel) {
    BOOST_COMPUTE_FUNCTION(int, shift, (int x), { return x + BY; });
    bc::function<int(int)> other = shift;
    shift.define("BY", "1");
    other.define("BY", "100");
    const auto first =
        bc::make_transform_iterator(bc::make_transform_iterator(bc::make_counting_iterator(0), shift), other);
    BOOST_TEST(int(first[5]) == 106);
}

BOOST_AUTO_TEST_CASE(programs_bring_their_own_function_objects_iterators_and_types) {
    bc::vector<int> data{0, 3, 0, 1, 0, 2};
    const odd_iterator first{data.get_buffer(), 0}, last{data.get_buffer(), 3};
    BOOST_TEST(bc::transform(first, last, first, square()).at == 3);
    BOOST_TEST(has(data, {0, 9, 0, 1, 0, 4}));

    const bc::vector<handle> handles{{1, 2}, {3, 4}};
    bc::transform(handles.begin(), handles.end(), data.begin(), bc::field<int>("y"));
    BOOST_TEST(has(data, {2, 4, 0, 1, 0, 4}));
}

BOOST_AUTO_TEST_CASE(meta_kernel_streams_iterators_and_functions) {
    bc::command_queue& queue = bc::system::default_queue();
    const bc::vector<int> in{1, 2, 3, 4};
    bc::vector<int> out(3);
    bc::detail::scalar<int> total(queue.get_context());
    total.write(0, queue);

    bc::detail::meta_kernel k("own");
    const std::size_t bias = k.add_arg<int>("bias");
    k.add_set_arg<const bc::int_>("gain", 10);
    const auto i = k.var<bc::uint_>("i");
    k << k.decl<const bc::uint_>("i") << " = " << k.get_global_id(0) << ";\n"
      << out.begin()[i] << " = bias + gain * " << bc::plus<int>()((in.begin() + 1)[i], square()(i)) << ";\n"
      << bc::discard_iterator()[i] << " = atomic_add(" << k.get_buffer_identifier<int>(total.get_buffer()) << ", 2);";
    k.set_arg(bias, 5);
    k.exec_1d(queue, 0, bc::detail::iterator_range_size(out.begin(), out.end()));
    BOOST_TEST(has(out, {25, 45, 85}));
    BOOST_TEST(total.read(queue) == 6);

    bc::kernel built = k.compile(queue.get_context());
    built.set_arg(bias, handle{0, 7});
    queue.enqueue_1d_range_kernel(built, 0, 1, 0);
    BOOST_TEST(has(out, {27, 45, 85}));
}

BOOST_AUTO_TEST_CASE(meta_kernel_is_cached_ordered_and_launched_by_rill) {
    const bc::context& owner = bc::system::default_context();
    const bc::command_queue held(owner, owner.get_device()), other(owner, owner.get_device());
    bc::vector<int> data{1, 2, 3, 4};
    bc::detail::meta_kernel k("scale");
    const std::size_t factor = k.add_arg<int>("factor");
    k << data.begin()[k.get_global_id(0)] << " *= factor * (sizeof \"$size\" - 5);";
    BOOST_TEST(support::refuses("parameter 0 of the kernel scale", [&] { k.exec(held); }));

    bc::detail::meta_kernel later = k;
    k.set_arg(factor, 10), later.set_arg(factor, -1);
    bc::user_event gate(owner);
    const bc::event first = k.exec_1d(held, 2, 2, gate), second = later.exec_1d(other, 1, 2, 1);
    other.flush();
    BOOST_TEST((first.get_command_type() == bc::event::ndrange_kernel && second.status() != bc::event::complete));
    gate.set_status(bc::event::complete);
    BOOST_TEST(has(data, {1, -2, -30, 40}));

    // A container that is given as an argument, and an iterator that is cast, are ordered too.
    bc::detail::meta_kernel given("given");
    given.set_arg(given.add_arg<int*>(bc::memory_object::global_memory, "all"), data);
    given << "all[0] = 7;";
    bc::user_event second_gate(owner);
    given.exec_1d(held, 0, 1, second_gate);
    bc::fill_n(data.begin().cast<bc::uint_>(), 2, 5U, other);
    const bc::event filled = other.enqueue_marker();
    other.flush();
    BOOST_TEST(filled.status() != bc::event::complete);
    second_gate.set_status(bc::event::complete);
    BOOST_TEST(has(data, {5, 5, -30, 40}));

    const auto cache = bc::program_cache::get_global_cache(owner);
    cache->clear();
    BOOST_TEST((k.compile(owner).get_program() == later.compile(owner).get_program() && cache->size() == 0));
    BOOST_CHECK_THROW(k.compile(owner, "-Dfactor=1"), bc::program_build_failure);
}

BOOST_AUTO_TEST_CASE(meta_kernel_takes_images_local_memory_and_named_expressions) {
    bc::command_queue& queue = bc::system::default_queue();
    ints pixels{0, 0, 0, 8};
    const bc::image2d image(queue.get_context(), 1, 1, bc::image_format(CL_RGBA, CL_SIGNED_INT32), CL_MEM_COPY_HOST_PTR,
                            pixels.data());
    const bc::vector<int> data{100, 0};
    bc::detail::meta_kernel k("mixed");
    k.set_arg(k.add_arg<int*>(bc::memory_object::local_memory, "shared"), bc::local_buffer<int>(1));
    k.set_arg(k.add_arg<int*>(bc::memory_object::global_memory, "out"), data);
    k << "*shared = read_imagei(" << k.get_image_identifier("__read_only", image) << ", "
      << k.get_sampler_identifier(false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST) << ", (int2)(5, 5)).w;\n"
      << "out[1] = *shared + " << halve()(element_of(data, k.lit(0))) << ';';
    k.exec(queue);
    BOOST_TEST(has(data, {100, 58}));
}

BOOST_AUTO_TEST_CASE(new_numbers_in_for_each_build_no_program) {
    const bc::vector<int> data(300, 0);
    const auto source_of = [&](int first, int step) {
        std::string source;
        bc::for_each(data.begin() + first, data.end(), spy<decltype(_1 = _1 + step)>{_1 = _1 + step, &source});
        return source;
    };
    BOOST_TEST(source_of(0, 5) == source_of(43, 7));
    BOOST_TEST((data[42] == 5 && data[43] == 12 && data[299] == 12));
}

BOOST_AUTO_TEST_CASE(text_reads_rills_lazy_views) {
    const rill::vector<int> weights{5, 6, 7};
    const bc::vector<int> out(3, 0);
    const auto rows = rill::views::enumerate(weights | rill::views::transform([](auto x) { return x * x; }));
    using row = std::iter_value_t<decltype(rows.begin())>;
    BOOST_COMPUTE_CLOSURE(void, store, (row each), (out), { out[2 - each.v0] = each.v1; });
    bc::for_each(rows.begin() + 1, rows.end(), store);
    BOOST_TEST(has(out, {49, 36, 0}));
}

BOOST_AUTO_TEST_CASE(remembered_text_gives_way_to_a_programs_own) {
    const bc::vector<int> data{-8, 6};
    const tail last{data};
    BOOST_COMPUTE_CLOSURE(int, plus_last, (int x), (last), { return x + *last; });
    const auto first = bc::make_transform_iterator(bc::make_transform_iterator(data.begin(), halve()), plus_last);
    BOOST_TEST(int(*first) == 2);
}

BOOST_AUTO_TEST_CASE(type_definitions_serve_a_programs_own_source) {
    const std::string source = bc::type_definition<corner>() + bc::type_definition<box>() +
                               "__kernel void size(__global int* out) { *out = sizeof(Box); }";
    bc::kernel size = bc::kernel::create_with_source(source, "size", bc::system::default_context());
    const bc::vector<int> out(1);
    size.set_args(out);
    bc::system::default_queue().enqueue_task(size);
    BOOST_TEST(has(out, {sizeof(box)}));
    BOOST_CHECK_THROW(bc::program::build_with_source("nonsense", size.get_context()), bc::program_build_failure);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace compat_functions
