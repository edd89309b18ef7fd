// RILL_CHECK=1: how a kernel tests the indices that come from data, and tells the host of the first bad one.
#pragma once

#include <rill/codegen/trace.hpp>
#include <rill/runtime/target.hpp>

namespace rill::detail {

/// What an index points into.
enum class indexed : std::uint8_t { span, gathered_range };

/// The first word of the report is the lowest position that had a bad index. Whoever lowers it writes three facts, in
/// pieces that each carry the position in their high bits, so the pieces of the lowest win without a lock. An access
/// with a bad index goes to the spare memory behind those words.
inline constexpr std::string_view index_check_text = R"(#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define RILL_NO_POSITION 0xfffffffffful
#define RILL_SPARE (rill_report + 16)
#define RILL_HAS_FAILED (*(volatile __global ulong*)rill_report <= rill_position)

static bool rill_check(__global ulong* report, ulong position, const ulong index, const ulong size, const ulong kind) {
    if (index < size) return true;
    position = min(position, RILL_NO_POSITION);
    if (atom_min(report, position) > position) {
        const ulong facts[3] = {index, size, kind};
        for (uint k = 0; k < 9; ++k) atom_min(report + 1 + k, position << 24 | (facts[k / 3] >> k % 3 * 24 & 0xffffff));
    }
    return false;
}

)";

/// The host's side of `index_check_text`.
class index_report {
public:
    index_report(const trace& traced, const target& where) {
        std::size_t spare_bytes = 0;
        for (const access& each : traced.accesses) spare_bytes = std::max(spare_bytes, each.type->size);
        const std::vector<std::byte> blank(sizeof(words) + spare_bytes, std::byte{0xff});
        memory_ = where.scratch(blank.size(), 1);
        where.write(*memory_, 0, blank.size(), blank.data());
    }

    const storage& memory() const { return *memory_; }

    /// Waits for the kernels so far, and throws if one of them met a bad index.
    [[gnu::cold]] void collect(const target& where) const {
        words report{};
        where.read(*memory_, 0, sizeof report, report.data());
        const std::uint64_t position = report[0];
        if (position > no_position) return;

        std::array<std::uint64_t, 3> facts{};
        for (std::size_t k = 0; k < 9; ++k) facts[k / 3] |= (report[1 + k] & 0xffffff) << k % 3 * 24;
        const auto [index, size, kind] = facts;
        refuse("the index ", static_cast<std::int64_t>(index), " is outside the ", size, " elements of ",
               static_cast<indexed>(kind) == indexed::span ? "a span" : "a gather's source or a scatter's output",
               position == no_position ? "" : concat(". It is the first bad one, and comes from position ", position));
    }

private:
    using words = std::array<std::uint64_t, 16>;
    static constexpr std::uint64_t no_position = 0xffffffffff;

    scratch_pool::lease memory_;
};

} // namespace rill::detail
