// Prices European options by simulation, and checks each price against the formula of Black and Scholes.
//
// The random numbers are a view, so each price is one kernel that draws, pays off and sums, and no path is stored.
#include "command_line.hpp"

#include <rill/rill.hpp>

#include <cmath>
#include <iomanip>
#include <iostream>

namespace {

constexpr double spot = 100, rate = 0.05, volatility = 0.2;

struct option {
    bool is_call;
    double strike, years;

    double sign() const { return is_call ? 1 : -1; }
    double discount() const { return std::exp(-rate * years); }

    /// The logarithm of the stock's growth until expiry is normal, with this mean and standard deviation.
    double drift() const { return (rate - volatility * volatility / 2) * years; }
    double spread() const { return volatility * std::sqrt(years); }
};

double black_scholes(const option& o) {
    const auto chance = [&](double x) { return std::erfc(-o.sign() * x / std::sqrt(2.0)) / 2; };
    const double d = (std::log(spot / o.strike) + o.drift()) / o.spread();
    return o.sign() * (spot * chance(d + o.spread()) - o.strike * o.discount() * chance(d));
}

struct estimate {
    double price, standard_error;
};

estimate simulate(const option& o, std::uint64_t paths, rill::philox4x32& engine) {
    const auto payoff_and_square = [&](auto growth) {
        const auto payoff = o.discount() * rill::max(o.sign() * (spot * rill::math::exp(growth) - o.strike), 0.0);
        return std::pair(payoff, payoff * payoff);
    };
    const auto add = [](auto a, auto b) { return std::pair(a.first + b.first, a.second + b.second); };

    const auto growths = rill::normal_distribution(o.drift(), o.spread()).view(paths, engine);
    const auto [sum, squares] =
        rill::reduce(growths | rill::views::transform(payoff_and_square), std::pair(0.0, 0.0), add);

    const auto count = static_cast<double>(paths);
    const double mean = sum / count;
    return {mean, std::sqrt((squares / count - mean * mean) / (count - 1))};
}

} // namespace

int main(int argc, char** argv) try {
    constexpr std::uint64_t fewest_paths = 1000; // below which the standard error is itself too rough
    constexpr double tolerance = 4.5;            // in standard errors

    if (argc > 2) throw std::invalid_argument("usage: monte_carlo [PATHS]");
    const std::uint64_t paths = argc == 2 ? parse_count(argv[1]) : 10'000'000;
    if (paths < fewest_paths)
        throw std::invalid_argument("it takes at least " + std::to_string(fewest_paths) + " paths");

    std::cout << paths << " paths for each option on " << rill::system::default_device().name() << '\n';
    rill::philox4x32 engine;
    for (const option& o : {option{true, 100, 1}, {false, 100, 1}, {true, 120, 2}, {false, 90, 0.5}}) {
        const auto [price, standard_error] = simulate(o, paths, engine);
        const double exact = black_scholes(o);
        std::cout << std::fixed << std::setprecision(1) << (o.is_call ? "call" : "put") << " at " << o.strike << " in "
                  << o.years << " years: " << std::setprecision(5) << price << " +- " << standard_error << ", exactly "
                  << exact << '\n';
        if (!(std::abs(price - exact) <= tolerance * standard_error))
            throw std::runtime_error("the simulation and the formula disagree");
    }
    finish_output();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
