#pragma once

#include <rill/core/shared_state.hpp>
#include <rill/ir/kept_text.hpp>

#include <mutex>
#include <unordered_map>

namespace rill::detail {

struct kept_texts {
    std::mutex mutex;
    std::unordered_map<std::uint64_t, kept_text> by_key;
};

RILL_BODY const kept_text& keep_text(std::string_view text) {
    kept_texts& kept = made_once(shared().texts);
    const std::lock_guard lock(kept.mutex);
    for (std::uint64_t key = std::hash<std::string_view>{}(text);; ++key) {
        const auto [at, is_new] = kept.by_key.try_emplace(key);
        if (is_new) at->second = {key, std::string(text)};
        if (at->second.text == text) return at->second;
    }
}

RILL_BODY const kept_text* kept_text_of(std::uint64_t key) {
    kept_texts& kept = made_once(shared().texts);
    const std::lock_guard lock(kept.mutex);
    const auto found = kept.by_key.find(key);
    return found == kept.by_key.end() ? nullptr : &found->second;
}

} // namespace rill::detail
