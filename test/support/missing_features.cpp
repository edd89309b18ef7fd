// Ends a test case with a message instead of a failure, if Rill refuses a call because the device lacks double
// precision or 64-bit atomics.
#include "support.hpp"

#include <boost/test/unit_test_monitor.hpp>

namespace {

void skip_or_rethrow(const rill::error& refusal) {
    const rill::detail::device_traits traits = rill::detail::traits_of(rill::system::default_device());
    for (const auto& [is_lacking, feature] :
         {std::pair(!traits.has_double, "double precision"), std::pair(!traits.has_long_atomics, "64-bit atomics")}) {
        if (!is_lacking ||
            std::string_view(refusal.what()).find(std::string("has no ") + feature) == std::string_view::npos)
            continue;
        std::cout << "Skipped the rest of " << boost::unit_test::framework::current_test_case().full_name()
                  << ", which needs " << feature << '\n';
        return;
    }
    throw refusal;
}

struct skips_missing_features {
    skips_missing_features() {
        boost::unit_test::unit_test_monitor.register_exception_translator<rill::error>(&skip_or_rethrow);
    }
};

} // namespace

BOOST_TEST_GLOBAL_FIXTURE(skips_missing_features);
