// The entry point of the test programs. In rill_tests, every case belongs in the top-level suite `host`, `device` or
// `checked`.
#define BOOST_TEST_MODULE rill
#include <boost/test/unit_test.hpp>
