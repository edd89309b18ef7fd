#pragma once

#include <rill/range/view.hpp>

namespace rill {

template <class T>
class scalar;

namespace detail {

template <class T>
inline constexpr bool is_scalar = false;
template <class T>
inline constexpr bool is_scalar<scalar<T>> = true;

/// The access through which a kernel reads a scalar's cell.
template <class T>
access cell_access(const memory_window<T>& cell) {
    return cell.anywhere(access::uses::scalar);
}

/// Memory for a scalar, which a command must write before anything reads it.
template <class T>
memory_window<T> new_cell(const target& where) {
    return {where.scratch(1, sizeof(T), scratch_kind::cell), 0, 1};
}

} // namespace detail

/// A value on the device, as the algorithms of `rill::async` give. A device function captures it and reads `*s`.
///
/// It is a value: nothing changes it, and assigning another to it leaves its copies, and the views and lambdas that
/// were made from it, as they were. Copies share their memory, so they cost nothing.
template <class T>
class scalar {
public:
    using value_type = T;

    /// A `T` whose numbers are zero. It touches no device.
    scalar() = default;

    /// It touches no device: the value travels with each kernel that reads it.
    scalar(const T& value) : value_(value) {}

    /// Puts `value` in the context of `queue`. It only enqueues.
    scalar(const T& value, detail::optional_queue queue) {
        const detail::target where(queue, nullptr);
        cell_ = detail::new_cell<T>(where);
        where.post(*cell_.memory, 0, std::as_bytes(std::span(&value, 1)));
    }

    /// Waits for the value.
    [[nodiscard]] T get(detail::optional_queue queue = {}) const {
        if (detail::tracing()) detail::refuse("a device function cannot wait for a scalar. Read it there as *s");
        T value = value_;
        if (cell_.memory)
            detail::target(queue, cell_.memory.get()).read(*cell_.memory, cell_.offset * sizeof(T), sizeof(T), &value);
        return value;
    }

    /// @name The value, inside a device function
    /// @{
    auto operator*() const {
        if (!detail::tracing()) detail::refuse("*s reads a scalar inside a device function. On the host, call s.get()");
        if (!cell_.memory) return detail::unpack<T>(detail::pack<T>(value_));
        return detail::unpack<T>(
            detail::recorder::active().emit_access(detail::op::scalar, detail::no_node, detail::cell_access(cell_)));
    }

    const auto* operator->() const {
        const auto value = **this;
        return &detail::recorder::active().keep<std::optional<detail::traced_t<T>>>().emplace(value);
    }
    /// @}

    RILL_DETAIL_FORBID(std::same_as<bool> Bool, explicit operator Bool() const,
                       "a scalar lies on the device. Wait for it with s.get(), or read *s in a device function");

    // The protocol of engines, which programs have no need of. A value that the host holds has no memory.
    explicit scalar(detail::memory_window<T> cell) : cell_(std::move(cell)) {}
    const detail::memory_window<T>& cell() const { return cell_; }

private:
    detail::memory_window<T> cell_;
    T value_ = detail::zeroed<T>();
};

namespace detail {

template <class T>
auto value_of(const scalar<T>& value) {
    return *value;
}

/// A scalar count as an extent. The caller knows that it is at most `most`.
template <std::integral T>
extent extent_of(const scalar<T>& count, std::size_t most = SIZE_MAX) {
    if (count.cell().memory) return {cell_access(count.cell()), most};
    if (std::cmp_less(+count.get(), 0))
        refuse("a scalar that is used as a count is ", +count.get(), ", but must not be negative");
    return static_cast<std::size_t>(count.get());
}

/// Member `I` of a tuple of `std::size_t`s, in the same memory.
template <std::size_t I, class Tuple>
scalar<std::size_t> size_in(const scalar<Tuple>& sizes) {
    if (!sizes.cell().memory) return std::get<I>(sizes.get());
    const std::size_t offset = type_of<Tuple>()->members[I].offset / sizeof(std::size_t);
    return scalar<std::size_t>(memory_window<std::size_t>{sizes.cell().memory, offset, 1});
}

template <std::size_t I, class Tuple>
std::size_t size_in(const Tuple& sizes) {
    return std::get<I>(sizes);
}

} // namespace detail
} // namespace rill
