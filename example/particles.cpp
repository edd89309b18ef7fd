// Sorts particles by the grid cell that they lie in and finds each cell's range, as a simulation does before it looks
// for neighbours.
#include "command_line.hpp"

#include <rill/rill.hpp>

#include <algorithm>
#include <iostream>
#include <random>

struct particle {
    float x, y;
    std::uint32_t id;

    bool operator==(const particle&) const = default;
};
RILL_ADAPT_STRUCT(particle, (x, y, id))

namespace {

/// The grid covers the unit square. Its outermost cells also take what lies beyond.
constexpr int side = 64, cells = side * side;

// The same two lambdas serve the device and the check on the host.
constexpr auto cell_of = [](auto p) {
    const auto line_of = [](auto position) { return rill::clamp(rill::cast<int>(position * side), 0, side - 1); };
    return line_of(p.y) * side + line_of(p.x);
};

constexpr auto by_cell = [](auto a, auto b) { return cell_of(a) < cell_of(b); };

std::vector<particle> cloud(std::size_t count) {
    std::mt19937 random(1); // NOLINT(cert-msc51-cpp): the same cloud in every run
    std::normal_distribution position(0.5F, 0.15F);
    std::vector<particle> particles(count);
    for (std::uint32_t id = 0; particle & p : particles) p = {position(random), position(random), id++};
    return particles;
}

/// Afterwards the particles of cell `c` run from `starts[c]` to `starts[c + 1]`. Gives `starts`.
rill::vector<std::size_t> bin(rill::vector<particle>& particles) {
    namespace views = rill::views;
    rill::vector<std::size_t> starts(cells + 1);
    rill::sort(particles, by_cell);
    rill::lower_bound(particles | views::transform(cell_of), views::iota(0, cells + 1), starts.begin());
    return starts;
}

std::vector<std::size_t> bin(std::vector<particle>& particles) {
    std::vector<std::size_t> starts(cells + 1);
    std::stable_sort(particles.begin(), particles.end(), by_cell);
    for (const particle& p : particles) ++starts[cell_of(p) + 1];
    for (int cell = 0; cell < cells; ++cell) starts[cell + 1] += starts[cell];
    return starts;
}

} // namespace

int main(int argc, char** argv) try {
    if (argc > 2) throw std::invalid_argument("usage: particles [COUNT]");
    auto host = cloud(argc == 2 ? parse_count(argv[1]) : 1'000'000);
    rill::vector<particle> particles(host);

    const auto starts = rill::to_host(bin(particles));
    if (starts != bin(host) || rill::to_host(particles) != host)
        throw std::runtime_error("the device and the host disagree");

    const int centre = cell_of(particle{0.5F, 0.5F, 0});
    std::cout << "of " << host.size() << " particles in " << cells << " cells, those from " << starts[centre] << " to "
              << starts[centre + 1] << " are in the central one\n";
    finish_output();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
