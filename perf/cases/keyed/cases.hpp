// Cases that are one call of an algorithm that Rill and Thrust both have, and std:: has not.
#pragma once

#include "cases/standard/shared_calls.hpp"

#include <algorithm>

namespace perf {

// A permutation of the positions that moves each only within its block of 64.
struct jumbled_positions : input<word> {
    word operator()(std::size_t i, std::size_t rows) const {
        return static_cast<word>(i < rows / 64 * 64 ? i ^ random_word(40, i / 64) % 64 : i);
    }
};

// Anywhere among the values of `doubled_words`.
struct needles : input<word> {
    word operator()(std::size_t i, std::size_t rows) const {
        return static_cast<word>(random_word(41, i) % (2 * rows));
    }
};

// clang-format off
#define PERF_KEYED_ALGORITHMS(each) \
    each(binary_search) each(exclusive_scan_by_key) each(gather_if) each(lower_bound) each(merge_by_key) each(scatter) \
    each(scatter_if) each(set_difference_by_key) each(set_intersection_by_key) each(set_symmetric_difference_by_key) \
    each(set_union_by_key) each(tabulate) each(unique_by_key) each(upper_bound)
// clang-format on

// The results that the libraries must match.
struct keyed_model {
    using in = const word*;

    static word* gather_if(in map, in last, in stencil, in from, word* out) {
        for (; map != last; ++map, ++out)
            if (*stencil++) *out = from[*map];
        return out;
    }

    static void scatter(in from, in last, in map, word* out) {
        while (from != last) out[*map++] = *from++;
    }

    static void scatter_if(in from, in last, in map, in stencil, word* out) {
        for (; from != last; ++from, ++map)
            if (*stencil++) out[*map] = *from;
    }

    static void tabulate(word* first, word* last, auto function) {
        for (word* at = first; at != last; ++at) *at = static_cast<word>(function(at - first));
    }

    static word* exclusive_scan_by_key(in first, in last, in values, word* out) {
        word sum = 0;
        for (in key = first; key != last; sum += *values++, ++key)
            *out++ = sum = key != first && key[-1] == *key ? sum : 0;
        return out;
    }

    static auto unique_by_key(word* first, word* last, word* values) {
        std::ptrdiff_t count = 1;
        for (std::ptrdiff_t i = 1; i < last - first; ++i)
            if (first[i] != first[count - 1]) first[count] = first[i], values[count++] = values[i];
        return std::pair(first + count, values + count);
    }

    static auto run_length_encode(in first, in last, word* keys, word* lengths) {
        for (in next = first; first != last; first = next) {
            next = std::find_if(first, last, [&](word x) { return x != *first; });
            *keys++ = *first, *lengths++ = static_cast<word>(next - first);
        }
        return std::pair(keys, lengths);
    }

    // The haystack is `doubled_words`, so a needle's place is near its half.
    static word* lower_bound(in hay, in, in first, in last, word* out) {
        return std::transform(first, last, out, [=](word x) { return x / 2 + (hay[x / 2] < x); });
    }
    static word* upper_bound(in hay, in, in first, in last, word* out) {
        return std::transform(first, last, out, [=](word x) { return x / 2 + (hay[x / 2] <= x); });
    }
    static word* binary_search(in hay, in, in first, in last, word* out) {
        return std::transform(first, last, out, [=](word x) { return hay[x / 2] == x; });
    }

