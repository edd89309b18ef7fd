// Algorithms that put one value in the place of some elements.
#pragma once

#include <rill/algorithm/map.hpp>
#include <rill/algorithm/predicates.hpp>

namespace rill {
namespace detail {

struct replace_if_function {
    template <writable_indexed_range R, function_object Predicate, plain_value T = value_t<R>>
    void operator()(R&& range, const Predicate& predicate, const T& value, optional_queue queue = {}) const {
        const call_scope call("replace_if");
        const auto change = [&predicate, replacement = static_cast<value_t<R>>(value)](auto& x) {
            if (holds(predicate, std::as_const(x))) x = lift(replacement);
        };
        run_for_each(view_of(range), change, queue);
    }
};

struct replace_function {
    template <writable_indexed_range R, sought_value Old = value_t<R>, plain_value T = value_t<R>>
    void operator()(R&& range, const Old& old_value, const T& value, optional_queue queue = {}) const {
        const call_scope call("replace");
        replace_if_function{}(range, equal_to_value(old_value), value, queue);
    }
};

struct replace_copy_if_function {
    template <indexed_device_range R, device_output_iterator Out, function_object Predicate,
              plain_value T = typename Out::value_type>
    mapped_t<Out, R> operator()(R&& range, const Out& out, const Predicate& predicate, const T& value,
                                optional_queue queue = {}) const {
        const call_scope call("replace_copy_if");
        using written = typename Out::value_type;
        const auto replaced = [&predicate, replacement = static_cast<written>(value)](const auto& x) {
            return select<written>(holds(predicate, x), replacement, x);
        };
        return map_to(make_transform{}(view_of(range), replaced), out, queue);
    }
};

struct replace_copy_function {
    template <indexed_device_range R, device_output_iterator Out, sought_value Old = value_t<R>,
              plain_value T = typename Out::value_type>
    mapped_t<Out, R> operator()(R&& range, const Out& out, const Old& old_value, const T& value,
                                optional_queue queue = {}) const {
        const call_scope call("replace_copy");
        return replace_copy_if_function{}(range, out, equal_to_value(old_value), value, queue);
    }
};

} // namespace detail

/// `replace(range, old_value, value)`.
inline constexpr detail::algorithm<detail::replace_function> replace;

/// `replace_if(range, predicate, value)` writes only the elements that it replaces.
inline constexpr detail::algorithm<detail::replace_if_function> replace_if;

/// `replace_copy(range, out, old_value, value)` gives the end of what it wrote.
inline constexpr detail::algorithm<detail::replace_copy_function> replace_copy;

/// `replace_copy_if(range, out, predicate, value)` gives the end of what it wrote.
inline constexpr detail::algorithm<detail::replace_copy_if_function> replace_copy_if;

} // namespace rill
