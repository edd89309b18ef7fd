// A parallel loop over the rows, with vectorised loops in it.
#include "backend/std.hpp"
#include "cases.hpp"

// glibc's vector exponential, which its header offers only under -ffast-math.
#if defined(__GLIBC__) && defined(__x86_64__) && !defined(__clang__)
extern "C" [[gnu::simd("notinbranch"), gnu::const]] float vector_exp(float) noexcept asm("expf");
#else
inline float vector_exp(float x) { return std::exp(x); }
#endif

namespace perf {
namespace {

void softmax(const float* __restrict row, float* __restrict to, std::size_t length) {
    float top = row[0], sum = 0;
#pragma omp simd reduction(max : top)
    for (std::size_t k = 0; k < length; ++k) top = row[k] > top ? row[k] : top;
#pragma omp simd reduction(+ : sum)
    for (std::size_t k = 0; k < length; ++k) sum += to[k] = vector_exp(row[k] - top);
    const float scale = 1 / sum;
    for (std::size_t k = 0; k < length; ++k) to[k] *= scale;
}

void layer_norm(const float* __restrict row, float* __restrict to, std::size_t length) {
    float sum = 0, squares = 0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t k = 0; k < length; ++k) sum += row[k];
    const float mean = sum / static_cast<float>(length);
#pragma omp simd reduction(+ : squares)
    for (std::size_t k = 0; k < length; ++k) squares += (row[k] - mean) * (row[k] - mean);
    const float scale = 1 / std::sqrt(squares / static_cast<float>(length) + variance_floor);
    for (std::size_t k = 0; k < length; ++k) to[k] = (row[k] - mean) * scale;
}

template <auto Function>
auto for_each_row(std::size_t length) {
    return [=](const host_array<float>& in, host_array<float>& out) {
        const std::size_t rows = in.size() / length;
        std::for_each(std::execution::par, counter<std::size_t>(0), counter<std::size_t>(rows),
                      [&](std::size_t k) { Function(in.begin() + k * length, out.begin() + k * length, length); });
        return out.begin() + rows * length;
    };
}

void add(roster& contenders) {
    column c(contenders, "par_unseq", host_platform{});
    const auto add_both = [&](const auto& rows) {
        c.add(rows.softmax, for_each_row<softmax>(rows.length));
        c.add(rows.layer_norm, for_each_row<layer_norm>(rows.length));
    };
    add_both(cases::short_rows), add_both(cases::middling_rows), add_both(cases::long_rows);
}

const entry entered("par", add);

} // namespace
} // namespace perf
