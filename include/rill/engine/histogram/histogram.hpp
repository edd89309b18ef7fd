// The histogram engine. Its input is a view of pairs of a bin and a value, and it folds the values of each bin into the
// element of the output with that index. The bin just past the output stands for none, and none may be higher.
// The order of floating-point operations depends only on the input and the device.
#pragma once

#include <rill/engine/histogram/job.hpp>
#include <rill/engine/histogram/sorted.hpp>
#include <rill/range/counts.hpp>
#include <rill/range/span.hpp>
#include <rill/trace/atomic.hpp>

namespace rill::detail {

/// Gives no plan on a GPU schedule if the operator has no atomic instruction and local memory cannot hold a table
/// either.
std::optional<plan> plan_tally(tracer& traced, const tally_job& job, const device_profile& device);

/// An operator that `kind_of_fold` has recognised.
template <class T, class Operator>
struct known_bin_fold {
    using sum = T;
    fold_kind kind;
    const T& init;
    const Operator& op;

    traced<T> identity() const { return fixed(identity_of<T>(kind)); }
    traced<T> join(const traced<T>& a, const traced<T>& b) const { return combine(kind, a, b); }
    traced<T> finish(const traced<T>& total) const { return join(traced<T>(init), total); }

    traced<T> sum_of(const traced<T>& value, const traced<bool>& /*has_bin*/) const {
        return convert<T>(detail::invoke(op, identity(), value));
    }
};

/// Any other operator. It is called only with values that have a bin.
template <class T, class Operator>
struct any_bin_fold {
    using sum = maybe_sum<T>;
    static constexpr fold_kind kind = fold_kind::unknown;
    const T& init;
    const Operator& op;

    traced_t<sum> identity() const { return {}; }
    traced_t<T> finish(const traced_t<sum>& total) const { return join(just<T>(init), total).second; }
    traced_t<sum> sum_of(const traced_t<T>& value, const traced<bool>& has_bin) const { return {has_bin, value}; }
    traced_t<sum> join(const traced_t<sum>& a, const traced_t<sum>& b) const { return join_present<T>(op, a, b); }
};

/// Traces one call's kernel, and runs it.
template <class T, view In, class Fold>
class tally {
public:
    template <view Out>
    tally(const In& entries, const Out& out, const Fold& fold, optional_queue queue)
        : entries_(entries), fold_(fold), bins_(static_cast<bin>(out.size())), kernel_(source_size(entries)),
          job_{.in = trace_entries(),
               .out = kernel_.output<T>(out),
               .combine = kernel_.function<sum, sum, sum>(std::bind_front(&Fold::join, &fold)),
               .finish = kernel_.function<T, sum>(std::bind_front(&Fold::finish, &fold)),
               .identity = kernel_.value<sum>([&] { return fold.identity(); }),
               .no_entry = kernel_.value<entry>([&] { return no_entry(); }),
               .bins = bins_,
               .kind = fold.kind,
               .tables = make_temporary(0, sizeof(sum)),
               .visits = {}},
          where_(kernel_.target_for(queue)) {}

    const target& where() const { return where_; }

    /// False, with nothing launched, if the device has no table for this fold. It always has one for counting.
    bool run() {
        if constexpr (!at_most_one_output<In>) {
            if (where_.traits().is_on(schedule::cpu)) job_.visits = visit_own_table();
            else if constexpr (atomic_integer<sum>) job_.visits = visit_shared_table();
        }
        const std::optional<plan> planned = kernel_.fitted_plan(plan_tally, job_, where_);
        if (planned) run_plan(*planned, where_);
        return planned.has_value();
    }

private:
    using bin = std::uint32_t;
    using sum = typename Fold::sum;
    using entry = std::pair<bin, sum>;
    using walks = position::walks;

    traced_t<entry> no_entry() const { return {traced<bin>(bins_), fold_.identity()}; }

    traced_t<entry> entry_of(const auto& x) const {
        return {x.first, fold_.sum_of(convert<T>(x.second), x.first < bins_)};
    }

    std::optional<traced_input> trace_entries() {
        if constexpr (!at_most_one_output<In>) return {};
        else
            return kernel_.input_by<entry>([&](const position& at) {
                const auto only = [&](const auto&, const auto& x) { return entry_of(x); };
                return fold_outputs<entry>(entries_, at, no_entry(), only);
            });
    }

