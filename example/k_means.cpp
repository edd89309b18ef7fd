// Lloyd's k-means on points in the plane, and a picture of the clusters. Each round is one pass: finding a point's
// nearest centre fuses into the reduction that sums each cluster. Coordinates are integers, so the sums are exact and
// the host must find the very same centres.
#include "command_line.hpp"
#include "picture.hpp"

#include <rill/rill.hpp>

#include <cmath>
#include <iostream>
#include <numbers>
#include <random>

namespace {

struct point {
    int x, y;

    bool operator==(const point&) const = default;
};
RILL_ADAPT_STRUCT(point, (x, y))

struct cluster {
    std::int64_t sum_x, sum_y, size;
};
RILL_ADAPT_STRUCT(cluster, (sum_x, sum_y, size))

constexpr std::size_t k = 8, most_rounds = 100;
constexpr int side = 1 << 14; // of the square that holds the points
constexpr int pixels_across = 512;
using centres = std::array<point, k>;

/// Round clouds of different widths, along a spiral.
std::vector<point> generate(std::size_t count) {
    std::mt19937 random(3); // NOLINT(cert-msc51-cpp): the same points in every run
    std::normal_distribution normal;
    std::vector<point> points;
    while (points.size() < count) {
        const auto cloud = static_cast<double>(random() % k);
        const double angle = 0.95 * cloud, radius = 0.13 + 0.033 * cloud, width = 0.025 + 0.004 * cloud;
        const double x = 0.47 + radius * std::cos(angle) + width * normal(random);
        const double y = 0.52 + radius * std::sin(angle) + width * normal(random);
        if (x >= 0 && x < 1 && y >= 0 && y < 1)
            points.push_back({static_cast<int>(x * side), static_cast<int>(y * side)});
    }
    return points;
}

// These serve both the device and the host.
constexpr auto squared_distance = [](auto a, auto b) { return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y); };

auto nearest(const centres& all, auto p) {
    auto best = rill::lift(std::uint32_t{0}, p);
    auto least = squared_distance(p, all[0]);
    for (std::uint32_t i = 1; i < k; ++i) {
        const auto distance = squared_distance(p, all[i]);
        best = rill::where(distance < least, i, best);
        least = rill::min(distance, least);
    }
    return best;
}

constexpr auto join = [](auto a, auto b) {
    return rill::make<cluster>(a.sum_x + b.sum_x, a.sum_y + b.sum_y, a.size + b.size);
};

/// The centres are captured, so they reach the kernel as arguments and no round builds a new one.
std::vector<cluster> clusters_around(const centres& all, const rill::vector<point>& points) {
    const auto assign = [all](auto p) { return std::tuple(nearest(all, p), rill::make<cluster>(p.x, p.y, 1)); };
    rill::vector<cluster> clusters(k);
    rill::reduce_by_index(points | rill::views::transform(assign), clusters.begin(), k, cluster{}, join);
    return rill::to_host(clusters);
}

std::vector<cluster> clusters_around(const centres& all, const std::vector<point>& points) {
    std::vector<cluster> clusters(k);
    for (const point p : points) {
        cluster& own = clusters[nearest(all, p)];
        own = join(own, cluster{p.x, p.y, 1});
    }
    return clusters;
}

/// Moves the centres to the means of their clusters until they stay, and gives them with the number of rounds.
std::pair<centres, std::size_t> k_means(centres all, const auto& points) {
    std::size_t rounds = 0;
    for (centres before{}; all != before && rounds < most_rounds; ++rounds) {
        before = all;
        const std::vector<cluster> clusters = clusters_around(all, points);
        for (std::size_t i = 0; i < k; ++i)
            if (const auto [x, y, size] = clusters[i]; size > 0)
                all[i] = {static_cast<int>(x / size), static_cast<int>(y / size)};
    }
    return {all, rounds};
}

centres on_a_ring() {
    centres all{};
    for (std::size_t i = 0; i < k; ++i) {
        const double angle = 2 * std::numbers::pi * static_cast<double>(i) / k;
        all[i] = {static_cast<int>(side * (0.5 + 0.25 * std::cos(angle))),
                  static_cast<int>(side * (0.5 + 0.25 * std::sin(angle)))};
    }
    return all;
}

/// Each pixel has the colour of its cluster, and is brighter the more points it holds. Centres are white.
picture draw(const centres& all, const rill::vector<point>& points) {
    static constexpr std::array<pixel, k> colours{{{255, 90, 80},
                                                   {255, 170, 40},
                                                   {240, 235, 80},
                                                   {90, 220, 100},
                                                   {60, 220, 220},
                                                   {80, 140, 255},
                                                   {175, 110, 255},
                                                   {255, 120, 200}}};
    static constexpr int scale = side / pixels_across, pixels = pixels_across * pixels_across;
    const auto pixel_of = [](auto p) { return p.y / scale * pixels_across + p.x / scale; };
    rill::vector<int> device_counts(pixels);
    rill::histogram(points | rill::views::transform(pixel_of), device_counts.begin(), pixels, 0, pixels);
    const std::vector<int> counts = rill::to_host(device_counts);
    const double brightest = std::log(2.0 + *std::max_element(counts.begin(), counts.end()));

    picture drawn{pixels_across, pixels_across, {}};
    for (const int count : counts) {
        const auto index = static_cast<int>(drawn.pixels.size());
        const point p{index % pixels_across * scale, index / pixels_across * scale};
        const auto own = nearest(all, p);
        const double light = 0.12 + 0.88 * std::log(1.0 + count) / brightest;
        pixel colour = colours[own];
        for (std::uint8_t& channel : colour) channel = static_cast<std::uint8_t>(channel * light);
        drawn.pixels.push_back(squared_distance(p, all[own]) < 16 * scale * scale ? pixel{255, 255, 255} : colour);
    }
    return drawn;
}

} // namespace

int main(int argc, char** argv) try {
    if (argc > 3) throw std::invalid_argument("usage: k_means [POINTS [PICTURE.png]]");
    const std::vector<point> host = generate(argc > 1 ? parse_count(argv[1]) : 500'000);
    const std::string path = argc > 2 ? argv[2] : "k_means.png";
    const rill::vector<point> points(host);

    const auto found = k_means(on_a_ring(), points);
    if (found != k_means(on_a_ring(), host)) throw std::runtime_error("the device and the host disagree");
    write_png(path, draw(found.first, points));
    std::cout << k << " clusters of " << host.size() << " points after " << found.second << " rounds on "
              << rill::system::default_device().name() << ", drawn in " << path << '\n';
    finish_output();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
