#include "programs.hpp"

#include <rill/rill.hpp>

namespace perf::programs {
namespace {

namespace async = rill::async;
namespace views = rill::views;
using rill::_1;

// `State` has `reset()`, `x`, and `step()`, which gives a scalar that stays above zero.
template <class State>
entrants loops_of(const auto& job) {
    entrants all;
    const auto add = [&](const char* name, auto loop) {
        const auto state = std::make_shared<State>(job);
        all.push_back({name, [=] { state->reset(), rill::system::finish(); },
                       [=] { loop(*state), rill::system::finish(); }, [=] { return rill::reduce(state->x, 0.0); }});
    };
    add("iterate", [](State& own) { rill::iterate(steps, [&] { own.step(); }); });
    add("a plain loop of async calls", [](State& own) {
        for (int k = 0; k < steps; ++k) own.step();
    });
    add("iterate with a condition", [](State& own) { rill::iterate(steps, [&] { return own.step() > -1.0F; }); });
    add("a plain loop that waits for it", [](State& own) {
        for (int k = 0; k < steps && own.step().get() > -1.0F;) ++k;
    });
    return all;
}

struct update_state {
    explicit update_state(const updates& job) : r(job.r), x(r.size()) {}

    void reset() { rill::fill(x, 0); }

    rill::scalar<float> step() {
        auto dot = async::transform_reduce(x, r, 0.0F);
        rill::transform(x, r, x, [&](auto own, auto rest) { return own + 1 / (1 + *dot) * rest; });
        return dot;
    }

    rill::vector<float> r, x;
};

struct gradient_state {
    explicit gradient_state(const gradients& job)
        : offsets(job.offsets), columns(job.columns), values(job.values), x(offsets.size() - 1), r(x), p(x), ap(x) {}

    void reset() {
        rill::fill(x, 0), rill::fill(r, 1), rill::fill(p, 1);
        rr = async::transform_reduce(r, r, 0.0F);
    }

    rill::scalar<float> step() {
        rill::transform(views::zip(values, columns) | views::segments(offsets), ap, [all = rill::span(p)](auto row) {
            return rill::reduce(row | views::transform([all](auto value, auto column) { return value * all[column]; }));
        });
        const auto pap = async::transform_reduce(p, ap, 0.0F);
        rill::transform(r, ap, r, [&](auto rest, auto change) { return rest - *rr / *pap * change; });
        const auto next_rr = async::transform_reduce(r, r, 0.0F);
        rill::for_each(views::zip(x, p, r), [&](auto& guess, auto& direction, auto rest) {
            guess += *rr / *pap * direction;
            direction = rest + *next_rr / *rr * direction;
        });
        return rr = next_rr;
    }

    rill::vector<int> offsets, columns;
    rill::vector<float> values, x, r, p, ap;
    rill::scalar<float> rr;
};

struct query_state {
    query_state(const query& job, std::size_t most_kept, std::size_t most_groups)
        : keys(job.keys), amounts(job.amounts), kept_keys(most_kept), kept_amounts(most_kept), groups(most_groups),
          sums(most_groups) {}

    void run() {
        const auto is_small = [](auto, auto amount) { return amount < query::limit; };
        const auto rows = async::copy_if(views::zip(keys, amounts), views::zip(kept_keys, kept_amounts), is_small);
        const auto sorted = kept_keys | views::take(rows.count());
        rill::sort_by_key(sorted, kept_amounts);
        const auto [own_keys, own_sums] = async::reduce_by_key(sorted, kept_amounts, groups, sums);
        const auto larger = [](auto a, auto b) { return std::get<0>(a) > std::get<0>(b); };
        found = rill::to_host(async::top_k(views::zip(own_sums, own_keys), query::best, best, larger));
    }

    rill::vector<int> keys, amounts, kept_keys, kept_amounts, groups, sums;
    rill::vector<std::tuple<int, int>> best = rill::vector<std::tuple<int, int>>(query::best);
    std::vector<std::tuple<int, int>> found;
};

} // namespace

entrants with_rill(const updates& job) { return loops_of<update_state>(job); }
entrants with_rill(const gradients& job) { return loops_of<gradient_state>(job); }

entrants with_rill(const query& job) {
    const auto entry = [&](const char* name, std::size_t most_kept, std::size_t most_groups) -> entrant {
        const auto state = std::make_shared<query_state>(job, most_kept, most_groups);
        const auto total = [=] {
            double sum = 0;
            for (const auto& [amount, key] : state->found) sum += amount + key;
            return sum;
        };
        return {name, [] {}, [=] { state->run(); }, total};
    };
    return {entry("async, with room for all rows", job.keys.size(), job.keys.size()),
            entry("async, with room for one row in 32", job.keys.size() / 32, query::key_count)};
}

entrants with_rill(const few_of_many& job) {
    const auto all = std::make_shared<rill::vector<unsigned>>(job.capacity);
    const auto entry = [&](const char* name, const auto& count) -> entrant {
        const auto sum = std::make_shared<unsigned>();
        const auto run = [=] {
            const auto few = *all | views::take(count);
            rill::transform(few, few, _1 * 2654435761U);
            rill::sort(few);
            *sum = rill::reduce(few);
        };
        return {name, [=] { rill::iota(*all | views::take(job.count), 0U), rill::system::finish(); }, run,
                [=] { return *sum; }};
    };
    return {entry("with the size on the device", rill::scalar<std::size_t>(job.count, rill::system::default_queue())),
            entry("with the size on the host", job.count)};
}

} // namespace perf::programs
