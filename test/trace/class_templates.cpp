// Adapted class templates keep their member functions and operators on the device.
#include "../support/agreement.hpp"

namespace class_template_tests {

template <class T>
struct vec2 {
    T x, y;

    vec2 operator+(const vec2& other) const { return {x + other.x, y + other.y}; }
    vec2 operator*(const T& factor) const { return {x * factor, y * factor}; }
    bool operator==(const vec2&) const = default;
    auto operator<=>(const vec2&) const = default;
};
RILL_ADAPT_TEMPLATE(vec2, (x, y))

struct metres;

template <class Position, class Label, class Unit>
struct marker {
    marker() = default;
    marker(const vec2<Position>& place, const Label& label) : label(label), place(place) {}

    marker moved(const Position& distance) const { return {place + step * distance, label}; }

    Label label{};
    vec2<Position> place{}, step{1, 2};
};
RILL_ADAPT_TEMPLATE(marker, (label, place, step))

template <class T, int N>
struct polynomial {
    T factors[N];

    T operator()(const T& x) const {
        T sum = 0;
        for (const T& each : factors) sum = sum * x + each;
        return sum;
    }
};
RILL_ADAPT_TEMPLATE(polynomial, (factors))

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(class_templates)

BOOST_AUTO_TEST_CASE(operators_serve_folds_sorts_and_searches) {
    std::vector<vec2<int>> wanted;
    for (const int k : support::random_values<int>(500, 0, 99)) wanted.push_back({k % 7, k});
    rill::vector<vec2<int>> v(wanted);
    BOOST_TEST((rill::reduce(v) == std::reduce(wanted.begin(), wanted.end())));
    BOOST_TEST(rill::count(v, wanted[3]) == std::size_t(std::ranges::count(wanted, wanted[3])));
    rill::sort(v);
    std::ranges::sort(wanted);
    BOOST_TEST(support::same(rill::to_host(v), wanted));
}

BOOST_AUTO_TEST_CASE(templates_nest_and_have_several_parameters) {
    using place = marker<double, std::uint8_t, metres>;
    BOOST_TEST(support::agrees(std::vector<place>{{{1, 2}, 3}, {{-4, 0.5}, 200}}, [](auto each) {
        for (auto i : rill::loop(each.label)) each = each.moved(i);
        return each;
    }));
    BOOST_TEST(support::agrees(std::vector<polynomial<int, 3>>{{{1, 2, 3}}, {{2, 0, -1}}}, [](auto p) {
        p.factors[1] += p(5);
        return p;
    }));
    BOOST_TEST(support::agrees(support::integers(0, 9), [offset = vec2<int>{5, 6}](auto k) {
        return vec2<decltype(k)>{k, -k} + rill::lift(offset, k);
    }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace class_template_tests
