#pragma once

#include <rill/core/event.hpp>

namespace rill {

RILL_BODY void event::wait() const {
    detail::require_own_driver();
    const detail::observed_span waiting("wait");
    detail::check(clWaitForEvents(1, &get()), "clWaitForEvents");
    detail::check(std::min(status(), complete), "a command"); // NVIDIA's driver reports the failure only here
    detail::after_wait();
}

RILL_BODY void event::set_callback(void(CL_CALLBACK* function)(cl_event, cl_int, void*), int when, void* data) const {
    detail::check(clSetEventCallback(get(), when, function, data), "clSetEventCallback");
}

RILL_BODY void wait_list::insert(const event& one) {
    events_.push_back(one);
    handles_.push_back(one.get());
}

RILL_BODY void wait_list::reserve(std::size_t count) { events_.reserve(count), handles_.reserve(count); }

RILL_BODY void wait_list::wait() const {
    for (const event& each : events_) each.wait();
}

} // namespace rill
