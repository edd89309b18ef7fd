// The standard library's Mersenne Twister and shuffle. Neither has a parallel form.
#include "backend/std.hpp"
#include "cases.hpp"

#include <random>

namespace perf {
namespace {

// NOLINTBEGIN(cert-msc51-cpp): each call must do the same work
void add(roster& contenders) {
    column c(contenders, "std", host_platform{});
    c.add(cases::mt19937, [](auto& out) { std::generate(out.begin(), out.end(), std::mt19937(random_seed)); });

    column shuffles(contenders, "std", unshuffling<host_platform>{}, host_shuffle_limit);
    shuffles.add(cases::shuffle,
                 [](auto& rows) { std::shuffle(rows.begin(), rows.end(), std::mt19937_64(random_seed)); });
}
// NOLINTEND(cert-msc51-cpp)

const entry entered("std", add);

} // namespace
} // namespace perf
