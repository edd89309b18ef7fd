// The two places between which a sort moves its data: its own, and a spare one.
#pragma once

#include <rill/engine/operands.hpp>
#include <rill/engine/tracer.hpp>
#include <rill/range/zip.hpp>

#include <optional>

namespace rill::detail {

/// Room for `size` elements that wastes nothing on padding: the members of a padded tuple get a column each.
template <class T>
struct unpadded {
    static constexpr std::size_t element_size = sizeof(T);
    static auto room(std::size_t size) { return temporary_view<T>(size); }
};

/// Each column takes four of a kernel's parameters, of which a device may allow as few as 128.
inline constexpr std::size_t most_spare_columns = 8;

template <class... Members>
    requires(sizeof...(Members) > 0 && sizeof...(Members) <= most_spare_columns &&
             (unpadded<Members>::element_size + ... + 0) < sizeof(std::tuple<Members...>))
struct unpadded<std::tuple<Members...>> {
    static constexpr std::size_t element_size = (unpadded<Members>::element_size + ...);
    static auto room(std::size_t size) { return views::zip(unpadded<Members>::room(size)...); }
};

/// Room for a copy of `data` that is no larger than the data, which may be a zip of columns.
template <view V>
auto spare_for(const V& data) {
    if constexpr (lies_in_buffer<V>) return temporary_view<value_t<V>>(capacity_of(data));
    else return unpadded<value_t<V>>::room(capacity_of(data));
}

struct traced_sides {
    traced_input data, spare;
    traced_output data_out, spare_out;
};

template <view V, view Spare>
traced_sides trace_sides(tracer& kernel, const V& data, const Spare& spare) {
    using T = value_t<V>;
    const traced_sides sides{kernel.input<T>(data), kernel.input<T>(spare), kernel.output<T>(data),
                             kernel.output<T>(spare)};
    require_columns_apart(kernel.recorded(), capacity_of(data));
    return sides;
}

inline void use_sides(kernel_description& kernel, const traced_sides& sides) {
    kernel.fill("data", sides.data).fill("data_out", sides.data_out);
    kernel.fill("spare", sides.spare).fill("spare_out", sides.spare_out);
}

template <lies_in_buffer V>
untyped_elements elements_of(const V& range) {
    return untyped_elements(whole_of(range).window());
}

} // namespace rill::detail
