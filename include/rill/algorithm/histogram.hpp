// Algorithms that count or fold elements by the bin that each falls in. There may be up to 2^31 bins. The output is
// written after the input has been read, so the two may overlap.
#pragma once

#include <rill/algorithm/forms.hpp>
#include <rill/engine/histogram/bins.hpp>
#include <rill/engine/histogram/histogram.hpp>
#include <rill/engine/histogram/real_bins.hpp>

namespace rill {
namespace detail {

template <class T>
concept binnable = plain_number<T> && std::is_arithmetic_v<T>;

/// Wide enough for the end of any integer type's range.
template <class T>
concept integer_bound = std::integral<T> || std::same_as<T, int128>;

template <class T>
concept bin_bound = integer_bound<T> || binnable<T>;

template <class Out>
concept count_output = device_output_iterator<Out> && std::integral<typename Out::value_type> &&
                       !std::same_as<typename Out::value_type, bool>;

template <class T>
concept bin_key = std::integral<T> || std::is_enum_v<T>;

template <class T>
concept keyed_value = is_tuple<T> && std::tuple_size<T>::value == 2 && bin_key<std::tuple_element_t<0, T>>;

/// The `bins` elements from `out`.
template <device_output_iterator Out>
auto bins_at(const Out& out, std::integral auto bins) {
    const std::size_t count = checked_count(bins, "the number of bins");
    if (count > most_bins) refuse_call("there are ", +bins, " bins, and the most is ", most_bins);
    return settled(output_at(out, count), {});
}

struct histogram_function {
    template <device_range R, count_output Out, std::integral Bins, bin_bound Low, bin_bound High>
        requires binnable<value_t<R>>
    Out operator()(R&& range, const Out& out, Bins bins, Low low, High high, optional_queue queue = {}) const {
        const call_scope call("histogram");
        const auto counts = bins_at(out, bins);
        const target where = target_of(counts, queue);
        const auto bin_of = even_bins<value_t<R>>(static_cast<std::uint32_t>(bins), low, high, where);
        run_histogram(view_of(range), bin_of, counts, where.queue());
        return advanced(out, counts.size());
    }

    template <device_range R, sized_device_range Edges, count_output Out>
        requires binnable<value_t<R>> && binnable<value_t<Edges>>
    Out operator()(R&& range, Edges&& edges, const Out& out, optional_queue queue = {}) const {
        const call_scope call("histogram");
        const auto ends = view_of(edges);
        if (finite(ends.size()) == 0) refuse("a histogram needs one edge more than it has bins, and there is none");
        const auto counts = bins_at(out, ends.size() - 1);
        if (counts.size() == 0) return out;
        const target where = target_of(counts, queue);
        require_ascending(ends, where.queue());
        run_histogram(view_of(range), searched_bins<value_t<Edges>>(ends, where), counts, where.queue());
        return advanced(out, counts.size());
    }

private:
    template <std::integral T, integer_bound Low, integer_bound High>
    static auto even_bins(std::uint32_t bins, Low low, High high, const target&) {
        constexpr int128 reach = int128{1} << 64;
        const int128 from = +low, to = +high;
        if (from >= to) refuse_bounds(low, high, "low must be below high");
        if (from < -reach || to > reach) refuse_bounds(low, high, "neither may be beyond 2^64 in magnitude");
        return even_integer_bins<T>(bins, from, to);
    }

    template <class T, class Low, class High>
        requires std::floating_point<std::common_type_t<T, Low, High>>
    static auto even_bins(std::uint32_t bins, Low low, High high, const target& where) {
        using real = std::conditional_t<std::floating_point<T>, T, std::common_type_t<T, Low, High>>;
        const auto from = static_cast<long double>(low), to = static_cast<long double>(high);
        if (!std::isfinite(from) || !std::isfinite(to)) refuse_bounds(low, high, "both must be finite");
        if (from >= to) refuse_bounds(low, high, "low must be below high");
        return even_real_bins<T, real>(bins, from, to, where);
    }

