// Boost.Compute's maps, folds and compactions.
#include "backend/boost_compute.hpp"
#include "cases.hpp"

#include <boost/compute/algorithm.hpp>
#include <boost/compute/algorithm/transform_if.hpp>
#include <boost/compute/iterator/zip_iterator.hpp>

namespace perf {
namespace {

BOOST_COMPUTE_FUNCTION(word, affine_in_c, (word x), { return 3 * x + 1; });
BOOST_COMPUTE_FUNCTION(bool, is_even_in_c, (word x), { return (x & 1) == 0; });

using lineitem = boost::tuple<int, int, int, int>;

bc::function<bc::long_(lineitem)> make_revenue() {
    BOOST_COMPUTE_FUNCTION(bc::long_, revenue, (lineitem row), {
        const int day = boost_tuple_get(row, 0);
        const int discount = boost_tuple_get(row, 1);
        const bool matches = day >= FIRST_DAY && day < END_DAY && discount >= MIN_DISCOUNT &&
                             discount <= MAX_DISCOUNT && boost_tuple_get(row, 2) < END_QUANTITY;
        return matches ? (long)boost_tuple_get(row, 3) * discount : 0;
    });
    revenue.define("FIRST_DAY", std::to_string(q6::first_day));
    revenue.define("END_DAY", std::to_string(q6::end_day));
    revenue.define("MIN_DISCOUNT", std::to_string(q6::min_discount));
    revenue.define("MAX_DISCOUNT", std::to_string(q6::max_discount));
    revenue.define("END_QUANTITY", std::to_string(q6::end_quantity));
    return revenue;
}

void add_basic(roster& contenders) {
    bc::command_queue q = boost_queue();
    column c(contenders, boost_column, boost_platform{q});
    c.add(cases::copy, [q](auto& in, auto& out) mutable { return bc::copy(in.begin(), in.end(), out.begin(), q); });
    c.add(cases::transform, [q](auto& in, auto& out) mutable {
        return bc::transform(in.begin(), in.end(), out.begin(), affine_in_c, q);
    });
    c.add(cases::fill, [q](auto& out) mutable { bc::fill(out.begin(), out.end(), fill_value, q); });
    c.add(cases::iota, [q](auto& out) mutable { bc::iota(out.begin(), out.end(), first_index, q); });
    c.add(cases::reverse_copy,
          [q](auto& in, auto& out) mutable { return bc::reverse_copy(in.begin(), in.end(), out.begin(), q); });
    // Any other initial value makes it fall back to a single work-item.
    c.add(cases::accumulate, [q](auto& in) mutable { return bc::accumulate(in.begin(), in.end(), word{0}, q); });
    c.add(cases::reduce, [q](auto& in) mutable {
        float sum = 0;
        bc::reduce(in.begin(), in.end(), &sum, q);
        return sum;
    });
    c.add(cases::count_if, [q](auto& in) mutable { return bc::count_if(in.begin(), in.end(), is_even_in_c, q); });
    c.add(cases::exclusive_scan, [q](auto& in, auto& out) mutable {
        return bc::exclusive_scan(in.begin(), in.end(), out.begin(), scan_start, q);
    });
    c.add(cases::inclusive_scan,
          [q](auto& in, auto& out) mutable { return bc::inclusive_scan(in.begin(), in.end(), out.begin(), q); });
    c.add(cases::copy_if,
          [q](auto& in, auto& out) mutable { return bc::copy_if(in.begin(), in.end(), out.begin(), is_even_in_c, q); });
    c.add(cases::transform_if, [q](auto& in, auto& out) mutable {
        return bc::transform_if(in.begin(), in.end(), out.begin(), affine_in_c, is_even_in_c, q);
    });
    c.add(cases::query6, [q, revenue = make_revenue()](auto&... columns) mutable {
        bc::long_ sum = 0;
        bc::transform_reduce(bc::make_zip_iterator(boost::make_tuple(columns.begin()...)),
                             bc::make_zip_iterator(boost::make_tuple(columns.end()...)), &sum, revenue,
                             bc::plus<bc::long_>(), q);
        return sum;
    });
}

const entry basic_entered(boost_backend, add_basic);

} // namespace
} // namespace perf
