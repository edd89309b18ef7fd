#pragma once

#include <boost/optional.hpp>

#include <cstdint>
#include <list>
#include <map>
#include <utility>

namespace boost::compute::detail {

/// A map that forgets its least recently used entry when it is full.
template <class Key, class Value>
class lru_cache {
public:
    using key_type = Key;
    using value_type = Value;

    lru_cache(std::size_t capacity) : capacity_(capacity) {}

    /// @name These do not count as uses
    /// @{
    std::size_t size() const { return entries_.size(); }
    std::size_t capacity() const { return capacity_; }
    bool empty() const { return entries_.empty(); }
    bool contains(const Key& key) const { return entries_.contains(key); }
    /// @}

    /// A key that is there already keeps its value.
    void insert(const Key& key, const Value& value) {
        if (!entries_.emplace(key, entry{value, ++clock_}).second) return;
        by_last_use_.emplace_hint(by_last_use_.end(), clock_, key);
        if (size() <= capacity_) return;
        entries_.erase(by_last_use_.begin()->second);
        by_last_use_.erase(by_last_use_.begin());
    }

    /// The value under `key`, which is then the most recently used.
    boost::optional<Value> get(const Key& key) {
        const auto found = entries_.find(key);
        if (found == entries_.end()) return boost::none;
        auto use = by_last_use_.extract(std::exchange(found->second.last_use, ++clock_));
        use.key() = clock_;
        by_last_use_.insert(by_last_use_.end(), std::move(use));
        return found->second.value;
    }

    /// Forgets everything.
    void clear() { entries_.clear(), by_last_use_.clear(); }

private:
    struct entry {
        Value value;
        std::uint64_t last_use;
    };

    std::size_t capacity_;
    std::uint64_t clock_ = 0;
    std::map<Key, entry> entries_;
    std::map<std::uint64_t, Key> by_last_use_;
};

} // namespace boost::compute::detail
