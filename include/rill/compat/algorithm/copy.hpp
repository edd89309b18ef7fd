// Copies and fills.
#pragma once

#include <rill/compat/algorithm/forwarding.hpp>
#include <rill/compat/iterator/memory.hpp>

#include <rill/algorithm/copy.hpp>
#include <rill/algorithm/copy_async.hpp>
#include <rill/algorithm/map.hpp>
#include <rill/algorithm/scatter.hpp>

namespace boost::compute {
namespace detail {

template <class I, class Out>
concept copies_in_one_command = is_buffer_iterator<I>::value && is_buffer_iterator<Out>::value &&
                                (std::same_as<I, Out> || (std::is_arithmetic_v<std::iter_value_t<I>> &&
                                                          std::is_arithmetic_v<std::iter_value_t<Out>> &&
                                                          !std::same_as<std::iter_value_t<Out>, bool>));

/// Copies between two buffers in one command, and gives that command's event, whose times a program may ask for.
template <class From, class To>
rill::event copy_in_one_command(const From& from, const To& to, const rill::detail::target& where) {
    using source = typename From::value_type;
    using element = typename To::value_type;
    const auto& in = from.window();
    const auto& out = to.window();
    if constexpr (std::same_as<source, element>) {
        rill::event done;
        where.submit(std::array{out.memory.get(), in.memory.get()}, 1, [&] {
            done = where.queue().enqueue_copy_buffer(in.memory->memory, out.memory->memory, in.offset * sizeof(source),
                                                     out.offset * sizeof(source), in.size * sizeof(source));
        });
        return done;
    } else {
        meta_kernel k("convert", meta_kernel::numbers::in_parameters);
        k << "const ulong i = get_global_id(0);\nif (i < " << k.lit(in.size) << ") (" << elements_pointer<element>{out}
          << ")[i] = (" << elements_pointer<source>{in} << ")[i];";
        return k.exec_1d(where.queue(), 0, rill::detail::divide_up(in.size, 256) * 256);
    }
}

} // namespace detail

/// Either side, or both, may be on the host, and elements convert. It starts once the events of `after` are complete.
template <class I, class Out>
Out copy(I first, I last, Out out, detail::optional_queue queue = {}, const wait_list& after = {}) {
    if (!after.empty() && queue.get())
        (*rill::detail::borrowed<rill::command_queue>(queue.get())).enqueue_barrier(after);
    else after.wait();

    if constexpr (!detail::device_iterator<I> && !detail::device_iterator<Out>) {
        after.wait();
        return std::copy(first, last, out);
    } else if constexpr (std::same_as<Out, discard_iterator>) {
        return out + std::distance(first, last);
    } else {
        return detail::call(rill::copy, first, last, out, queue);
    }
}

/// `copy` of `count` elements.
template <class I, std::integral Count, class Out>
Out copy_n(I first, Count count, Out out, detail::optional_queue queue = {}, const wait_list& after = {}) {
    if constexpr (detail::is_single_pass<I>) {
        const auto taken = rill::detail::take_from_input(first, rill::detail::count_or_none(count));
        return compute::copy(taken.begin(), taken.end(), out, queue, after);
    } else {
        return compute::copy(first, detail::after(first, count), out, queue, after);
    }
}

/// `copy` that the host does not wait for. The host's memory must be contiguous, and left alone until it is done.
template <class I, class Out>
future<Out> copy_async(I first, I last, Out out, detail::optional_queue queue = {}, const wait_list& after = {}) {
    const auto start = [&](const auto& from) { return rill::copy_async(from, detail::native(out), after, queue); };
    const Out end = detail::after(out, detail::iterator_range_size(first, last));
    if constexpr (detail::copies_in_one_command<I, Out>) {
        const auto from = detail::range_of(first, last);
        const auto to = detail::range_of(out, end);
        if (!from.empty() && !rill::detail::share_memory(from, to)) {
            const auto where = rill::detail::target_of(from, queue);
            return {end, rill::detail::started_after(after, where,
                                                     [&] { return detail::copy_in_one_command(from, to, where); })};
        }
    }
    if constexpr (detail::device_iterator<I>) return {end, start(detail::range_of(first, last)).get_event()};
    else return {end, start(std::span(first, last)).get_event()};
}

/// Sets every element to `value`.
template <detail::device_iterator I, class T>
void fill(I first, I last, const T& value, detail::optional_queue queue = {}) {
    if constexpr (!std::same_as<I, discard_iterator>) {
        using element = std::iter_value_t<I>;
        const auto range = detail::range_of(first, last);
        const auto converted = static_cast<element>(value);
        if constexpr (rill::contiguous_device_range<decltype(range)> && !is_vector_type<element>::value)
            rill::detail::replicate(converted, range, queue); // which takes types that the device does not know
        else rill::fill(range, converted, queue);
    }
}

/// `fill` of `count` elements.
template <detail::device_iterator I, std::integral Count, class T>
void fill_n(I first, Count count, const T& value, detail::optional_queue queue = {}) {
    compute::fill(first, detail::after(first, count), value, queue);
}

/// `fill`, and a future of its end. Where the driver can do the filling, the event is that of its command.
template <detail::device_iterator I, class T>
future<void> fill_async(I first, I last, const T& value, detail::optional_queue queue = {}) {
    using element = std::iter_value_t<I>;
    const auto range = detail::range_of(first, last);
    const auto where = rill::detail::target_of(range, queue);
    return future<void>(rill::detail::started_after({}, where, [&] {
        rill::event done;
        if constexpr (rill::contiguous_device_range<decltype(range)> && is_fundamental<element>::value) {
            const auto pattern = static_cast<element>(value);
            const auto& [memory, offset, size] = range.window();
            const size_t start = offset * sizeof pattern, bytes = size * sizeof pattern;
            if (size > 0)
                where.submit(std::array{memory.get()}, 1, [&, &to = memory->memory] {
                    done = where.queue().enqueue_fill_buffer(to, &pattern, sizeof pattern, start, bytes);
                });
        } else {
            compute::fill(first, last, value, where.queue());
        }
        return done;
    }));
}

/// @name Copy from or to the places that a map of indices gives
/// @{
template <detail::device_iterator Map, class I, class Out>
void gather(const Map& first, const Map& last, const I& in, const Out& out, detail::optional_queue queue = {}) {
    detail::call(rill::gather, first, last, detail::for_indexing(in), out, queue);
}
template <detail::device_iterator I, class Map, class Out>
void scatter(const I& first, const I& last, const Map& map, const Out& out, detail::optional_queue queue = {}) {
    detail::call(rill::scatter, first, last, map, detail::for_indexing(out), queue);
}
template <detail::device_iterator I, class Map, class Stencil, class Out, class... PredicateAndQueue>
void scatter_if(const I& first, const I& last, const Map& map, const Stencil& stencil, const Out& out,
                const PredicateAndQueue&... rest) {
    detail::call(rill::scatter_if, first, last, map, stencil, detail::for_indexing(out), rest...);
}
/// @}

} // namespace boost::compute
