// The standard library, on one core and on all of them.
#include "backend/backends.hpp"
#include "cases.hpp"
#include "harness/column.hpp"

#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/iterator_adaptor.hpp>

#include <algorithm>
#include <cstring>
#include <execution>
#include <numeric>

namespace perf {
namespace {

// Unlike std::vector it leaves its pages untouched, so that all cores share the cost of faulting them in.
template <class T>
class host_array {
public:
    explicit host_array(std::size_t size) : data_(std::make_unique_for_overwrite<T[]>(size)), size_(size) {}

    T* begin() const { return data_.get(); }
    T* end() const { return begin() + size_; }
    std::size_t size() const { return size_; }

private:
    std::unique_ptr<T[]> data_;
    std::size_t size_;
};

struct host_platform {
    template <class T>
    using vector = host_array<T>;
    static constexpr bool is_host = true;

    template <class T>
    static auto allocate(std::size_t n) {
        return std::make_shared<vector<T>>(n);
    }

    template <class T>
    static void upload(const T* host, vector<T>& to) {
        std::copy_n(std::execution::par, host, to.size(), to.begin());
    }

    template <class T>
    static void copy(vector<T>& from, vector<T>& to) {
        upload(from.begin(), to);
    }

    template <class T>
    static void fill_bytes(vector<T>& to, unsigned char byte) {
        for_each_chunk(to.size(), [&](std::size_t first, std::size_t last) {
            std::memset(to.begin() + first, byte, (last - first) * sizeof(T));
        });
    }

    static void finish() {}
};

template <class T>
using counter = boost::counting_iterator<T, std::random_access_iterator_tag, std::ptrdiff_t>;

struct affine_slot {
    word* place;

    void operator=(word x) const { *place = affine(x); }
};

// Turns std::copy_if into a one-pass transform_if. It must be random access, or the parallel policy runs serially.
struct affine_writer
    : boost::iterator_adaptor<affine_writer, word*, word, std::random_access_iterator_tag, affine_slot> {
    explicit affine_writer(word* place = nullptr) : iterator_adaptor(place) {}

    affine_slot dereference() const { return {base()}; }
};

template <const auto& policy>
void add_std(roster& contenders, const char* heading) {
    column c(contenders, heading, host_platform{});
    c.add(cases::copy, [](auto& in, auto& out) { return std::copy(policy, in.begin(), in.end(), out.begin()); });
    c.add(cases::transform,
          [](auto& in, auto& out) { return std::transform(policy, in.begin(), in.end(), out.begin(), affine); });
    c.add(cases::fill, [](auto& out) { std::fill(policy, out.begin(), out.end(), fill_value); });
    // std::iota takes no policy.
    c.add(cases::iota,
          [](auto& out) { return std::copy_n(policy, counter<word>(first_index), out.size(), out.begin()); });
    c.add(cases::reverse_copy,
          [](auto& in, auto& out) { return std::reverse_copy(policy, in.begin(), in.end(), out.begin()); });
    // Nor does std::accumulate, but on integers std::reduce gives the same answer.
    c.add(cases::accumulate, [](auto& in) { return std::reduce(policy, in.begin(), in.end()); });
    c.add(cases::reduce, [](auto& in) { return std::reduce(policy, in.begin(), in.end()); });
    c.add(cases::count_if, [](auto& in) { return std::count_if(policy, in.begin(), in.end(), is_even); });
    c.add(cases::exclusive_scan, [](auto& in, auto& out) {
        return std::exclusive_scan(policy, in.begin(), in.end(), out.begin(), scan_start);
    });
    c.add(cases::inclusive_scan,
          [](auto& in, auto& out) { return std::inclusive_scan(policy, in.begin(), in.end(), out.begin()); });
    c.add(cases::copy_if,
          [](auto& in, auto& out) { return std::copy_if(policy, in.begin(), in.end(), out.begin(), is_even); });
    c.add(cases::transform_if, [](auto& in, auto& out) {
        return std::copy_if(policy, in.begin(), in.end(), affine_writer(out.begin()), is_even).base();
    });
    c.add(cases::query6, [](auto& days, auto&... others) {
        auto revenue = [day = days.begin(), ... other = others.begin()](std::size_t i) {
            return q6::revenue(day[i], other[i]...);
        };
        return std::transform_reduce(policy, counter<std::size_t>(0), counter<std::size_t>(days.size()),
                                     std::int64_t{0}, std::plus<>{}, revenue);
    });
}

} // namespace

void add_std_sequential(roster& contenders) { add_std<std::execution::seq>(contenders, "std"); }

void add_std_parallel(roster& contenders) { add_std<std::execution::par_unseq>(contenders, "par_unseq"); }

} // namespace perf
