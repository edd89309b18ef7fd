// The queue that a call may be given.
#pragma once

#include <rill/core/command_queue.hpp>

namespace rill::detail {

template <class T>
concept queue_like = std::derived_from<T, command_queue> || binding_of<T, cl_command_queue>;

/// The last parameter of every algorithm: a `command_queue`, a `cl::CommandQueue`, or nothing.
class optional_queue {
public:
    optional_queue() = default;
    optional_queue(const command_queue& queue) : raw_(non_null(queue.get())) {}

    template <binding_of<cl_command_queue> Wrapper>
    optional_queue(const Wrapper& queue) : raw_(non_null(queue())) {}

    cl_command_queue get() const { return raw_; }

private:
    static cl_command_queue non_null(cl_command_queue queue);

    cl_command_queue raw_ = nullptr;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/core/optional_queue.ipp>
#endif
