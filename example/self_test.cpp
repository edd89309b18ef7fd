// Usage: self_test [ELEMENTS]
// Checks and times each of Rill's engines on the default device, and prints a report to paste into a bug.
#include "command_line.hpp"

#include <rill/rill.hpp>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <functional>
#include <iomanip>
#include <numeric>
#include <random>

namespace {

namespace views = rill::views;
using rill::_1, rill::_2;
using u32 = std::uint32_t;
using words = std::vector<u32>;

/// A call, and the same work on the host. The call leaves its answer at the start of `out`.
struct trial {
    const char* name;
    std::function<void(rill::vector<u32>& out)> on_device;
    std::function<words()> on_host;
};

/// Random numbers on both sides, and the trials that use them.
class trials {
public:
    static constexpr u32 row = 100;

    explicit trials(std::size_t size) : host_(size), offsets_(size / row + 1) {
        std::ranges::generate(host_, std::mt19937(1));
        std::ranges::generate(offsets_, [at = 0U]() mutable { return std::exchange(at, at + row); });
        sorted_ = changed(std::ranges::sort);
        in_ = rill::vector(host_), ascending_ = rill::vector(sorted_), ends_ = rill::vector(offsets_);
    }

    std::vector<trial> all() const {
        std::vector<trial> list = maps_and_folds();
        for (const auto& more : {sweeps(), sorts(), rows_and_grids()})
            list.insert(list.end(), more.begin(), more.end());
        return list;
    }

private:
    static constexpr auto scramble = [](auto x) { return 3 * x + x / 7; };
    static constexpr auto is_odd = [](auto x) { return x % 2 == 1; };

    /// A copy of the input, after `change`.
    words changed(const auto& change) const {
        words copy = host_;
        change(copy);
        return copy;
    }

    /// What `write` appends to an empty vector.
    static words written(const auto& write) {
        words out;
        write(std::back_inserter(out));
        return out;
    }

    words row_sums() const {
        return written([&](auto out) {
            for (auto at = host_.begin(); host_.end() - at >= row; at += row) out = std::reduce(at, at + row);
        });
    }

    std::vector<trial> maps_and_folds() const {
        constexpr auto to_real = [](auto x) { return rill::cast<float>(x % 1000); };
        return {
            {"transform", [this](auto& out) { rill::transform(in_, out, scramble); },
             [this] { return written([&](auto out) { std::ranges::transform(host_, out, scramble); }); }},
            {"reduce", [this](auto& out) { out[0] = rill::reduce(in_); },
             [this] { return words{std::reduce(host_.begin(), host_.end())}; }},
            {"accumulate of floats",
             [=, this](auto& out) {
                 out[0] = std::bit_cast<u32>(rill::accumulate(in_ | views::transform(to_real), 0.0F));
             },
             [=, this] {
                 return words{std::bit_cast<u32>(std::accumulate(host_.begin(), host_.end(), 0.0F,
                                                                 [=](float sum, u32 x) { return sum + to_real(x); }))};
             }},
            {"find", [this](auto& out) { out[0] = static_cast<u32>(rill::find(in_, host_.back()) - in_.begin()); },
             [this] { return words{static_cast<u32>(std::ranges::find(host_, host_.back()) - host_.begin())}; }},
            {"histogram",
             [this](auto& out) { rill::histogram(in_ | views::transform(_1 % 256), out.begin(), 256, 0, 256); },
             [this] {
                 words counts(256);
                 for (const u32 x : host_) ++counts[x % 256];
                 return counts;
             }},
            {"random numbers", [this](auto& out) { rill::mt19937(1).generate(out | views::take(host_.size())); },
             [this] { return host_; }},
            {"iterate",
             [this](auto& out) {
                 rill::copy(in_, out);
                 const auto state = out | views::take(row);
                 rill::iterate(50, [&] {
                     rill::transform(state, state, [sum = rill::async::reduce(state)](auto x) { return 3 * x + *sum; });
                 });
             },
             [this] {
                 words state(host_.begin(), host_.begin() + row);
                 for (int step = 0; step < 50; ++step)
                     std::ranges::transform(state, state.begin(), 3 * _1 + std::reduce(state.begin(), state.end()));
                 return state;
             }},
        };
    }

    std::vector<trial> sweeps() const {
        return {
            {"inclusive_scan", [this](auto& out) { rill::inclusive_scan(in_, out); },
             [this] { return changed([](words& all) { std::partial_sum(all.begin(), all.end(), all.begin()); }); }},
            {"copy_if", [this](auto& out) { rill::copy_if(in_, out, is_odd); },
             [this] { return written([&](auto out) { std::ranges::copy_if(host_, out, is_odd); }); }},
            {"reduce_by_key",
             [this](auto& out) {
                 const auto rows = views::iota(0U, offsets_.back()) | views::transform(_1 / row);
                 rill::reduce_by_key(rows, in_.begin(), rill::discard, out.begin());
             },
             [this] { return row_sums(); }},
            {"flat_map", [this](auto& out) { rill::copy(in_ | views::flat_map(_1 % 3, _1 + _2), out); },
             [this] {
                 return written([&](auto out) {
                     for (const u32 x : host_)
                         for (u32 k = 0; k < x % 3; ++k) out = x + k;
                 });
             }},
        };
    }

