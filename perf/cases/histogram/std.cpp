// The standard library has no histogram, so these are plain loops, with their numbers known to the compiler.
#include "backend/std.hpp"
#include "cases.hpp"

namespace perf {
namespace {

void add(roster& contenders) {
    column c(contenders, "std", host_platform{});
    cases::for_each_even_histogram([&]<class Case>(const Case& each) {
        c.add(each, [](auto& in, auto& out) {
            using wide = std::common_type_t<decltype(Case::high), std::size_t>;
            const auto bins = static_cast<wide>(Case::bins(in.size()));
            word* const end = std::fill_n(out.begin(), Case::bins(in.size()), 0);
            for (const auto x : in)
                if (+x >= Case::low && +x < Case::high)
                    ++out.begin()[static_cast<word>(static_cast<wide>(x) * bins / static_cast<wide>(Case::high))];
            return end;
        });
    });
    c.add(cases::histogram_edges, [](auto& in, auto& edges, auto& out) {
        word* const end = std::fill_n(out.begin(), edges.size() - 1, 0);
        for (const auto x : in) {
            const auto* const above = std::upper_bound(edges.begin(), edges.end(), x);
            if (above != edges.begin() && above != edges.end()) ++out.begin()[above - edges.begin() - 1];
        }
        return end;
    });
    cases::for_each_reduce_by_index([&]<class Case>(const Case& each) {
        c.add(each, [](auto& keys, auto& values, auto& out) {
            const std::size_t bins = Case::bins(keys.size());
            auto* const end = std::fill_n(out.begin(), bins, Case::zero);
            for (std::size_t i = 0; i < keys.size(); ++i)
                if (keys.begin()[i] < bins) out.begin()[keys.begin()[i]] += values.begin()[i];
            return end;
        });
    });
}

const entry entered("std", add);

} // namespace
} // namespace perf
