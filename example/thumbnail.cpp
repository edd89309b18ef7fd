// Shrinks a picture. Two kernels blur it through gather streams, and a reduction to a smaller shape averages it.
#include "command_line.hpp"
#include "picture.hpp"

#include <rill/rill.hpp>

#include <iostream>

namespace {

namespace streams = rill::streams;
using light = rill::stream<cl_float4, 2>;

// A file's levels are not proportional to light, and averaging them as they are would darken fine detail.
constexpr float display_gamma = 2.2F;

constexpr auto light_of = [](auto p) {
    return rill::math::pow(rill::make<cl_float4>(p[0], p[1], p[2], 0) / 255, display_gamma);
};

constexpr auto pixel_of = [](auto colour) {
    const auto level = rill::math::pow(colour, 1 / display_gamma) * 255 + 0.5F;
    return std::array{rill::cast<std::uint8_t>(level.x), rill::cast<std::uint8_t>(level.y),
                      rill::cast<std::uint8_t>(level.z)};
};

/// A binomial blur of five taps, each `down` rows and `across` columns from the last. Where `to` is larger than
/// `from`, the edge is repeated.
void blur(const light& from, light& to, int down, int across) {
    streams::transform(streams::indices(to), to, [=, source = streams::gather(from)](auto at) {
        const auto tap = [&](int k) { return source(at[0] + k * down, at[1] + k * across); };
        return (tap(-2) + 4 * tap(-1) + 6 * tap(0) + 4 * tap(1) + tap(2)) / 16;
    });
}

picture shrunk(const picture& original, std::size_t factor) {
    const rill::shape large{original.height, original.width};
    const rill::shape small{(large[0] - 1) / factor + 1, (large[1] - 1) / factor + 1};
    const rill::shape padded{small[0] * factor, small[1] * factor};
    light sharp(large), smeared({large[0], padded[1]}), blurred(padded), sums(small);
    rill::stream<pixel, 2> pixels(small);

    streams::transform(rill::stream<pixel, 2>(large, original.pixels), sharp, light_of);
    blur(sharp, smeared, 0, 1);
    blur(smeared, blurred, 1, 0);
    streams::reduce(blurred, sums);
    streams::transform(sums, pixels, [area = factor * factor](auto sum) { return pixel_of(sum / area); });
    return {small[1], small[0], rill::to_host(pixels)};
}

} // namespace

int main(int argc, char** argv) try {
    if (argc < 2 || argc > 4) throw std::invalid_argument("usage: thumbnail INPUT.png [OUTPUT.png [FACTOR]]");
    const picture original = read_png(argv[1]);
    const std::string path = argc > 2 ? argv[2] : "thumbnail.png";
    const std::size_t factor = argc > 3 ? parse_count(argv[3]) : 2;
    if (const std::size_t most = std::min(original.width, original.height); factor < 1 || factor > most)
        throw std::invalid_argument("the factor must be from 1 to the picture's shorter side, " + std::to_string(most));

    const picture result = shrunk(original, factor);
    write_png(path, result);
    std::cout << "wrote " << path << ", " << result.width << " by " << result.height << '\n';
    finish_output();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
