#pragma once

#include <rill/core/lists.hpp>
#include <rill/runtime/host_files.hpp>
#include <rill/runtime/timeline.hpp>

namespace rill::detail {

RILL_BODY void timeline::open() {
    const std::lock_guard lock(mutex_);
    if (file_) return;
    const std::string path = concat("rill-trace-", process_id(), ".json");
    file_ = std::fopen(path.c_str(), "w");
    if (!file_) refuse("RILL_LOG asks for a trace, but ", path, " cannot be written in the current folder");
    static_cast<void>(std::fputs("[\n]", file_));
    static_cast<void>(std::fprintf(stderr, "rill: writing a trace to %s\n", path.c_str()));
}

RILL_BODY void timeline::add(const entry& what, std::int64_t start, std::int64_t end) {
    static thread_local std::size_t track = 0;
    const std::lock_guard lock(mutex_);
    if (!track) track = new_track("host thread");
    write(what, track, start, end);
}

RILL_BODY void timeline::add(entry what, const command_queue& queue, event done, std::int64_t enqueued) {
    const std::lock_guard lock(mutex_);
    std::size_t known = 0;
    while (known < queues_.size() && queues_[known].queue != queue.get()) ++known;
    if (known == queues_.size()) queues_.push_back({queue.get(), new_track("queue on " + queue.get_device().name())});
    pending_.push_back({std::move(what), std::move(done), enqueued, known});
}

RILL_BODY void timeline::write_ended_commands() {
    const std::lock_guard lock(mutex_);
    erase_where(pending_, [&](const command& each) {
        if (each.done.status() != event::complete) return each.done.status() < event::complete;
        const auto time_of = [&](cl_profiling_info moment) {
            return static_cast<std::int64_t>(each.done.get_profiling_info<std::uint64_t>(moment));
        };
        const std::int64_t least_offset = each.enqueued - time_of(event::profiling_command_queued);
        std::int64_t& offset = queues_[each.queue].clock_offset;
        offset = std::max(offset, least_offset);
        write(each.what, queues_[each.queue].number, time_of(event::profiling_command_start) + offset,
              time_of(event::profiling_command_end) + offset);
        return true;
    });
}

RILL_BODY std::string timeline::quoted(const std::string& text) {
    std::string result = "\"";
    for (const char letter : text) {
        if (letter == '"' || letter == '\\') result += '\\';
        result += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
    return result + '"';
}

RILL_BODY std::size_t timeline::new_track(const std::string& name) {
    append(concat(R"({"ph": "M", "name": "thread_name", "pid": 1, "tid": )", ++tracks_, R"(, "args": {"name": )",
                  quoted(name), "}}"));
    return tracks_;
}

RILL_BODY void timeline::write(const entry& what, std::size_t track, std::int64_t start, std::int64_t end) {
    append(concat(R"({"ph": "X", "name": )", quoted(what.name), R"(, "pid": 1, "tid": )", track, R"(, "ts": )",
                  start / 1000, '.', start / 100 % 10, R"(, "dur": )", (end - start) / 1000, '.',
                  (end - start) / 100 % 10, R"(, "args": {"call": )", quoted(what.call), R"(, "amount": )",
                  quoted(what.amount), "}}"));
}

RILL_BODY void timeline::append(const std::string& object) {
    static_cast<void>(std::fseek(file_, -2, SEEK_END));
    static_cast<void>(std::fprintf(file_, "%s\n%s\n]", std::exchange(separator_, ","), object.c_str()));
    static_cast<void>(std::fflush(file_));
}

} // namespace rill::detail
