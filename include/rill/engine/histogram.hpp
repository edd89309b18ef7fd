// The histogram engine. Its input is a view of pairs of a bin and a value, and it folds the values of each bin into the
// element of the output with that index. The bin just past the output stands for none, and none may be higher.
// The order of floating-point operations depends only on the input and the device.
#pragma once

#include <rill/codegen/atomic.hpp>
#include <rill/engine/histogram/chunks.hpp>
#include <rill/engine/histogram/sorted.hpp>
#include <rill/engine/histogram/tiles.hpp>
#include <rill/range/counts.hpp>
#include <rill/range/span.hpp>

namespace rill::detail {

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

/// Any other. It sees only values that have a bin.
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

/// Fills the holes of one call's kernel, and runs it.
template <class T, view In, class Fold>
class tally {
public:
    template <view Out>
    tally(const In& entries, const Out& out, const Fold& fold, optional_queue queue)
        : entries_(entries), fold_(fold), bins_(static_cast<bin>(out.size())), kernel_(source_size(entries)) {
        if constexpr (at_most_one_output<In>)
            kernel_.traced_input<entry>("in", [&](const position& at) {
                const auto only = [&](const auto&, const auto& x) { return entry_of(x); };
                return fold_outputs<entry>(entries, at, no_entry(), only);
            });
        kernel_.traced_output<T>("out", out);
        kernel_.traced_function<sum, sum, sum>("combine", std::bind_front(&Fold::join, &fold));
        kernel_.traced_function<T, sum>("finish", std::bind_front(&Fold::finish, &fold));
        kernel_.traced_argument<sum>("identity", [&] { return fold.identity(); });
        kernel_.traced_argument<entry>("no_entry", [&] { return no_entry(); });
        kernel_.argument("bins", bins_).template type<sum>("sum").template type<entry>("entry");
        kernel_.aim(queue);
    }

    const target& where() const { return kernel_.where(); }

    /// False, with nothing launched, if the device has no table for this fold. It always has one for counting.
    bool run() {
        tally_plan plan{bins_, fold_.kind, type_of<sum>(), type_of<entry>(), {}};
        if constexpr (!at_most_one_output<In>)
            plan.trace_visit = [this](const shared_storage& memory, std::size_t cells) {
                const auto tables = unchecked(span(buffer_view<sum>(memory_window<sum>{memory, 0, cells})));
                if (kernel_.is_on(schedule::cpu)) visit_own_table(tables);
                else if constexpr (atomic_integer<sum>) visit_shared_table(memory, cells);
            };
        if (!kernel_.is_on(schedule::cpu)) return tally_tiles(kernel_, plan);
        tally_chunks(kernel_, plan);
        return true;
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

    static void write_if(const traced<bool>& condition, const auto& write) {
        in_block<void>({.writes = true}, [&] {
            if (condition) write();
        });
    }

    void visit_own_table(const span<sum>& tables) {
        kernel_.traced_function<void, std::size_t, std::size_t, bin, bin>(
            "visit", [&](const auto& i, const auto& table, const auto& first, const auto& count) {
                for_each_output(entries_, {i, walks::in_order}, [&](const auto& x) {
                    write_if(x.first - first < count, [&] {
                        auto& cell = tables[table + x.first];
                        cell = fold_.join(cell, entry_of(x).second);
                    });
                });
            });
    }

    /// A 64-bit sum is two 32-bit ones with a carry, since 64-bit atomics are optional.
    void visit_shared_table(const shared_storage& memory, std::size_t cells) {
        constexpr std::size_t words = sizeof(sum) / 4;
        const auto tables = unchecked(span(buffer_view<bin>(memory_window<bin>{memory, 0, cells * words})));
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
        kernel_.traced_function<void, std::size_t, entry>("deposit", deposit);
        kernel_.traced_function<entry, std::size_t, std::size_t, entry>("visit", visit);
    }

    const In& entries_;
    const Fold& fold_;
    bin bins_;
    engine_kernel kernel_;
};

/// Sets each element of `out` to `init` folded with its values, as `T`, in any order.
template <class T, view In, view Out, class Operator>
void run_reduce_by_bin(const In& entries, const Out& out, const T& init, const Operator& op, optional_queue queue) {
    if (out.size() == 0) return;
    const auto run = [&]<class Fold>(const Fold& fold) {
        tally<T, In, Fold> call(entries, out, fold, queue);
        if (!call.run()) tally_by_sorting(entries, out, init, op, call.where());
    };
    if constexpr (std::is_arithmetic_v<T>) {
        const fold_kind kind = kind_of_fold<T, T>(op);
        if (kind != fold_kind::unknown) return run(known_bin_fold<T, Operator>{kind, init, op});
    }
    run(any_bin_fold<T, Operator>{init, op});
}

/// Sets each element of `out` to the number of outputs of `in` for which `bin_of` gives its index.
template <view In, class BinOf, view Out>
void run_histogram(const In& in, const BinOf& bin_of, const Out& out, optional_queue queue) {
    if (out.size() == 0) return;
    const std::size_t most = at_most_one_output<In> ? source_size(in) : unbounded;
    with_counter(most, [&]<class Count>(Count zero) {
        const auto entries = make_transform{}(in, [&](const auto& x) { return std::pair(bin_of(x), fixed(Count{1})); });
        const std::plus<> plus;
        const known_bin_fold<Count, std::plus<>> fold{fold_kind::sum, zero, plus};
        const counts_view<Count, Out> counts(out, most);
        tally<Count, view_t<decltype(entries)>, decltype(fold)>(entries, counts, fold, queue).run();
    });
}

} // namespace rill::detail
