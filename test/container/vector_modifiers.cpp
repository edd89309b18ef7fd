// The members that change a vector's size, against std::vector.
#include "../support/support.hpp"

#include <list>

namespace modifier_support {

namespace views = rill::views;
using support::random_values;
using support::refuses;
using support::same;

/// The device does not know this type, and its default is not zeros.
struct tag {
    tag() = default;
    explicit tag(std::ptrdiff_t number)
        : low(static_cast<std::uint8_t>(number)), high(static_cast<std::uint8_t>(number >> 8)) {}
    bool operator==(const tag&) const = default;

    std::uint8_t low = 1, middle = 2, high = 3;
};

/// Makes the same random changes to a `Vector` and a `std::vector`, each on one of two queues.
template <class Vector>
class twins {
public:
    explicit twins(unsigned seed) : engine_(seed) {}

    void run(int steps) {
        for (int step = 0; step < steps; ++step) {
            const std::ptrdiff_t kind = up_to(17);
            change(kind, queues_[engine_() % 2]);
            BOOST_TEST_REQUIRE(same(rill::to_host(got_), want_), "step " << step << " of kind " << kind);
            BOOST_TEST_REQUIRE(got_.capacity() >= got_.size());
        }
    }

private:
    using type = typename Vector::value_type;

    std::ptrdiff_t up_to(std::ptrdiff_t most) {
        return std::uniform_int_distribution<std::ptrdiff_t>(0, most)(engine_);
    }

    void change(std::ptrdiff_t kind, const rill::command_queue& queue) {
        const std::ptrdiff_t size = std::ssize(want_), at = up_to(size), first = up_to(size),
                             last = first + up_to(size - first);
        const auto count = static_cast<std::size_t>(up_to(up_to(1) ? 3 : 80));
        const auto value = static_cast<type>(up_to(9999));
        const auto fresh = random_values<type>(count, 0, 9999, static_cast<unsigned>(engine_()));
        const std::vector<type> own(want_.begin() + first, want_.begin() + last);
        const auto there = got_.cbegin() + at, own_first = got_.cbegin() + first, own_last = got_.cbegin() + last;
        const auto here = want_.cbegin() + at;
        const auto agree = [&](const auto& got, const auto& want) {
            BOOST_TEST((got - got_.begin() == want - want_.begin()));
            if (want != want_.end()) BOOST_TEST((type(*got) == *want));
        };

        switch (kind) {
        case 0: return agree(got_.insert(there, value, queue), want_.insert(here, value));
        case 1: return agree(got_.insert(there, count, value, queue), want_.insert(here, count, value));
        case 2: return agree(got_.insert_range(there, fresh, queue), want_.insert(here, fresh.begin(), fresh.end()));
        case 3:
            return agree(got_.insert_range(there, Vector(fresh), queue),
                         want_.insert(here, fresh.begin(), fresh.end()));
        case 4:
            return agree(got_.insert(there, own_first, own_last, queue), want_.insert(here, own.begin(), own.end()));
        case 5: return agree(got_.emplace(there), want_.emplace(here));
        case 6:
            return agree(got_.erase(own_first, own_last, queue),
                         want_.erase(want_.begin() + first, want_.begin() + last));
        case 7: return at < size ? agree(got_.erase(there, queue), want_.erase(here)) : void();
        case 8: return got_.push_back(value, queue), want_.push_back(value);
        case 9: return size > 0 ? (got_.pop_back(), want_.pop_back()) : void();
        case 10: return got_.assign(count, value, queue), want_.assign(count, value);
        case 11: return got_.assign(fresh.begin(), fresh.end(), queue), want_.assign(fresh.begin(), fresh.end());
        case 12: return got_.assign(own_first, own_last, queue), want_.assign(own.begin(), own.end());
        case 13: return got_.resize(count + own.size(), queue), want_.resize(count + own.size());
        case 14: return got_.resize(count + own.size(), value, queue), want_.resize(count + own.size(), value);
        case 15: return got_.reserve(want_.size() + count, queue);
        case 16: return count == 0 ? (got_.clear(), want_.clear()) : void();
        default: got_.shrink_to_fit(queue); BOOST_TEST(got_.capacity() == want_.size());
        }
    }

    std::mt19937_64 engine_;
    std::vector<rill::command_queue> queues_{rill::system::default_queue(),
                                             {rill::system::default_context(), rill::system::default_device()}};
    Vector got_;
    std::vector<type> want_;
};

template <class Vector>
auto holds(const Vector& got, const std::vector<int>& want) {
    return same(rill::to_host(got), want);
}

/// Gives `Extra` elements more than it is asked for.
template <int Extra>
struct inexact_allocator : rill::buffer_allocator<int> {
    using buffer_allocator::buffer_allocator;
    rill::buffer allocate(std::size_t count) const {
        return buffer_allocator::allocate(count + static_cast<std::size_t>(Extra));
    }
};

} // namespace modifier_support

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(vector_modifiers)

