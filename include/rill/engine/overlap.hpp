// Whether a kernel would write memory that it also reads, judged from the accesses that its ranges traced.
#pragma once

#include <rill/codegen/trace.hpp>

namespace rill::detail {

/// Where the element at `offset` lies in the allocation that holds it, in bytes.
inline std::int64_t first_byte(const access& used) {
    return static_cast<std::int64_t>(used.memory->origin) + used.offset * static_cast<std::int64_t>(used.type->size);
}

/// The bytes that `count` consecutive indices touch, as a half-open interval.
inline std::pair<std::int64_t, std::int64_t> footprint(const access& used, std::size_t count) {
    const std::int64_t reach = used.step == 0 ? used.extent - 1 : used.step * (static_cast<std::int64_t>(count) - 1);
    const auto size = static_cast<std::int64_t>(used.type->size);
    return {first_byte(used) + std::min<std::int64_t>(reach, 0) * size,
            first_byte(used) + (std::max<std::int64_t>(reach, 0) + 1) * size};
}

/// Of an access without a pattern, such as a gather's, only the bounds are known.
enum class overlap : std::uint8_t { none, possible, certain };

/// With `in_place`, an output may be the very elements of an input, since element `i` is read before it is written.
inline overlap overlap_of(const trace& traced, std::size_t reads, std::size_t writes, bool in_place) {
    overlap found = overlap::none;
    if (reads == 0 || writes == 0) return found;
    for (const access& out : traced.accesses) {
        for (const access& in : traced.accesses) {
            if (out.use != access::uses::write || in.use != access::uses::read) continue;
            if (!in.memory || !out.memory || !in.memory->shares_allocation_with(*out.memory)) continue;
            const auto size = static_cast<std::int64_t>(in.type->size), apart = first_byte(in) - first_byte(out);
            if (in.step == out.step && in.step != 0 && in.type->size == out.type->size && apart % size == 0) {
                const bool interleaved = apart / size % in.step != 0;
                if (interleaved || (in_place && apart == 0 && !in.lags)) continue;
            }
            const auto [read_from, read_to] = footprint(in, reads);
            const auto [written_from, written_to] = footprint(out, writes);
            if (read_from < written_to && written_from < read_to)
                found = std::max(found, in.step != 0 && out.step != 0 ? overlap::certain : overlap::possible);
        }
    }
    return found;
}

inline bool overlaps(const trace& traced, std::size_t reads, std::size_t writes, bool in_place) {
    return overlap_of(traced, reads, writes, in_place) != overlap::none;
}

[[noreturn]] inline void refuse_overlap() {
    refuse("the output overlaps the input. It must be the same elements in the same order, or other ones");
}

/// How many of `room` outputs can be written before they reach what is being read.
inline std::size_t room_before_overlap(const trace& traced, std::size_t reads, std::size_t room) {
    std::size_t safe = 0, unsafe = room;
    if (!overlaps(traced, reads, room, false)) return room;
    while (unsafe - safe > 1) {
        const std::size_t middle = safe + (unsafe - safe) / 2;
        (overlaps(traced, reads, middle, false) ? unsafe : safe) = middle;
    }
    return safe;
}

} // namespace rill::detail
