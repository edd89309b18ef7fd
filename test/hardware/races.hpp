// Scans, compactions and sorts of random sizes from two threads at once. Every result is checked in full, on the
// device, which keeps both queues busy. The data changes each time, so nothing that an earlier launch left can pass for
// right.
#pragma once

#include "trials.hpp"

#include <cmath>
#include <future>
#include <random>

namespace hardware {

/// One thread's queue and memory.
class competitor {
public:
    competitor(unsigned seed, std::size_t largest)
        : engine_(seed), queue_(rill::system::default_context(), rill::system::default_device()),
          first_(largest, queue_), second_(largest, queue_) {}

    void run(std::size_t rounds) {
        for (std::size_t round = 0; round < rounds; ++round) {
            scan(random_size(), random_word());
            compact(random_size(), random_word(), random_word());
            sort(random_size(), round % 2 == 1);
        }
    }

private:
    using word = std::uint32_t;

    static constexpr auto scrambled = [](auto i, word salt) {
        const auto mixed = (rill::cast<word>(i) + salt) * 0x9e3779b1U;
        return (mixed ^ mixed >> 15) * 0x85ebca6bU;
    };

    word random_word() { return static_cast<word>(engine_()); }

    /// Of every order of magnitude, and mostly of many tiles.
    std::size_t random_size() {
        const double exponent = std::sqrt(std::uniform_real_distribution<>()(engine_));
        return static_cast<std::size_t>(std::pow(first_.size(), exponent));
    }

    /// The terms are differences, so their sums telescope.
    void scan(std::size_t size, word salt) {
        const auto terms = first_ | views::take(size), sums = second_ | views::take(size);
        rill::tabulate(
            terms, [salt](auto i) { return scrambled(i + 1, salt) - scrambled(i, salt); }, queue_);
        rill::exclusive_scan(terms, sums.begin(), scrambled(0, salt), queue_);
        expect(follows(
            sums, [salt](auto i) { return scrambled(i, salt); }, queue_));
    }

    /// The kept indices are the right ones if they ascend, all pass the predicate, and are as many as pass it in the
    /// input.
    void compact(std::size_t size, word salt, word share) {
        const auto indices = first_ | views::take(size);
        const auto passes = [=](auto i) { return i < size && scrambled(i, salt) < share; };
        rill::iota(indices, word{0}, queue_);
        const std::size_t count = rill::count_if(indices, passes, queue_);
        const auto kept = second_ | views::take(count);
        expect(rill::copy_if(indices, kept.begin(), passes, queue_) == kept.end());
        expect(rill::count_if(kept, passes, queue_) == count);
        expect(rill::adjacent_find(kept, std::greater_equal<>{}, queue_) == kept.end());
    }

    /// The keys are a permutation of evenly spaced numbers, and the values are their places.
    void sort(std::size_t size, bool has_values) {
        constexpr std::size_t prime = 2'654'435'761;
        const std::size_t shift = random_word(), reach = random_word() >> random_word() % 16;
        const std::size_t spacing = std::max<std::size_t>(reach / size, 1);
        const auto keys = first_ | views::take(size), values = second_ | views::take(size);
        const auto permute = [&](const auto& range, std::size_t scale) {
            rill::tabulate(
                range, [=](auto i) { return (i * prime + shift) % size * scale; }, queue_);
        };
        const auto ascends = [&](const auto& range, std::size_t scale) {
            return follows(
                range, [scale](auto i) { return i * scale; }, queue_);
        };
        permute(keys, spacing);
        permute(values, 1);
        if (has_values) rill::sort_by_key(keys, values.begin(), queue_);
        else rill::sort(keys, queue_);
        expect(ascends(keys, spacing) && (!has_values || ascends(values, 1)));
    }

    std::mt19937 engine_;
    rill::command_queue queue_;
    rill::vector<word> first_, second_;
};

/// Runs `count` scans, and as many compactions and sorts, on up to `largest` elements.
inline void race(std::size_t count, std::size_t largest) {
    std::cout << count << " each of scans, compactions and sorts, from two queues" << std::endl;
    const auto compete = [=](unsigned seed) {
        try {
            competitor(seed, largest).run(count / 2);
        } catch (const std::exception& failure) { // a fault of either thread ends both, and only one is rethrown
            std::cerr << rill::detail::concat("seed ", seed, ": ", failure.what(), '\n');
            throw;
        }
    };
    auto rival = std::async(std::launch::async, compete, 1);
    compete(2);
    rival.get();
}

} // namespace hardware
