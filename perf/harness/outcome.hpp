// What a call produced, in a form small enough to keep and compare, and the ways a host model predicts it.
// Models describe elements as functions of their index, so they run on all cores and store nothing.
#pragma once

#include "harness/parallel.hpp"

#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace perf {

// A summary by which sequences are compared. The checksum depends on each element's bytes and on its position.
struct digest {
    std::size_t size = 0;
    std::uint64_t checksum = 0;

    bool operator==(const digest&) const = default;
};

// The digest of two outputs of one call, such as keys and values, in operand order.
inline digest join(digest a, digest b) { return {b.size, 3 * a.checksum + b.checksum}; }

// The sequence that a call wrote, or the number that it returned.
using outcome = std::variant<digest, std::int64_t, double>;

template <class T>
outcome number(T value) {
    return static_cast<std::conditional_t<std::is_integral_v<T>, std::int64_t, double>>(value);
}

// A bijection in which each input bit affects each output bit.
constexpr std::uint64_t scramble(std::uint64_t x) {
    constexpr std::uint64_t odd = 0xd6e8feb86659fd93;
    x = (x ^ (x >> 32)) * odd;
    x = (x ^ (x >> 32)) * odd;
    return x ^ (x >> 32);
}

// What an element adds to the checksum. T must have no padding.
template <class T>
std::uint64_t checksum_term(std::size_t position, const T& element) {
    std::array<std::uint64_t, (sizeof(T) + 7) / 8> words{};
    std::memcpy(words.data(), &element, sizeof(T));
    std::uint64_t term = (position + 1) * 0x9e3779b97f4a7c15;
    for (std::uint64_t word : words) term = scramble(term ^ word);
    return term;
}

// The sum of term(i), as a T, over each chunk of [0, n).
template <class T, class Term>
std::vector<T> chunk_sums(std::size_t n, Term term) {
    std::vector<T> sums((n + chunk_size - 1) / chunk_size);
    for_each_chunk(n, [&](std::size_t first, std::size_t last) {
        T sum{};
        for (std::size_t i = first; i < last; ++i) sum += term(i);
        sums[first / chunk_size] = sum;
    });
    return sums;
}

// term(0) + ... + term(n - 1), as a T.
template <class T, class Term>
T total(std::size_t n, Term term) {
    const auto sums = chunk_sums<T>(n, term);
    return std::accumulate(sums.begin(), sums.end(), T{});
}

// The sum of term(i, step(0) + ... + step(i - 1)) over [0, n), where the prefix is a T.
template <class T, class Step, class Term>
std::uint64_t total_over_prefixes(std::size_t n, Step step, Term term) {
    auto starts = chunk_sums<T>(n, step);
    T next{};
    for (T& start : starts) next += std::exchange(start, next);

    std::atomic<std::uint64_t> result = 0;
    for_each_chunk(n, [&](std::size_t first, std::size_t last) {
        std::uint64_t sum = 0;
        T prefix = starts[first / chunk_size];
        for (std::size_t i = first; i < last; prefix += step(i++)) sum += term(i, prefix);
        result += sum;
    });
    return result;
}

// The sequence element(0), ..., element(n - 1).
template <class Element>
digest tabulated(std::size_t n, Element element) {
    return {n, total<std::uint64_t>(n, [=](std::size_t i) { return checksum_term(i, element(i)); })};
}

// The sequence of element(i, step(0) + ... + step(i - 1)).
template <class Step, class Element>
digest scanned(std::size_t n, Step step, Element element) {
    using sum = decltype(step(n));
    auto term = [=](std::size_t i, sum prefix) { return checksum_term(i, element(i, prefix)); };
    return {n, total_over_prefixes<sum>(n, step, term)};
}

// The sequence of element(i) for which keep(i) holds, in order.
template <class Keep, class Element>
digest compacted(std::size_t n, Keep keep, Element element) {
    auto term = [=](std::size_t i, std::size_t position) { return keep(i) * checksum_term(position, element(i)); };
    return {total<std::size_t>(n, keep), total_over_prefixes<std::size_t>(n, keep, term)};
}

} // namespace perf
