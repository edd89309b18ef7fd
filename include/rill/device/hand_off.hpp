// How work-groups pass values on to each other.
//
// Within one launch, they do it through status words. Each holds a payload and the *epoch* of the launch, a number that
// no earlier launch has used. A reader that sees the right epoch has the payload too, so no fence is needed. The words
// that earlier launches left have other epochs, so nothing is cleared. The first word is a counter, which is zero
// between launches.
#pragma once

#include <rill/device/group_scan.hpp>
#include <rill/runtime/plan.hpp>

namespace rill::detail {

struct status_words {
    pointer_argument words;
    number_argument epoch; ///< a `uint`: the first of those that the plan has taken
};

inline constexpr library_text status_text = R"(
#define PAYLOAD_BITS $payload_bits
RILL_INLINE ulong stamped(const uint epoch, const ulong payload) { return (ulong)epoch << PAYLOAD_BITS | payload; }
RILL_INLINE uint epoch_of(const ulong word) { return word >> PAYLOAD_BITS; }
)";

inline void use_status(kernel_description& kernel, const status_words& status) {
    kernel.append(status_text).fill("status", status.words).fill("epoch", status.epoch);
    kernel.constant("payload_bits", status_payload_bits);
}

// `claim_tile` gives a group its number. A group may wait for those with lower ones.

/// For groups that do not wait, and for NVIDIA's GPUs, which start them in order. CUB relies on that too.
inline constexpr library_text numbered_tiles_text = R"(
RILL_INLINE uint claim_tile($parameters, __local group_memory* memory) { return get_group_id(0); }
)";

inline constexpr library_text ptx_status_text = R"(
RILL_INLINE ulong load_word(__global ulong* at) {
    ulong word;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(at) : "memory");
    return word;
}

RILL_INLINE void store_word(__global ulong* at, const ulong word) {
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" : : "l"(at), "l"(word) : "memory");
}
)";

inline constexpr library_text atomic_status_text = R"(
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
RILL_INLINE ulong load_word(__global ulong* at) { return atom_add(at, 0); }
RILL_INLINE void store_word(__global ulong* at, const ulong word) { atom_xchg(at, word); }
)";

inline constexpr library_text whole_polls_text = R"(
RILL_INLINE ulong poll_word(__global ulong* at, const uint polls_left) { return load_word(at); }
)";

/// With 32-bit atomics, each half of a word carries its epoch and the top bit of its payload. A word whose halves
/// disagree is not there yet. The bit below that top one is lost.
///
/// A plain load is much cheaper than two atomics on a GPU, but a cache may answer it with an old word for ever. So one
/// poll in eight is atomic, and the last one always.
inline constexpr library_text halved_status_text = R"(
#define HALF_PAYLOAD (PAYLOAD_BITS / 2 - 1)
#define PAYLOAD_OF(bits) ((uint)(bits) % (1 << HALF_PAYLOAD))

RILL_INLINE ulong poll_word(__global ulong* at, const uint polls_left) {
    uint2 halves;
    if ($has_plain_polls && polls_left % 8 != 1) halves = *(volatile __global uint2*)at;
    else halves = (uint2)(atomic_or((__global uint*)at, 0), atomic_or((__global uint*)at + 1, 0));
    const ulong tag = halves.x >> HALF_PAYLOAD;
    const ulong word = tag << (PAYLOAD_BITS - 1) | (ulong)PAYLOAD_OF(halves.y) << HALF_PAYLOAD | PAYLOAD_OF(halves.x);
    return halves.y >> HALF_PAYLOAD == tag ? word : 0;
}

RILL_INLINE void store_word(__global ulong* at, const ulong word) {
    const uint tag = (uint)(word >> (PAYLOAD_BITS - 1)) << HALF_PAYLOAD;
    atomic_xchg((__global uint*)at, tag | PAYLOAD_OF(word));
    atomic_xchg((__global uint*)at + 1, tag | PAYLOAD_OF(word >> HALF_PAYLOAD));
}
)";

/// For other devices, and where a group takes several tiles: they are drawn from a counter as their work starts. So a
/// group only ever waits for one that is already running.
inline constexpr library_text drawn_tiles_text = R"(
RILL_INLINE uint claim_tile($parameters, __local group_memory* memory) {
    if (ID == 0) {
        memory->tile = atomic_inc((__global uint*)$status);
        if (memory->tile == get_num_groups(0) - 1) atomic_xchg((__global uint*)$status, 0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return memory->tile;
}
)";

// `publish` leaves a sum in a slot, and `await` gives the sum of a slot.

inline constexpr library_text published_sums_text = R"(
#define WORDS_OF(slot) ($status + 1 + (ulong)(slot) * SUM_WORDS)

RILL_INLINE void publish($parameters, const uint slot, const sum_t sum) {
    sum_words parts = {{0}};
    parts.value = sum;
    EACH(w, SUM_WORDS) store_word(WORDS_OF(slot) + w, stamped($epoch, parts.words[w]));
}

// Gives whether the slot has its sum yet.
RILL_INLINE bool poll($parameters, const uint slot, const uint polls_left, sum_t* sum) {
    sum_words parts;
    bool whole = true;
    EACH(w, SUM_WORDS) {
        const ulong word = poll_word(WORDS_OF(slot) + w, polls_left);
        whole &= epoch_of(word) == $epoch;
        parts.words[w] = (uint)word;
    }
    if (whole) *sum = parts.value;
    return whole;
}

RILL_INLINE sum_t await($parameters, const uint slot) {
    sum_t sum;
    while (!poll($arguments, slot, 1, &sum)) {}
    return sum;
}
)";

