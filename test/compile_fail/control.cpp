// Some programs of cases.cpp, fixed as their errors say. This must compile.

struct segment {
    point from, to;
};
RILL_ADAPT_STRUCT(point, (x, y))
RILL_ADAPT_STRUCT(segment, (from, to))

auto fixed_functions = rill::count_if(floats, [seen = 0](auto x) -> bool {
    auto sum = rill::lift(0);
    sum += x;
    const auto looped = rill::while_loop(rill::lift(1), rill::_1 < 9, [&](auto y) { return x + y; });
    const auto chosen = rill::where(sum > 0, sum, 0.5);
    return rill::math::sqrt(x) > seen && rill::cast<int>(x) == looped && rill::make<point>(x, chosen).y != 0;
});

auto fixed_structs = rill::vector<segment>() | rill::views::filter([](auto s) { return s.from.x > 0; });

auto fixed_ranges = rill::to_vector(rill::vector(on_host) | rill::views::filter(rill::_1 > 0)) | rill::views::take(3);

auto fixed_push = rill::reduce(ints | rill::views::expand<float>([](auto x, auto push) { push(x * 0.5f); }));
