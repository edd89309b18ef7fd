// What a thread is doing in Rill at the moment.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

namespace rill::detail {

/// Marks one call of the program's, such as an algorithm, however many others that makes. Only the outermost counts.
class call_scope {
public:
    /// `name` is for errors, and may be empty.
    explicit call_scope(const char* name) : name_(name) {
        if (!current_) current_ = this;
    }

    call_scope(const call_scope&) = delete;
    call_scope& operator=(const call_scope&) = delete;

    ~call_scope() {
        if (current_ != this) return;
        for (auto& each : held_) each.second.reset(); // this may use the device, still as a part of the call
        current_ = nullptr;
    }

    /// There must be one.
    static call_scope& current() { return *current_; }

    const char* name() const { return name_; }

    /// Tells this call from all others.
    std::uint64_t number() {
        static std::atomic<std::uint64_t> given = 0;
        return number_ ? number_ : number_ = ++given;
    }

    bool holds_for(const void* key) const {
        return std::any_of(held_.begin(), held_.end(), [&](const auto& each) { return each.first == key; });
    }

    /// Keeps `value` until the call ends.
    void hold_for(const void* key, std::shared_ptr<void> value) { held_.emplace_back(key, std::move(value)); }

private:
    static inline thread_local call_scope* current_ = nullptr;

    const char* name_;
    std::uint64_t number_ = 0;
    std::vector<std::pair<const void*, std::shared_ptr<void>>> held_;
};

/// How many of the program's device functions the thread is inside of, to trace them.
inline thread_local unsigned device_functions_running = 0;

} // namespace rill::detail
