// Reductions, scans and histograms over all ranks. Each rank folds its own elements, and only the totals travel.
#pragma once

#include <rill/algorithm/copy.hpp>
#include <rill/algorithm/histogram.hpp>
#include <rill/algorithm/reduce.hpp>
#include <rill/algorithm/scan.hpp>
#include <rill/engine/segmented_reduce/segmented_reduce.hpp>
#include <rill/mpi/collective.hpp>

namespace rill {
namespace detail {

/// The left fold of those `totals` that exist. It runs on the device, since that may be the only place where `op` can.
template <class T, class Operator>
maybe_sum<T> fold_rank_totals(maybe_sum<T> start, std::span<const maybe_sum<T>> totals, const Operator& op,
                              const target& where) {
    std::vector<T> terms;
    for (const auto& [exists, total] : totals) {
        if (exists && start.first) terms.push_back(total);
        else if (exists) start = {true, total};
    }
    if (terms.empty()) return start;
    const auto on_device = scratch_view<T>(where, terms.size());
    rill::copy(terms, on_device.begin(), where.queue());
    return {true, rill::accumulate(on_device, start.second, op, where.queue())};
}

struct mpi_reduce_function : on_each_rank {
    template <device_range R, plain_value T, function_object Operator>
    T operator()(R&& range, T init, const Operator& op, optional_queue queue = {}) const {
        using checked [[maybe_unused]] = result_t<Operator, T, T>;
        const auto in = view_of(range);
        const target where = target_of(in, queue);
        if constexpr (standard_number<T>) {
            if (const fold_kind kind = kind_of_fold<T, T>(op); kind != fold_kind::unknown) {
                const T own = rill::reduce(in, identity_of<T>(kind), op, where.queue());
                const auto join = [kind](const auto& a, const auto& b) { return combine(kind, a, b); };
                return fold_all(init, {true, own}, join, where);
            }
        }
        const auto present = [](const auto& x) { return just<T>(x); };
        const auto join = [&](const auto& a, const auto& b) { return join_present<T>(op, a, b); };
        const auto own = rill::transform_reduce(in, maybe_sum<T>(false, init), join, present, where.queue());
        return fold_all(init, own, op, where);
    }

    template <device_range R, plain_value T>
    T operator()(R&& range, T init, optional_queue queue = {}) const {
        return (*this)(range, init, std::plus<>{}, queue);
    }

    template <device_range R>
    sum_t<value_t<R>> operator()(R&& range, optional_queue queue = {}) const {
        return (*this)(range, sum_t<value_t<R>>{}, queue);
    }

private:
    /// One rank folds for all, so that they get the same bits even if their devices round differently.
    template <class T>
    T fold_all(const T& init, const maybe_sum<T>& own, const auto& op, const target& where) const {
        const auto totals = ranks->gather(own);
        return ranks->broadcast(ranks->rank() == 0 ? fold_rank_totals<T>({true, init}, totals, op, where).second
                                                   : init);
    }
};

struct mpi_count_if_function : on_each_rank {
    template <device_range R, function_object Predicate>
    std::size_t operator()(R&& range, const Predicate& predicate, optional_queue queue = {}) const {
        std::size_t count = rill::count_if(range, predicate, queue);
        ranks->add_up(std::span(&count, 1));
        return count;
    }
};

/// Each rank folds its elements, and then scans them from the fold of all that lower ranks have.
class mpi_scan : public on_each_rank {
protected:
    template <class T, view In, device_output_iterator Out, class Operator>
    Out scan(scan_kind kind, const In& in, const Out& out, const maybe_sum<T>& init, const Operator& op,
             optional_queue queue) const {
        using checked [[maybe_unused]] = result_t<Operator, T, T>;
        const auto to = output_at(out, in.size());
        const target where = target_among(queue, in, to);

        const maybe_sum<T> start = ranks->broadcast(init);
        const bool has_followers = ranks->rank() + 1 < ranks->size();
        const auto totals = ranks->gather(has_followers && !in.empty() ? maybe_sum<T>(true, total<T>(in, op, where))
                                                                       : maybe_sum<T>(false, init.second));
        const auto [seeded, seed] = fold_rank_totals<T>(start, std::span(totals).first(ranks->rank()), op, where);
        const T* const first = seeded ? &seed : nullptr;
        const auto overwritten_input = slice(to, 0, share_memory(in, to) ? to.size() : 0);
        const auto write = [&] { run_scan(kind, in, out, first, op, where.queue()); };
        write_or_restore(where, write, overwritten_input);
        return advanced(out, in.size());
    }

private:
    /// The fold of one or more elements. Unlike `reduce`, a segment's fold never swaps operands.
    template <class T>
    static T total(const auto& in, const auto& op, const target& where) {
        const auto result = scratch_view<T>(where, 1);
        run_even_reduce<T>(in, result, op, where.queue());
        return rill::to_host(result, where.queue()).front();
    }
};

struct mpi_inclusive_scan_function : mpi_scan {
    template <sized_device_range R, device_output_iterator Out, function_object Operator, plain_value T>
    Out operator()(R&& range, const Out& out, const Operator& op, T init, optional_queue queue = {}) const {
        return scan<T>(scan_kind::inclusive, view_of(range), out, {true, init}, op, queue);
    }

