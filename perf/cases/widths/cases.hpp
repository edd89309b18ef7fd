// The main cases on 8-bit and 64-bit elements, and on ranges that start one element past an aligned address. Each is
// written once, for any library.
#pragma once

#include "../groups/cases.hpp"
#include "../sorting/keys.hpp"

#include <set>
#include <string>

namespace perf {

// Operands and models for elements of type T.
template <class T>
struct of_width {
    static constexpr T affine(T x) { return static_cast<T>(3 * x + 1); }

    struct numbers : input<T> {
        T operator()(std::size_t i) const { return static_cast<T>(scramble(i)); }
    };

    struct reals : input<std::conditional_t<sizeof(T) == 8, double, float>> {
        float operator()(std::size_t i) const { return floats{}(i); }
    };

    struct peaked : input<T> {
        T operator()(std::size_t i, std::size_t n) const {
            return static_cast<T>(i == n / 3 ? ~T{} : numbers{}(i) / 2);
        }
    };

    struct bits : input<T> {
        T operator()(std::size_t i) const { return numbers{}(i) % 2; }
    };

    struct keys : input<T> {
        T operator()(std::size_t i) const { return static_cast<T>(grouped_keys<4>{}(i)); }
    };

    struct differences : input<T> {
        T operator()(std::size_t i) const { return static_cast<T>(numbers{}(i + 1) - numbers{}(i)); }
    };

    static constexpr T sorted(std::size_t rank, std::size_t n) { return ascending_key<T>(rank, n); }
    static constexpr T payload(std::size_t rank, std::size_t n) { return static_cast<T>(scramble(sorted(rank, n))); }

    static bool is_even(std::size_t i) { return bits{}(i) == 0; }
    static T transformed(std::size_t i) { return affine(numbers{}(i)); }

    static outcome copy(std::size_t n) { return tabulated(n, numbers{}); }
    static outcome transform(std::size_t n) { return tabulated(n, transformed); }
    static outcome accumulate(std::size_t n) { return number(total<T>(n, numbers{})); }
    static outcome reduce(std::size_t n) { return number(total<double>(n, floats{})); }
    static outcome count_if(std::size_t n) { return number(total<std::size_t>(n, is_even)); }
    static outcome max_element(std::size_t n) { return number(n / 3); }
    static outcome transform_if(std::size_t n) { return compacted(n, is_even, transformed); }

    static outcome reverse_copy(std::size_t n) {
        return tabulated(n, [n](std::size_t i) { return numbers{}(n - 1 - i); });
    }

    static outcome exclusive_scan(std::size_t n) {
        return scanned(n, numbers{}, [](std::size_t, T before) { return before; });
    }

    static outcome unique_copy(std::size_t n) {
        const auto is_new = [](std::size_t i) { return i == 0 || bits{}(i) != bits{}(i - 1); };
        return compacted(n, is_new, bits{});
    }

    static outcome reduce_by_key(std::size_t n) {
        const auto start = [n](std::size_t group) { return numbers{}(std::min(n, grouped_keys<4>::begin(group))); };
        const std::size_t groups = grouped_keys<4>{}(n - 1) + std::size_t{1};
        return join(tabulated(groups, [](std::size_t k) { return static_cast<T>(k); }),
                    tabulated(groups, [=](std::size_t k) { return static_cast<T>(start(k + 1) - start(k)); }));
    }

    static outcome sort(std::size_t n) {
        return tabulated(n, [n](std::size_t rank) { return sorted(rank, n); });
    }

