// Each kind of misuse against each kind of algorithm. The error must give the sizes or positions at fault, and the data
// must stay unchanged.
#include "../support/support.hpp"

#include <functional>

namespace misuse_tests {

using support::refuses;
using support::same;
namespace views = rill::views;
using iterator = rill::vector<int>::iterator;

/// A call on `first, last` that writes one output for each input to `out`, or reads one from there.
struct trial {
    const char* name;
    std::function<void(const iterator& first, const iterator& last, const iterator& out, const rill::command_queue&)>
        call;
};

#define TRIAL(algorithm, ...)                                                                                          \
    trial {                                                                                                            \
        #algorithm, [](const iterator& first, const iterator& last, const iterator& out, const auto& queue) {          \
            static_cast<void>(rill::algorithm(__VA_ARGS__, queue));                                                    \
        }                                                                                                              \
    }

const std::vector<trial>& trials() {
    static const std::vector all{
        TRIAL(copy, first, last, out),
        TRIAL(transform, first, last, out, std::negate<>{}),
        TRIAL(transform, first, last, out, first, std::plus<>{}),
        TRIAL(reverse_copy, first, last, out),
        TRIAL(rotate_copy, first, last, last, out),
        TRIAL(swap_ranges, first, last, out),
        TRIAL(gather, first, last, first, out),
        TRIAL(scatter, first, last, out, first),
        TRIAL(inner_product, first, last, out, 0),
        TRIAL(equal, first, last, out),
        TRIAL(exclusive_scan, first, last, out, 0),
        TRIAL(inclusive_scan_by_key, first, last, first, out),
        TRIAL(reduce_by_key, first, last, out, first, first),
        TRIAL(histogram, first, last, out, 8, 0, 8),
        TRIAL(sort_by_key, first, last, out),
        TRIAL(merge, first, last, last, last, out),
        TRIAL(lower_bound, first, last, first, last, out),
    };
    return all;
}

#undef TRIAL

struct vectors {
    bool are_unchanged() const {
        return rill::to_host(in) == contents && rill::to_host(other) == contents &&
               rill::to_host(small) == std::vector(3, 0);
    }

    const std::vector<int> contents{3, 1, 4, 1, 5, 0, 2, 6};
    rill::vector<int> in{contents}, other{contents}, small = rill::vector<int>(3);
    const rill::command_queue& queue = rill::system::default_queue();
};

BOOST_AUTO_TEST_SUITE(host)
BOOST_FIXTURE_TEST_SUITE(misuse, vectors)

BOOST_AUTO_TEST_CASE(every_algorithm_checks_its_iterators_and_its_queue) {
    const rill::context foreign(rill::system::default_device());
    const rill::command_queue foreign_queue(foreign, foreign.get_device());
    rill::vector<int> abroad(contents, foreign_queue);
    for (const trial& each : trials()) {
        const auto is_refused = [&](std::string_view words, const auto&... arguments) {
            BOOST_TEST(refuses(words, [&] { each.call(arguments...); }), each.name << ": " << words);
        };
        is_refused("has 3 elements, but 8 are needed", in.begin(), in.end(), small.begin(), queue);
        is_refused(" 8 elements", in.begin(), in.end() + 1, other.begin(), queue);
        is_refused("at -1, outside its range of 8", in.begin(), in.end(), other.begin() - 1, queue);
        is_refused("different ranges", in.begin(), other.end(), other.begin(), queue);
        is_refused("first is at 8, after last at 0", in.end(), in.begin(), other.begin(), queue);
        is_refused("one OpenCL context", in.begin(), in.end(), other.begin(), foreign_queue);
        is_refused("one OpenCL context", in.begin(), in.end(), abroad.begin(), queue);
        BOOST_TEST(are_unchanged(), each.name);
    }
}

BOOST_AUTO_TEST_CASE(an_overlap_is_named_with_its_size) {
    const auto at = in.begin();
    BOOST_TEST(refuses("by 8 bytes", [&] { rill::transform(at, at + 5, at + 3, std::negate<>{}); }));
    BOOST_TEST(refuses("by 4 bytes", [&] { rill::merge(at, at + 2, at + 2, at + 4, at + 3); }));
    const auto neighbours = views::zip(in, views::drop(in, 1));
    const auto add_next = [](auto& pair) { std::get<0>(pair) += std::get<1>(pair); };
    BOOST_TEST(refuses("by 24 bytes", [&] { rill::for_each(neighbours, add_next); }));
    BOOST_TEST(are_unchanged());
}

