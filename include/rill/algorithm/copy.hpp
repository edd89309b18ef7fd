// Copies within the device, and to and from it.
#pragma once

#include <rill/algorithm/algorithm.hpp>
#include <rill/engine/compact/compact.hpp>
#include <rill/engine/transfer.hpp>
#include <rill/runtime/pinned.hpp>

namespace rill {
namespace detail {

template <class I, class T>
concept contiguous_of = std::contiguous_iterator<I> && std::same_as<std::iter_value_t<I>, T>;

/// `std::vector<bool>` keeps bits, so these stand in for its elements on their way.
template <class T>
using staged_t = std::conditional_t<std::same_as<T, bool>, std::uint8_t, T>;

/// Calls `use(pointer, size)` with the host elements from `first` to `last` as an array of `T`.
template <class T, host_iterator I, class Sentinel, class Use>
void with_host_array(I first, Sentinel last, const Use& use) {
    std::size_t known_size = 0;
    if constexpr (std::sized_sentinel_for<Sentinel, I>) {
        if (last - first < 0) refuse_call("first is ", first - last, " elements after last");
        known_size = static_cast<std::size_t>(last - first);
    }
    if constexpr (contiguous_of<I, T> && std::sized_sentinel_for<Sentinel, I>) {
        use(static_cast<const T*>(std::to_address(first)), known_size);
    } else {
        std::vector<staged_t<T>> staged;
        staged.reserve(known_size);
        for (; first != last; ++first) staged.push_back(static_cast<T>(*first));
        use(reinterpret_cast<const T*>(staged.data()), staged.size());
    }
}

/// Calls `use` with a view of the same elements that has a size.
template <view V, class Use>
auto with_size(const V& range, optional_queue queue, const Use& use) {
    if constexpr (indexed_device_range<V>) {
        finite(length_of(range));
        return use(settled(range, queue), queue);
    } else {
        const target where = target_of(range, queue);
        const auto kept = scratch_view<value_t<V>>(where, run_count(range, where.queue()));
        if (!kept.empty()) run_compact(range, kept.begin(), where.queue());
        return use(kept, where.queue());
    }
}

struct to_host_function {
    template <device_range R>
    [[nodiscard]] std::vector<value_t<R>> operator()(R&& range, optional_queue queue = {}) const {
        const call_scope call("to_host");
        if constexpr (device_sized_range<R>)
            if (capacity_of(view_of(range)) * sizeof(value_t<R>) <= most_spare_bytes)
                return with_spare(view_of(range), queue);
        return with_size(view_of(range), queue, [](const auto& sized, optional_queue on) {
            std::vector<staged_t<value_t<R>>> elements;
            if (sized.size() > elements.max_size())
                refuse_call("the range has ", sized.size(), " elements, and a std::vector holds at most ",
                            elements.max_size());
            elements.reserve(sized.size());
            fault_in(elements.data(), sized.size() * sizeof(value_t<R>));
            if constexpr (std::default_initializable<value_t<R>>) elements.resize(sized.size());
            else std::fill_n(std::back_inserter(elements), sized.size(), zeroed<value_t<R>>());
            download(sized, elements.data(), on);
            if constexpr (std::same_as<value_t<R>, bool>) return std::vector<bool>(elements.begin(), elements.end());
            else return elements;
        });
    }

private:
    /// Up to this many bytes, downloading the whole capacity is quicker than waiting for the size first.
    static constexpr std::size_t most_spare_bytes = std::size_t{16} << 10;

    /// Downloads the whole capacity along with the size, so that one wait serves both.
    template <view V>
    std::vector<value_t<V>> with_spare(const V& range, optional_queue queue) const {
        const target where = target_of(range, queue);
        const auto all = [&] {
            if constexpr (lies_in_buffer<V>) return whole_of(range);
            else return whole_of(scratch_copy(range, where));
        }();
        // NVIDIA's driver would wait at once for a read into memory that is not pinned.
        const scratch_pool::lease pinned = pinned_block(where, most_spare_bytes);
        auto* const elements = static_cast<value_t<V>*>(pinned->mapped.get());
        const event read = start_download(all, elements, where);
        try {
            const std::size_t size = known(length_of(range), where.queue());
            if (read) read.wait();
            return std::vector<value_t<V>>(elements, elements + size);
        } catch (...) {
            if (read) ignoring_errors([&] { read.wait(); });
            throw;
        }
    }
};

/// A copy within the device.
template <class Form>
struct device_copy_function {
    template <indexed_device_range R, device_output_iterator Out>
    end_t<Out, length_t<R>, typename Form::length> operator()(R&& range, const Out& out,
                                                              optional_queue queue = {}) const {
        const call_scope call("copy");
        const auto in = view_of(range);
        copy_elements(in, output_at(out, length_of(in)), queue, sparing::time);
        return end_after(out, std::common_type_t<length_t<R>, typename Form::length>(length_of(in)));
    }

