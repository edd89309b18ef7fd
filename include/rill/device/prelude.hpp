// The macros that traced functions use, in the form that suits a device.
#pragma once

#include <rill/emit/device_traits.hpp>
#include <rill/emit/kernel_description.hpp>

namespace rill::detail {

// `RILL_PREFETCH(start, bytes)` starts moving memory into a cache, and `RILL_STORE_UNCACHED(word, address)` writes past
// the caches. `RILL_ATOMIC_ADD_float(before, at, x)` and its kin exist only where they are one instruction: a loop of
// retries takes quadratic time when a whole GPU adds to one element.

inline constexpr std::string_view cache_macros = R"(
#if defined(__x86_64__) || defined(__aarch64__)
#define RILL_PREFETCH(start, bytes) \
    for (uint line = 0; line < (bytes); line += 64) __builtin_prefetch((const void*)((size_t)(start) + line))
#define RILL_STORE_UNCACHED(word, address) __builtin_nontemporal_store(word, address)
#else
#define RILL_PREFETCH(start, bytes)
#define RILL_STORE_UNCACHED(word, address) *(address) = word
#endif
)";

/// The prefetch takes whole 16-byte words, so ragged ends are left out.
inline constexpr std::string_view ptx_prefetch_macro = R"(
#define RILL_PREFETCH(start, bytes)                           \
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" \
                 : : "l"(((ulong)(start) + 15) & ~15ul), "r"((uint)((bytes) - 15) & ~15u))
)";

/// The first three steer NVIDIA's compiler. `RILL_OPAQUE` keeps it from computing a pointer anew for each index,
/// `RILL_OPAQUE_WORD` from holding the halves of a word in two registers, and `RILL_ISSUE_LOADS` from putting off loads
/// to save registers.
inline constexpr std::string_view ptx_macros = R"(
#define RILL_OPAQUE(pointer) asm("" : "+l"(pointer))
#define RILL_OPAQUE_WORD(word) asm volatile("" : "+r"(word))
#define RILL_ISSUE_LOADS asm volatile("{ .reg .b32 m; activemask.b32 m; bar.warp.sync m; }" : : : "memory")
#define RILL_ATOMIC_ADD_float(before, at, x) \
    asm volatile("atom.global.add.f32 %0, [%1], %2;" : "=f"(before) : "l"(at), "f"(x) : "memory")
#define RILL_ATOMIC_ADD_double(before, at, x) \
    asm volatile("atom.global.add.f64 %0, [%1], %2;" : "=d"(before) : "l"(at), "d"(x) : "memory")
)";

inline void use_prelude(kernel_description& kernel, const device_traits& traits) {
    kernel.prelude = {traits.has_prefetch() ? ptx_prefetch_macro : cache_macros, traits.runs_ptx() ? ptx_macros : ""};
}

} // namespace rill::detail