BOOST_AUTO_TEST_CASE(two_outputs_must_not_overlap) {
    const auto at = in.begin(), to = other.begin();
    const auto columns = views::zip(other, views::drop(other, 3));
    BOOST_TEST(refuses("two outputs overlap by 8 bytes", [&] { rill::fill(columns, std::tuple(1, 2)); }));
    BOOST_TEST(refuses("two outputs overlap by 4 bytes",
                       [&] { rill::merge_by_key(at, at + 2, at + 2, at + 4, at, at, to, to + 3); }));
    BOOST_TEST(refuses("two outputs overlap by 8 bytes", [&] { rill::sort(columns); }));
    const auto zeros = [] { return std::tuple(rill::lift(0), rill::lift(0)); };
    BOOST_TEST(refuses("two outputs overlap by 8 bytes", [&] { rill::generate(columns, zeros); }));
    BOOST_TEST(are_unchanged());

    const auto rows = views::zip(in, in) | views::take(5);
    const auto is_under = [](int limit) { return [limit](auto row) { return std::get<0>(row) < limit; }; };
    BOOST_TEST(refuses("two outputs overlap by 8 bytes", [&] { rill::copy_if(rows, columns.begin(), is_under(9)); }));
    BOOST_TEST((rill::copy_if(rows, columns.begin(), is_under(4)) == columns.begin() + 3));

    const auto is_odd = [](auto x) { return x % 2 == 1; };
    BOOST_TEST(refuses("two outputs overlap by 4 bytes", [&] { rill::partition_copy(in, to, to + 3, is_odd); }));
    rill::partition_copy(in, to, to + 4, is_odd);
    BOOST_TEST(same(rill::to_host(other), std::vector{3, 1, 1, 5, 4, 0, 2, 6}));
    BOOST_TEST(refuses("two outputs overlap by 12 bytes", [&] { rill::reduce_by_key(at, at + 5, at, to, to + 2); }));
}

BOOST_AUTO_TEST_CASE(a_refusal_names_the_algorithm_that_was_called) {
    std::vector<int> one(1);
    const rill::vector<int> none;
    BOOST_TEST(refuses("rill: copy: the output has 1 elements", [&] { rill::copy(in, one); }));
    rill::vector<int> single(1);
    BOOST_TEST(
        refuses("rill: transform: the output has 1 elements", [&] { rill::transform(in, single, std::negate<>{}); }));
    BOOST_TEST(refuses("rill: copy_if: the output has 1 elements", [&] { rill::copy_if(in, single, rill::_1 > 0); }));
    BOOST_TEST(refuses("rill: sort_by_key: the range of values has 1", [&] { rill::sort_by_key(in, single.begin()); }));
    BOOST_TEST(refuses("rill: copy: first is 1 elements after", [&] { rill::copy(one.end(), one.begin(), in); }));
    BOOST_TEST(refuses("rill: first is 1 elements after", [&] { return rill::vector<int>(one.end(), one.begin()); }));
    BOOST_TEST(refuses("rill: segmented_inclusive_scan: there are no offsets",
                       [&] { rill::segmented_inclusive_scan(in, none, in.begin()); }));
}

BOOST_AUTO_TEST_CASE(a_size_past_the_limit_is_named_with_the_limit) {
    const std::size_t limit = rill::system::default_device().max_memory_alloc_size();
    for (const std::size_t size : {limit / sizeof(int) + 1, (std::size_t{1} << 62) + 1, SIZE_MAX}) {
        BOOST_TEST(refuses(std::to_string(size) + " elements of 4 bytes", [&] { rill::vector<int> made(size); }));
        BOOST_TEST(refuses("at most " + std::to_string(limit), [&] { in.resize(size); }));
        BOOST_TEST(refuses("at most", [&] { in.insert(in.begin(), size, 7); }));
    }
    BOOST_TEST(refuses("at most", [] { return rill::to_vector(views::repeat(0, std::size_t{1} << 61)); }));
    BOOST_TEST(refuses("at most", [] { return rill::to_host(views::repeat(0, std::size_t{1} << 61)); }));
    BOOST_TEST(are_unchanged());
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace misuse_tests
