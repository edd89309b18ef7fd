// All that decides a program besides its trace: the text, and what fills its holes.
#pragma once

#include <rill/core/body.hpp>
#include <rill/emit/filling.hpp>
#include <rill/emit/kernel_text.hpp>

#include <array>
#include <optional>
#include <vector>

namespace rill::detail {

struct hole : filling {
    std::uint32_t name_start, name_size; ///< in its description's `names`
};

/// How many elements `$name_runs` and `$name_run` move: `count` runs of `length` consecutive ones.
struct run_shape {
    std::size_t length = 1;
    std::size_t count = 1;
    bool skips_filtered = false; ///< columns that a filter does not look at are loaded only where something passes it
    bool bypasses_cache = false; ///< whole words are written with `RILL_STORE_UNCACHED(word, address)`
    bool hold_rows = false;      ///< the runs of a team's lanes together hold a whole even row
    bool match_rows = false;     ///< each even row fills those runs exactly
};

/// One step of a plan whose launches are joined into one. If `kernel` is not empty, it is a stage that runs that
/// kernel. Otherwise it says that from the next stage on, the trace's `number` has the value of the number `another`.
struct joined_step {
    std::string_view kernel;
    std::size_t number = 0, another = 0;
};

struct kernel_description {
    std::vector<kernel_text> texts;
    std::vector<hole> holes;
    std::vector<char> names;         ///< of the holes, end to end
    std::vector<joined_step> joined; ///< if it is not empty, the only kernel is the last text's
    run_shape runs;
    bool shares_pointers = false;          ///< functions get one pointer for accesses that are alike
    bool has_no_aliases = false;           ///< nothing that one pointer writes is touched through another
    bool packs_words = false;              ///< offsets and numbers travel many to a parameter, where there is room
    bool is_from_engine = false;           ///< its text is Rill's, and shares no names with the functions that it calls
    bool reads_ahead = false;              ///< it may run on positions that turn out not to count
    bool mutes_faults = false;             ///< its checks keep it safe, but report nothing
    std::optional<std::size_t> fused_call; ///< if it is a part of a loop's one kernel: which of the body's calls
    std::array<std::string_view, 2> prelude; ///< the macros that traced functions use. They depend only on the device
    std::string_view build_options;          ///< besides the device's

    kernel_description& append(kernel_text text);

    /// Appends `text` and gives true, unless it is there already.
    bool append_once(kernel_text text);

    /// @name A hole that is filled twice or not at all is refused when the source is written
    /// @{
    kernel_description& fill(std::string_view name, const filling& with);
    kernel_description& type(std::string_view name, const device_type* named) {
        return fill(name, {filling::kinds::type, 0, named});
    }
    kernel_description& constant(std::string_view name, std::size_t value);
    /// @}

    std::string_view name_of(const hole& own) const { return {names.data() + own.name_start, own.name_size}; }

    /// Null if nothing fills that hole.
    const hole* find(std::string_view name) const;

    bool has_device_size() const { return find("size") && find("size")->is_traced(); }

    /// Bytes that are equal for two descriptions only if their sources are, up to the values of literals.
    std::string key(const trace& traced) const;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/emit/kernel_description.ipp>
#endif
