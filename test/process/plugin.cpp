// A shared library that is built with hidden visibility and loaded at run time.
#include <rill/algorithm/reduce.hpp>
#include <rill/container/vector.hpp>
#include <rill/range/transform.hpp>

/// Appends a vector of the library's own to the caller's, and gives the sum of the absolute values.
extern "C" [[gnu::visibility("default")]] int append_and_sum(rill::vector<int>& numbers) {
    numbers.append_range(rill::vector<int>{10, 20});
    return rill::reduce(numbers | rill::views::transform([](auto x) { return x > 0 ? x : -x; }));
}