    [[noreturn]] static void refuse_bounds(auto low, auto high, const char* rule) {
        const auto shown = []<class T>(T bound) {
            if constexpr (std::same_as<T, int128>) return spelled(static_cast<double>(bound));
            else if constexpr (std::integral<T>) return concat(+bound);
            else return spelled(+bound);
        };
        refuse("a histogram's bins run from ", shown(low), " to ", shown(high), ", but ", rule);
    }

    static void require_ascending(const auto& edges, optional_queue queue) {
        tracer kernel(edges.size() - 1);
        const auto work = kernel.input_by<bool>([&](const position& at) {
            const auto begin = edges.read(at), end = edges.read(at.mapped(1));
            const node ascends = use_as<bool>(begin <= end), next = use_as<std::size_t>(at.i + fixed(1U));
            return unpack<bool>(
                kernel.tape().emit_check(ascends, fault::edges_descend, use_as<std::size_t>(at.i), next));
        });
        run_for_effects(kernel, work, queue);
    }
};

struct reduce_by_index_function {
    template <device_range R, device_output_iterator Out, std::integral Bins, plain_value T,
              function_object Operator = std::plus<>>
        requires keyed_value<value_t<R>>
    Out operator()(R&& pairs, const Out& out, Bins bins, T init, const Operator& op = {},
                   optional_queue queue = {}) const {
        const call_scope call("reduce_by_index");
        using checked [[maybe_unused]] = result_t<Operator, T, T>;
        const auto totals = bins_at(out, bins);
        const auto entry_of = [bin_of = indexed_bins{static_cast<std::uint32_t>(bins)}](const auto& pair) {
            return std::pair(bin_of(std::get<0>(pair)), convert<T>(std::get<1>(pair)));
        };
        run_reduce_by_bin(make_transform{}(view_of(pairs), entry_of), totals, init, op, queue);
        return advanced(out, totals.size());
    }

    template <indexed_device_range Keys, device_iterator Values, device_output_iterator Out, std::integral Bins,
              plain_value T, function_object Operator = std::plus<>>
        requires bin_key<value_t<Keys>>
    Out operator()(Keys&& keys, const Values& values, const Out& out, Bins bins, T init, const Operator& op = {},
                   optional_queue queue = {}) const {
        const call_scope call("reduce_by_index");
        const auto pairs = views::zip(keys, counted(values, size_of(keys), "the range of values"));
        return (*this)(pairs, out, bins, init, op, queue);
    }
};

} // namespace detail

/// `histogram(range, out, bins, low, high)` overwrites `bins` integers with the counts of even bins over `[low, high)`,
/// and gives their end. Values outside and NaNs are not counted, and a count that its type cannot hold is an error.
///
/// `x` falls in exactly the bin `(x - low) * bins / (high - low)`, as if nothing could round or overflow. The bounds
/// may lie outside the values' type, and may be `__int128` to reach 2^64.
///
/// `histogram(range, edges, out)` counts in bin `k` the values from `edges[k]` up to but not including `edges[k + 1]`.
/// The edges must ascend, and may repeat or be infinite. If they do not ascend, the next wait throws.
inline constexpr detail::algorithm<detail::two_range_algorithm<detail::histogram_function>> histogram;

/// `reduce_by_index(keys, values, out, bins, init, op = std::plus<>{})` sets `out[k]`, for each `k` below `bins`, to
/// `init` folded with the values whose key is `k`, and gives the end. Keys are integers or enums; other ones than those
/// of the bins are ignored.
/// `reduce_by_index(pairs, out, bins, init, op = std::plus<>{})` takes tuples of a key and a value, so filters fuse.
///
/// Values convert to the type of `init` and are folded in any order, so `op` must be associative and commutative.
/// Floating-point results have the same bits from run to run on one device.
///
/// It needs no sort on a CPU, nor for sums of 32- or 64-bit integers, nor for `min max & | ^` of 32-bit ones, nor where
/// the bins fit a GPU's local memory, as 8192 floats do. In other cases, and for `expand` with anything but such sums,
/// a GPU sorts the values in scratch memory that holds them and their keys twice. For `expand`, it waits to count them.
inline constexpr detail::algorithm<detail::with_defaults<detail::reduce_by_index_function, std::plus<>>>
    reduce_by_index;

} // namespace rill
