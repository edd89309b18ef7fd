#pragma once

#include <rill/core/optional_queue.hpp>

namespace rill::detail {

RILL_BODY cl_command_queue optional_queue::non_null(cl_command_queue queue) {
    if (!queue) refuse("the command queue is null: it was default-constructed or moved from");
    return queue;
}

} // namespace rill::detail
