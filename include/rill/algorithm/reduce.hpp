// Algorithms that fold a range into one value.
#pragma once

#include <rill/algorithm/map.hpp>
#include <rill/algorithm/predicates.hpp>
#include <rill/engine/fold/fold.hpp>

namespace rill {
namespace detail {

template <class Form = to_caller>
struct accumulate_function {
    template <indexed_device_range R, plain_value T, function_object Operator>
    [[nodiscard]] result_in<Form, T> operator()(R&& range, T init, const Operator& op,
                                                optional_queue queue = {}) const {
        const call_scope call("accumulate");
        using checked [[maybe_unused]] = result_t<Operator, T, value_t<R>>;
        return run_fold<Form>(view_of(range), init, op, queue);
    }

    template <indexed_device_range R, plain_value T>
    [[nodiscard]] result_in<Form, T> operator()(R&& range, T init, optional_queue queue = {}) const {
        return (*this)(range, init, std::plus<>{}, queue);
    }
};

/// The type in which `reduce` sums if it is given no initial value. 16-bit reals are summed as `float`s.
template <class T>
using sum_t = std::conditional_t<is_short_real<T>, float, T>;

template <class Form = to_caller>
struct reduce_function {
    template <device_range R, plain_value T, function_object Operator>
    [[nodiscard]] result_in<Form, T> operator()(R&& range, T init, const Operator& op,
                                                optional_queue queue = {}) const {
        const call_scope call("reduce");
        using checked [[maybe_unused]] = result_t<Operator, T, T>;
        const auto in = view_of(range);
        if (is_none(source_size(in))) return init;
        return run_reduce(in, init, op, Form{}, queue);
    }

    template <device_range R, plain_value T>
    [[nodiscard]] result_in<Form, T> operator()(R&& range, T init, optional_queue queue = {}) const {
        return (*this)(range, init, std::plus<>{}, queue);
    }

    template <device_range R>
    [[nodiscard]] result_in<Form, sum_t<value_t<R>>> operator()(R&& range, optional_queue queue = {}) const {
        return (*this)(range, sum_t<value_t<R>>{}, queue);
    }
};

struct reduce_into_function {
    template <device_range R, device_output_iterator Out, plain_value T, function_object Operator>
    void operator()(R&& range, const Out& out, T init, const Operator& op, optional_queue queue = {}) const {
        const call_scope call("reduce_into");
        using checked [[maybe_unused]] = result_t<Operator, T, T>;
        auto first = settled(output_at(out, std::size_t{1}), queue);
        run_reduce(view_of(range), init, op, to_view<decltype(first)>{first}, queue);
    }

    template <device_range R, device_output_iterator Out, plain_value T>
    void operator()(R&& range, const Out& out, T init, optional_queue queue = {}) const {
        (*this)(range, out, init, std::plus<>{}, queue);
    }
};

template <class Form = to_caller>
struct transform_reduce_function {
    template <device_range R, plain_value T, function_object Operator, function_object F>
    [[nodiscard]] result_in<Form, T> operator()(R&& range, T init, const Operator& op, const F& function,
                                                optional_queue queue = {}) const {
        const call_scope call("transform_reduce");
        return reduce_function<Form>{}(make_transform{}(view_of(range), function), init, op, queue);
    }

    template <indexed_device_range R, device_iterator Second, plain_value T, function_object Operator,
              function_object F>
    [[nodiscard]] result_in<Form, T> operator()(R&& range, const Second& second, T init, const Operator& op,
                                                const F& function, optional_queue queue = {}) const {
        const call_scope call("transform_reduce");
        return reduce_function<Form>{}(pairwise(range, second, function), init, op, queue);
    }

    template <indexed_device_range R, device_iterator Second, plain_value T>
    [[nodiscard]] result_in<Form, T> operator()(R&& range, const Second& second, T init,
                                                optional_queue queue = {}) const {
        return (*this)(range, second, init, std::plus<>{}, std::multiplies<>{}, queue);
    }
};

template <class Form = to_caller>
struct inner_product_function {
    template <indexed_device_range R, device_iterator Second, plain_value T, function_object Operator,
              function_object F>
    [[nodiscard]] result_in<Form, T> operator()(R&& range, const Second& second, T init, const Operator& op,
                                                const F& function, optional_queue queue = {}) const {
        const call_scope call("inner_product");
        return accumulate_function<Form>{}(pairwise(range, second, function), init, op, queue);
    }

    template <indexed_device_range R, device_iterator Second, plain_value T>
    [[nodiscard]] result_in<Form, T> operator()(R&& range, const Second& second, T init,
                                                optional_queue queue = {}) const {
        return (*this)(range, second, init, std::plus<>{}, std::multiplies<>{}, queue);
    }
};

template <class Form = to_caller>
struct count_if_function {
    template <device_range R, function_object Predicate>
    [[nodiscard]] result_in<Form, std::size_t> operator()(R&& range, const Predicate& predicate,
                                                          optional_queue queue = {}) const {
        const call_scope call("count_if");
        return run_count<Form>(make_filter{}(view_of(range), predicate), queue);
    }
};

template <class Form = to_caller>
struct count_function {
    template <device_range R, sought_value T = value_t<R>>
    [[nodiscard]] result_in<Form, std::size_t> operator()(R&& range, const T& value, optional_queue queue = {}) const {
        const call_scope call("count");
        return count_if_function<Form>{}(range, equal_to_value(value), queue);
    }
};

} // namespace detail

/// `accumulate(range, init, op = std::plus<>{})` is `std::accumulate`'s left fold, to the bit. It runs in parallel
/// when `init` is an integer and `op` adds, multiplies, ands, ors or xors something onto it, or takes a minimum or a
/// maximum. So does a sum of `float`s or `double`s, though `reduce` is faster. All else runs on one work-item.
inline constexpr detail::algorithm<detail::accumulate_function<>> accumulate;

/// `reduce(range, init = {}, op = std::plus<>{})` converts the elements to the type of `init` and folds them in any
/// order, so `op` must be associative and commutative. The order is the same from run to run on one device.
inline constexpr detail::algorithm<detail::reduce_function<>> reduce;

/// `reduce_into(range, out, init, op = std::plus<>{})` leaves `reduce`'s result in `*out`, and does not wait.
inline constexpr detail::algorithm<detail::reduce_into_function> reduce_into;

/// `transform_reduce(range, init, op, function)` is `reduce` of `function(x)`, and
/// `transform_reduce(range, second, init, op = std::plus<>{}, function = std::multiplies<>{})` of `function(x, y)`.
inline constexpr detail::algorithm<detail::transform_reduce_function<>> transform_reduce;

/// `inner_product(range, second, init, op = std::plus<>{}, function = std::multiplies<>{})` is `accumulate` of
/// `function(x, y)`. On floating-point numbers `transform_reduce` is faster.
inline constexpr detail::algorithm<detail::inner_product_function<>> inner_product;

/// `count(range, value)`.
inline constexpr detail::algorithm<detail::count_function<>> count;

/// `count_if(range, predicate)`.
inline constexpr detail::algorithm<detail::count_if_function<>> count_if;

} // namespace rill