    /// The tables, as a span without checks, since only the planner knows their size.
    template <class Cell>
    span<Cell> tables_of() const {
        return unchecked(span(buffer_view<Cell>(memory_window<Cell>{job_.tables, 0, 1})));
    }

    static void write_if(const traced<bool>& condition, const auto& write) {
        in_block<void>({.writes = true}, [&] {
            if (condition) write();
        });
    }

    tally_visits visit_own_table() {
        const auto tables = tables_of<sum>();
        const auto visit = [&](const auto& i, const auto& table, const auto& first, const auto& count) {
            for_each_output(entries_, {i, walks::in_order}, [&](const auto& x) {
                write_if(x.first - first < count, [&] {
                    auto& cell = tables[table + x.first];
                    cell = fold_.join(cell, entry_of(x).second);
                });
            });
        };
        return {kernel_.function<void, std::size_t, std::size_t, bin, bin>(visit), {}};
    }

    /// A 64-bit sum is two 32-bit ones with a carry, since 64-bit atomics are optional.
    tally_visits visit_shared_table() {
        constexpr std::size_t words = sizeof(sum) / 4;
        const auto tables = tables_of<bin>();
        const auto deposit = [&](const auto& table, const traced_t<entry>& x) {
            write_if(x.first < bins_, [&] {
                const auto at = (table + x.first) * fixed(words);
                const auto low = cast<bin>(x.second);
                [[maybe_unused]] const auto before = rill::atomic_add(tables[at], low);
                if constexpr (words == 2)
                    if (const auto high = cast<bin>(x.second >> fixed(32)) + (before > ~low))
                        rill::atomic_add(tables[at + fixed(1U)], high);
            });
        };
        const auto visit = [&](const auto& i, const auto& table, const auto& before) {
            return fold_outputs<entry>(entries_, {i, walks::in_order}, before, [&](const auto& held, const auto& x) {
                const traced_t<entry> next = entry_of(x);
                const traced<bool> leaves = held.first != next.first;
                if_then(leaves, [&] { deposit(table, held); });
                return std::pair(next.first, rill::where(leaves, next.second, fold_.join(held.second, next.second)));
            });
        };
        return {kernel_.function<entry, std::size_t, std::size_t, entry>(visit),
                kernel_.function<void, std::size_t, entry>(deposit)};
    }

    const In& entries_;
    const Fold& fold_;
    bin bins_;
    tracer kernel_;
    tally_job job_;
    target where_;
};

/// Sets each element of `out` to `init` folded with its values, as `T`, in any order.
template <class T, view In, view Out, class Operator>
void run_reduce_by_bin(const In& entries, const Out& out, const T& init, const Operator& op, optional_queue queue) {
    if (out.size() == 0) return;
    const auto run = [&]<class Fold>(const Fold& fold) {
        tally<T, In, Fold> call(entries, out, fold, queue);
        if (!call.run()) tally_by_sorting(entries, out, init, op, call.where());
    };
    if constexpr (standard_number<T>) {
        const fold_kind kind = kind_of_fold<T, T>(op);
        if (kind != fold_kind::unknown) return run(known_bin_fold<T, Operator>{kind, init, op});
    }
    run(any_bin_fold<T, Operator>{init, op});
}

/// Sets each element of `out` to the number of outputs of `in` for which `bin_of` gives its index.
template <view In, class BinOf, view Out>
void run_histogram(const In& in, const BinOf& bin_of, const Out& out, optional_queue queue) {
    if (out.size() == 0) return;
    const std::size_t most = most_outputs(in);
    with_counter(most, [&]<class Count>(Count zero) {
        const auto entries = make_transform{}(in, [&](const auto& x) { return std::pair(bin_of(x), fixed(Count{1})); });
        const std::plus<> plus;
        const known_bin_fold<Count, std::plus<>> fold{fold_kind::sum, zero, plus};
        const counts_view<Count, Out> counts(out, most);
        tally<Count, view_t<decltype(entries)>, decltype(fold)>(entries, counts, fold, queue).run();
    });
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/histogram/histogram.ipp>
#endif
