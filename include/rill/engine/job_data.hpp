// What the typed entries of engines put into their jobs, beside traced functions.
#pragma once

#include <rill/range/buffer_view.hpp>
#include <rill/runtime/plan.hpp>

namespace rill::detail {

/// Calls `use` with a zero of the narrowest type that can count `most` things.
template <class Use>
auto with_counter(std::size_t most, const Use& use) {
    return most <= std::numeric_limits<std::uint32_t>::max() ? use(std::uint32_t{}) : use(std::uint64_t{});
}

/// Elements that a plan borrows for as long as it runs.
template <class T>
buffer_view<T> temporary_view(std::size_t size, scratch_kind kind = scratch_kind::plain) {
    return buffer_view<T>(memory_window<T>{make_temporary(size, sizeof(T), kind), 0, size});
}

/// Elements of `element_size` bytes, from element `offset` on. A size of zero means that there are none.
struct untyped_elements {
    shared_storage memory;
    std::size_t offset = 0;
    std::size_t element_size = 0;

    untyped_elements() = default;

    template <class T>
    explicit untyped_elements(const memory_window<T>& window)
        : memory(window.memory), offset(window.offset), element_size(sizeof(T)) {}
};

} // namespace rill::detail
