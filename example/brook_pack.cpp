// BrookGPU's packing test: squeezes the holes out of two streams, joins what is left, and interleaves sixteen others.
#include "command_line.hpp"

#include <rill/rill.hpp>

#include <iomanip>
#include <iostream>
#include <limits>
#include <vector>

namespace {

namespace streams = rill::streams;
using grid = rill::stream<float, 2>;

constexpr float hole = std::numeric_limits<float>::infinity();

/// The test's own random numbers, a quarter of which are holes.
class dice {
public:
    grid roll(const rill::shape<2>& shape) {
        std::vector<float> draws(shape.size());
        for (float& each : draws) each = draw();
        return {shape, draws};
    }

private:
    float draw() {
        state_ = (state_ + 26'129'327) % 1'509'281;
        if (state_ < 603'712) return 0.5F;
        if (state_ < 754'640) return 1;
        if (state_ < 1'131'960) return hole;
        return state_ < 1'372'070 ? 0.25F : 4;
    }

    std::uint32_t state_ = 0xffff'ffff;
};

/// Each element's number, in row-major order.
auto numbers(const rill::shape<2>& shape) { return streams::reshape(rill::views::iota(0UL, shape.size()), shape); }

/// Eight streams of multiples of those numbers, and then their negatives.
std::vector<grid> multiples(const rill::shape<2>& shape) {
    std::vector<grid> all;
    for (const int sign : {1, -1})
        for (int k = 1; k <= 8; ++k)
            streams::transform(numbers(shape), all.emplace_back(shape),
                               [factor = sign * k](auto i) { return factor * rill::cast<int>(i); });
    return all;
}

void show(const char* name, const grid& shown) {
    std::cout << name << ", " << shown.shape() << ":\n" << std::setw(7) << shown << '\n';
}

} // namespace

int main() try {
    std::cout << std::fixed << std::setprecision(2);
    dice random;
    const grid first = random.roll({16, 2});
    grid second = random.roll({17, 2});
    streams::transform(second, numbers(second.shape()), second,
                       [](auto draw, auto i) { return rill::where(i % 5 == 0, hole, i + draw); });
    show("first", first);
    show("second", second);

    grid first_packed, second_packed;
    const std::size_t first_holes = streams::compact(first, first_packed);
    const std::size_t second_holes = streams::compact(second, second_packed);
    show("first, compacted", first_packed);
    show("second, compacted", second_packed);

    grid joined, joined_at_once;
    const std::size_t kept = streams::concatenate(first_packed, second_packed, joined);
    streams::concatenate(first, second, joined_at_once);
    show("joined", joined);
    if (rill::to_host(joined) != rill::to_host(joined_at_once))
        throw std::runtime_error("joining the streams gives another result if they are compacted first");

    grid interleaved;
    streams::interleave(multiples({7, 3}), interleaved);
    show("interleaved", interleaved);

    std::cout << "holes " << first_holes << " and " << second_holes << ", kept " << kept << " as " << joined.shape()
              << ", sum " << streams::reduce(joined) << ", interleaved " << interleaved.shape() << '\n';
    finish_output();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
