// The operands and functions of cases that are written once for all libraries, and how those are entered.
#pragma once

#include "backend/host_platform.hpp"
#include "harness/column.hpp"
#include "inputs.hpp"

namespace perf {

// Odd, so that there is a value which searches do not find.
struct odd_words : input<word> {
    word operator()(std::size_t i) const { return words{}(i) | 1; }
};

// Equal to odd_words, in other memory.
struct odd_words_again : odd_words {};

// Equal to odd_words but for one zero, a hundredth of the way in.
struct early_zero : input<word> {
    word operator()(std::size_t i, std::size_t rows) const { return i == rows / 100 ? 0 : odd_words{}(i); }
};

// Random zeros and ones, so half of the values repeat the one before.
struct bits : input<word> {
    word operator()(std::size_t i) const { return words{}(i) >> 31; }
};

// Ascending: element i is 2 * i or 2 * i + 1, at random.
struct doubled_words : input<word> {
    word operator()(std::size_t i) const { return static_cast<word>(2 * i + bits{}(i)); }
};

// Two ascending halves, which have about half of their values in common.
struct sorted_sets : input<word> {
    word operator()(std::size_t i, std::size_t rows) const { return static_cast<word>(i % (rows / 2) * 2 + bits{}(i)); }
};

struct absent_words : input<word> {
    static constexpr std::size_t length(std::size_t) { return 4; }
    word operator()(std::size_t i) const { return static_cast<word>(2 * i); }
};

// nvcc takes no generic lambda as a kernel's argument, so these are classes.
template <word Parity>
struct has_parity {
    constexpr auto operator()(auto x) const { return (x & 1) == Parity; }
};

struct times_three {
    constexpr auto operator()(auto x) const { return 3 * x; }
};

struct triple {
    constexpr void operator()(auto& x) const { x *= 3; }
};

inline constexpr has_parity<0> even;
inline constexpr has_parity<1> odd;
inline constexpr times_three tripled;

auto third_of(auto& data) { return data.begin() + static_cast<std::ptrdiff_t>(data.size() / 3); }
template <class Library, class Call>
struct with_library {
    auto operator()(auto&... vectors) const { return Call{}(Library{}, vectors...); }
};

template <class Model, class Call, class... Operands>
outcome sequential_result(std::size_t rows) {
    workspace space;
    platform_trial<host_platform, with_library<Model, Call>, Operands...> trial({}, {}, space, rows);
    trial.poison();
    trial.restore();
    trial.call();
    return trial.result();
}

// `Model` is the library that gives the result which `Library` must match.
template <class Model, class Library, class... Operands, class Column, class Call>
void enter_modelled(Column& contenders, std::string_view name, Call) {
    contenders.add(case_of<Operands...>({name, sequential_result<Model, Call, Operands...>}),
                   with_library<Library, Call>{});
}

#define PERF_ALL(vector) (vector).begin(), (vector).end()

} // namespace perf