    template <sized_device_range R, device_output_iterator Out, function_object Operator = std::plus<>>
    Out operator()(R&& range, const Out& out, const Operator& op = {}, optional_queue queue = {}) const {
        return scan<value_t<R>>(scan_kind::inclusive, view_of(range), out, {false, zeroed<value_t<R>>()}, op, queue);
    }
};

struct mpi_exclusive_scan_function : mpi_scan {
    template <sized_device_range R, device_output_iterator Out, plain_value T, function_object Operator = std::plus<>>
    Out operator()(R&& range, const Out& out, T init, const Operator& op = {}, optional_queue queue = {}) const {
        return scan<T>(scan_kind::exclusive, view_of(range), out, {true, init}, op, queue);
    }
};

struct mpi_histogram_function : on_each_rank {
    template <device_range R, count_output Out, std::integral Bins, bin_bound Low, bin_bound High>
        requires plain_number<value_t<R>>
    Out operator()(R&& range, const Out& out, Bins bins, Low low, High high, optional_queue queue = {}) const {
        const auto counts = bins_at(out, bins);
        const target where = target_among(queue, counts);
        require_same_bins(counts.size(), hash_of(&low, 1) + 31 * hash_of(&high, 1));
        count_and_add_up(counts, where,
                         [&](const auto& own) { rill::histogram(range, own, bins, low, high, where.queue()); });
        return advanced(out, counts.size());
    }

    template <device_range R, sized_device_range Edges, count_output Out>
        requires plain_number<value_t<R>> && plain_number<value_t<Edges>>
    Out operator()(R&& range, Edges&& edges, const Out& out, optional_queue queue = {}) const {
        const auto counts = bins_at(out, std::max<std::size_t>(size_of(edges), 1) - 1);
        const target where = target_among(queue, counts, view_of(edges));
        std::vector<staged_t<value_t<Edges>>> ends(size_of(edges));
        download(view_of(edges), ends.data(), where.queue());
        require_same_bins(counts.size(), hash_of(ends.data(), ends.size()));
        count_and_add_up(counts, where, [&](const auto& own) { rill::histogram(range, edges, own, where.queue()); });
        return advanced(out, counts.size());
    }

private:
    template <class T>
    static std::uint64_t hash_of(const T* numbers, std::size_t count) {
        return stable_hash({reinterpret_cast<const char*>(numbers), count * sizeof(T)});
    }

    void require_same_bins(std::size_t bins, std::uint64_t edges) const {
        const auto [first_bins, first_edges] = ranks->broadcast(std::pair(bins, edges));
        if (bins != first_bins) refuse("the histogram has ", bins, " bins, but on rank 0 it has ", first_bins);
        if (edges != first_edges) refuse("the histogram's bins have other edges than on rank 0");
    }

    /// `count_own(out)` writes this rank's histogram.
    template <view Counts>
    void count_and_add_up(const Counts& counts, const target& where, const auto& count_own) const {
        using count = std::uint64_t;
        const auto own = scratch_view<count>(where, counts.size());
        count_own(own.begin());
        std::vector<count> sums = rill::to_host(own, where.queue());
        ranks->add_up(std::span(sums));
        require_counts_fit<value_t<Counts>>(sums);
        const auto write = [&] { rill::copy(sums, counts.begin(), where.queue()); };
        write_or_restore(where, write, counts);
    }
};

} // namespace detail

namespace mpi {

/// `reduce(communicator, range, init = {}, op = std::plus<>{})` gives every rank the same result, to the bit. `init`
/// counts once, and is rank 0's. `op` must be associative and commutative, and needs no identity.
inline constexpr detail::collective<detail::algorithm<detail::mpi_reduce_function>> reduce("reduce");

/// `count_if(communicator, range, predicate)` gives every rank the count over all.
inline constexpr detail::collective<detail::algorithm<detail::mpi_count_if_function>> count_if("count_if");

/// `inclusive_scan(communicator, range, out, op = std::plus<>{}, init)` writes one result for each of this rank's
/// elements, and gives their end. `init` may be left out, and is rank 0's. `op` need not commute. The output may be
/// the input, which takes scratch memory for one copy of it.
inline constexpr detail::collective<
    detail::algorithm<detail::with_defaults<detail::mpi_inclusive_scan_function, std::plus<>>>>
    inclusive_scan("inclusive_scan");

/// `exclusive_scan(communicator, range, out, init, op = std::plus<>{})`, as `inclusive_scan`.
inline constexpr detail::collective<
    detail::algorithm<detail::with_defaults<detail::mpi_exclusive_scan_function, std::plus<>>>>
    exclusive_scan("exclusive_scan");

/// `histogram(communicator, range, out, bins, low, high)` and `histogram(communicator, range, edges, out)` write the
/// counts over all ranks on every rank, and give their end. Bins that differ between ranks are refused.
inline constexpr detail::collective<detail::algorithm<detail::two_range_algorithm<detail::mpi_histogram_function>>>
    histogram("histogram");

} // namespace mpi
} // namespace rill