    static auto merge_by_key(auto... args) { return walk<true, true, 2>(args...); }
    static auto set_union_by_key(auto... args) { return walk<true, true, 1>(args...); }
    static auto set_difference_by_key(auto... args) { return walk<true, false, 0>(args...); }
    static auto set_symmetric_difference_by_key(auto... args) { return walk<true, true, 0>(args...); }
    static auto set_intersection_by_key(in a, in a_end, in b, in b_end, in values, word* keys, word* out) {
        return walk<false, false, 1>(a, a_end, b, b_end, values, values, keys, out);
    }

private:
    // Merges two sorted ranges, in each of which no key repeats. `OfFirst` and `OfSecond` say whether to keep a key
    // that only that range has. `OfBoth` is how many copies to keep of a key that both have.
    template <bool OfFirst, bool OfSecond, int OfBoth>
    static std::pair<word*, word*> walk(in a, in a_end, in b, in b_end, in a_values, in b_values, word* keys,
                                        word* out) {
        while (a != a_end || b != b_end) {
            const bool takes_a = b == b_end || (a != a_end && *a <= *b),
                       takes_b = a == a_end || (b != b_end && *b <= *a);
            if (takes_a && (takes_b ? OfBoth > 0 : OfFirst)) *keys++ = *a, *out++ = *a_values;
            if (takes_b && (takes_a ? OfBoth > 1 : OfSecond)) *keys++ = *b, *out++ = *b_values;
            a += takes_a, a_values += takes_a, b += takes_b, b_values += takes_b;
        }
        return {keys, out};
    }
};

template <class L, class... Operands>
void enter_keyed(auto& contenders, std::string_view name, auto call) {
    enter_modelled<keyed_model, L, Operands...>(contenders, name, call);
}

template <class L>
void add_keyed_cases(auto& c) {
    using out = output<word>;
    using other_out = output<word, 1>;
    enter_keyed<L, jumbled_positions, bits, words, out>(
        c, "gather_if", [](auto l, auto& map, auto& on, auto& in, auto& to) {
            return l.gather_if(PERF_ALL(map), on.begin(), in.begin(), to.begin());
        });
    enter_keyed<L, jumbled_positions, words, out>(
        c, "scatter", [](auto l, auto& map, auto& in, auto& to) { l.scatter(PERF_ALL(in), map.begin(), to.begin()); });
    enter_keyed<L, jumbled_positions, bits, words, out>(
        c, "scatter_if", [](auto l, auto& map, auto& on, auto& in, auto& to) {
            l.scatter_if(PERF_ALL(in), map.begin(), on.begin(), to.begin());
        });
    enter_keyed<L, out>(c, "tabulate", [](auto l, auto& to) { l.tabulate(PERF_ALL(to), tripled); });
    enter_keyed<L, bits, words, out>(c, "exclusive_scan_by_key", [](auto l, auto& keys, auto& in, auto& to) {
        return l.exclusive_scan_by_key(PERF_ALL(keys), in.begin(), to.begin());
    });
    enter_keyed<L, in_place<bits>, in_place<words>>(c, "unique_by_key", [](auto l, auto& keys, auto& values) {
        return l.unique_by_key(PERF_ALL(keys), values.begin()).second;
    });
    enter_keyed<L, bits, out, other_out>(c, "run_length_encode", [](auto l, auto& in, auto& keys, auto& lengths) {
        return l.run_length_encode(PERF_ALL(in), keys.begin(), lengths.begin()).second;
    });

#define PERF_SEARCH(name)                                                                                              \
    enter_keyed<L, doubled_words, needles, out>(c, #name, [](auto l, auto& hay, auto& sought, auto& to) {              \
        return l.name(PERF_ALL(hay), PERF_ALL(sought), to.begin());                                                    \
    })
    PERF_SEARCH(lower_bound);
    PERF_SEARCH(upper_bound);
    PERF_SEARCH(binary_search);
#undef PERF_SEARCH

#define PERF_BY_KEY(name, ...)                                                                                         \
    enter_keyed<L, sorted_sets, words, out, other_out>(                                                                \
        c, #name, [](auto l, auto& in, auto& values, auto& keys, auto& to) {                                           \
            return l.name(in.begin(), middle_of(in), middle_of(in), in.end(), __VA_ARGS__, keys.begin(), to.begin())   \
                .second;                                                                                               \
        })
    PERF_BY_KEY(merge_by_key, values.begin(), middle_of(values));
    PERF_BY_KEY(set_union_by_key, values.begin(), middle_of(values));
    PERF_BY_KEY(set_intersection_by_key, values.begin());
    PERF_BY_KEY(set_difference_by_key, values.begin(), middle_of(values));
    PERF_BY_KEY(set_symmetric_difference_by_key, values.begin(), middle_of(values));
#undef PERF_BY_KEY
}

} // namespace perf