    template <unsized_range R, device_output_iterator Out>
    packed_t<Form, Out> operator()(R&& range, const Out& out, optional_queue queue = {}) const {
        const call_scope call("copy");
        return run_compact<Form>(view_of(range), out, queue);
    }
};

struct copy_function : device_copy_function<to_caller> {
    using device_copy_function::operator();

    template <device_range R, host_iterator Out>
    Out operator()(R&& range, Out out, optional_queue queue = {}) const {
        const call_scope call("copy");
        if constexpr (contiguous_of<Out, value_t<R>>) {
            return with_size(view_of(range), queue, [&](const auto& sized, optional_queue on) {
                download(sized, std::to_address(out), on);
                return advanced(out, sized.size());
            });
        } else {
            const auto elements = to_host_function{}(range, queue);
            return std::copy(elements.begin(), elements.end(), out);
        }
    }

    template <device_range R, host_range Out>
    auto operator()(R&& range, Out& out, optional_queue queue = {}) const
        requires(!std::is_array_v<Out>)
    {
        const call_scope call("copy");
        return with_size(view_of(range), queue, [&](const auto& sized, optional_queue on) {
            const auto room = std::ranges::distance(out);
            if (std::cmp_less(room, sized.size()))
                refuse_call("the output has ", room, " elements, but ", sized.size(), " are needed");
            return (*this)(sized, std::begin(out), on);
        });
    }

    template <host_iterator I, std::sentinel_for<I> Sentinel, device_output_iterator Out>
    Out operator()(I first, Sentinel last, const Out& out, optional_queue queue = {}) const {
        const call_scope call("copy");
        using type = typename Out::value_type;
        std::size_t copied = 0;
        with_host_array<type>(std::move(first), last, [&](const type* elements, std::size_t size) {
            upload(elements, settled(output_at(out, copied = size), queue), queue);
        });
        return advanced(out, copied);
    }

    template <host_range R, device_output_iterator Out>
    Out operator()(R&& range, const Out& out, optional_queue queue = {}) const {
        return (*this)(std::begin(range), std::end(range), out, queue);
    }
};

/// The next `count` elements. `first` does not step past the last of them, which would take one more from a stream.
template <host_iterator I>
auto take_from_input(I first, std::size_t count) {
    std::vector<std::iter_value_t<I>> taken;
    for (taken.reserve(count); taken.size() < count; taken.push_back(*first))
        if (!taken.empty()) ++first;
    return taken;
}

struct copy_n_function {
    template <device_iterator I, std::integral Count, class Out>
        requires device_output_iterator<Out> || host_iterator<Out>
    Out operator()(const I& first, Count count, Out out, optional_queue queue = {}) const {
        const call_scope call("copy_n");
        return copy_function{}(settled(counted(first, count_or_none(count), "the input"), queue), out, queue);
    }

    template <host_iterator I, std::integral Count, device_output_iterator Out>
    Out operator()(I first, Count count, const Out& out, optional_queue queue = {}) const {
        const call_scope call("copy_n");
        const std::size_t size = count_or_none(count);
        require_room(out, size, "the output");
        if constexpr (std::forward_iterator<I>) {
            const std::counted_iterator from(std::move(first), static_cast<std::ptrdiff_t>(size));
            return copy_function{}(from, std::default_sentinel, out, queue);
        } else {
            return copy_function{}(take_from_input(std::move(first), size), out, queue);
        }
    }
};

} // namespace detail

/// `copy(range, out)` gives the end of what it wrote. One of the two may be on the host; then it returns when the host
/// has its elements, or may reuse them. The two may overlap in any way.
inline constexpr detail::algorithm<detail::copy_function, true> copy;

/// `copy_n(first, count, out)` is `copy` of `count` elements.
inline constexpr detail::copy_n_function copy_n;

/// `to_host(range)`: its elements, in a `std::vector`.
inline constexpr detail::algorithm<detail::to_host_function> to_host;

} // namespace rill
