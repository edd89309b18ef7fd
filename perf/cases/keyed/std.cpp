// A parallel loop over the needles. The standard library has nothing like the other cases.
#include "backend/std.hpp"
#include "cases.hpp"

namespace perf {
namespace {

struct parallel {
    static word* lower_bound(const word* hay, const word* end, const word* first, const word* last, word* out) {
        return std::transform(std::execution::par_unseq, first, last, out,
                              [=](word x) { return static_cast<word>(std::lower_bound(hay, end, x) - hay); });
    }
};

const entry entered("par", [](roster& contenders) {
    column c(contenders, "par_unseq", host_platform{});
    enter_keyed<parallel, doubled_words, needles, output<word>>(
        c, "lower_bound", [](auto l, auto& hay, auto& sought, auto& to) {
            return l.lower_bound(PERF_ALL(hay), PERF_ALL(sought), to.begin());
        });
});

} // namespace
} // namespace perf