    std::vector<trial> sorts() const {
        constexpr auto by_difference = [](auto a, auto b) { return a / 2 - b / 2 >= 1U << 31; };
        const auto copied = [this](auto& out) { return rill::copy(in_, out), out | views::take(host_.size()); };
        return {
            {"radix sort", [=](auto& out) { rill::sort(copied(out)); }, [this] { return sorted_; }},
            {"merge sort", [=](auto& out) { rill::sort(copied(out), by_difference); },
             [=, this] { return changed([=](words& all) { std::ranges::stable_sort(all, by_difference); }); }},
            {"segmented_sort", [=, this](auto& out) { rill::segmented_sort(copied(out), ends_); },
             [this] {
                 return changed([](words& all) {
                     for (auto at = all.begin(); all.end() - at >= row; at += row) std::sort(at, at + row);
                 });
             }},
            {"merge", [this](auto& out) { rill::merge(ascending_, ascending_, out); },
             [this] { return written([&](auto out) { std::ranges::merge(sorted_, sorted_, out); }); }},
            {"set_difference",
             [this](auto& out) { rill::set_difference(ascending_, ascending_ | views::stride(3), out); },
             [this] {
                 return written([&](auto out) {
                     for (std::size_t i = 0; i < sorted_.size(); ++i)
                         if (i % 3 != 0) out = sorted_[i];
                 });
             }},
            {"lower_bound", [this](auto& out) { rill::lower_bound(ascending_, in_, out); },
             [this] {
                 return written([&](auto out) {
                     for (const u32 x : host_)
                         out = static_cast<u32>(std::ranges::lower_bound(sorted_, x) - sorted_.begin());
                 });
             }},
        };
    }

    std::vector<trial> rows_and_grids() const {
        namespace streams = rill::streams;
        const std::size_t height = host_.size() / row, cells = height * row;
        const auto grid = [=](auto& all, std::size_t rows) {
            return streams::reshape(all | views::take(cells), rill::shape{rows, cells / rows});
        };
        const auto for_cells = [=](const auto& value_of) {
            return written([&](auto out) {
                for (std::size_t i = 0; i < cells; ++i) out = value_of(i);
            });
        };
        return {
            {"segmented_reduce", [this](auto& out) { rill::segmented_reduce(in_, ends_, out.begin(), 0U); },
             [this] { return row_sums(); }},
            {"algorithms on rows",
             [this](auto& out) { rill::transform(in_ | views::segments(ends_), out, rill::reduce); },
             [this] { return row_sums(); }},
            {"stencil",
             [=, this](auto& out) {
                 const auto with_above = [g = streams::gather(grid(in_, height))](auto at) {
                     return g(at[0] - 1, at[1]) + g(at[0], at[1]);
                 };
                 streams::transform(streams::indices(grid(out, height)), grid(out, height), with_above);
             },
             [=, this] { return for_cells([&](std::size_t i) { return host_[i < row ? i : i - row] + host_[i]; }); }},
            {"transpose", [=, this](auto& out) { streams::transpose(grid(in_, height), grid(out, row)); },
             [=, this] { return for_cells([&](std::size_t i) { return host_[i % height * row + i / height]; }); }},
        };
    }

    words host_, offsets_, sorted_;
    rill::vector<u32> in_, ascending_, ends_;
};

void describe(const rill::device& device, std::size_t size) {
    std::cout << "Device:   " << device.name() << ", " << device.version() << "\nDriver:   " << device.platform().name()
              << ' ' << device.driver_version() << "\nLimits:   " << device.compute_units()
              << " compute units, groups of " << device.max_work_group_size() << ", " << device.local_memory_size()
              << " bytes of local memory\nSchedule: " << rill::system::schedule_name(device) << "\nElements: " << size
              << "\n\n";
}

/// Prints the first call's time, which includes compiling, and the best of the others. Every answer is checked.
bool passes(const trial& each, rill::vector<u32>& out) try {
    constexpr int calls = 4;
    const words want = each.on_host();
    std::array<double, calls> milliseconds{};
    for (double& taken : milliseconds) {
        rill::fill(out, 0xdeadbeef);
        rill::system::finish();
        const auto start = std::chrono::steady_clock::now();
        each.on_device(out);
        rill::system::finish();
        taken = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();

        const words got = rill::to_host(out | views::take(want.size()));
        if (const auto [at, wanted] = std::ranges::mismatch(got, want); at != got.end()) {
            std::cout << "WRONG: element " << at - got.begin() << " is " << *at << ", not " << *wanted << '\n';
            return false;
        }
    }
    std::cout << "right" << std::right << std::fixed << std::setprecision(3) << std::setw(12)
              << *std::min_element(milliseconds.begin() + 1, milliseconds.end()) << " ms" << std::setprecision(0)
              << std::setw(8) << milliseconds[0] << " ms at first\n";
    return true;
} catch (const rill::error& failure) {
    std::cout << "FAILED: " << failure.what() << '\n';
    return false;
}

} // namespace

int main(int argc, char** argv) try {
    const char* const usage = "usage: self_test [ELEMENTS], with 100 to 2^28 elements";
    if (argc > 2 || (argc > 1 && argv[1][0] == '-')) throw std::invalid_argument(usage);
    const std::size_t size = argc > 1 ? parse_count(argv[1]) : 4'000'037;
    if (size < trials::row || size > 1U << 28) throw std::invalid_argument(usage);
    describe(rill::system::default_device(), size);
    std::cout << "Each line gives the best time of three calls, and that of the first, which compiles.\n";

    const trials inputs(size);
    const std::vector<trial> all = inputs.all();
    rill::vector<u32> out(2 * size + 256);
    std::size_t right = 0;
    for (std::size_t k = 0; k < all.size(); ++k) {
        std::cout << std::right << std::setw(2) << k + 1 << '/' << all.size() << ' ' << std::left << std::setw(22)
                  << all[k].name << std::flush;
        right += passes(all[k], out);
    }
    std::cout << '\n' << right << " of " << all.size() << " are right\n";
    finish_output();
    return right == all.size() ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
