// Compactions that write over what they read, as they do on NVIDIA's GPUs.
#include "../support/agreement.hpp"

#include <rill/engine/retuned.hpp>

namespace in_place_tests {

using support::random_values;
using support::same;

struct packing_in_place {
    rill::detail::retuned tuned{[](rill::detail::tuning& all) { all.packs_in_place_anywhere = true; }};
};

boost::test_tools::assertion_result can_pack_in_place(boost::unit_test::test_unit_id id) {
    return support::needs(support::default_traits().orders_stores_between_groups(), "groups that order stores", id);
}

BOOST_AUTO_TEST_SUITE(device)
BOOST_FIXTURE_TEST_SUITE(removing_in_place, packing_in_place, *boost::unit_test::precondition(can_pack_in_place))

BOOST_AUTO_TEST_CASE(keys_and_values_move_up_and_the_rest_stays) {
    const std::size_t size = support::default_traits().is_gpu ? 8 * support::many_tiles : 50'003;
    for (const std::size_t intact : {std::size_t{0}, size / 2, size}) {
        for (const int keys_between : {1, 2, 5000}) {
            BOOST_TEST_INFO_SCOPE("one in " << keys_between << " repeats, from " << intact << " on");
            auto keys = random_values<int>(size, 1, keys_between), values = random_values<int>(size, 0, 1 << 30);
            std::iota(keys.begin(), keys.begin() + static_cast<std::ptrdiff_t>(intact), 9999);
            rill::vector device_keys(keys), device_values(values);
            const auto ends = rill::unique_by_key(device_keys, device_values.begin());

            std::size_t count = 1;
            for (std::size_t i = 1; i < size; ++i)
                if (keys[i] != keys[count - 1]) keys[count] = keys[i], values[count++] = values[i];
            BOOST_TEST(std::cmp_equal(ends.first - device_keys.begin(), count));
            BOOST_TEST(same(rill::to_host(device_keys), keys));
            BOOST_TEST(same(rill::to_host(device_values), values));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_predicate_that_fails_loses_nothing) {
    const std::vector host{4, 2, 0, 5, 1};
    rill::vector data(host);
    BOOST_TEST(support::refuses("divided by zero", [&] { rill::remove_if(data, 10 / rill::_1 > 2); }));
    BOOST_TEST(same(rill::to_host(data), host));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace in_place_tests
