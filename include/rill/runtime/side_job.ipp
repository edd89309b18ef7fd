#pragma once

#include <rill/runtime/side_job.hpp>

namespace rill::detail {

RILL_BODY void side_job::finish() {
    wait();
    if (failure_) std::rethrow_exception(failure_);
}

RILL_BODY void side_job::wait() {
    if (thread_.joinable()) thread_.join();
}

} // namespace rill::detail
