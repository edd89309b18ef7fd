// The group's reduce and scan under a name of the program's choosing, for a `meta_kernel`. A kernel may have several,
// so each keeps its identifiers and macros to itself.
#pragma once

#include <rill/core/message.hpp>
#include <rill/device/group.hpp>
#include <rill/device/group_scan.hpp>

namespace rill::detail {

inline constexpr library_text named_reduce_text = R"(
RILL_INLINE sum_t of_group($parameters, const sum_t own, __local group_memory* memory) {
    const sum_t total = group_total($arguments, own, memory);
    barrier(CLK_LOCAL_MEM_FENCE);
    return total;
}
)";

inline constexpr library_text named_scan_text = R"(
RILL_INLINE sum_t of_group($parameters, const sum_t own, const sum_t init, __local group_memory* memory) {
    sum_t total;
    const sum_t before = group_scan($arguments, own, memory, &total);
    barrier(CLK_LOCAL_MEM_FENCE);
    return ID ? COMBINE(init, before) : init;
}
)";

/// The macros that give a fold's identifiers the prefix `rill_<name>_`. They go before its text.
[[gnu::cold]] inline std::string opening_of_fold(std::string_view name, std::size_t group_size) {
    const std::string prefix = concat("rill_", name, '_');
    std::string text = concat("#define GROUP ", group_size, "\n#define group_memory ", prefix, "memory\n");
    for (const char* each :
         {"sum_t", "sum_words", "word_from_below", "from_below", "warp_scan", "group_scan", "group_total", "of_group"})
        text += concat("#define ", each, ' ', prefix, each, '\n');
    return concat(text, "typedef $", prefix, "type sum_t;\n#define COMBINE(a, b) $", prefix, "op(a, b)\n");
}

inline constexpr library_text closing_of_fold = R"(
#undef group_memory
#undef sum_t
#undef sum_words
#undef word_from_below
#undef from_below
#undef warp_scan
#undef group_scan
#undef group_total
#undef of_group
#undef GROUP
#undef COMBINE
#undef EACH
#undef ID
#undef SUM_WORDS
#undef LANES
#undef MOST_WARPS
#ifdef RILL_OWN_BARRIER
#undef barrier
#endif
)";

struct named_fold_needs {
    std::string_view name;
    kernel_text opening;
    traced_function op;
    std::size_t group_size;
    bool scans;
};

/// Work-items keep the order of `get_local_id`, which sub-groups need not have. So those are not used.
inline void use_named_fold(kernel_description& kernel, const device_traits& traits, const named_fold_needs& needs) {
    kernel.append(needs.opening).append(work_item_text).append(local_id_text).append(sum_words_text);
    append_group_scan(kernel, traits.runs_ptx() && needs.group_size % 32 == 0 ? exchange::ptx : exchange::local_memory);
    kernel.append(needs.scans ? named_scan_text : named_reduce_text).append(closing_of_fold);
    kernel.fill(concat("rill_", needs.name, "_op"), needs.op).type(concat("rill_", needs.name, "_type"), needs.op.type);
}

} // namespace rill::detail
