// Algorithms that make elements from nothing, or from their indices.
#pragma once

#include <rill/algorithm/copy.hpp>
#include <rill/algorithm/map.hpp>

namespace rill {
namespace detail {

struct fill_n_function {
    template <device_output_iterator Out, std::integral Count, class T = typename Out::value_type>
        requires std::convertible_to<const T&, typename Out::value_type>
    Out operator()(const Out& out, Count count, const T& value, optional_queue queue = {}) const {
        const call_scope call("fill_n");
        fill_function{}(output_at(out, count_or_none(count)), value, queue);
        return advanced(out, count_or_none(count));
    }
};

struct generate_function {
    template <writable_indexed_range R, std::invocable Generator>
    void operator()(R&& range, Generator generator, optional_queue queue = {}) const {
        const call_scope call("generate");
        using T = value_t<R>;
        if constexpr (any_traced<std::invoke_result_t<Generator&>>) {
            const auto make = [&](const position&) { return invoke_with_effects(generator); };
            if (const overlap hazard = try_map_reading(make, view_of(range), queue); hazard != overlap::none)
                refuse_overlap(hazard);
        } else {
            const auto out = settled(view_of(range), queue);
            const std::size_t batch = std::min(finite(out.size()), divide_up(std::size_t{1} << 24, sizeof(T)));
            std::vector<staged_t<T>> made;
            made.reserve(batch);
            for (std::size_t done = 0; done < out.size(); done += batch) {
                const auto part = slice(out, done, std::min(batch, out.size() - done));
                for (made.clear(); made.size() < part.size();) made.push_back(static_cast<T>(generator()));
                upload(reinterpret_cast<const T*>(made.data()), part, queue);
            }
        }
    }
};

struct generate_n_function {
    template <device_output_iterator Out, std::integral Count, std::invocable Generator>
    Out operator()(const Out& out, Count count, Generator generator, optional_queue queue = {}) const {
        const call_scope call("generate_n");
        generate_function{}(output_at(out, count_or_none(count)), std::move(generator), queue);
        return advanced(out, count_or_none(count));
    }
};

struct tabulate_function {
    template <writable_indexed_range R, function_object F>
    void operator()(R&& range, const F& function, optional_queue queue = {}) const {
        const call_scope call("tabulate");
        run_map(make_transform{}(views::iota(std::size_t{0}), function), view_of(range), queue);
    }
};

} // namespace detail

/// `fill_n(out, count, value)` gives the end of what it wrote.
inline constexpr detail::fill_n_function fill_n;

/// `generate(range, generator)`. A generator that gives a traced value, such as a `RILL_FUNCTION`, runs on the device,
/// once for each element and in no order, and may write through a `span`. One that gives a plain value may have state,
/// so it is called on the host, in order.
inline constexpr detail::algorithm<detail::generate_function> generate;

/// `generate_n(out, count, generator)` gives the end of what it wrote.
inline constexpr detail::generate_n_function generate_n;

/// `tabulate(range, function)` sets element `i` to `function(i)`, where `i` is a `std::size_t`.
inline constexpr detail::algorithm<detail::tabulate_function> tabulate;

} // namespace rill
