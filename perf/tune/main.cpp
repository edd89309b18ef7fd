// Times tile shapes on this device, for the rows of include/rill/engine/tuning.hpp.
//
//     rill_tune [LOG2_SIZE] [WORKLOAD[:GROUP,BYTES,ITEMS,WAVES]]...
//
// Given a workload without numbers, it searches for the best shape, starting from the table's. Each of the four numbers
// may be a list, as in scan:128/256,128/256,64,0, and then every combination is timed. Given no workload, it searches
// for each one that has `leads` set in workloads.hpp.
#include "workloads.hpp"

#include <rill/engine/retuned.hpp>
#include <rill/runtime/device_query.hpp>

#include <chrono>
#include <cstdio>
#include <set>

namespace tune {
namespace {

using rill::detail::parts_between;
using rill::detail::tile_tuning;

double median_microseconds(const std::function<void()>& call) {
    std::vector<double> times;
    for (double spent = 0; times.size() < 15 || spent < 20'000; spent += times.back()) {
        const auto start = std::chrono::steady_clock::now();
        call();
        rill::system::finish();
        times.push_back(std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

std::vector<tile_tuning> shapes_in(const std::string& text) {
    const auto fields = parts_between(text, ',');
    if (fields.size() != 4) throw std::invalid_argument("'" + text + "' is not GROUP,BYTES,ITEMS,WAVES");
    std::vector<tile_tuning> shapes;
    for (const auto& group : parts_between(fields[0], '/'))
        for (const auto& bytes : parts_between(fields[1], '/'))
            for (const auto& items : parts_between(fields[2], '/'))
                for (const auto& waves : parts_between(fields[3], '/'))
                    shapes.push_back({std::stoul(group), std::stoul(bytes), std::stoul(items), std::stoul(waves)});
    return shapes;
}

std::vector<tile_tuning> neighbours_of(const tile_tuning& shape) {
    const auto [group, bytes, items, waves] = shape;
    const auto halved = [](std::size_t count) { return (count + 1) / 2; };
    return {{2 * group, bytes, items, waves},
            {32 * halved(group / 32), bytes, items, waves},
            {group, 2 * bytes, std::min<std::size_t>(2 * items, 64), waves},
            {group, halved(bytes), halved(items), waves},
            {group, bytes, items, 2 * waves},
            {group, bytes, items, halved(waves)}};
}

/// Tries shapes for one workload, and keeps the fastest that gives the result of the table's own.
class contest {
public:
    contest(std::string name, const workload& work, std::function<void()> reset)
        : name_(std::move(name)), work_(work), reset_(std::move(reset)),
          original_(
              rill::detail::device_profile{rill::detail::traits_of(rill::system::default_device())}.tile(work.tuned)),
          best_(original_), expected_(result()) {
        enter(original_);
        original_time_ = best_time_;
    }

    /// Whether `shape` is the new best. It must win by more than noise does.
    bool enter(const tile_tuning& shape) {
        if (!tried_.insert(spelled(shape)).second) return false;
        std::printf("  %-16s %s ", name_.c_str(), spelled(shape).c_str());
        const rill::detail::retuned tuned([&](rill::detail::tuning& all) { all[work_.tuned].tiles.fill(shape); });
        bool wins = false;
        try {
            const bool agrees = result() == expected_;
            const double time = median_microseconds(work_.call);
            std::printf("%10.1f us%s\n", time, agrees ? "" : "  WRONG");
            all_agree_ = all_agree_ && agrees;
            wins = agrees && time < 0.99 * best_time_;
            if (wins) best_ = shape, best_time_ = time;
        } catch (const rill::opencl_error& refusal) {
            std::printf("%s\n", refusal.error_string().c_str());
        }
        static_cast<void>(std::fflush(stdout));
        return wins;
    }

    void search() {
        for (bool has_moved = true; std::exchange(has_moved, false);)
            for (const tile_tuning& shape : neighbours_of(best_)) has_moved |= enter(shape);
    }

    bool all_agree() const { return all_agree_; }

    std::string verdict() const {
        return rill::detail::concat(spelled(best_), " // ", name_, ": ", std::lround(100 * best_time_ / original_time_),
                                    "% of the time of the table's shape\n");
    }

private:
    static std::string spelled(const tile_tuning& shape) {
        return rill::detail::concat('{', shape.group, ", ", shape.bytes, ", ", shape.items, ", ", shape.waves, '}');
    }

    std::uint64_t result() const { return reset_(), work_.call(), work_.checksum(); }

    std::string name_;
    const workload& work_;
    std::function<void()> reset_;
    tile_tuning original_, best_;
    std::uint64_t expected_;
    double original_time_ = 0, best_time_ = std::numeric_limits<double>::infinity();
    std::set<std::string> tried_;
    bool all_agree_ = true;
};

bool run(std::vector<std::string> requests) {
    const rill::device device = rill::system::default_device();
    if (rill::system::schedule_name(device) == "cpu")
        throw std::invalid_argument(device.name() + " runs the cpu schedule, which has no tiles");
    const bool has_size = !requests.empty() && std::isdigit(static_cast<unsigned char>(requests[0][0])) != 0;
    const word size = word{1} << (has_size ? std::clamp(std::stoul(requests[0]), 4UL, 30UL) : 24);
    if (has_size) requests.erase(requests.begin());
    std::printf("%s, %u elements\n", device.name().c_str(), size);

    bool all_agree = true;
    std::string verdicts;
    with_workloads(size, [&](const std::map<std::string, workload>& workloads, const std::function<void()>& reset) {
        std::string names;
        const bool wants_all = requests.empty();
        for (const auto& [name, work] : workloads) {
            names += ' ' + name;
            if (wants_all && work.leads) requests.push_back(name);
        }
        for (const std::string& request : requests) {
            const auto parts = parts_between(request, ':');
            if (parts.empty() || parts.size() > 2 || !workloads.contains(parts[0]))
                throw std::invalid_argument("'" + request + "' is not WORKLOAD[:SHAPES]. The workloads are" += names);
            contest shapes(parts[0], workloads.at(parts[0]), reset);
            if (parts.size() == 1) shapes.search();
            else
                for (const tile_tuning& shape : shapes_in(parts[1])) shapes.enter(shape);
            all_agree = all_agree && shapes.all_agree();
            verdicts += shapes.verdict();
        }
    });
    std::printf("\nFor this device's column of the tuning table:\n%s", verdicts.c_str());
    return all_agree;
}

} // namespace
} // namespace tune

int main(int argc, char** argv) try {
    return tune::run({argv + 1, argv + argc}) ? 0 : 1;
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 1;
}
