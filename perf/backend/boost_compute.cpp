// The system's Boost.Compute, in a context of its own on Rill's device.
#include "backend/backends.hpp"
#include "cases.hpp"
#include "harness/column.hpp"
#include "sorting_cases.hpp"

#include <boost/compute/algorithm.hpp>
#include <boost/compute/algorithm/transform_if.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/core.hpp>
#include <boost/compute/iterator/zip_iterator.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/compute/types/struct.hpp>

BOOST_COMPUTE_ADAPT_STRUCT(record, record, (a, b, c, d))

namespace perf {
namespace {

namespace bc = boost::compute;

struct boost_platform {
    template <class T>
    using vector = bc::vector<T>;
    static constexpr bool is_host = false;

    template <class T>
    auto allocate(std::size_t n) {
        return std::make_shared<vector<T>>(n, queue.get_context());
    }

    template <class T>
    void upload(const T* host, vector<T>& to) {
        queue.enqueue_write_buffer(to.get_buffer(), 0, to.size() * sizeof(T), host);
    }

    template <class T>
    void download(vector<T>& from, std::size_t n, T* host) {
        if (n > 0) queue.enqueue_read_buffer(from.get_buffer(), 0, n * sizeof(T), host);
    }

    template <class T>
    void copy(vector<T>& from, vector<T>& to) {
        queue.enqueue_copy_buffer(from.get_buffer(), to.get_buffer(), 0, 0, from.size() * sizeof(T));
    }

    template <class T>
    void fill_bytes(vector<T>& to, unsigned char byte) {
        queue.enqueue_fill_buffer(to.get_buffer(), &byte, 1, 0, to.size() * sizeof(T));
    }

    void finish() { queue.finish(); }

    bc::command_queue queue;
};

BOOST_COMPUTE_FUNCTION(word, affine_in_c, (word x), { return 3 * x + 1; });
BOOST_COMPUTE_FUNCTION(bool, is_even_in_c, (word x), { return (x & 1) == 0; });
BOOST_COMPUTE_FUNCTION(bool, by_a_then_b_in_c, (record x, record y),
                       { return x.a < y.a || (x.a == y.a && x.b < y.b); });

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

} // namespace

void add_boost_compute(roster& contenders, cl_device_id id) {
    const bc::device device(id);
    bc::command_queue q(bc::context(device), device);

    column c(contenders, "Boost.Compute", boost_platform{q});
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

    // Its nth_element is left out, since one call builds dozens of programs.
    const auto sort = [q](auto& keys) mutable { bc::sort(keys.begin(), keys.end(), q); };
    c.add(cases::sort, sort);
    c.add(cases::sort_by_key,
          [q](auto& keys, auto& values) mutable { bc::sort_by_key(keys.begin(), keys.end(), values.begin(), q); });
    c.add(cases::sort_64_bit, sort);
    c.add(cases::sort_short_keys, sort);
    c.add(cases::sort_structs, [q](auto& rows) mutable { bc::sort(rows.begin(), rows.end(), by_a_then_b_in_c, q); });
    c.add(cases::merge, [q](auto& in, auto& out) mutable {
        return bc::merge(in.begin(), middle_of(in), middle_of(in), in.end(), out.begin(), q);
    });
}

} // namespace perf
