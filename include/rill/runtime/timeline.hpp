// The file that `RILL_LOG=trace` writes, in the JSON format of Chrome's tracing, which Perfetto opens.
#pragma once

#include <rill/core/command_queue.hpp>

#include <cstdio>
#include <mutex>

namespace rill::detail {

/// Each thread of the host and each queue has a track. Times are in nanoseconds of the host's steady clock. The file is
/// whole after each entry, so a crash loses none. It is thread-safe.
class timeline {
public:
    struct entry {
        std::string name;
        std::string call;   ///< the algorithm that it belongs to
        std::string amount; ///< such as "4096 bytes"
    };

    [[gnu::cold]] void open();

    /// Something that the calling thread did.
    [[gnu::cold]] void add(const entry& what, std::int64_t start, std::int64_t end);

    /// A command on a queue that profiles. It is written once it has ended, so nothing waits for it.
    [[gnu::cold]] void add(entry what, const command_queue& queue, event done, std::int64_t enqueued);

    [[gnu::cold]] void write_ended_commands();

private:
    struct command {
        entry what;
        event done;
        std::int64_t enqueued;
        std::size_t queue; ///< among `queues_`
    };

    struct queue_track {
        cl_command_queue queue;
        std::size_t number;
        /// The host's clock minus the device's. Every command gives a lower bound, and the greatest is kept, so
        /// commands stay in order.
        std::int64_t clock_offset = INT64_MIN;
    };

    static std::string quoted(const std::string& text);

    std::size_t new_track(const std::string& name);

    void write(const entry& what, std::size_t track, std::int64_t start, std::int64_t end);

    /// Writes over the closing bracket.
    void append(const std::string& object);

    std::mutex mutex_;
    std::FILE* file_ = nullptr;
    const char* separator_ = "";
    std::size_t tracks_ = 0;
    std::vector<queue_track> queues_;
    std::vector<command> pending_;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/timeline.ipp>
#endif
