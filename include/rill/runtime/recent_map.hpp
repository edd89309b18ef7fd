// A cache of bounded size.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

namespace rill::detail {

/// A thread-safe map from strings to shared values that forgets the least recently used one when it is full.
class recent_map {
public:
    static constexpr std::size_t capacity = 1024;

    /// The value under `key`, default-constructed if there is none. All values of one map must have one type.
    template <class Value>
    std::shared_ptr<Value> at(const std::string& key) {
        return std::static_pointer_cast<Value>(
            find_or(key, []() -> std::shared_ptr<void> { return std::make_shared<Value>(); }));
    }

    void clear() {
        const std::lock_guard lock(mutex_);
        entries_.clear();
    }

private:
    struct entry {
        std::shared_ptr<void> value;
        std::uint64_t last_use;
    };

    std::shared_ptr<void> find_or(const std::string& key, std::shared_ptr<void> (*make)()) {
        const std::lock_guard lock(mutex_);
        const auto found = entries_.find(key);
        entry& wanted = found == entries_.end() ? insert(key, make()) : found->second;
        wanted.last_use = ++clock_;
        return wanted.value;
    }

    [[gnu::cold]] entry& insert(const std::string& key, std::shared_ptr<void> value) {
        const auto older = [](const auto& a, const auto& b) { return a.second.last_use < b.second.last_use; };
        if (entries_.size() == capacity) entries_.erase(std::min_element(entries_.begin(), entries_.end(), older));
        return entries_.emplace(key, entry{std::move(value), 0}).first->second;
    }

    std::mutex mutex_;
    std::unordered_map<std::string, entry> entries_;
    std::uint64_t clock_ = 0;
};

} // namespace rill::detail
