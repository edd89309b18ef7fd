// Host ranges of any size as the input of algorithms. Each overload of `run_in_chunks` is the streamed form of the
// algorithm that its first parameter names.
#pragma once

#include <rill/algorithm/compact.hpp>
#include <rill/algorithm/histogram.hpp>
#include <rill/algorithm/reduce.hpp>
#include <rill/algorithm/scan.hpp>
#include <rill/out_of_core/chunks.hpp>

namespace rill {
namespace detail {

template <class Out, class T>
concept host_output = host_iterator<Out> && std::output_iterator<Out, const T&>;

/// The type in which results are downloaded. If the output is an array of another number type, the device converts to
/// that.
template <class Out, class Result>
struct downloaded_as : std::type_identity<Result> {};

template <std::contiguous_iterator Out, plain_number Result>
    requires plain_number<std::iter_value_t<Out>>
struct downloaded_as<Out, Result> : std::type_identity<std::iter_value_t<Out>> {};

/// A reduction or a sweep keeps two `Sum`s, at twice their size, for each tile of at least 32 elements.
template <class Sum>
inline constexpr chunk_needs tile_sums{divide_up(sizeof(Sum) + 4, 8), 4 * sizeof(Sum) + 32};

template <class S, plain_value T, function_object Operator>
T run_in_chunks(reduce_function<>, S& input, T init, const Operator& op, optional_queue queue = {}) {
    const call_scope call("reduce");
    const target where(queue, nullptr);
    chunk_pipeline(input, tile_sums<T> + chunk_needs{0, sizeof(T)}, where).run([&](const auto& chunk) {
        init = rill::reduce(chunk, init, op, where.queue());
    });
    return init;
}

template <class S, plain_value T>
T run_in_chunks(reduce_function<> self, S& input, T init, optional_queue queue = {}) {
    return run_in_chunks(self, input, init, std::plus<>{}, queue);
}

template <class S>
sum_t<element_t<S>> run_in_chunks(reduce_function<> self, S& input, optional_queue queue = {}) {
    return run_in_chunks(self, input, sum_t<element_t<S>>{}, queue);
}

template <class S, function_object Predicate>
std::size_t run_in_chunks(count_if_function<>, S& input, const Predicate& predicate, optional_queue queue = {}) {
    const call_scope call("count_if");
    const target where(queue, nullptr);
    std::size_t count = 0;
    chunk_pipeline(input, tile_sums<std::uint32_t>, where).run([&](const auto& chunk) {
        count += rill::count_if(chunk, predicate, where.queue());
    });
    return count;
}

/// Writes what the view `of(chunk)` gives, which is at most one `Result` for each element.
template <class Result, class S, host_output<Result> Out, class ViewOf>
Out copy_in_chunks(S& input, Out out, optional_queue queue, const ViewOf& of) {
    using written = typename downloaded_as<Out, Result>::type;
    const target where(queue, nullptr);
    const chunk_pipeline chunks(input, tile_sums<std::uint32_t> + chunk_needs{sizeof(written)}, where);
    return chunks.run_into(std::move(out), [&](const auto& chunk) {
        const auto room = scratch_view<written>(where, chunk.size());
        return between(room.begin(), rill::copy(of(chunk), room.begin(), where.queue()));
    });
}

template <class S, host_iterator Out, function_object F>
Out run_in_chunks(transform_function, S& input, Out out, const F& function, optional_queue queue = {}) {
    const call_scope call("transform");
    return copy_in_chunks<result_t<F, element_t<S>>>(
        input, std::move(out), queue, [&](const auto& chunk) { return views::transform(chunk, function); });
}

template <class S, host_iterator Out, function_object Predicate>
Out run_in_chunks(copy_if_function<>, S& input, Out out, const Predicate& predicate, optional_queue queue = {}) {
    const call_scope call("copy_if");
    return copy_in_chunks<element_t<S>>(input, std::move(out), queue,
                                        [&](const auto& chunk) { return views::filter(chunk, predicate); });
}

template <class S, host_iterator Out, function_object F, function_object Predicate>
Out run_in_chunks(transform_if_function<>, S& input, Out out, const F& function, const Predicate& predicate,
                  optional_queue queue = {}) {
    const call_scope call("transform_if");
    return copy_in_chunks<result_t<F, element_t<S>>>(input, std::move(out), queue, [&](const auto& chunk) {
        return views::transform(views::filter(chunk, predicate), function);
    });
}

/// Each chunk is scanned inclusively, starting from `carry`, the fold of the earlier chunks. An exclusive scan writes
/// `carry` first and shifts the results by one.
template <class T, class S, host_output<T> Out, class Operator>
Out scan_in_chunks(scan_kind kind, S& input, Out out, std::optional<T> carry, const Operator& op,
                   optional_queue queue) {
    using checked [[maybe_unused]] = result_t<Operator, T, T>;
    const std::size_t shift = kind == scan_kind::exclusive ? 1 : 0;
    const target where(queue, nullptr);
    const chunk_pipeline chunks(input, tile_sums<T> + chunk_needs{sizeof(T), sizeof(T)}, where);
    return chunks.run_into(std::move(out), [&](const auto& chunk) {
        const auto folds = scratch_view<T>(where, shift + chunk.size());
        const T* seed = carry ? &*carry : nullptr;
        upload(seed, slice(folds, 0, shift), where.queue());
        run_scan(scan_kind::inclusive, chunk, advanced(folds.begin(), shift), seed, op, where.queue());
        download(slice(folds, folds.size() - 1, 1), &carry.emplace(zeroed<T>()), where.queue());
        return slice(folds, 0, chunk.size());
    });
}

template <class S, host_iterator Out, function_object Operator, plain_value T>
Out run_in_chunks(inclusive_scan_function, S& input, Out out, const Operator& op, T init, optional_queue queue = {}) {
    const call_scope call("inclusive_scan");
    return scan_in_chunks<T>(scan_kind::inclusive, input, std::move(out), init, op, queue);
}

template <class S, host_iterator Out, function_object Operator>
Out run_in_chunks(inclusive_scan_function, S& input, Out out, const Operator& op, optional_queue queue = {}) {
    const call_scope call("inclusive_scan");
    return scan_in_chunks<element_t<S>>(scan_kind::inclusive, input, std::move(out), std::nullopt, op, queue);
}

template <class S, host_iterator Out>
Out run_in_chunks(inclusive_scan_function self, S& input, Out out, optional_queue queue = {}) {
    return run_in_chunks(self, input, std::move(out), std::plus<>{}, queue);
}

template <class S, host_iterator Out, plain_value T, function_object Operator>
Out run_in_chunks(exclusive_scan_function, S& input, Out out, T init, const Operator& op, optional_queue queue = {}) {
    const call_scope call("exclusive_scan");
    return scan_in_chunks<T>(scan_kind::exclusive, input, std::move(out), init, op, queue);
}

template <class S, host_iterator Out, plain_value T>
Out run_in_chunks(exclusive_scan_function self, S& input, Out out, T init, optional_queue queue = {}) {
    return run_in_chunks(self, input, std::move(out), init, std::plus<>{}, queue);
}

/// The type of the elements behind a host output, as far as it tells.
template <class Out>
struct written_by : std::type_identity<anything> {};

template <std::input_iterator Out>
struct written_by<Out> : std::type_identity<std::iter_value_t<Out>> {};

template <class Out>
    requires requires { typename Out::container_type; }
struct written_by<Out> : std::type_identity<typename Out::container_type::value_type> {};

/// Adds up the `bins` counts that `count(chunk, out)` writes for each chunk. `per_bin` is the scratch memory that
/// `count` takes for each bin, in bytes.
template <class S, class Out, class Count>
Out histogram_in_chunks(S& input, Out out, std::size_t bins, std::size_t per_bin, const target& where,
                        const Count& count) {
    // The engine's tables have a cell for each element at most, or else there is one. The check below leaves another.
    const std::size_t one_table = 5 * bins + (40 << 10);
    const chunk_pipeline chunks(input, {4, (4 + per_bin) * bins + 2 * one_table}, where);
    const auto counts = scratch_view<std::uint32_t>(where, bins);
    count(chunk_t<S>(), counts.begin()); // refuses bad bins before an input that can be read only once is touched
    where.queue().finish();

    std::vector<std::uint32_t> of_chunk(bins);
    std::vector<std::size_t> totals(bins);
    chunks.run([&](const auto& chunk) {
        count(chunk, counts.begin());
        download(counts, of_chunk.data(), where.queue());
        std::transform(totals.begin(), totals.end(), of_chunk.begin(), totals.begin(), std::plus<>{});
    });
    require_counts_fit<typename written_by<Out>::type>(totals);
    return std::copy(totals.begin(), totals.end(), std::move(out));
}

template <class S, host_output<std::size_t> Out, std::integral Bins, bin_bound Low, bin_bound High>
    requires plain_number<element_t<S>>
Out run_in_chunks(histogram_function, S& input, Out out, Bins bins, Low low, High high, optional_queue queue = {}) {
    const call_scope call("histogram");
    const target where(queue, nullptr);
    const auto count = [&](const auto& chunk, const auto& counts) {
        rill::histogram(chunk, counts, bins, low, high, where.queue());
    };
    return histogram_in_chunks(input, std::move(out), bins_at(discard, bins).size(), 0, where, count);
}

template <class S, sized_device_range Edges, host_output<std::size_t> Out>
    requires plain_number<element_t<S>> && plain_number<value_t<Edges>>
Out run_in_chunks(histogram_function, S& input, Edges&& edges, Out out, optional_queue queue = {}) {
    const call_scope call("histogram");
    const target where = target_of(view_of(edges), queue);
    const std::size_t bins = bins_at(discard, std::max<std::size_t>(size_of(edges), 1) - 1).size();
    const auto count = [&](const auto& chunk, const auto& counts) {
        rill::histogram(chunk, edges, counts, where.queue());
    };
    return histogram_in_chunks(input, std::move(out), bins, 2 * sizeof(value_t<Edges>), where, count);
}

struct streamed_function {
    template <host_range R>
    [[nodiscard]] streamed_range<R> operator()(R&& range, std::optional<std::size_t> budget = {}) const {
        return {{}, std::forward<R>(range), budget};
    }
};

struct for_each_chunk_function {
    template <streamed_input S, std::invocable<const chunk_t<S>&> F>
    void operator()(S&& input, F&& function, optional_queue queue = {}) const {
        const target where(queue, nullptr);
        chunk_pipeline(input, {}, where).run(std::ref(function));
    }
};

} // namespace detail

/// `streamed(host_range)` and `streamed(host_range, budget)`: host data of any size, as the input of `reduce`,
/// `count_if`, `transform`, `inclusive_scan`, `exclusive_scan`, `copy_if`, `transform_if` and `histogram`. Their
/// outputs are then host iterators, and may be the start of the input.
///
/// The range is read once, in order, and may be one that can be read only once. It passes through the device in chunks,
/// which with all scratch memory take at most `budget` bytes there: by default an eighth of the device's memory. The
/// result refers to a range that is a variable, and owns a temporary.
inline constexpr detail::streamed_function streamed;

/// `for_each_chunk(streamed_range, function)` calls the host function with a `buffer_view` of each chunk, in order, on
/// the caller's thread, while the next is uploaded. No chunk is empty, and the view must not outlive its call. What the
/// function allocates is outside the budget.
inline constexpr detail::for_each_chunk_function for_each_chunk;

} // namespace rill
