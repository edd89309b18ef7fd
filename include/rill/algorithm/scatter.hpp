// Algorithms that move elements by a map of indices. An index that is used and out of range touches nothing, and is an
// error at the next wait.
#pragma once

#include <rill/algorithm/map.hpp>
#include <rill/range/gather.hpp>

namespace rill {
namespace detail {

template <device_iterator Stencil, any_length Length, class Predicate>
auto mask_of(const Stencil& stencil, const Length& size, const Predicate& predicate) {
    return make_transform{}(counted(stencil, size, "the stencil"), predicate);
}

struct gather_function {
    template <indexed_device_range Map, device_iterator In, device_output_iterator Out>
        requires std::integral<value_t<Map>>
    mapped_t<Out, Map> operator()(Map&& map, const In& in, const Out& out, optional_queue queue = {}) const {
        const call_scope call("gather");
        copy_elements(views::gather(onward(in), map), output_at(out, size_of(map)), queue);
        return end_after(out, size_of(map));
    }
};

struct gather_if_function {
    template <indexed_device_range Map, device_iterator Stencil, device_iterator In, device_output_iterator Out,
              function_object Predicate = std::identity>
        requires std::integral<value_t<Map>>
    mapped_t<Out, Map> operator()(Map&& map, const Stencil& stencil, const In& in, const Out& out,
                                  const Predicate& predicate = {}, optional_queue queue = {}) const {
        const call_scope call("gather_if");
        const auto written = output_at(out, size_of(map));
        const auto mask = mask_of(stencil, length_of(written), predicate);
        const auto from = [&](const auto& source) { run_masked_map(mask, views::gather(source, map), written, queue); };
        with_input_apart(onward(in), target_of(written, queue), from, written);
        return end_after(out, size_of(map));
    }
};

struct scatter_function {
    template <indexed_device_range R, device_iterator Map, device_output_iterator Out>
        requires std::integral<typename Map::value_type>
    void operator()(R&& range, const Map& map, const Out& out, optional_queue queue = {}) const {
        const call_scope call("scatter");
        copy_elements(view_of(range), views::gather(onward(out), counted(map, size_of(range), "the map")), queue);
    }
};

struct scatter_if_function {
    template <indexed_device_range R, device_iterator Map, device_iterator Stencil, device_output_iterator Out,
              function_object Predicate = std::identity>
        requires std::integral<typename Map::value_type>
    void operator()(R&& range, const Map& map, const Stencil& stencil, const Out& out, const Predicate& predicate = {},
                    optional_queue queue = {}) const {
        const call_scope call("scatter_if");
        const auto places = views::gather(onward(out), counted(map, size_of(range), "the map"));
        const auto mask = mask_of(stencil, length_of(places), predicate);
        const auto from = [&](const auto& source) { run_masked_map(mask, source, places, queue); };
        with_input_apart(view_of(range), target_of(onward(out), queue), from, onward(out));
    }
};

} // namespace detail

/// `gather(map, in, out)` sets `out[i]` to `in[map[i]]`, and gives the end of what it wrote. The output may overlap
/// the input, at the price of scratch memory for a copy.
inline constexpr detail::algorithm<detail::gather_function> gather;

/// `gather_if(map, stencil, in, out, predicate = std::identity{})` does that where `predicate(stencil[i])` holds, and
/// leaves the other outputs as they are.
inline constexpr detail::algorithm<detail::with_defaults<detail::gather_if_function, std::identity>> gather_if;

/// `scatter(range, map, out)` sets `out[map[i]]` to `range[i]`. Where an index repeats, that place gets one of its
/// values, whole. The output may overlap the range, at the price of scratch memory for a copy.
inline constexpr detail::algorithm<detail::scatter_function> scatter;

/// `scatter_if(range, map, stencil, out, predicate = std::identity{})` does that where `predicate(stencil[i])` holds.
inline constexpr detail::algorithm<detail::with_defaults<detail::scatter_if_function, std::identity>> scatter_if;

} // namespace rill
