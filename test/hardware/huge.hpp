// Every engine on bytes that repeat with a period of 251. That divides no power of two, so an index that has lost a
// high bit meets another value, and each result has a closed form.
#pragma once

#include "trials.hpp"

namespace hardware {

class huge_sizes {
public:
    static constexpr std::size_t period = 251;

    /// With this many periods, even a range without its zeros is longer than 2^32.
    static constexpr std::size_t periods_past_2_to_the_32 = 17'300'003;

    explicit huge_sizes(std::size_t periods) : periods_(periods), size_(period * periods) {
        std::cout << "making " << size_ << " elements" << std::endl;
        in_.resize(size_);
        out_.resize(size_);
        rill::tabulate(in_, input_at);
        expect(holds(in_, input_at));
    }

    void run_main_engines() {
        run("reduce", &huge_sizes::reduce);
        run("scan", &huge_sizes::scan);
        run("copy_if", &huge_sizes::copy_if);
        run("reverse_copy", &huge_sizes::reverse_copy);
        run("sort", &huge_sizes::sort);
    }

    void run_other_engines() {
        run("resize, transfers", &huge_sizes::transfer);
        run("find, max_element", &huge_sizes::find);
        run("histogram", &huge_sizes::histogram);
        run("segmented_reduce", &huge_sizes::segmented_reduce);
        run("expand", &huge_sizes::expand);
        run("reduce_by_key", &huge_sizes::reduce_by_key);
        run("sort_by_key", &huge_sizes::sort_by_key);
        run("shuffle, merge sort", &huge_sizes::merge_sort);
        run("merge", &huge_sizes::merge);
        run("philox4x32, mt19937", &huge_sizes::random);
    }

private:
    using byte = std::uint8_t;

    static constexpr auto input_at = [](auto i) { return i % period; };
    static constexpr auto sum_before = [](auto i) {
        const auto rest = i % period;
        return i / period * (period * (period - 1) / 2) + rest * (rest - 1) / 2;
    };

    auto sorted_at() const {
        return [periods = periods_](auto i) { return i / periods; };
    }

    void run(std::string_view name, void (huge_sizes::*trial)()) {
        std::cout << name << " of " << size_ << " elements" << std::endl;
        rill::fill(out_, byte{255});
        (this->*trial)();
    }

    /// The host reads a few elements too, lest the device's check share a fault with what it checks.
    static bool holds(const auto& range, const auto& formula) {
        for (std::size_t i = range.size() - 1; i > 0; i = i * 7 / 8)
            if (range[i] != formula(i)) return false;
        return follows(range, formula, rill::system::default_queue());
    }

    void reduce() { expect(rill::reduce(in_, std::size_t{0}) == sum_before(size_)); }

    void scan() {
        rill::exclusive_scan(in_, out_.begin(), byte{0});
        expect(holds(out_, [](auto i) { return sum_before(i) % 256; }));
    }

    void copy_if() {
        const std::size_t kept = size_ - periods_;
        expect(rill::copy_if(in_, out_.begin(), rill::_1 != 0) == out_.begin() + static_cast<std::ptrdiff_t>(kept));
        expect(holds(out_ | views::take(kept), [](auto i) { return i % (period - 1) + 1; }));
    }

    void reverse_copy() {
        rill::reverse_copy(in_, out_.begin());
        expect(holds(out_, [](auto i) { return period - 1 - i % period; }));
    }

    void sort() {
        rill::copy(in_, out_.begin());
        rill::sort(out_);
        expect(holds(out_, sorted_at()));
    }

    /// Tests the driver's own fill, read, write and copy commands.
    void transfer() {
        for (const std::size_t size : {size_ / 2 | 1, size_}) {
            rill::fill(out_, byte{255});
            out_.clear();
            out_.resize(size);
            expect(rill::count(out_, 0) == size);
        }
        rill::copy(rill::to_host(in_), out_.begin());
        expect(holds(out_, input_at));

        out_.resize(size_ - 1000);
        out_.resize(size_);
        expect(holds(out_, [kept = size_ - 1000](auto i) { return i % period * (i < kept); }));

        rill::copy(in_ | views::drop(1), out_.begin());
        expect(holds(out_ | views::take(size_ - 1), [](auto i) { return input_at(i + 1); }));
    }

