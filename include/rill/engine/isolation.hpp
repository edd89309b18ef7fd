// Keeps a kernel's work-items from seeing each other's writes, where only the data tells whether they would.
//
// What may be read while it is written is read from a copy, so a function sees the elements from before the call. The
// accesses of the finished trace are pointed at such copies, which changes no program.
#pragma once

#include <rill/engine/overlap.hpp>
#include <rill/runtime/plan.hpp>

#include <bit>

namespace rill::detail {

/// A copy, in scratch memory, of all that an access reaches.
class stand_in {
public:
    stand_in(const access& used, plan& planned)
        : original_(used.memory), element_size_(used.type->size), first_(used.reach.first),
          count_(static_cast<std::size_t>(used.reach.last - first_)),
          copy_(make_temporary(count_ + 16, element_size_)) {
        planned.steps.emplace_back(
            plan::copy{original_, copy_, bytes(first_), bytes(first_ % 16), count_ * element_size_});
    }

    /// Points `used` at the copy. The elements keep their place in a 16-byte word, so the kernel's shape still suits
    /// them.
    void serve(access& used) const {
        const std::int64_t shift = first_ - first_ % 16;
        used.memory = copy_;
        used.offset -= shift;
        used.reach = {used.reach.first - shift, used.reach.last - shift};
    }

    void copy_back(plan& planned) const {
        planned.steps.emplace_back(
            plan::copy{copy_, original_, bytes(first_ % 16), bytes(first_), count_ * element_size_});
    }

private:
    std::size_t bytes(std::int64_t elements) const { return static_cast<std::size_t>(elements) * element_size_; }

    shared_memory original_;
    std::size_t element_size_;
    std::int64_t first_;
    std::size_t count_;
    shared_memory copy_;
};

/// The bytes that both may touch, whatever the number of positions.
inline std::int64_t shared_reach(const access& a, const access& b) {
    if (!in_one_allocation(a, b)) return 0;
    const auto all_of = [](access used) { return used.step = 0, footprint(used, 1); };
    return intersect(all_of(a), all_of(b)) ? shared_stretch(all_of(a), all_of(b)) : 0;
}

/// Whether `out` writes what `in` only reads, and one of the two is a span or has rows.
inline bool race_through_a_span(const access& in, const access& out) {
    const bool has_one_span = (in.use == access::uses::spanned) != (out.use == access::uses::spanned);
    return (has_one_span || in.rows || out.rows) && !in.may_write() && out.may_write() &&
           out.use != access::uses::unchecked && shared_reach(in, out) > 0;
}

/// Where a kernel reads and writes the same memory, and does either through a span, the reads are pointed at a copy.
/// Writes that overlap each other are refused.
[[gnu::cold]] inline void isolate_spans(plan& planned) {
    std::vector<access>& accesses = planned.traced.accesses;
    for (const access& span : accesses) {
        for (const access& out : accesses) {
            const std::int64_t bytes = span.is_span_written && &span != &out ? shared_reach(span, out) : 0;
            if (bytes > 0 && span.rows && out.may_write())
                refuse("a function writes rows that overlap something else that it writes by ", bytes, " bytes");
            if (bytes > 0 && out.use == access::uses::write)
                refuse("a function writes through a span that overlaps the output by ", bytes,
                       " bytes. Make the span of only the elements that it needs");
        }
    }
    for (access& in : accesses)
        if (has_any(accesses, [&](const access& out) { return race_through_a_span(in, out); }))
            stand_in(in, planned).serve(in);
}

/// An output that spans also read, if writing it to a copy and copying that back costs less than copying what they
/// read. Otherwise null.
[[gnu::cold]] inline access* cheaper_to_stage(std::vector<access>& accesses) {
    const auto bytes = [](const access& used) {
        return byte_of(used, used.reach.last) - byte_of(used, used.reach.first);
    };
    for (access& out : accesses) {
        if (out.use != access::uses::write) continue;
        std::int64_t spanned = 0;
        bool is_alone = true;
        for (const access& other : accesses) {
            if (race_through_a_span(other, out)) spanned += bytes(other);
            is_alone = is_alone && (&other == &out || !other.may_write() || !in_one_allocation(other, out));
        }
        if (is_alone && spanned > 0 && spanned > 2 * bytes(out)) return &out;
    }
    return nullptr;
}

/// For a kernel that changes the `count` elements that it reads: points at a copy each read of elements that another
/// position may change. A gather that is read only once needs none, since its ledger refuses an index that repeats.
[[gnu::cold]] inline void isolate_changes(plan& planned, std::size_t count) {
    const trace& traced = planned.traced;
    std::vector<access>& accesses = planned.traced.accesses;
    for (std::size_t k = 0; k < accesses.size(); ++k) {
        access& in = accesses[k];
        const auto is_use = [&](const instruction& each) { return each.code == op::element && each.detail == k; };
        const bool is_lone_gather = in.is_scattered() && count_where(traced.instructions, is_use) == 1;
        const auto races = [&](const access& out) {
            const bool is_own =
                is_lone_gather && out.is_scattered() && out.offset == in.offset && out.memory == in.memory;
            return out.use == access::uses::write && !is_own &&
                   overlap_of(in, count, out, count, true) != overlap::none;
        };
        if (in.use == access::uses::read && has_any(accesses, races)) stand_in(in, planned).serve(in);
    }
}

/// Gives a ledger cleared memory: a bit for each place, or a hash table if that is smaller for `most_claims`. A ledger
/// needs no offset, so `used.offset` carries the table's mask, or zero for a bitmap.
[[gnu::cold]] inline void open_ledger(const ledger& wanted, std::size_t most_claims, access& used, plan& planned) {
    const std::size_t bit_words = wanted.places / 32 + 1;
    const bool hashes = wanted.places < UINT32_MAX && most_claims < bit_words / 4;
    const std::size_t words = hashes ? std::bit_ceil(2 * most_claims) : bit_words;
    used.memory = make_temporary(words + 3, sizeof(std::uint32_t));
    used.offset = hashes ? static_cast<std::int64_t>(words - 1) : 0;
    planned.steps.emplace_back(plan::clear{used.memory, (words + 3) / 4 * 16});
}

} // namespace rill::detail
