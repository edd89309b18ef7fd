// Whether a kernel would write memory that it also reads, judged from the accesses that its ranges traced.
#pragma once

#include <rill/codegen/trace.hpp>

#include <numeric>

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

struct overlap {
    /// Of an access without a pattern, such as a gather's, only the bounds are known.
    enum class kinds : std::uint8_t { none, possible, certain };
    static const overlap none, possible, certain;

    kinds kind = kinds::none;
    std::int64_t bytes = 0; ///< of the stretch that both reach into, which comparisons ignore

    bool operator==(const overlap& other) const { return kind == other.kind; }
};

inline constexpr overlap overlap::none{}, overlap::possible{kinds::possible}, overlap::certain{kinds::certain};

/// With `in_step`, the two may be the very same elements, since one work-item deals with both, one after the other.
inline overlap overlap_of(const access& a, std::size_t a_count, const access& b, std::size_t b_count, bool in_step) {
    if (a_count == 0 || b_count == 0 || !a.memory || !b.memory || !a.memory->shares_allocation_with(*b.memory))
        return {};
    const auto size = static_cast<std::int64_t>(a.type->size), apart = first_byte(a) - first_byte(b);
    const bool have_patterns = a.step != 0 && b.step != 0;
    if (have_patterns && a.type->size == b.type->size && apart % size == 0) {
        const bool interleaved = apart / size % std::gcd(a.step, b.step) != 0;
        if (interleaved || (in_step && apart == 0 && a.step == b.step && !a.lags)) return {};
    }
    const auto [a_from, a_to] = footprint(a, a_count);
    const auto [b_from, b_to] = footprint(b, b_count);
    const std::int64_t bytes = std::min(a_to, b_to) - std::max(a_from, b_from);
    if (bytes <= 0) return {};
    return {have_patterns ? overlap::kinds::certain : overlap::kinds::possible, bytes};
}

/// The worst overlap of `writes` written elements with `count` elements that are used as `other` says.
inline overlap overlap_with_writes(const trace& traced, access::uses other, std::size_t count, std::size_t writes,
                                   bool in_step) {
    overlap worst;
    for (const access& out : traced.accesses) {
        for (const access& each : traced.accesses) {
            if (out.use != access::uses::write || each.use != other || &each == &out) continue;
            const overlap found = overlap_of(each, count, out, writes, in_step);
            if (found.kind > worst.kind) worst = found;
        }
    }
    return worst;
}

inline overlap overlap_of(const trace& traced, std::size_t reads, std::size_t writes, bool in_step) {
    return overlap_with_writes(traced, access::uses::read, reads, writes, in_step);
}

inline bool overlaps(const trace& traced, std::size_t reads, std::size_t writes) {
    return overlap_of(traced, reads, writes, false) != overlap::none;
}

[[noreturn]] inline void refuse_overlap(const overlap& found) {
    refuse("the output overlaps the input by ", found.bytes,
           " bytes. It must be the same elements in the same order, or other ones");
}

/// The columns of a zipped output must not be written over each other.
inline void require_columns_apart(const trace& traced, std::size_t writes) {
    const overlap found = overlap_with_writes(traced, access::uses::write, writes, writes, true);
    if (found == overlap::certain) refuse("two outputs overlap by ", found.bytes, " bytes");
}

/// How many of `room` outputs can be written before they reach what is being read.
inline std::size_t room_before_overlap(const trace& traced, std::size_t reads, std::size_t room) {
    std::size_t safe = 0, unsafe = room;
    if (!overlaps(traced, reads, room)) return room;
    while (unsafe - safe > 1) {
        const std::size_t middle = safe + (unsafe - safe) / 2;
        (overlaps(traced, reads, middle) ? unsafe : safe) = middle;
    }
    return safe;
}

} // namespace rill::detail
