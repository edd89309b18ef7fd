// Programs of many calls, and the ways in which each library runs them.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace perf::programs {

// Each member returns with the device idle. Only `run` is timed.
struct entrant {
    std::string name;
    std::function<void()> reset, run;
    std::function<double()> result;
    double tolerance = 0; // as a share of the result. Another library rounds differently
};

using entrants = std::vector<entrant>;

inline constexpr int steps = 100;

// From x = 0, each step is `x += r / (1 + dot(x, r))`. The result is the sum of x.
struct updates {
    std::vector<float> r;
};

// Conjugate gradients for b = 1, from x = 0. The result is the sum of x.
struct gradients {
    std::vector<int> offsets, columns;
    std::vector<float> values;
};

// Of the rows whose amount is below `limit`, sum the amounts by key. The result is the sum of the ten largest sums and
// their keys, on the host. Of equal sums, the lower key comes first.
struct query {
    static constexpr int limit = 10'000, most_amount = 100 * limit, key_count = 4096, best = 10;
    std::vector<int> keys, amounts;
};

// Map, sort and sum the first `count` elements of `capacity`.
struct few_of_many {
    std::size_t count, capacity;
};

entrants with_rill(const updates& job);
entrants with_rill(const gradients& job);
entrants with_rill(const query& job);
entrants with_rill(const few_of_many& job);

entrants with_cuda(const updates& job);
entrants with_cuda(const gradients& job);
entrants with_cuda(const query& job);

} // namespace perf::programs
