// Draws the Mandelbrot set: a kernel with a loop runs over a ramp of points, and a reduction smooths the edges.
#include "command_line.hpp"
#include "picture.hpp"

#include <rill/rill.hpp>

#include <iostream>

namespace {

namespace streams = rill::streams;
namespace math = rill::math;

constexpr int most_steps = 500;
constexpr int samples = 3; // along each side of a pixel
constexpr cl_float2 top_left{{-2.25F, 1.2F}}, bottom_right{{0.95F, -1.2F}};

/// Black inside the set. Outside, the hue follows the number of steps that the point takes to escape.
constexpr auto colour_at = [](auto point) {
    const auto c = rill::make<std::complex<float>>(point.x, point.y);
    auto z = c;
    auto steps = rill::lift(0);
    for (auto step : rill::loop(rill::lift(most_steps))) {
        if (norm(z) >= 256) break;
        z = z * z + c;
        steps = step + 1;
    }

    const auto smooth_steps = steps + 4 - math::log2(math::log2(norm(z)));
    const auto wave = [phase = 1.1F * math::sqrt(math::fmax(smooth_steps, 0.0F))](float shift) {
        return 0.5F - 0.5F * math::cos(phase + shift);
    };
    const auto outside = rill::make<cl_float4>(wave(-1.1F), wave(-0.6F), wave(0.0F), 0);
    return rill::where(steps < most_steps, outside, cl_float4{});
};

constexpr auto pixel_of = [](auto sum) {
    const auto level = sum * (255.0F / (samples * samples)) + 0.5F;
    return std::array{rill::cast<std::uint8_t>(level.x), rill::cast<std::uint8_t>(level.y),
                      rill::cast<std::uint8_t>(level.z)};
};

picture draw(std::size_t width) {
    const rill::shape shape{width * 3 / 4, width};
    rill::stream<cl_float4, 2> colours({shape[0] * samples, shape[1] * samples}), sums(shape);
    rill::stream<pixel, 2> pixels(shape);
    streams::transform(streams::ramp(colours.shape(), top_left, bottom_right), colours, colour_at);
    streams::reduce(colours, sums);
    streams::transform(sums, pixels, pixel_of);
    return {shape[1], shape[0], rill::to_host(pixels)};
}

} // namespace

int main(int argc, char** argv) try {
    if (argc > 3) throw std::invalid_argument("usage: mandelbrot [OUTPUT.png [WIDTH]]");
    const std::string path = argc > 1 ? argv[1] : "mandelbrot.png";
    const std::size_t width = argc > 2 ? parse_count(argv[2]) : 1024;
    if (width < 2 || width > 16'384) throw std::invalid_argument("the width must be from 2 to 16384");

    const picture drawn = draw(width);
    write_png(path, drawn);
    std::cout << "wrote " << path << ", " << drawn.width << " by " << drawn.height << '\n';
    finish_output();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
