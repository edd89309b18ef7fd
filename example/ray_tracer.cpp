// Draws shiny spheres with shadows. The code is plain C++ on `vec3`, so the host can check what the device has drawn.
#include "command_line.hpp"
#include "picture.hpp"
#include "vec3.hpp"

#include <numbers>

namespace {

constexpr int most_bounces = 6;
constexpr int samples = 2;                        // along each side of a pixel
constexpr float nearest = 0.01F, farthest = 1e6F; // the distances at which a ray may hit

template <class T>
struct sphere {
    vec3<T> centre, colour;
    T radius, shine;

    /// How far a ray goes until it enters the sphere, or else `farthest`.
    T distance(const vec3<T>& from, const vec3<T>& direction) const {
        using std::sqrt;
        const T along = dot(centre - from, direction);
        const vec3<T> aside = centre - from - direction * along;
        const T half_chord_squared = radius * radius - dot(aside, aside);
        if (half_chord_squared < 0) return farthest;
        const T entry = along - sqrt(half_chord_squared);
        return rill::where(entry > nearest, entry, farthest);
    }
};
RILL_ADAPT_TEMPLATE(sphere, (centre, colour, radius, shine))

/// A floor, a mirror, and a ring of twelve colours around that.
std::vector<sphere<float>> make_scene() {
    std::vector<sphere<float>> scene{{{0, -200, 0}, {0.55F, 0.55F, 0.5F}, 200, 0.1F},
                                     {{0, 1.3F, 0}, {1, 1, 1}, 1.3F, 0.85F}};
    for (int k = 0; k < 12; ++k) {
        const float angle = std::numbers::pi_v<float> * static_cast<float>(k) / 6;
        const auto wave = [&](float shift) { return 0.5F + 0.48F * std::cos(angle + shift); };
        scene.push_back(
            {{2.7F * std::sin(angle), 0.48F, 2.7F * std::cos(angle)}, {wave(0), wave(2.1F), wave(4.2F)}, 0.5F, 0.15F});
    }
    return scene;
}

template <class T>
T sunlight_at(const vec3<T>& place, const vec3<T>& normal, const auto& scene) {
    const vec3<T> to_sun{0.48F, 0.8F, -0.36F};
    for (const auto& each : scene)
        if (each.distance(place, to_sun) < farthest) return 0;
    return rill::max(dot(normal, to_sun), 0);
}

template <class T>
vec3<T> colour_along(vec3<T> from, vec3<T> direction, const auto& scene) {
    vec3<T> colour{};
    T share = 1;
    for ([[maybe_unused]] auto bounce : rill::loop(rill::lift(most_bounces, share))) {
        T distance = farthest;
        sphere<T> hit{};
        for (const auto& each : scene)
            if (const T own = each.distance(from, direction); own < distance) distance = own, hit = each;
        if (distance == farthest)
            return colour + (vec3<T>{0.6F, 0.75F, 1} - vec3<T>{0.5F, 0.4F, 0.2F} * direction.y) * share;

        from += direction * distance;
        const vec3<T> normal = (from - hit.centre).unit();
        colour += hit.colour * (share * (1 - hit.shine) * (0.15F + 0.85F * sunlight_at(from, normal, scene)));
        share *= hit.shine;
        direction = direction - normal * (2 * dot(direction, normal));
    }
    return colour;
}

auto pixel_at(auto row, auto column, int width, const auto& scene) {
    using real = decltype(rill::cast<float>(row));
    const vec3<real> eye{0, 4, -7}, ahead{0, -0.44F, 0.9F}, up{0, 0.9F, 0.44F}, right{1, 0, 0};
    const auto on_film = [&](auto place) {
        return (rill::cast<float>(place) + 0.5F) / static_cast<float>(width * samples);
    };
    vec3<real> sum{};
    for (auto k : rill::loop(rill::lift(samples * samples, row))) {
        const real x = on_film(column * samples + k % samples) - 0.5F,
                   y = 0.375F - on_film(row * samples + k / samples);
        sum += colour_along(eye, (ahead + right * x + up * y).unit(), scene);
    }
    const auto level = [](const real& light) {
        return rill::cast<std::uint8_t>(255 * rill::math::sqrt(rill::min(light / (samples * samples), 1)));
    };
    return std::array{level(sum.x), level(sum.y), level(sum.z)};
}

/// A device may round otherwise, which changes a pixel by more than a level only at an edge.
void check(const picture& drawn, const std::vector<sphere<float>>& scene) {
    const int width = static_cast<int>(drawn.width), count = static_cast<int>(drawn.pixels.size());
    const auto is_near = [](int a, int b) { return std::abs(a - b) <= 1; };
    int checked = 0, wrong = 0;
    for (int i = 0; i < count; i += 1 + count / 10'007, ++checked)
        wrong += !std::ranges::equal(drawn.pixels[i], pixel_at(i / width, i % width, width, scene), is_near);
    if (wrong > checked / 200) throw std::runtime_error("the device and the host disagree on the picture");
}

} // namespace

int main(int argc, char** argv) try {
    namespace views = rill::views;
    if (argc > 3) throw std::invalid_argument("usage: ray_tracer [OUTPUT.png [WIDTH]]");
    const std::string path = argc > 1 ? argv[1] : "ray_tracer.png";
    const std::size_t wanted_width = argc > 2 ? parse_count(argv[2]) : 1024;
    if (wanted_width < 2 || wanted_width > 16'384) throw std::invalid_argument("the width must be from 2 to 16384");
    const int width = static_cast<int>(wanted_width), height = width * 3 / 4;

    const std::vector<sphere<float>> scene = make_scene();
    const auto draw = [width, spheres = rill::span(rill::vector(scene))](auto row, auto column) {
        return pixel_at(row, column, width, spheres);
    };
    const auto pixels =
        views::cartesian_product(views::iota(0, height), views::iota(0, width)) | views::transform(draw);
    const picture drawn{wanted_width, static_cast<std::size_t>(height), rill::to_host(pixels)};
    check(drawn, scene);

    write_png(path, drawn);
    std::cout << "wrote " << path << ", " << width << " by " << height << '\n';
    finish_output();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