using namespace modifier_support;

static_assert(std::random_access_iterator<rill::vector<int>::reverse_iterator>);
static_assert(std::convertible_to<rill::vector<int>::reverse_iterator, rill::vector<int>::const_reverse_iterator>);
static_assert(!rill::device_output_iterator<rill::vector<int>::const_reverse_iterator>);
static_assert(!rill::device_allocator<rill::buffer_allocator<float>, int> &&
              !rill::device_allocator<std::allocator<int>, int>);

BOOST_AUTO_TEST_CASE(random_changes_follow_the_standard_vector) {
    twins<rill::vector<int>>(1).run(1500);
    twins<rill::vector<tag, rill::pinned_allocator<tag>>>(2).run(1500);
}

BOOST_AUTO_TEST_CASE(elements_come_from_lists_arguments_and_the_vector_itself) {
    rill::vector<int> numbers;
    numbers = {1, 2};
    numbers.insert(numbers.begin() + 1, {3, 4});
    numbers.insert(numbers.begin(), numbers.back());
    numbers.push_back(numbers[1]);
    numbers.emplace_back(5) = 6;
    numbers.append_range(std::list<short>{7});
    BOOST_TEST(holds(numbers, {2, 1, 3, 4, 2, 1, 6, 7}));

    rill::vector<std::pair<int, char>> pairs;
    pairs.emplace_back(1, 'a');
    BOOST_TEST((std::as_const(pairs)[0] == std::pair(1, 'a')));
}

BOOST_AUTO_TEST_CASE(a_view_of_the_vector_itself_is_read_before_it_changes) {
    for (const std::size_t capacity : {4, 100}) {
        const auto after = [&](const auto& change) {
            rill::vector<int> numbers{1, 2, 3, 4};
            numbers.reserve(capacity);
            change(numbers);
            return numbers;
        };
        const auto even = views::filter(rill::_1 % 2 == 0);
        BOOST_TEST(holds(after([](auto& v) { v.insert(v.begin(), v.rbegin(), v.rend()); }), {4, 3, 2, 1, 1, 2, 3, 4}));
        BOOST_TEST(holds(after([](auto& v) { v.insert(v.end(), v.rbegin(), v.rend()); }), {1, 2, 3, 4, 4, 3, 2, 1}));
        BOOST_TEST(holds(after([](auto& v) { v.assign(v.rbegin(), v.rend()); }), {4, 3, 2, 1}));
        BOOST_TEST(holds(after([&](auto& v) { v.insert_range(v.begin() + 1, v | even); }), {1, 2, 4, 2, 3, 4}));
        BOOST_TEST(holds(after([&](auto& v) { v.append_range(v | even); }), {1, 2, 3, 4, 2, 4}));
        BOOST_TEST(holds(after([&](auto& v) { v.assign_range(v | even); }), {2, 4}));
    }
}

BOOST_AUTO_TEST_CASE(growing_by_one_moves_each_element_a_few_times) {
    rill::vector<int> numbers;
    std::size_t moved = 0;
    for (int i = 0; i < 2000; ++i) {
        if (numbers.size() == numbers.capacity()) moved += numbers.size();
        if (i % 2) numbers.push_back(i);
        else numbers.resize(numbers.size() + 1);
    }
    BOOST_TEST(moved < 4 * numbers.size());
    BOOST_TEST(numbers.capacity() < 2 * numbers.size());
}

BOOST_AUTO_TEST_CASE(growth_past_the_limit_leaves_the_contents) {
    rill::vector<int> numbers{1, 2, 3};
    BOOST_TEST(numbers.max_size() == rill::system::default_device().max_memory_alloc_size() / sizeof(int));
    const std::string_view too_large = "do not fit one buffer";
    for (const std::size_t size : {numbers.max_size() + 1, SIZE_MAX / 4 + 2, SIZE_MAX - 1, SIZE_MAX}) {
        BOOST_TEST(refuses(too_large, [&] { numbers.resize(size); }));
        BOOST_TEST(refuses(too_large, [&] { numbers.reserve(size); }));
        BOOST_TEST(refuses(too_large, [&] { numbers.assign(size, 7); }));
        BOOST_TEST(refuses(too_large, [&] { numbers.insert(numbers.begin(), size, 7); }));
    }
    BOOST_TEST(refuses(too_large, [&] { numbers.append_range(views::repeat(7, numbers.max_size() - 2)); }));
    BOOST_TEST(refuses("never ends", [&] { numbers.append_range(views::repeat(7)); }));
    BOOST_TEST(holds(numbers, {1, 2, 3}));
}

