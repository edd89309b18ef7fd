#include "backend/rill.hpp"
#include "cases.hpp"

namespace perf {
namespace {

namespace views = rill::views;

constexpr auto softmax = [](auto row, auto to) {
    const auto top = rill::reduce(row, -INFINITY, [](auto a, auto b) { return rill::max(a, b); });
    const auto raised = row | views::transform([=](auto x) { return rill::math::exp(x - top); });
    const auto scale = 1 / rill::reduce(raised);
    rill::transform(raised, to, [=](auto x) { return x * scale; });
};

constexpr auto layer_norm = [](auto row, auto to) {
    const auto count = rill::cast<float>(row.size());
    const auto centered = row | views::transform([mean = rill::reduce(row) / count](auto x) { return x - mean; });
    const auto scale = rill::math::rsqrt(rill::transform_reduce(centered, centered, 0.0F) / count + variance_floor);
    rill::transform(centered, to, [=](auto x) { return x * scale; });
};

auto for_each_row(std::size_t length, auto function) {
    return [=](const auto& in, auto& out) {
        const std::size_t used = in.size() / length * length;
        rill::for_each(views::zip(in | views::take(used) | views::chunk(length), out | views::chunk(length)), function);
        return out.begin() + static_cast<std::ptrdiff_t>(used);
    };
}

void add(roster& contenders) {
    column c(contenders, rill_column, rill_platform{});
    const auto add_both = [&](const auto& rows) {
        c.add(rows.softmax, for_each_row(rows.length, softmax));
        c.add(rows.layer_norm, for_each_row(rows.length, layer_norm));
    };
    add_both(cases::short_rows), add_both(cases::middling_rows), add_both(cases::long_rows);
}

const entry entered("rill", add);

} // namespace
} // namespace perf
