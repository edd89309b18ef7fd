// Rill's random numbers and shuffle.
#include "backend/rill.hpp"
#include "cases.hpp"

namespace perf {
namespace {

void add(roster& contenders) {
    column c(contenders, rill_column, rill_platform{});
    c.add(cases::philox, [](auto& out) { rill::philox4x32(random_seed).generate(out); });
    c.add(cases::normal,
          [](auto& out) { rill::normal_distribution<float>().generate(out, rill::philox4x32(random_seed)); });
    c.add(cases::mt19937, [engine = rill::mt19937()](auto& out) mutable {
        engine.seed(random_seed);
        engine.generate(out);
    });

    column shuffles(contenders, rill_column, unshuffling<rill_platform>{});
    shuffles.add(cases::shuffle, [](auto& rows) { rill::shuffle(rows, random_seed); });
}

const entry entered("rill", add);

} // namespace
} // namespace perf