BOOST_AUTO_TEST_CASE(bad_positions_are_refused) {
    rill::vector<int> numbers{1, 2}, other{1, 2, 3};
    const auto stale = numbers.begin();
    numbers.push_back(3);
    BOOST_TEST(refuses("not an iterator of this vector", [&] { numbers.insert(stale, 0); }));
    BOOST_TEST(refuses("not an iterator of this vector", [&] { numbers.erase(numbers.begin(), other.end()); }));
    BOOST_TEST(refuses("at 4, outside the vector of 3", [&] { numbers.erase(numbers.end()); }));
    BOOST_TEST(refuses("at -1, outside", [&] { numbers.insert(numbers.begin() - 1, 0); }));
    BOOST_TEST(refuses("first is at 3, after last at 0", [&] { numbers.erase(numbers.end(), numbers.begin()); }));
    BOOST_TEST(refuses("empty vector", [] { rill::vector<int>().pop_back(); }));
    BOOST_TEST(holds(numbers, {1, 2, 3}));
}

BOOST_AUTO_TEST_CASE(a_vector_stays_in_its_context) {
    const rill::context other(rill::system::default_device());
    rill::vector<int> there(other), here{9};
    there = {1, 2, 3};
    BOOST_TEST(refuses("one OpenCL context", [&] { there.insert_range(there.begin(), here); }));
    BOOST_TEST(refuses("one OpenCL context", [&] { there.assign_range(here); }));
    BOOST_TEST(refuses("one OpenCL context", [&] { there.erase(there.begin(), rill::system::default_queue()); }));
    BOOST_TEST(holds(there, {1, 2, 3}));

    there.clear();
    there.shrink_to_fit();
    BOOST_TEST(!there.get_buffer());
    there.push_back(4);
    BOOST_TEST((there.get_buffer().get_context() == other && there.get_allocator().get_context() == other));
    BOOST_TEST((there.default_queue() == rill::system::default_queue(other)));
}

BOOST_AUTO_TEST_CASE(all_memory_comes_from_the_allocator) {
    using pinned = rill::vector<int, rill::pinned_allocator<int>>;
    const auto is_pinned = [](const auto& v) {
        return (v.get_buffer().get_memory_flags() & CL_MEM_ALLOC_HOST_PTR) != 0;
    };
    pinned grown(rill::vector<int>{1});
    grown.push_back(2);
    BOOST_TEST((is_pinned(grown) && is_pinned(pinned(grown))));
    BOOST_TEST(holds(grown, {1, 2}));

    using roomy = rill::vector<int, inexact_allocator<5>>;
    roomy spare(grown);
    BOOST_TEST((spare.capacity() == 7 && roomy(spare).capacity() == 7 && rill::vector<int>(spare).capacity() == 2));
    spare.reserve(100);
    BOOST_TEST(spare.capacity() == 105U);
    BOOST_TEST(
        refuses("gave 8 bytes when it was asked for 12", [] { return rill::vector<int, inexact_allocator<-1>>(3); }));
    BOOST_TEST(refuses("do not fit", [&] { return grown.get_allocator().allocate(SIZE_MAX / 4 + 2); }));
}

BOOST_AUTO_TEST_CASE(reverse_iterators_reach_elements_of_any_type) {
    rill::vector<tag> tags{tag(1), tag(2), tag(3)};
    *tags.rbegin() = tag(4);
    BOOST_TEST((std::vector<tag>(tags.crbegin(), tags.crend()) == std::vector{tag(4), tag(2), tag(1)}));
    BOOST_TEST((tags.crend() - tags.rbegin() == 3));
    BOOST_TEST(refuses("no element 3", [&] { return *tags.crend(); }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(vector_modifiers)

using namespace modifier_support;

BOOST_AUTO_TEST_CASE(algorithms_take_reverse_iterators) {
    for (const std::size_t size : {0, 1, 20'001}) {
        auto want = random_values<int>(size, -99, 99);
        rill::vector<int> got(want);
        rill::inclusive_scan(got.crbegin(), got.crend(), got.rbegin());
        std::inclusive_scan(want.crbegin(), want.crend(), want.rbegin());
        BOOST_TEST(holds(got, want));
    }
}

BOOST_AUTO_TEST_CASE(a_large_vector_takes_in_a_part_of_itself) {
    auto want = random_values<int>(1'500'000, -999, 999);
    rill::vector<int> got(want);
    for (const bool has_room : {false, true}) {
        BOOST_TEST((got.capacity() >= got.size() + 1'200'000) == has_room);
        const std::vector<int> part(want.begin() + 4, want.begin() + 1'200'004);
        got.insert(got.begin() + 101, got.begin() + 4, got.begin() + 1'200'004);
        want.insert(want.begin() + 101, part.begin(), part.end());
        BOOST_TEST(holds(got, want));
        got.erase(got.begin() + 8, got.begin() + 1'200'008);
        want.erase(want.begin() + 8, want.begin() + 1'200'008);
        BOOST_TEST(holds(got, want));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
