// The file that `RILL_LOG=trace` writes, in the JSON format of Chrome's tracing, which Perfetto opens.
#pragma once

#include <rill/core/command_queue.hpp>

#include <cstdio>
#include <mutex>
#include <unistd.h>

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

    [[gnu::cold]] void open() {
        const std::lock_guard lock(mutex_);
        if (file_) return;
        const std::string path = concat("rill-trace-", getpid(), ".json");
        file_ = std::fopen(path.c_str(), "w");
        if (!file_) refuse("RILL_LOG asks for a trace, but ", path, " cannot be written in the current folder");
        static_cast<void>(std::fputs("[\n]", file_));
        static_cast<void>(std::fprintf(stderr, "rill: writing a trace to %s\n", path.c_str()));
    }

    /// Something that the calling thread did.
    [[gnu::cold]] void add(const entry& what, std::int64_t start, std::int64_t end) {
        static thread_local std::size_t track = 0;
        const std::lock_guard lock(mutex_);
        if (!track) track = new_track("host thread");
        write(what, track, start, end);
    }

    /// A command on a queue that profiles. It is written once it has ended, so nothing waits for it.
    [[gnu::cold]] void add(entry what, const command_queue& queue, event done, std::int64_t enqueued) {
        const std::lock_guard lock(mutex_);
        std::size_t track = 0;
        for (const auto& [known, its_track] : queues_)
            if (known == queue.get()) track = its_track;
        if (!track) queues_.emplace_back(queue.get(), track = new_track("queue on " + queue.get_device().name()));
        pending_.push_back({std::move(what), std::move(done), enqueued, track});
    }

    [[gnu::cold]] void write_ended_commands() {
        const std::lock_guard lock(mutex_);
        std::erase_if(pending_, [&](const command& each) {
            if (each.done.status() != event::complete) return each.done.status() < event::complete;
            const auto on_host_clock = [&](cl_profiling_info moment) {
                return each.enqueued +
                       each.done.duration<std::chrono::nanoseconds>(event::profiling_command_queued, moment).count();
            };
            write(each.what, each.track, on_host_clock(event::profiling_command_start),
                  on_host_clock(event::profiling_command_end));
            return true;
        });
    }

private:
    struct command {
        entry what;
        event done;
        std::int64_t enqueued;
        std::size_t track;
    };

    static std::string quoted(const std::string& text) {
        std::string result = "\"";
        for (const char letter : text) {
            if (letter == '"' || letter == '\\') result += '\\';
            result += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
        }
        return result + '"';
    }

    std::size_t new_track(const std::string& name) {
        append(concat(R"({"ph": "M", "name": "thread_name", "pid": 1, "tid": )", ++tracks_, R"(, "args": {"name": )",
                      quoted(name), "}}"));
        return tracks_;
    }

    void write(const entry& what, std::size_t track, std::int64_t start, std::int64_t end) {
        append(concat(R"({"ph": "X", "name": )", quoted(what.name), R"(, "pid": 1, "tid": )", track, R"(, "ts": )",
                      start / 1000, '.', start / 100 % 10, R"(, "dur": )", (end - start) / 1000, '.',
                      (end - start) / 100 % 10, R"(, "args": {"call": )", quoted(what.call), R"(, "amount": )",
                      quoted(what.amount), "}}"));
    }

    /// Writes over the closing bracket.
    void append(const std::string& object) {
        static_cast<void>(std::fseek(file_, -2, SEEK_END));
        static_cast<void>(std::fprintf(file_, "%s\n%s\n]", std::exchange(separator_, ","), object.c_str()));
        static_cast<void>(std::fflush(file_));
    }

    std::mutex mutex_;
    std::FILE* file_ = nullptr;
    const char* separator_ = "";
    std::size_t tracks_ = 0;
    std::vector<std::pair<cl_command_queue, std::size_t>> queues_;
    std::vector<command> pending_;
};

} // namespace rill::detail
