// What a view is: how it tells a kernel where its elements are.
#pragma once

#include <rill/range/extent.hpp>
#include <rill/trace/arrays.hpp>

namespace rill::detail {

/// Where an element lies in planes of rows of columns.
struct grid_place {
    std::array<traced<std::size_t>, 3> coordinates;
    std::array<std::size_t, 3> extents;
};

/// The index `offset + step * i`. Views compose their offsets and steps here on the host, so that at the bottom it is
/// still known whether consecutive `i` touch consecutive memory.
struct position {
    /// How `i` runs through a range.
    enum class walks : std::uint8_t {
        anyhow,
        in_order, ///< from 0 up, so the memory that it will touch is known
        in_runs,  ///< in order, as the index of a hole, so elements can be fetched ahead in wide loads
    };

    traced<std::size_t> i;
    walks walk = walks::anyhow;
    std::int64_t offset = 0;
    std::int64_t step = 1;
    bool lags = false;                           ///< `i` is one less than the index that walks
    std::shared_ptr<const grid> cells = nullptr; ///< the values that `i` takes, if it walks through a window
    bool is_mapped = false;                      ///< its offset is an argument even if it is 0, since it may change
    const grid_place* place = nullptr;           ///< the coordinates of `i`, if the kernel has them
    std::uint64_t rows = 0;                      ///< if `i` is in a row: the key of `access::rows`

    /// The position of element `first + stride * this` of an underlying range.
    position mapped(std::size_t first, std::int64_t stride = 1) const {
        return {.i = i,
                .walk = walk,
                .offset = static_cast<std::int64_t>(first) + stride * offset,
                .step = stride * step,
                .lags = lags,
                .cells = cells,
                .is_mapped = true,
                .rows = rows};
    }

    /// The position before this one, which must have been read already. It may be read only where `i` is not zero.
    position previous() const {
        return {.i = i - fixed(std::size_t{1}),
                .walk = walk,
                .offset = offset,
                .step = step,
                .lags = true,
                .is_mapped = is_mapped};
    }

    /// Whether `i` is the kernel's own index, so that no other work-item has this position.
    bool is_own() const { return walk != walks::anyhow && !lags; }

    traced<std::size_t> index() const {
        if (!is_mapped && offset == 0 && step == 1) return i;
        const auto start = static_cast<std::size_t>(offset);
        if (step == 1) return start + i;
        return step == -1 ? start - i : start + i * static_cast<std::size_t>(step);
    }
};

/// `size` elements of type `T` from element `offset` of some memory.
template <class T>
struct memory_window {
    shared_storage memory;
    std::size_t offset = 0;
    std::size_t size = 0;

    auto load(const position& at) const {
        recorder& tape = recorder::active();
        access used = access_at(at, false);
        const bool is_in_run = at.walk == walks::in_runs && used.is_consecutive();
        const node leader = is_in_run && at.lags ? tape.last_load_of(used) : no_node;
        used.lags = at.lags;
        if (is_in_run) return unpack<T>(tape.emit_access(op::run_load, leader, used));
        return unpack<T>(tape.emit(op::load, used.type, place(at, used)));
    }

    void store(const position& at, const auto& value) const {
        recorder& tape = recorder::active();
        const access used = access_at(at, true);
        const node packed = pack<T>(value);
        if (at.walk == walks::in_runs && used.is_consecutive() && tape.permitted().run_stores)
            return static_cast<void>(tape.emit_access(op::run_store, packed, used));
        const node element = place(at, used);
        if (at.rows) tape.note_effect(element);
        tape.emit(op::store, nullptr, element, packed);
    }

    void require_elements() const {
        if (memory && size > 0) memory->require_elements_up_to((offset + size) * sizeof(T));
    }

    /// An access with no pattern, anywhere in the window.
    access anywhere(access::uses use) const {
        require_elements();
        const auto first = static_cast<std::int64_t>(offset);
        return {memory, type_of<T>(), first, 0, {first, first + static_cast<std::int64_t>(size)}, use};
    }

