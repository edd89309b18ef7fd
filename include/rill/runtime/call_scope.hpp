// What a thread is doing in Rill at the moment.
#pragma once

#include <rill/core/message.hpp>
#include <rill/core/waits.hpp>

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
    explicit call_scope(const char* name);

    call_scope(const call_scope&) = delete;
    call_scope& operator=(const call_scope&) = delete;

    ~call_scope();

    /// The name of the caller's outermost call, which is empty if it is in none.
    static const char* current_name() {
        return this_thread().outermost_call ? this_thread().outermost_call->name_ : "";
    }

    /// The caller's outermost call. It must be in one.
    static call_scope& current() { return *this_thread().outermost_call; }

    /// A call that takes its input in pieces says where the current one starts, for its errors.
    std::uint64_t first_position = 0;

    /// Tells this call from all others.
    std::uint64_t number();

    /// Whether `hold_for` has been given this key during the call.
    bool holds_for(const void* key) const;

    /// Keeps `value` until the call ends.
    void hold_for(const void* key, std::shared_ptr<void> value);

private:
    const char* name_;
    std::uint64_t number_ = 0;
    std::int64_t start_ = 0; ///< in the profile
    std::vector<std::pair<const void*, std::shared_ptr<void>>> held_;
};

/// `refuse`, after the name of the algorithm that the user has called, if there is one.
template <class... Parts>
[[noreturn, gnu::cold]] void refuse_call(const Parts&... parts) {
    const char* const name = call_scope::current_name();
    refuse(name, *name ? ": " : "", parts...);
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/call_scope.ipp>
#endif
