// How a work-group on the `gpu` schedule hands a sum to later ones while they all run.
#pragma once

#include <rill/engine/work_group.hpp>

namespace rill::detail {

/// NVIDIA's GPUs start work-groups in the order of their numbers.
inline constexpr engine_text ptx_status_text = R"(
RILL_INLINE ulong load_word(__global ulong* at) {
    ulong word;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(at) : "memory");
    return word;
}

RILL_INLINE void store_word(__global ulong* at, const ulong word) {
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" : : "l"(at), "l"(word) : "memory");
}

RILL_INLINE uint claim_tile($parameters, __local group_memory* memory) { return get_group_id(0); }
)";

/// Elsewhere, tiles are handed out as groups start, so a group only ever waits for one that is already running.
inline constexpr engine_text atomic_status_text = R"(
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
RILL_INLINE ulong load_word(__global ulong* at) { return atom_add(at, 0); }
RILL_INLINE void store_word(__global ulong* at, const ulong word) { atom_xchg(at, word); }

RILL_INLINE uint claim_tile($parameters, __local group_memory* memory) {
    if (ID == 0) {
        memory->tile = atom_inc($status);
        if (memory->tile == get_num_groups(0) - 1) store_word($status, 0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return memory->tile;
}
)";

/// Each status word holds a payload, such as 32 bits of a sum, under the epoch of the launch. A word vouches for
/// itself, so no fence is needed, and the words that earlier launches left are simply not yet valid, so nothing is
/// cleared.
inline constexpr engine_text status_text = R"(
#define PAYLOAD_BITS $payload_bits
#define WORDS_OF(slot) ($status + 1 + (ulong)(slot) * SUM_WORDS)

RILL_INLINE ulong stamped(const uint epoch, const ulong payload) { return (ulong)epoch << PAYLOAD_BITS | payload; }
RILL_INLINE uint epoch_of(const ulong word) { return word >> PAYLOAD_BITS; }

RILL_INLINE void publish($parameters, const uint slot, const sum_t sum) {
    sum_words parts = {{0}};
    parts.value = sum;
    EACH(w, SUM_WORDS) store_word(WORDS_OF(slot) + w, stamped($epoch, parts.words[w]));
}

RILL_INLINE sum_t await($parameters, const uint slot) {
    sum_words parts;
    bool whole;
    do {
        whole = true;
        EACH(w, SUM_WORDS) {
            const ulong word = load_word(WORDS_OF(slot) + w);
            whole &= epoch_of(word) == $epoch;
            parts.words[w] = (uint)word;
        }
    } while (!whole);
    return parts.value;
}
)";

/// On `gpu-portable`, sums pass from one launch to the next through `$totals`.
inline constexpr engine_text numbered_tiles_text = R"(
RILL_INLINE uint claim_tile($parameters, __local group_memory* memory) { return get_group_id(0); }
)";

inline constexpr unsigned status_payload_bits = 40;
inline constexpr std::uint32_t last_epoch = (std::uint32_t{1} << (64 - status_payload_bits)) - 1;

/// A status word with an empty payload.
constexpr std::uint64_t stamped(std::uint32_t epoch) { return std::uint64_t{epoch} << status_payload_bits; }

/// `$status` points to `count` status words, none of which has any of the `epochs` epochs from the one given. The first
/// word is the counter that hands out tiles, and is zero between launches.
inline std::uint32_t use_status_words(engine_kernel& kernel, std::size_t count, std::size_t epochs) {
    scratch_block& status = kernel.scratch("status", type_of<std::uint64_t>(), count, scratch_kind::status);
    if (status.epoch == 0 || status.epoch + epochs > last_epoch) {
        kernel.where().zero(status, 0, status.bytes);
        status.epoch = 0;
    }
    return std::exchange(status.epoch, status.epoch + static_cast<std::uint32_t>(epochs)) + 1;
}

/// Gives groups their numbers, and `slots` places in which to pass on a `sum`, for that many launches.
inline void use_tile_status(engine_kernel& kernel, std::size_t slots, const device_type* sum,
                            std::size_t launches = 1) {
    if (kernel.is_on(schedule::gpu_portable)) {
        kernel.append(numbered_tiles_text);
        kernel.scratch("totals", sum, slots);
        return;
    }
    kernel.argument("epoch", use_status_words(kernel, 1 + slots * divide_up(sum->size, 4), launches));
    kernel.constant("payload_bits", status_payload_bits);
    kernel.append(kernel.traits().chosen_exchange == exchange::ptx ? ptx_status_text : atomic_status_text)
        .append(status_text);
}

/// A tile holds its registers while it waits for earlier ones. Fetching the tile `$tiles_ahead` later into the cache
/// keeps memory busy meanwhile, and lets that tile publish sooner.
inline void use_prefetch(engine_kernel& kernel, engine which) {
    const device_traits& traits = kernel.traits();
    kernel.constant("tiles_ahead", traits.has_prefetch() ? tuning_of(which, traits).waves * traits.compute_units : 0);
}

} // namespace rill::detail