    access access_at(const position& at, bool written) const {
        access used = anywhere(written ? access::uses::write : access::uses::read);
        if (at.rows) {
            used.use = access::uses::spanned;
            used.rows = rows_key(at.rows, at.offset, at.step);
        } else if (at.walk != walks::anyhow) {
            used.offset += at.offset;
            used.step = at.step;
        } else if (at.cells) {
            grid placed = *at.cells;
            placed.origin = used.offset + at.offset;
            for (grid::axis& each : placed.axes) each.stride *= at.step;
            used.cells = std::make_shared<grid>(placed);
        }
        return used;
    }

private:
    using walks = position::walks;

    static node place(const position& at, const access& used) {
        const auto index = at.walk == walks::anyhow ? at.index()
                           : at.step == 1           ? at.i
                                                    : at.i * static_cast<std::size_t>(at.step);
        return recorder::active().emit_access(op::element, use_as<std::size_t>(index), used);
    }
};

/// The base of all views. One with random access has `value_type`, `writable`, `size()`, `read(position)`, and if it
/// is writable, `write(position, value)`. If its size may be on the device, it has `length()` in the place of `size()`.
struct view_base {};

template <class V>
concept view = std::derived_from<V, view_base>;

/// The base of the ranges that exist inside a device function. Each has `value_type`, a `size()` that may be traced,
/// and `element(index)`, which checks nothing. One that is `writable` has `store(index, value)`.
struct inner_base {
    static constexpr bool writable = false;
};

template <class R>
concept inner_range = std::derived_from<std::remove_cvref_t<R>, inner_base>;

/// A view as it is, or a container's view of its elements. Views share the memory that they look at.
template <class R>
    requires view<std::remove_cvref_t<R>> || requires(R& container) { internals::view(container); }
auto view_of(R&& range) {
    if constexpr (view<std::remove_cvref_t<R>>) return std::remove_cvref_t<R>(std::forward<R>(range));
    else return internals::view(range);
}

/// The `value_type` of an output that takes anything.
struct anything {};

/// Writes `value` to `view`, converted as on assignment.
template <view V, class Value>
void write_converted(const V& view, const position& at, const Value& value) {
    if constexpr (!std::same_as<typename V::value_type, anything>)
        view.write(at, convert<typename V::value_type>(value));
}

template <class R>
using view_t = decltype(view_of(std::declval<R&>()));

template <class R>
using value_t = typename view_t<R>::value_type;

} // namespace rill::detail

namespace rill {

/// A container or view whose elements live, or are computed, on the device. `filter` and `expand` give ones that
/// have no size.
template <class R>
concept device_range = requires { typename detail::view_t<R>; };

/// A device range with a size and random access.
template <class R>
concept sized_device_range = device_range<R> && requires(const detail::view_t<R>& view) { view.size(); };

/// A device range with random access whose size is on the device. It has `count()`, and no `size()` or `end()`.
template <class R>
concept device_sized_range =
    device_range<R> && !sized_device_range<R> && requires(const detail::view_t<R>& view) { view.length(); };

/// One of those two kinds.
template <class R>
concept indexed_device_range = sized_device_range<R> || device_sized_range<R>;

template <class R>
concept writable_device_range = sized_device_range<R> && detail::view_t<R>::writable;

/// A device range whose elements lie side by side in one buffer.
template <class R>
concept contiguous_device_range = sized_device_range<R> && requires(const detail::view_t<R>& view) { view.window(); };

namespace detail {

template <class R>
concept writable_indexed_range = indexed_device_range<R> && view_t<R>::writable;

/// The number of elements, as a `std::size_t` or an `extent`.
template <view V>
    requires indexed_device_range<V>
auto length_of(const V& range) {
    if constexpr (sized_device_range<V>) return std::size_t{range.size()};
    else return extent(range.length());
}

template <class R>
using length_t = std::conditional_t<sized_device_range<R>, std::size_t, extent>;

/// The most elements that it may have.
template <view V>
std::size_t capacity_of(const V& range) {
    return most_of(length_of(range));
}

} // namespace detail
} // namespace rill
