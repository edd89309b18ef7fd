// What lambdas use to choose, convert, build and loop. All of it works on plain host values too.
#pragma once

#include <rill/trace/adapt_template.hpp>
#include <rill/trace/invoke.hpp>
#include <rill/trace/placeholders.hpp>

#include <bit>

namespace rill {
namespace detail {

template <class A, class B>
struct common_of : std::common_type<A, B> {};

template <class... A, class... B>
struct common_of<std::tuple<A...>, std::tuple<B...>> {
    using type = std::tuple<typename common_of<A, B>::type...>;
};

template <class A, class B>
using common_t = typename common_of<host_t<A>, host_t<B>>::type;

/// Values that have a common type, or placeholders, whose types are not known yet.
template <class A, class B>
concept alternatives = any_expression<A, B> || requires { typename common_t<A, B>; };

template <class A, class B>
concept ordered_alternatives = alternatives<A, B> && requires(const A& a, const B& b) { a < b; };

/// Whether a negative number of one of these types would turn into a huge one in their comparison.
template <class... T>
inline constexpr bool mixes_signs = false;

template <any_number... T>
    requires(std::integral<plain_t<T>> && ...)
inline constexpr bool mixes_signs<T...> =
    std::is_unsigned_v<decltype((0 + ... + plain_t<T>{}))> && (std::is_signed_v<plain_t<T>> || ...);

template <class... T>
constexpr void require_like_signs() {
    static_assert(!mixes_signs<T...>,
                  "rill: min, max and clamp take no signed number beside an unsigned one, which "
                  "cannot go below zero. Convert that first, as in rill::cast<std::ptrdiff_t>(i) - 1");
}

template <class State, class Condition, class Step>
traced_t<State> traced_loop(node initial, const Condition& condition, const Step& step) {
    recorder& tape = recorder::active();
    const auto inside = [&]<class F>(const F&) {
        recorder::permissions permitted = tape.permitted();
        permitted.literals = permitted.literals || std::is_empty_v<F>;
        return permitted;
    };
    const node state = tape.emit(op::variable, type_of<State>(), initial);
    const auto current = [&] { return unpack<State>(tape.emit(op::load, type_of<State>(), state)); };

    tape.while_loop(
        [&] { return use_as<bool>(in_block<bool>(inside(condition), [&] { return condition(current()); })); },
        [&] {
            const node next = tape.block(type_of<State>(), inside(step), [&] { return pack<State>(step(current())); });
            tape.emit(op::store, nullptr, state, next);
        });
    return current();
}

template <class T, class U>
traced_t<T> reinterpreted(const U& value) {
    using source = host_t<U>;
    if (tracing()) return unpack<T>(recorder::active().emit(op::reinterpret, type_of<T>(), pack<source>(value)));
    std::array<std::byte, sizeof(T)> bytes{};
    store_known<source>(bytes.data(), value);
    return convert<T>(std::bit_cast<T>(bytes));
}

} // namespace detail

/// `static_cast<T>(value)`. `T` may be a traced type, as in `cast<decltype(x)>(y)`.
template <class T, class U>
constexpr auto cast(const U& value) {
    if constexpr (detail::is_expression<U>) return detail::deferred([](const auto& x) { return cast<T>(x); }, value);
    else if constexpr (detail::any_traced<T, U>) return detail::convert<detail::host_t<T>>(value);
    else return static_cast<std::remove_cvref_t<T>>(value);
}

/// `condition ? a : b` in the common type of `a` and `b`, without a fork. Both are evaluated.
template <class Condition, class A, class B>
    requires detail::alternatives<A, B>
constexpr auto where(const Condition& condition, const A& a, const B& b) {
    if constexpr (detail::any_expression<Condition, A, B>)
        return detail::deferred([](const auto&... x) { return where(x...); }, condition, a, b);
    else if constexpr (detail::any_traced<Condition, A, B>)
        return detail::select<detail::common_t<A, B>>(condition, a, b);
    else return condition ? cast<detail::common_t<A, B>>(a) : cast<detail::common_t<A, B>>(b);
}

/// `std::min` on mixed types, without a fork.
template <class A, class B>
    requires detail::ordered_alternatives<A, B>
constexpr auto min(const A& a, const B& b) {
    detail::require_like_signs<A, B>();
    if constexpr (detail::any_expression<A, B>)
        return detail::deferred([](const auto&... x) { return rill::min(x...); }, a, b);
    else return where(b < a, b, a);
}

/// `std::max` on mixed types, without a fork.
template <class A, class B>
    requires detail::ordered_alternatives<A, B>
constexpr auto max(const A& a, const B& b) {
    detail::require_like_signs<A, B>();
    if constexpr (detail::any_expression<A, B>)
        return detail::deferred([](const auto&... x) { return rill::max(x...); }, a, b);
    else return where(a < b, b, a);
}

/// `std::clamp` on mixed types, without a fork.
template <class T, class Low, class High>
    requires detail::ordered_alternatives<T, Low> && detail::ordered_alternatives<High, T>
constexpr auto clamp(const T& value, const Low& low, const High& high) {
    detail::require_like_signs<T, Low, High>();
    if constexpr (detail::any_expression<T, Low, High>)
        return detail::deferred([](const auto&... x) { return rill::clamp(x...); }, value, low, high);
    else return where(value < low, low, where(high < value, high, value));
}

/// `std::bit_cast<T>(value)`. `T` may be a traced type.
template <class T, class U>
    requires(sizeof(detail::host_t<T>) == sizeof(detail::host_t<U>) || detail::is_expression<U>)
constexpr auto bit_cast(const U& value) {
    if constexpr (detail::is_expression<U>)
        return detail::deferred([](const auto& x) { return rill::bit_cast<T>(x); }, value);
    else if constexpr (detail::any_traced<T, U>) return detail::reinterpreted<detail::host_t<T>>(value);
    else return std::bit_cast<T>(value);
}

/// An adapted struct, a complex number or an OpenCL vector from its members, which convert as on assignment.
template <class T, class... Parts>
    requires(!detail::any_number<T>)
auto make(const Parts&... parts) {
    using whole = detail::host_t<T>;
    constexpr bool is_traced = detail::any_traced<T, Parts...>;
    auto value = [] {
        if constexpr (is_traced) return detail::blank<whole>();
        else return detail::zeroed<whole>();
    }();
    if constexpr (!is_traced && detail::adapted_struct<whole>) {
        detail::layout<whole>::assign(value, parts...);
    } else {
        detail::layout<whole>::apply(value, [&](auto&... members) {
            static_assert(sizeof...(members) == sizeof...(parts), "rill: make needs one value for each member");
            (detail::assign_member(members, parts), ...);
        });
    }
    return value;
}

/// A host value as a traced one, for a variable that will take traced values: `auto sum = rill::lift(0);`. The type
/// is traced on the host too, where it computes like a number but still converts only to `bool`.
template <class T>
auto lift(const T& value) {
    if constexpr (detail::layout<detail::host_t<T>>::kind == detail::device_type::kinds::array)
        if (detail::tracing()) return detail::in_tables<detail::host_t<T>>(value);
    return detail::convert<detail::host_t<T>>(value);
}

/// `lift(value)` if `like` is traced, else `value`: for lambdas that must return plain numbers on the host.
template <class T, class Like>
auto lift(const T& value, const Like& /*like*/) {
    if constexpr (detail::any_traced<Like>) return lift(value);
    else return value;
}

/// Replaces `state` by `step(state)` while `condition(state)` holds, and gives the last state. It is a value or a
/// tuple, and keeps its type: what `step` returns is converted. If any part of it is traced, the loop runs on the
/// device.
template <class State, detail::function_object Condition, detail::function_object Step>
auto while_loop(const State& state, const Condition& condition, const Step& step) {
    using host = detail::host_t<State>;
    constexpr bool is_traced = detail::any_traced<State>;
    if constexpr (is_traced) {
        using checked [[maybe_unused]] = std::pair<detail::result_t<Condition, host>, detail::result_t<Step, host>>;
        if (detail::tracing()) return detail::traced_loop<host>(detail::pack<host>(state), condition, step);
    }

    auto current = cast<std::conditional_t<is_traced, State, host>>(state);
    static_assert(is_traced || !detail::any_traced<decltype(step(std::as_const(current)))>,
                  "rill: this loop's state takes traced values. Start it from rill::lift(value)");
    while (condition(std::as_const(current))) current = cast<decltype(current)>(step(std::as_const(current)));
    return current;
}

} // namespace rill
