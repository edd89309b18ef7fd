#include "harness/race.hpp"

#include <algorithm>
#include <exception>
#include <iomanip>
#include <limits>
#include <sstream>

namespace perf {
namespace {

constexpr int turns = 10, close_race_budgets = 5;

std::ostream& operator<<(std::ostream& out, const digest& d) {
    return out << d.size << " elements with checksum " << d.checksum;
}

std::string describe(const outcome& result) {
    std::ostringstream text;
    text << std::setprecision(std::numeric_limits<double>::max_digits10);
    std::visit([&](const auto& value) { text << value; }, result);
    return text.str();
}

// One entrant's progress through a race.
class lane {
public:
    // Makes the first timed call and checks it. It follows the warm-up, so it sees any state kept between calls.
    lane(const contender& entrant, workspace& space, std::size_t rows, const outcome& expected)
        : column_(entrant.column), needs_warm_up_(entrant.needs_warm_up) {
        attempt([&] {
            trial_ = entrant.bind(space, rows);
            if (needs_warm_up_) time_call();
            trial_->poison();
            record(time_call());
            if (const outcome actual = trial_->result(); actual != expected)
                failure_ = "got " + describe(actual) + ", expected " + describe(expected);
        });
    }

    bool wants_more(seconds budget) const { return failure_.empty() && spent_ < budget; }

    void sample() {
        if (failure_.empty()) attempt([&] { record(time_call()); });
    }

    // The first call after another library's pays for the switch.
    void take_turn(seconds budget) {
        if (needs_warm_up_ && wants_more(budget)) attempt([&] { time_call(); });
        while (wants_more(budget)) sample();
    }

    timing finish() {
        if (!failure_.empty()) return {column_, {}, failure_};
        std::ranges::sort(samples_);
        return {column_, samples_[(samples_.size() - 1) / 2], {}};
    }

private:
    void attempt(auto step) {
        try {
            step();
        } catch (const std::exception& error) {
            failure_ = std::string("threw: ") + error.what();
        }
    }

    seconds time_call() {
        trial_->restore();
        const auto start = std::chrono::steady_clock::now();
        trial_->call();
        return std::chrono::steady_clock::now() - start;
    }

    void record(seconds time) {
        samples_.push_back(time);
        spent_ += time;
    }

    std::string column_, failure_;
    bool needs_warm_up_;
    std::unique_ptr<trial> trial_;
    std::vector<seconds> samples_;
    seconds spent_{};
};

} // namespace

std::vector<timing> race(std::span<const contender> entrants, workspace& space, std::size_t rows,
                         const outcome& expected, seconds budget) {
    std::vector<lane> lanes;
    lanes.reserve(entrants.size());
    for (const contender& entrant : entrants) lanes.emplace_back(entrant, space, rows, expected);

    // Entrants take turns, since a machine's speed drifts. A turn is many calls, unless the race is close: a switch
    // between libraries costs a change of GPU context, or leaves another pool's threads spinning.
    if (!entrants.empty() && entrants.front().subject.close_race) {
        const auto unfinished = [&](const lane& l) { return l.wants_more(close_race_budgets * budget); };
        while (std::ranges::any_of(lanes, unfinished))
            for (lane& l : lanes) l.sample();
    } else {
        for (int turn = 1; turn <= turns; ++turn)
            for (lane& l : lanes) l.take_turn(budget * turn / turns);
    }

    std::vector<timing> timings;
    timings.reserve(lanes.size());
    for (lane& l : lanes) timings.push_back(l.finish());
    return timings;
}

} // namespace perf
