// Sorting over all ranks. It gives the order of `rill::sort` on the concatenation, so it is stable, and NaNs go last.
//
// A `rill::vector` is given an even share of the result, in a new buffer: sizes then differ by at most one, and lower
// ranks have the larger ones. Views, iterators and other containers cannot be resized, so they keep their sizes.
// Each rank needs scratch memory for two copies of its elements or of its share, whichever is larger.
#pragma once

#include <rill/algorithm/sort.hpp>
#include <rill/container/vector.hpp>
#include <rill/mpi/redistribute.hpp>

namespace rill {
namespace detail {

/// Sorts a column of keys, with or without one of values. It works on copies, so that a failure changes nothing.
class mpi_sorter : public on_each_rank {
protected:
    template <class Compare, view... Columns>
    void sort_keeping_sizes(const Compare& compare, optional_queue queue, const Columns&... columns) const {
        const target where = target_among(queue, columns...);
        (require_distinct(columns, where.queue()), ...);
        const auto sorted = sorted_share(sizes::kept, compare, where, columns...);
        const auto copy_back = [&](const auto&... share) { (copy_elements(share, columns, where.queue()), ...); };
        const auto write = [&] { std::apply(copy_back, sorted); };
        write_or_restore(where, write, columns...);
    }

    template <class Compare, class... Vectors>
    void sort_into_even_shares(const Compare& compare, optional_queue queue, Vectors&... vectors) const {
        const target where = target_among(queue, view_of(vectors)...);
        const auto keep = [&](const auto&... share) { return std::tuple(Vectors(share, where.queue())...); };
        auto sorted = std::apply(keep, sorted_share(sizes::evened, compare, where, view_of(vectors)...));
        where.queue().finish();
        ranks->agree("sorted");
        std::apply([&](auto&... share) { ((vectors = std::move(share)), ...); }, sorted);
    }

private:
    enum class sizes : std::uint8_t { kept, evened };

    /// Where each rank's share of the result starts, and the last ends.
    std::vector<std::size_t> bounds_of_shares(sizes wanted, std::size_t own_size) const {
        if (ranks->broadcast(wanted) != wanted) refuse("either all ranks must pass whole vectors, or none");
        std::vector<std::size_t> shares = ranks->gather(own_size);
        if (wanted == sizes::evened) {
            const std::size_t all = std::reduce(shares.begin(), shares.end()), count = shares.size();
            for (std::size_t rank = 0; rank < count; ++rank) shares[rank] = all / count + (rank < all % count);
        }
        return bounds_of_parts(shares);
    }

    /// This rank's share of each column, in scratch memory.
    template <class Compare, view Keys, view... Values>
    auto sorted_share(sizes wanted, const Compare& compare, const target& where, const Keys& keys,
                      const Values&... values) const {

        const auto sort_here = [&](const auto& own_keys, const auto&... own_values) {
            if constexpr (sizeof...(own_values) == 0) rill::sort(own_keys, compare, where.queue());
            else rill::sort_by_key(own_keys, own_values.begin()..., compare, where.queue());
        };
        const auto goals = bounds_of_shares(wanted, finite(keys.size()));
        std::tuple columns{scratch_copy(keys, where), scratch_copy(values, where)...};
        std::apply(sort_here, columns);

        const auto order = sort_order_of(compare);
        const redistribution moves(*ranks, cut_finder(*ranks, std::get<0>(columns), order, where).find(goals));
        std::apply([&](auto&... column) { ((column = moves.receive(column, where)), ...); }, columns);

        // The parts lie in rank order, so a stable sort leaves equal keys in the order of the whole.
        if (!moves.has_one_source()) std::apply(sort_here, columns);
        return columns;
    }
};

struct mpi_sort_function : mpi_sorter {
    template <class T, class Allocator, function_object Compare = std::less<>>
    void operator()(vector<T, Allocator>& keys, const Compare& compare = {}, optional_queue queue = {}) const {
        sort_into_even_shares(compare, queue, keys);
    }

    template <writable_device_range R, function_object Compare = std::less<>>
    void operator()(R&& range, const Compare& compare = {}, optional_queue queue = {}) const {
        sort_keeping_sizes(compare, queue, view_of(range));
    }
};

struct mpi_sort_by_key_function : mpi_sorter {
    template <class Key, class A, class Value, class B, function_object Compare = std::less<>>
    void operator()(vector<Key, A>& keys, vector<Value, B>& values, const Compare& compare = {},
                    optional_queue queue = {}) const {
        if (keys.size() != values.size()) refuse("there are ", keys.size(), " keys, but ", values.size(), " values");
        require_apart(view_of(keys), view_of(values), "the keys overlap the values");
        sort_into_even_shares(compare, queue, keys, values);
    }

    template <writable_device_range R, device_output_iterator Values, function_object Compare = std::less<>>
    void operator()(R&& range, const Values& first_value, const Compare& compare = {},
                    optional_queue queue = {}) const {
        const auto keys = view_of(range);
        const auto values = counted(first_value, keys.size(), "the range of values");
        require_apart(keys, values, "the keys overlap the values");
        sort_keeping_sizes(compare, queue, keys, values);
    }
};

} // namespace detail

namespace mpi {

/// `sort(communicator, range, compare = std::less<>{})`. If the comparator is no strict weak order, the sort is refused
/// or ends in some order, and no element is lost.
inline constexpr detail::collective<detail::algorithm<detail::comparing<detail::mpi_sort_function>>> sort("sort");

/// `sort_by_key(communicator, keys, values, compare = std::less<>{})` moves each value with its key. If `values` is a
/// vector, as `keys` must then be, both get even shares. If it is an iterator, both keep their sizes.
inline constexpr detail::collective<detail::algorithm<detail::comparing<detail::mpi_sort_by_key_function>>>
    sort_by_key("sort_by_key");

} // namespace mpi
} // namespace rill
