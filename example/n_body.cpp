// Moves stars under each other's gravity. One function gives the pull on a star, on the device and on the host.
#include "command_line.hpp"
#include "vec3.hpp"

#include <random>

namespace {

template <class T>
struct star {
    vec3<T> place;
    T mass;
};
RILL_ADAPT_TEMPLATE(star, (place, mass))

constexpr int steps = 20;
constexpr float step_time = 0.01F;
constexpr float softening = 0.01F; // keeps the pull of a close neighbour, and of the star itself, finite

template <class T>
vec3<T> pull_at(const vec3<T>& place, const auto& stars) {
    using std::sqrt;
    vec3<T> pull{};
    for (const auto& other : stars) {
        const vec3<T> way = other.place - place;
        const T square = dot(way, way) + softening;
        pull += way * (other.mass / (square * sqrt(square)));
    }
    return pull;
}

std::vector<star<float>> cloud_of(std::size_t count) {
    std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp)
    std::normal_distribution<float> normal;
    std::vector<star<float>> stars(count);
    for (auto& each : stars) each = {{normal(random), normal(random), normal(random)}, 1 / static_cast<float>(count)};
    return stars;
}

/// The stars start at rest and only pull each other, so their momentum must stay zero.
void check(const rill::vector<star<float>>& stars, const rill::vector<vec3<float>>& speeds) {
    const auto momenta = rill::views::zip(stars, speeds) |
                         rill::views::transform([](auto each, auto speed) { return speed * each.mass; });
    if (!(rill::reduce(momenta).length() < 1e-5F)) throw std::runtime_error("the cloud has gained momentum");

    const auto pulls =
        rill::to_host(stars | rill::views::take(100) | rill::views::transform([all = rill::span(stars)](auto each) {
                          return pull_at(each.place, all);
                      }));
    const auto on_host = rill::to_host(stars);
    for (std::size_t i = 0; i < pulls.size(); ++i)
        if (!((pulls[i] - pull_at(on_host[i].place, on_host)).length() < 1e-4F))
            throw std::runtime_error("the device and the host disagree on a pull");
}

} // namespace

int main(int argc, char** argv) try {
    if (argc > 2) throw std::invalid_argument("usage: n_body [STARS]");
    const std::size_t count = argc == 2 ? parse_count(argv[1]) : 4096;
    if (count < 1 || count > 1 << 20) throw std::invalid_argument("the number of stars must be from 1 to 1048576");

    rill::vector stars(cloud_of(count));
    rill::vector<vec3<float>> speeds(count);
    const auto both = rill::views::zip(stars, speeds);
    for (int step = 0; step < steps; ++step) {
        rill::for_each(
            both, [all = rill::span(stars)](auto each, auto& speed) { speed += pull_at(each.place, all) * step_time; });
        rill::for_each(both, [](auto& each, auto speed) { each.place += speed * step_time; });
    }
    check(stars, speeds);

    const auto energy_of = [](auto each, auto speed) { return each.mass * dot(speed, speed) / 2; };
    std::cout << "kinetic energy of " << count << " stars after " << steps
              << " steps: " << rill::reduce(both | rill::views::transform(energy_of)) << '\n';
    finish_output();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
