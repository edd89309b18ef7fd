// Boost.Compute's sorts and merges.
#include "backend/boost_compute.hpp"
#include "cases.hpp"

#include <boost/compute/algorithm.hpp>

namespace perf {
namespace {

BOOST_COMPUTE_FUNCTION(bool, by_a_then_b_in_c, (record x, record y),
                       { return x.a < y.a || (x.a == y.a && x.b < y.b); });

void add_sorting(roster& contenders) {
    bc::command_queue q = boost_queue();
    column c(contenders, boost_column, boost_platform{q});
    // Its nth_element is left out, since one call builds dozens of programs.
    const auto sort = [q](auto& keys) mutable { bc::sort(keys.begin(), keys.end(), q); };
    c.add(cases::sort, sort);
    c.add(cases::sort_by_key,
          [q](auto& keys, auto& values) mutable { bc::sort_by_key(keys.begin(), keys.end(), values.begin(), q); });
    c.add(cases::sort_short_keys, sort);
    c.add(cases::sort_structs, [q](auto& rows) mutable { bc::sort(rows.begin(), rows.end(), by_a_then_b_in_c, q); });
    c.add(cases::merge, [q](auto& in, auto& out) mutable {
        return bc::merge(in.begin(), middle_of(in), middle_of(in), in.end(), out.begin(), q);
    });
}

const entry sorting_entered(boost_backend, add_sorting);

} // namespace
} // namespace perf
