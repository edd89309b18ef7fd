#pragma once

#include <rill/algorithm/algorithm.hpp>
#include <rill/core/mapping.hpp>
#include <rill/runtime/pinned.hpp>

namespace rill {
namespace detail {

template <class R>
using mapping_of = mapping<std::conditional_t<writable_device_range<R>, value_t<R>, const value_t<R>>>;

struct map_to_host_function {
    template <contiguous_device_range R>
    [[nodiscard]] mapping_of<R> operator()(R&& range, optional_queue queue = {}) const {
        const call_scope call("map_to_host");
        const auto window = view_of(range).window();
        if (window.size == 0) return {};
        if constexpr (!writable_device_range<R>)
            if (window.memory->constant_original) return original_of(window);

        const target on(queue, window.memory.get());
        on.follow(*window.memory, writable_device_range<R>);
        auto mapped = context_state::with_room(
            [&] { return mapping_of<R>(window.memory->memory, window.offset, window.size, on.queue()); });
        if constexpr (writable_device_range<R>) mapped.held_.loan = lend_to_host(window.memory);
        else mapped.held_.loan = window.memory;
        if (window.memory->memory.get_memory_flags() & buffer::alloc_host_ptr)
            mapped.held_.loan = note_as_pinned({mapped.data(), window.size * sizeof(value_t<R>)}, mapped.held_.loan);
        return mapped;
    }

private:
    /// A read-only `mapped_view` gives the host's original. To map the buffer, a driver would write its own copy over
    /// that, which may lie in read-only pages.
    template <class T>
    static mapping<const T> original_of(const memory_window<T>& window) {
        mapping<const T> direct;
        direct.held_.address = static_cast<T*>(const_cast<void*>(window.memory->constant_original)) + window.offset;
        direct.held_.size = window.size;
        return direct;
    }
};

} // namespace detail

/// `map_to_host(range)`: a container, or a contiguous part of one, as a `mapping`. It waits for Rill's work on it.
///
/// While a mapping that can write exists, Rill refuses all work on that container. A const container gives a read-only
/// one; then the device may read the container meanwhile, but must not write it.
inline constexpr detail::algorithm<detail::map_to_host_function> map_to_host;

} // namespace rill