    void find() {
        rill::copy(in_, out_.begin());
        const auto planted = out_.end() - static_cast<std::ptrdiff_t>(periods_);
        *planted = out_.back() = 255;
        expect(rill::find(out_, 255) == planted && rill::max_element(out_) == planted);
    }

    void histogram() {
        rill::vector<std::size_t> counts(2);
        rill::histogram(in_, counts.begin(), 2, 0, 2 * (period - 1));
        expect(rill::to_host(counts) == std::vector{size_ - periods_, periods_});
    }

    void segmented_reduce() {
        const std::vector<std::size_t> offsets{5, 9, size_ - periods_, size_ - periods_, size_ - 700, size_ - 1};
        rill::vector<std::size_t> sums(offsets.size() - 1);
        rill::segmented_reduce(in_, rill::vector(offsets), sums.begin(), std::size_t{0});
        for (std::size_t k = 0; k < sums.size(); ++k)
            expect(sums[k] == sum_before(offsets[k + 1]) - sum_before(offsets[k]));
    }

    void expand() {
        const auto one_for_zero = [](auto x, auto push) {
            if (x > 0) push(x);
            if (x == 1) push(x);
        };
        expect(rill::expand(in_, out_.begin(), one_for_zero) == out_.end());
        expect(holds(out_, [](auto i) { return rill::max(i % period, std::size_t{1}); }));
    }

    /// Only the keys 0 and 1 make one group, so there are nearly as many groups as elements.
    void reduce_by_key() {
        const auto keys = in_ | views::transform([](auto x) { return rill::max(x, byte{1}); });
        const auto end = rill::reduce_by_key(keys, in_.begin(), rill::discard, out_.begin()).second;
        expect(end == out_.end() - static_cast<std::ptrdiff_t>(periods_));
        expect(holds(out_ | views::take(size_ - periods_), [](auto i) { return i % (period - 1) + 1; }));
    }

    /// The keys take two passes, and the values show that both are stable.
    void sort_by_key() {
        rill::vector<std::uint16_t> keys(size_);
        rill::tabulate(keys, [](auto i) { return i % period * 7; });
        rill::tabulate(out_, [](auto i) { return i / period % 241; });
        rill::sort_by_key(keys, out_.begin());
        expect(holds(keys, [periods = periods_](auto i) { return i / periods * 7; }));
        expect(holds(out_, [periods = periods_](auto i) { return i % periods % 241; }));
    }

    void merge_sort() {
        rill::copy(in_, out_.begin());
        rill::shuffle(out_, 1);
        rill::sort(out_, [](auto a, auto b) { return a * a - b * b < 0; });
        expect(holds(out_, sorted_at()));
    }

    /// The second input alone is nearly as long as the output.
    void merge() {
        const auto sorted = views::iota(std::size_t{0}, size_) | views::transform(sorted_at());
        rill::merge(sorted | views::take(periods_), sorted | views::drop(periods_), out_.begin());
        expect(holds(out_, sorted_at()));
    }

    void random() {
        const rill::philox4x32 start(7);
        rill::philox4x32(start).generate(out_);
        expect(holds(out_, [&](auto i) { return start.at(i) % 256; }));

        rill::mt19937 whole(7), skipping(7);
        rill::vector<byte> tail(periods_);
        whole.generate(out_);
        skipping.discard(size_ - periods_);
        skipping.generate(tail);
        expect(rill::equal(tail, out_.end() - static_cast<std::ptrdiff_t>(periods_)));
    }

    std::size_t periods_, size_;
    rill::vector<byte> in_, out_;
};

} // namespace hardware
