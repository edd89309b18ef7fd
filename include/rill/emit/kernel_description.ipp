#pragma once

#include <rill/emit/kernel_description.hpp>

namespace rill::detail {

template <class T>
std::uint64_t word_of(T value) {
    if constexpr (std::is_pointer_v<T>) return reinterpret_cast<std::uintptr_t>(value);
    else return static_cast<std::uint64_t>(value);
}

RILL_BODY kernel_description& kernel_description::append(kernel_text text) {
    texts.reserve(24);
    texts.push_back(text);
    return *this;
}

RILL_BODY bool kernel_description::append_once(kernel_text text) {
    for (const kernel_text& each : texts)
        if (each.text().data() == text.text().data()) return false;
    append(text);
    return true;
}

RILL_BODY kernel_description& kernel_description::fill(std::string_view name, const filling& with) {
    holes.reserve(32);
    holes.push_back({with, std::string(name)});
    return *this;
}

RILL_BODY kernel_description& kernel_description::constant(std::string_view name, std::size_t value) {
    return fill(name, {filling::kinds::constant, static_cast<std::int64_t>(value)});
}

RILL_BODY std::string kernel_description::key(const trace& traced) const {
    std::string bytes;
    bytes.reserve(traced.instructions.size() * sizeof(instruction) + holes.size() * 48 + 512);
    const auto put = [&](auto... values) {
        const std::array words{word_of(values)...};
        bytes.append(reinterpret_cast<const char*>(words.data()), sizeof words);
    };
    put(texts.size(), holes.size(), traced.accesses.size(), runs.length, runs.count, runs.skips_filtered,
        runs.bypasses_cache, shares_pointers, has_no_aliases, packs_words, traced.authors, build_options.size());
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

} // namespace rill::detail
