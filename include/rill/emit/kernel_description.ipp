#pragma once

#include <rill/emit/kernel_description.hpp>

#include <utility>

namespace rill::detail {

template <class T>
std::uint64_t word_of(T value) {
    if constexpr (std::is_pointer_v<T>) return reinterpret_cast<std::uintptr_t>(value);
    else return static_cast<std::uint64_t>(value);
}

RILL_BODY kernel_description& kernel_description::append(kernel_text text) {
    if (texts.empty()) texts.reserve(40);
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
    if (holes.empty()) holes.reserve(32), names.reserve(512);
    holes.push_back({with, static_cast<std::uint32_t>(names.size()), static_cast<std::uint32_t>(name.size())});
    names.insert(names.end(), name.begin(), name.end());
    return *this;
}

RILL_BODY kernel_description& kernel_description::constant(std::string_view name, std::size_t value) {
    return fill(name, {filling::kinds::constant, static_cast<std::int64_t>(value)});
}

RILL_BODY const hole* kernel_description::find(std::string_view name) const {
    for (const hole& each : holes)
        if (name_of(each) == name) return &each;
    return nullptr;
}

RILL_BODY std::string kernel_description::key(const trace& traced) const {
    constexpr std::size_t word = sizeof(std::uint64_t);
    const std::string_view instructions(reinterpret_cast<const char*>(traced.instructions.data()),
                                        traced.instructions.size() * sizeof(instruction));
    const std::size_t most =
        (6 + 2 * texts.size() + 3 * holes.size() + 2 * traced.accesses.size() + 2 * joined.size()) * word;
    std::string bytes;
    bytes.reserve(most + names.size() + build_options.size() + instructions.size());
    bytes.resize(most);

    char* end = bytes.data();
    const auto put = [&](auto... values) {
        const std::array words{word_of(values)...};
        std::memcpy(std::exchange(end, end + sizeof words), words.data(), sizeof words);
    };
    put(texts.size() << 32 | holes.size(), joined.size() << 32 | traced.accesses.size(), runs.length << 32 | runs.count,
        traced.authors, build_options.size());
    put(bits_of(std::array{runs.skips_filtered, runs.bypasses_cache, runs.hold_rows, runs.match_rows, shares_pointers,
                           has_no_aliases, packs_words}));
    for (const kernel_text& each : texts) put(each.hash(), each.text().size());
    for (const hole& each : holes) put(word_of(each.name_size) << 8 | word_of(each.kind), each.value, each.type);
    for (const joined_step& each : joined) put(each.kernel.data(), each.number << 32 | each.another);
    for (std::size_t i = 0; i < traced.accesses.size(); ++i) {
        const access& each = traced.accesses[i];
        put(each.type, 4 * (shares_pointers ? traced.first_alike(i) : 0) + 2 * (each.step == -1) + each.wide());
    }
    return std::move(bytes.append(names.data(), names.size()).append(build_options).append(instructions));
}

} // namespace rill::detail
