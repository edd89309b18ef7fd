// Whether a kernel would write memory that it also reads, judged from the accesses that its ranges traced.
#pragma once

#include <rill/engine/lattice.hpp>
#include <rill/ir/trace.hpp>

#include <numeric>

namespace rill::detail {

/// Where an element of an access lies in the allocation that holds it, in bytes.
std::int64_t byte_of(const access& used, std::int64_t element);

/// The bytes that `count` consecutive indices touch.
lattice footprint(const access& used, std::size_t count);

struct overlap {
    /// With a gather, or a window with gaps, it is not known just which elements are touched.
    enum class kinds : std::uint8_t { none, possible, certain };
    static const overlap none, possible, certain;

    kinds kind = kinds::none;
    std::int64_t bytes = 0; ///< the length of the stretch that both reach into. `==` ignores it

    bool operator==(const overlap& other) const { return kind == other.kind; }
};

inline constexpr overlap overlap::none{}, overlap::possible{kinds::possible}, overlap::certain{kinds::certain};

inline bool in_one_allocation(const access& a, const access& b) {
    return a.memory && b.memory && a.memory->shares_allocation_with(*b.memory);
}

/// How `a_count` indices of `a` overlap `b_count` of `b`. With `in_step`, one work-item does both accesses of an index,
/// one after the other. It is then no overlap if they are the very same elements in the same order.
overlap overlap_of(const access& a, std::size_t a_count, const access& b, std::size_t b_count, bool in_step);

/// The worst overlap of `reads` elements that are read with `writes` that are written.
overlap overlap_of(const trace& traced, std::size_t reads, std::size_t writes, bool in_step);

inline bool overlaps(const trace& traced, std::size_t reads, std::size_t writes) {
    return overlap_of(traced, reads, writes, false) != overlap::none;
}

[[noreturn]] void refuse_overlap(const overlap& found);

/// Refuses two outputs that overlap. A scatter is never refused, since only its indices can tell.
void require_outputs_apart(const access& a, std::size_t a_count, const access& b, std::size_t b_count, bool in_step);

/// Calls `visit` with each two of the trace's outputs.
template <class Visit>
void for_each_two_outputs(const trace& traced, const Visit& visit) {
    for (auto a = traced.accesses.begin(); a != traced.accesses.end(); ++a)
        for (auto b = a + 1; a->use == access::uses::write && b != traced.accesses.end(); ++b)
            if (b->use == access::uses::write) visit(*a, *b);
}

/// Refuses a trace in which two outputs overlap, as the columns of a zip may.
void require_columns_apart(const trace& traced, std::size_t writes);

/// How many of `room` outputs can be written before they reach what is being read.
std::size_t room_before_overlap(const trace& traced, std::size_t reads, std::size_t room);

/// Refuses a call whose `count` outputs ran into its input. Only `room` of them fit the output, and only the first
/// `safe` lie clear of the input.
void require_short_of_input(std::size_t count, std::size_t room, std::size_t safe);

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/overlap.ipp>
#endif
