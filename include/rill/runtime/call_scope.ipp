#pragma once

#include <rill/core/lists.hpp>
#include <rill/runtime/call_scope.hpp>

namespace rill::detail {

RILL_BODY call_scope::call_scope(const char* name) : name_(name) {
    if (this_thread().outermost_call) return;
    this_thread().outermost_call = this;
    if (shared().span_observer && *name) start_ = shared().span_observer(name, 0);
}

RILL_BODY call_scope::~call_scope() {
    if (this_thread().outermost_call != this) return;
    for (auto& each : held_) each.second.reset(); // this may use the device, still as a part of the call
    this_thread().outermost_call = nullptr;
    if (start_) shared().span_observer(name_, start_);
}

RILL_BODY std::uint64_t call_scope::number() {
    static std::atomic<std::uint64_t> given = 0;
    return number_ ? number_ : number_ = ++given;
}

RILL_BODY bool call_scope::holds_for(const void* key) const {
    return has_any(held_, [&](const auto& each) { return each.first == key; });
}

RILL_BODY void call_scope::hold_for(const void* key, std::shared_ptr<void> value) {
    held_.emplace_back(key, std::move(value));
}

} // namespace rill::detail
