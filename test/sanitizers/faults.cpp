// Each allocation, build and enqueue of a call fails in turn. The call throws, nothing leaks, and no element is lost.
#include "../support/driver_layer.hpp"
#include "../support/support.hpp"
#include "../tour/tour.hpp"

namespace fault_tests {

using layer::call;
using rill::system;
using support::same;
namespace views = rill::views;

/// A status that the driver never gives by itself, and after which Rill does not retry.
constexpr cl_int injected = CL_COMPILER_NOT_AVAILABLE;

/// Fails each driver call of one kind in turn, and gives the number of faults. It calls `attempt(strike)` for each
/// fault, and a last time in which none is left. `strike(work)` runs `work` with that fault armed, and gives whether it
/// threw.
std::size_t for_each_fault(call kind, const auto& attempt) {
    std::size_t faults = 0;
    bool has_struck = true;
    while (has_struck) {
        if (kind == call::allocation) rill::detail::context_state::of(system::default_context())->scratch().clear();
        attempt([&](const auto& work) {
            // What has been built is kept, so the next build to fail is the second.
            const layer::fault fault(kind, kind == call::build ? std::min<std::size_t>(faults, 1) : faults, injected);
            bool threw = false;
            try {
                work();
            } catch (const rill::opencl_error& failure) {
                threw = true;
                BOOST_TEST_REQUIRE(failure.error_code() == injected, failure.what());
            }
            has_struck = fault.has_struck();
            return threw;
        });
        faults += has_struck;
    }
    return faults;
}

/// Asserts at its end that every OpenCL object made meanwhile has been released.
struct leak_check {
    rill::detail::retuned tuned{tour::divide_finely};

    leak_check() {
        system::trim();
        objects = layer::live_objects();
    }

    void teardown() const {
        system::trim();
        BOOST_TEST(layer::live_objects() == objects);
    }

    const rill::context& context = system::default_context();
    std::size_t objects = 0;
};

rill::command_queue out_of_order_queue() {
    const auto offered = system::default_device().get_info<std::uint64_t>(CL_DEVICE_QUEUE_PROPERTIES);
    return {system::default_context(), system::default_device(),
            offered & rill::command_queue::enable_out_of_order_execution};
}

/// Makes `change(vector, queue)` fail in every way, on a queue that must first wait for another. If it throws,
/// `is_kept(before, after)` must hold. If not, the vector must be as it is after a call without faults.
template <class T>
void check_failures(const std::vector<T>& before, const auto& is_kept, const auto& change) {
    const rill::command_queue queue = out_of_order_queue();
    std::vector<std::vector<T>> results;
    std::size_t faults = 0;
    for (const call kind : {call::build, call::allocation, call::enqueue}) {
        faults += for_each_fault(kind, [&](const auto& strike) {
            rill::vector<T> data;
            data.reserve(before.size() + 1);
            data.assign_range(before);
            const bool threw = strike([&] { change(data, queue); });
            if (threw) BOOST_TEST_REQUIRE(is_kept(before, rill::to_host(data)));
            else results.push_back(rill::to_host(data));
        });
    }
    BOOST_TEST(faults > 1U);
    for (const auto& each : results) BOOST_TEST(same(each, results.back()));
}

const auto is_unchanged = [](const auto& before, const auto& after) { return before == after; };

const auto is_rearranged = [](auto before, auto after) {
    std::ranges::sort(before);
    std::ranges::sort(after);
    return before == after;
};

using words = rill::vector<std::uint32_t>;

template <class T = std::uint32_t>
std::vector<T> numbers(std::size_t size) {
    return support::random_values<T>(size, 0, 1 << 17);
}

BOOST_FIXTURE_TEST_SUITE(faults, leak_check)

BOOST_AUTO_TEST_CASE(every_engine_throws_and_then_works) {
    for (const tour::stop& each : tour::stops()) {
        BOOST_TEST_CONTEXT(each.name) {
            for (const call kind : {call::build, call::allocation, call::enqueue}) {
                std::size_t errors = 0;
                const auto visit = [&] { each.visit(system::default_queue()); };
                const std::size_t faults = for_each_fault(kind, [&](const auto& strike) { errors += strike(visit); });
                // If the read of a checked launch's report cannot be enqueued, it is read later, and the visit gives
                // the right result.
                const bool has_checks = each.name == "histogram_of_expansion" || each.name == "set_operation" ||
                                        each.name.starts_with("segmented_reduce") || each.name.ends_with("rows");
                if (kind != call::enqueue || !has_checks) BOOST_TEST(faults == errors);
                BOOST_TEST((errors > 0 || kind == call::build)); // an earlier stop may have built its programs
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(a_vector_stays_as_it_was) {
    const std::vector<std::function<void(words&, const rill::command_queue&)>> changes{
        [](words& v, const auto& queue) { v.reserve(99, queue); },
        [](words& v, const auto& queue) { v.resize(99, queue); },
        [](words& v, const auto& queue) { v.shrink_to_fit(queue); },
        [](words& v, const auto& queue) { v.push_back(7, queue); },
        [](words& v, const auto& queue) { v.insert(v.begin() + 1, 7U, queue); },
        [](words& v, const auto& queue) { v.insert(v.begin() + 1, v.begin(), v.end(), queue); },
        [](words& v, const auto& queue) { v.erase(v.begin(), queue); },
        [](words& v, const auto& queue) { rill::remove(v, 2U, queue); },
    };
    for (const auto& change : changes) check_failures<std::uint32_t>({1, 2, 3, 4, 5, 6}, is_unchanged, change);
}

BOOST_AUTO_TEST_CASE(an_algorithm_that_works_in_place_keeps_every_element) {
    const auto is_odd = [](auto x) { return x % 2 == 1; };
    const auto by_high_bits = [](auto a, auto b) { return a / 16 - b / 16 >= 1U << 31; }; // takes the merge sort
    const auto check = [](const auto& before, const auto& change) { check_failures(before, is_rearranged, change); };
    check(numbers(8300), [](words& v, const auto& queue) { rill::sort(v, queue); });
    check(numbers<std::uint16_t>(8300), [](auto& v, const auto& queue) { rill::sort(v, queue); });
    check(numbers(1500), [&](words& v, const auto& queue) { rill::sort(v, by_high_bits, queue); });
    check(numbers(1500), [&](words& v, const auto& queue) { rill::partition(v, is_odd, queue); });
    check(numbers(1500), [](words& v, const auto& queue) { rill::shuffle(v, 7, queue); });
    check(numbers(rill::detail::least_selected_size),
          [](words& v, const auto& queue) { rill::nth_element(v, v.begin() + 30'000, queue); });

    const rill::detail::retuned as_long([](rill::detail::tuning& all) { all.least_long_sort = 0; });
    check(support::random_values<std::uint32_t>(2001, 0, UINT32_MAX),
          [](words& v, const auto& queue) { rill::sort(v, queue); });
}

BOOST_AUTO_TEST_CASE(keys_and_values_stay_together) {
    const auto has_same_pairs = [](const auto& before, const auto& after) {
        const auto pairs_of = [](const auto& flat) {
            std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
            for (std::size_t i = 0; i < flat.size(); i += 2) pairs.emplace_back(flat[i], flat[i + 1]);
            return pairs;
        };
        return is_rearranged(pairs_of(before), pairs_of(after));
    };
    check_failures(numbers(300), has_same_pairs, [](words& v, const auto& queue) {
        rill::sort_by_key(views::stride(v, 2), views::stride(views::drop(v, 1), 2).begin(), queue);
    });
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace fault_tests