    static outcome sort_by_key(std::size_t n) {
        return join(std::get<digest>(sort(n)), tabulated(n, [n](std::size_t rank) { return payload(rank, n); }));
    }
};

// `L` has the algorithms, and the function objects `affine` and `is_even`. Each range starts `Skipped` elements in.
template <class L, class T, std::size_t Skipped>
void add_width(auto& c, const std::string& suffix) {
    using w = of_width<T>;
    using in = skipping<Skipped, typename w::numbers>;
    using out = skipping<Skipped, output<T>>;
    using sorted_keys = in_place<skipping<Skipped, shuffled<w::sorted>>>;
    const auto named = [&](const char* name, outcome (*model)(std::size_t)) {
        static std::set<std::string> names;
        return case_spec{*names.insert(name + suffix).first, model};
    };
#define PERF_FIRST(vector) ((vector).begin() + Skipped)
#define PERF_RANGE(vector) PERF_FIRST(vector), (vector).end()
    c.add(case_of<in, out>(named("copy", w::copy)),
          [](auto& x, auto& y) { return L::copy(PERF_RANGE(x), PERF_FIRST(y)); });
    c.add(case_of<in, out>(named("transform", w::transform)),
          [](auto& x, auto& y) { return L::transform(PERF_RANGE(x), PERF_FIRST(y), L::affine(T{})); });
    c.add(case_of<in, out>(named("reverse_copy", w::reverse_copy)),
          [](auto& x, auto& y) { return L::reverse_copy(PERF_RANGE(x), PERF_FIRST(y)); });
    c.add(case_of<in>(named("accumulate", w::accumulate)), [](auto& x) { return L::accumulate(PERF_RANGE(x), T{}); });
    c.add(case_of<in>(named("count_if", w::count_if)),
          [](auto& x) { return L::count_if(PERF_RANGE(x), L::is_even()); });
    c.add(case_of<in, out>(named("exclusive_scan", w::exclusive_scan)),
          [](auto& x, auto& y) { return L::exclusive_scan(PERF_RANGE(x), PERF_FIRST(y), T{}); });
    c.add(case_of<in, out>(named("transform_if", w::transform_if)),
          [](auto& x, auto& y) { return L::transform_if(PERF_RANGE(x), PERF_FIRST(y), L::affine(T{}), L::is_even()); });
    c.add(case_of<skipping<Skipped, typename w::bits>, out>(named("unique_copy", w::unique_copy)),
          [](auto& x, auto& y) { return L::unique_copy(PERF_RANGE(x), PERF_FIRST(y)); });
    c.add(case_of<skipping<Skipped, typename w::keys>, skipping<Skipped, typename w::differences>, out,
                  skipping<Skipped, output<T, 1>>>(named("reduce_by_key", w::reduce_by_key)),
          [](auto& keys, auto& x, auto& heads, auto& sums) {
              return L::reduce_by_key(PERF_RANGE(keys), PERF_FIRST(x), PERF_FIRST(heads), PERF_FIRST(sums)).second;
          });
    c.add(case_of<skipping<Skipped, sorted_halves<w::sorted>>, out>(named("merge", w::sort)), [](auto& x, auto& y) {
        const auto middle = PERF_FIRST(x) + (x.end() - PERF_FIRST(x)) / 2;
        return L::merge(PERF_FIRST(x), middle, middle, x.end(), PERF_FIRST(y));
    });
    c.add(case_of<skipping<Skipped, typename w::peaked>>(named("max_element", w::max_element)),
          [](auto& x) { return L::max_element(PERF_RANGE(x)) - PERF_FIRST(x); });
    if constexpr (sizeof(T) > 1)
        c.add(case_of<skipping<Skipped, typename w::reals>>(named("reduce", w::reduce)),
              [](auto& x) { return L::reduce(PERF_RANGE(x)); });
    c.add(case_of<sorted_keys>(named("sort", w::sort)), [](auto& x) { L::sort(PERF_RANGE(x)); });
    c.add(case_of<sorted_keys, in_place<skipping<Skipped, shuffled<w::payload>>>>(named("sort_by_key", w::sort_by_key)),
          [](auto& keys, auto& x) { L::sort_by_key(PERF_RANGE(keys), PERF_FIRST(x)); });
#undef PERF_RANGE
#undef PERF_FIRST
}

template <class Library>
void add_widths(auto& c) {
    add_width<Library, std::uint8_t, 0>(c, "_8_bit");
    add_width<Library, std::uint64_t, 0>(c, "_64_bit");
    add_width<Library, word, 1>(c, "_unaligned");
}

// The algorithms that both libraries spell alike.
// clang-format off
#define PERF_WIDTH_ALGORITHMS(each) \
    each(copy) each(count_if) each(exclusive_scan) each(max_element) each(merge) each(reduce) each(reduce_by_key) \
    each(reverse_copy) each(sort) each(sort_by_key) each(unique_copy)
// clang-format on

} // namespace perf
