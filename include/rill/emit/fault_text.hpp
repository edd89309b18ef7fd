// How a kernel notes a check that has failed. The runtime's `error_report` reads that.
#pragma once

#include <string_view>

namespace rill::detail {

/// A report is one word for the lowest position with an error, and then one word for each of the 144 bits of that
/// error's value, limit, kind and call. A work-item that lowers the first word also lowers, to the same position, the
/// word of each bit that is set in its error. In the end, a bit of the first error is set if its word equals the first
/// word. That takes neither a lock nor 64-bit atomics.
///
/// The first read is a plain one, since millions of errors would queue up for an atomic. The first work-item to note an
/// error raises the alarm, if there is one.
inline constexpr std::string_view error_report_text = R"(#define RILL_NO_POSITION 0xfffffffeul
#ifdef __clang__ // or a loop would save its registers for the call in every turn
#define RILL_RARELY(condition) __builtin_expect(condition, 0)
#else
#define RILL_RARELY(condition) (condition)
#endif
static RILL_COLD void rill_note_fault(volatile __global uint* report, __global uint* alarm, const ulong at,
                                      const uint kind, const ulong value, const ulong limit) {
    const uint position = min(at, RILL_NO_POSITION);
    if (!report || *report <= position) return;
    const uint before = atomic_min(report, position);
    if (before <= position) return;
    if (alarm && before == UINT_MAX) *alarm = 1;
    _Pragma("unroll 1") for (uint bit = 0; bit < 144; ++bit)
        if ((bit < 64 ? value : bit < 128 ? limit : kind | RILL_CALL << 8) >> bit % 64 & 1)
            atomic_min(report + 1 + bit, position);
}
)";

} // namespace rill::detail
