// Moves elements between the host and any view, and between buffers.
#pragma once

#include <rill/core/storable.hpp>
#include <rill/engine/map/map.hpp>
#include <rill/engine/results.hpp>
#include <rill/range/factories.hpp>
#include <rill/runtime/staging.hpp>

namespace rill::detail {

/// Blocks until the elements of `from` are in `to`.
template <view V>
void download(const V& from, void* to, optional_queue queue) {
    using type = value_t<V>;
    if (from.size() == 0) return;
    const call_scope call("");
    const target where = target_of(from, queue);
    if constexpr (contiguous_device_range<V>) {
        read_bytes(where, *from.window().memory, from.window().offset * sizeof(type), from.size() * sizeof(type), to);
    } else {
        const auto computed = scratch_view<type>(where, from.size());
        run_map(from, computed, where.queue());
        download(computed, to, where.queue());
    }
}

/// Blocks until `from`, which has as many elements as `to`, may be reused.
template <class T, view V>
void upload(const T* from, const V& to, optional_queue queue) {
    if (to.size() == 0) return;
    const call_scope call("");
    const target where = target_of(to, queue);
    if constexpr (contiguous_device_range<V> && std::same_as<value_t<V>, T>) {
        write_bytes(where, *to.window().memory, to.window().offset * sizeof(T), to.size() * sizeof(T), from);
    } else {
        const auto staged = scratch_view<T>(where, to.size());
        upload(from, staged, where.queue());
        run_map(staged, to, where.queue());
    }
}

// These two only enqueue. They give the event of their last command, if it has one.

template <view V, class T>
event start_download(const V& from, T* to, const target& on) {
    if (from.size() == 0) return {};
    if constexpr (contiguous_device_range<V> && std::same_as<value_t<V>, T>) {
        return on.start_read(*from.window().memory, from.window().offset * sizeof(T), from.size() * sizeof(T), to);
    } else {
        const auto staged = scratch_view<T>(on, from.size());
        run_map(from, staged, on.queue());
        return start_download(staged, to, on);
    }
}

template <class T, view V>
event start_upload(const T* from, const V& to, const target& on) {
    if (to.size() == 0) return {};
    if constexpr (contiguous_device_range<V> && std::same_as<value_t<V>, T>) {
        return on.start_write(*to.window().memory, to.window().offset * sizeof(T), to.size() * sizeof(T), from);
    } else {
        const auto staged = scratch_view<T>(on, to.size());
        const event arrived = start_upload(from, staged, on);
        try {
            run_map(staged, to, on.queue());
        } catch (...) {
            arrived.wait(); // the caller gets no future that would tell it when `from` is free
            throw;
        }
        return {};
    }
}

/// What a copy should save. The driver's copy command builds no program, but a GPU starts a kernel sooner than that
/// command.
enum class sparing : std::uint8_t { builds, time };

/// Copies bytes as `memmove` does.
void copy_bytes(const memory_window<std::byte>& from, const memory_window<std::byte>& to, optional_queue queue,
                sparing spared = sparing::builds);

/// Fills `to` from the start of `from`, which is at least as long. They may overlap in any way.
template <view From, view To>
void copy_elements(const From& from, const To& to, optional_queue queue, sparing spared = sparing::builds) {
    if constexpr (contiguous_device_range<From> && contiguous_device_range<To> &&
                  std::same_as<value_t<From>, value_t<To>>) {
        const auto bytes = []<class T>(const memory_window<T>& window) {
            return memory_window<std::byte>{window.memory, window.offset * sizeof(T), window.size * sizeof(T)};
        };
        copy_bytes(bytes(from.window()), bytes(to.window()), queue, spared);
    } else if constexpr (moves_as_words<From, To>) {
        copy_elements(raw_of(from), raw_of(to), queue);
    } else if constexpr (!std::same_as<value_t<To>, anything>) {
        if (try_map(from, to, queue) == overlap::none) return;
        const target where = target_of(to, queue);
        const auto staged = scratch_view<value_t<To>>(where, length_of(to));
        run_map(from, staged, where.queue());
        if constexpr (contiguous_device_range<To>) copy_elements(staged, to, where.queue());
        else run_map(staged, to, where.queue());
    }
}

/// Sets every element of `to` to `value`, whose type the device need not know: each copy doubles what is there.
template <class T>
void replicate(const T& value, const buffer_view<T>& to, optional_queue queue) {
    if constexpr (plain_number<T>) {
        run_map(views::repeat(value), to, queue);
    } else if (to.size() > 0) {
        const auto& [memory, offset, size] = to.window();
        target(queue, memory.get()).post(*memory, offset * sizeof(T), std::as_bytes(std::span(&value, 1)));
        for (std::size_t done = 1; done < to.size(); done *= 2) {
            const std::size_t count = std::min(done, to.size() - done);
            copy_elements(slice(to, 0, count), slice(to, done, count), queue);
        }
    }
}

/// A copy of `from` in scratch memory.
template <view V>
auto scratch_copy(const V& from, const target& where) {
    auto copy = scratch_view<value_t<V>>(where, length_of(from));
    copy_elements(from, copy, where.queue());
    return copy;
}

/// Calls `use` with `in`, or with a copy of it if writing the `outputs` may change it.
template <view V, class Use, view... Out>
auto with_input_apart(const V& in, const target& where, const Use& use, const Out&... outputs) {
    if (!(share_memory(in, outputs) || ...)) return use(in);
    if constexpr (contiguous_device_range<V>) return use(V(scratch_copy(in, where)));
    else return use(scratch_copy(in, where));
}

template <class View>
struct host_access {
    using value_type = typename View::value_type;

    static value_type read(const View& from, std::size_t index) {
        auto value = zeroed<value_type>();
        download(slice(from, index, 1), &value, {});
        return value;
    }

    static void write(const View& to, std::size_t index, const value_type& value) {
        upload(&value, slice(to, index, 1), {});
    }

    static scalar<std::size_t> count(const View& range, optional_queue queue) {
        const call_scope call("count");
        return scalar_of(length_of(range), queue);
    }
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/transfer.ipp>
#endif