/// The status words that `slots` sums take.
constexpr std::size_t status_words_for(std::size_t slots, std::size_t sum_size) {
    return 1 + slots * ((sum_size + 3) / 4);
}

/// Gives `claim_tile`, `publish`, `await` and `poll`, and also `poll_word` and `store_word` for an engine's own
/// protocols. On `gpu-portable`, nothing promises that a sum ever comes, so poll there instead of waiting.
inline void use_published_sums(kernel_description& kernel, const device_traits& traits, const traced_function& combine,
                               const status_words& status) {
    use_group_scan(kernel, traits, combine);
    use_status(kernel, status);
    if (traits.is_on(schedule::gpu_portable))
        kernel.append(halved_status_text).constant("has_plain_polls", traits.is_gpu);
    else kernel.append(traits.runs_ptx() ? ptx_status_text : atomic_status_text).append(whole_polls_text);
    kernel.append(traits.runs_ptx() && !kernel.has_device_size() ? numbered_tiles_text : drawn_tiles_text);
    kernel.append(published_sums_text);
}

inline constexpr library_text stored_sums_text = R"(
RILL_INLINE void publish($parameters, const uint slot, const sum_t sum) { $totals[slot] = sum; }
RILL_INLINE sum_t await($parameters, const uint slot) { return $totals[slot]; }
)";

/// Gives `claim_tile`, `publish` and `await` through plain memory at `$totals`, for `gpu-portable`. Only a later launch
/// may await a slot.
inline void use_stored_sums(kernel_description& kernel, const device_traits& traits, const traced_function& combine,
                            const pointer_argument& totals) {
    use_group_scan(kernel, traits, combine);
    kernel.append(numbered_tiles_text).append(stored_sums_text).fill("totals", totals);
}

/// A flag for a later launch. It is the half of the second status word that holds its epoch, so it needs no 64-bit
/// atomics.
inline constexpr library_text flag_text = R"(
#define FLAG ((__global uint*)($status + 1) + 1)
RILL_INLINE void raise_flag($parameters, const uint epoch) { atomic_xchg(FLAG, as_uint2(stamped(epoch, 0)).y); }
RILL_INLINE bool is_flag_raised($parameters, const uint epoch) { return *FLAG == as_uint2(stamped(epoch, 0)).y; }
)";

inline void use_flag(kernel_description& kernel, const status_words& status) {
    use_status(kernel, status);
    kernel.append(flag_text);
}

inline constexpr library_text ptx_ordered_add_text = R"(
RILL_INLINE uint ordered_add(__global uint* at, const uint x) {
    uint before;
    asm volatile("atom.acq_rel.gpu.global.add.u32 %0, [%1], %2;" : "=r"(before) : "l"(at), "r"(x) : "memory");
    return before;
}
)";

inline constexpr library_text plain_ordered_add_text = R"(
RILL_INLINE uint ordered_add(__global uint* at, const uint x) { return atomic_add(at, x); }
)";

/// `ordered_add` puts the earlier stores of the caller's group before the later accesses of all that add after it. For
/// a device that `orders_stores_between_groups`.
inline void use_ordered_add(kernel_description& kernel, const device_traits& traits) {
    kernel.append_once(traits.runs_ptx() ? ptx_ordered_add_text : plain_ordered_add_text);
}

inline constexpr library_text sign_off_text = R"(
// One work-item calls it when its group has made its last store. It is true for the last group to do so, if any group
// had a complaint. What that one then stores follows the stores of all others.
RILL_INLINE bool sign_off($parameters, const bool has_complaint) {
    __global uint* const counter = (__global uint*)$status; // the groups that have ended, and above them the complaints
    const uint weight = has_complaint ? 1 + (1 << 16) : 1, tally = ordered_add(counter, weight) + weight;
    const bool is_last = (ushort)tally == get_num_groups(0);
    if (is_last) atomic_xchg(counter, 0);
    return is_last && tally >> 16;
}
)";

inline constexpr std::size_t most_groups_signing_off = 0xffff;

/// For a device that `orders_stores_between_groups`.
inline void use_sign_off(kernel_description& kernel, const device_traits& traits, const status_words& status) {
    use_status(kernel, status);
    use_ordered_add(kernel, traits);
    kernel.append(sign_off_text);
}

} // namespace rill::detail
