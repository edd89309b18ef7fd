// All that decides a program besides its trace: the text, and what fills its holes.
#pragma once

#include <rill/emit/filling.hpp>
#include <rill/emit/kernel_text.hpp>

#include <array>
#include <vector>

namespace rill::detail {

struct hole : filling {
    std::string name;
};

/// How many elements `$name_runs` and `$name_run` move: `count` runs of `length` consecutive ones.
struct run_shape {
    std::size_t length = 1;
    std::size_t count = 1;
    bool skips_filtered = false; ///< columns that a filter does not look at are loaded only where something passes it
    bool bypasses_cache = false; ///< whole words are written with `RILL_STORE_UNCACHED(word, address)`
};

template <class T>
std::uint64_t word_of(T value) {
    if constexpr (std::is_pointer_v<T>) return reinterpret_cast<std::uintptr_t>(value);
    else return static_cast<std::uint64_t>(value);
}

struct kernel_description {
    std::vector<kernel_text> texts;
    std::vector<hole> holes;
    run_shape runs;
    bool shares_pointers = false;            ///< functions get one pointer for accesses that are alike
    bool packs_words = false;                ///< offsets and numbers travel many to a parameter, where there is room
    bool reads_ahead = false;                ///< it may run on positions that turn out not to count
    std::array<std::string_view, 2> prelude; ///< the macros that traced functions use. They depend only on the device
    std::string_view build_options;          ///< besides the device's

    kernel_description& append(kernel_text text) {
        texts.reserve(24);
        texts.push_back(text);
        return *this;
    }

    /// Appends `text` and gives true, unless it is there already.
    bool append_once(kernel_text text) {
        for (const kernel_text& each : texts)
            if (each.text().data() == text.text().data()) return false;
        append(text);
        return true;
    }

    /// @name A hole that is filled twice or not at all is refused when the source is written
    /// @{
    kernel_description& fill(std::string_view name, const filling& with) {
        holes.reserve(32);
        holes.push_back({with, std::string(name)});
        return *this;
    }
    kernel_description& type(std::string_view name, const device_type* named) {
        return fill(name, {filling::kinds::type, 0, named});
    }
    kernel_description& constant(std::string_view name, std::size_t value) {
        return fill(name, {filling::kinds::constant, static_cast<std::int64_t>(value)});
    }
    /// @}

    /// Bytes that are equal for two descriptions only if their sources are, up to the values of literals.
    std::string key(const trace& traced) const {
        std::string bytes;
        bytes.reserve(traced.instructions.size() * sizeof(instruction) + holes.size() * 48 + 512);
        const auto put = [&](auto... values) {
            const std::array words{word_of(values)...};
            bytes.append(reinterpret_cast<const char*>(words.data()), sizeof words);
        };
        put(texts.size(), holes.size(), traced.accesses.size(), runs.length, runs.count, runs.skips_filtered,
            runs.bypasses_cache, shares_pointers, packs_words, traced.authors, build_options.size());
        bytes += build_options;
        for (const kernel_text& each : texts) put(each.hash(), each.text().size());
        for (const hole& each : holes) {
            put(each.name.size() << 8 | word_of(each.kind), each.value, each.type);
            bytes += each.name;
        }
        for (const access& each : traced.accesses) put(each.type, 2 * (each.step == -1) + each.wide());
        for (std::size_t i = 0; shares_pointers && i < traced.accesses.size(); ++i) put(traced.first_alike(i));
        bytes.append(reinterpret_cast<const char*>(traced.instructions.data()),
                     traced.instructions.size() * sizeof(instruction));
        return bytes;
    }
};

} // namespace rill::detail
