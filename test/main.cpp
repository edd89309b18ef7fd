// The entry point of the test binary. Every test case belongs in the top-level suite `host` or `device`.
#define BOOST_TEST_MODULE rill
#include <boost/test/unit_test.hpp>
