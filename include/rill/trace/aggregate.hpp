// Values with parts. A traced aggregate is the same shape over traced numbers; `pack` and `unpack` move between
// that shape and one node of the trace. Tuples and pairs are defined here.
#pragma once

#include <rill/trace/operators.hpp>

#include <array>
#include <tuple>
#include <utility>

namespace rill::detail {

template <class T>
struct host_of {
    using type = T;
};

/// The host type that a traced value, a host value, or a tuple that mixes them stands for.
template <class T>
using host_t = typename host_of<std::remove_cvref_t<T>>::type;

template <class T>
struct host_of<traced<T>> {
    using type = T;
};
template <class T>
    requires requires { typename T::rill_host_type; }
struct host_of<T> {
    using type = typename T::rill_host_type;
};
template <class... T>
struct host_of<std::tuple<T...>> {
    using type = std::tuple<host_t<T>...>;
};
template <class A, class B>
struct host_of<std::pair<A, B>> {
    using type = std::pair<host_t<A>, host_t<B>>;
};
template <class T, std::size_t N>
struct host_of<std::array<T, N>> {
    using type = std::array<host_t<T>, N>;
};
template <class T, std::size_t N>
struct host_of<T[N]> {
    using type = host_t<T>[N];
};

template <class T>
inline constexpr bool is_tuple = false;
template <class... T>
inline constexpr bool is_tuple<std::tuple<T...>> = true;
template <class A, class B>
inline constexpr bool is_tuple<std::pair<A, B>> = true;

template <class T>
inline constexpr bool has_traced_part = !std::same_as<host_t<T>, T>;
template <class A, class B>
inline constexpr bool has_traced_part<std::pair<A, B>> = has_traced_part<std::tuple<A, B>>;
template <class... T> // NOLINTNEXTLINE(misc-redundant-expression): the types may repeat
inline constexpr bool has_traced_part<std::tuple<T...>> = (has_traced_part<std::remove_cvref_t<T>> || ...);

template <class... T>
concept any_traced = (has_traced_part<std::remove_cvref_t<T>> || ...);

/// The operands of one `make` or call.
class operand_list {
public:
    void add(node value) { last_ = recorder::active().emit(op::operand, nullptr, value, last_); }

    node finish(op code, const device_type* type, const void* name = nullptr) const {
        return recorder::active().emit({code, last_, no_node, no_node, type, reinterpret_cast<std::uintptr_t>(name)});
    }

private:
    node last_ = no_node;
};

template <class T, class U>
traced_t<T> convert(const U& value);

/// `value`, traced or not, as one node of type `T`. Numbers convert as on assignment, and so do tuples of them.
template <class T, class U>
node pack(const U& value) {
    using source = host_t<U>;
    if constexpr (plain_number<T> && integer_128<source>) {
        return use_as<T>(traced<T>(convert<source>(value)));
    } else if constexpr (plain_number<T>) {
        static_assert(plain_number<source> && castable_to<source, T>,
                      "rill: this value does not convert to that number");
        return use_as<T>(value);
    } else if constexpr (is_tuple<T> && is_tuple<source>) {
        static_assert(std::tuple_size_v<T> == std::tuple_size_v<source>, "rill: these tuples differ in length");
        operand_list parts;
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            (parts.add(pack<std::tuple_element_t<I, T>>(std::get<I>(value))), ...);
        }(std::make_index_sequence<std::tuple_size_v<T>>{});
        return parts.finish(op::make, type_of<T>());
    } else if constexpr (std::same_as<source, T>) {
        operand_list parts;
        for_each_part<T>(value, [&]<class Part>(const Part& part) { parts.add(pack<host_t<Part>>(part)); });
        return parts.finish(op::make, type_of<T>());
    } else {
        return pack<T>(convert<T>(value));
    }
}

/// Points the numbers in `into` at the matching parts of the value or place `whole`.
template <class Traced>
void bind_parts(Traced& into, node whole, bool is_place) {
    if constexpr (traced_number<Traced>) {
        internals::of(into).bind(whole, is_place);
    } else {
        std::uint64_t index = 0;
        for_each_part<host_t<Traced>>(into, [&]<class Part>(Part& part) {
            const instruction member{op::member, whole, no_node, no_node, type_of<host_t<Part>>(), index++};
            bind_parts(part, recorder::active().emit(member), is_place);
        });
    }
}

/// A traced `T` whose parts are all about to be set.
template <class T>
traced_t<T> blank() {
    if constexpr (plain_number<T>) {
        return {};
    } else {
        const scoped_value zeros(this_thread().structs_take_defaults, false);
        return traced_t<T>{};
    }
}

template <class T>
traced_t<T> unpack(node whole) {
    traced_t<T> value = blank<T>();
    bind_parts(value, whole, false);
    return value;
}

/// Assignment that also copies arrays, and narrows without a warning.
template <class Member, class Value>
void assign_member(Member& member, const Value& value) {
    if constexpr (std::is_array_v<host_t<Member>>) {
        static_assert(sizeof(host_t<Value>) / sizeof(host_t<decltype(value[0])>) == std::extent_v<host_t<Member>>,
                      "rill: these arrays differ in length");
        for (std::size_t i = 0; i < std::size(member); ++i) assign_member(member[i], value[i]);
    } else if constexpr (any_traced<Member>) {
        member = convert<host_t<Member>>(value);
    } else {
        member = static_cast<Member>(value);
    }
}

/// `value` as a traced `T`. It works on known values too, where no function is being traced.
template <class T, class U>
traced_t<T> convert(const U& value) {
    if constexpr (std::same_as<U, traced_t<T>>) {
        return value;
    } else if constexpr (is_tuple<T> && is_tuple<U>) {
        static_assert(std::tuple_size_v<T> == std::tuple_size_v<U>, "rill: these tuples differ in length");
        return [&]<std::size_t... I>(std::index_sequence<I...>) {
            return traced_t<T>{convert<std::tuple_element_t<I, T>>(std::get<I>(value))...};
        }(std::make_index_sequence<std::tuple_size_v<T>>{});
    } else if constexpr (!plain_number<T> && std::same_as<host_t<U>, T>) {
        traced_t<T> made = blank<T>();
        if constexpr (array_like<T>) {
            for (std::size_t i = 0; i < made.size(); ++i) assign_member(made[i], value[i]);
        } else {
            layout<T>::apply(made, [&](auto&... to) {
                layout<T>::apply(value, [&](const auto&... from) { (assign_member(to, from), ...); });
            });
        }
        return made;
    } else {
        // Parentheses would fill an aggregate's first member with the value, which no assignment does.
        static_assert(std::is_constructible_v<traced_t<T>, U> && !std::is_aggregate_v<T>,
                      "rill: this value does not convert to the type that is needed. rill::make builds a struct");
        return traced_t<T>(value);
    }
}

/// Calls `visit` on each number in `value`, a `T` or a traced `T`.
template <class T, class Value, class Visit>
void for_each_number(Value& value, const Visit& visit) {
    if constexpr (plain_number<T>) visit(value);
    else for_each_part<T>(value, [&]<class Part>(Part& part) { for_each_number<host_t<Part>>(part, visit); });
}

/// Calls `visit` on each `symbol` in a traced value.
template <class Traced, class Visit>
void for_each_symbol(Traced& value, const Visit& visit) {
    for_each_number<host_t<Traced>>(value, [&](auto& number) { visit(internals::of(number)); });
}

/// Writes the numbers of `value`, which stands for a `T`, to their places in `bytes`. They must be known.
template <class T, class Value>
void store_known(std::byte* bytes, const Value& value) {
    if constexpr (plain_number<T>) {
        const T known = known_value<T>(value);
        std::memcpy(bytes, &known, sizeof known);
    } else {
        auto member = type_of<T>()->members.begin();
        for_each_part<T>(
            value, [&]<class Part>(const Part& part) { store_known<host_t<Part>>(bytes + member++->offset, part); });
    }
}

template <class Traced>
struct tuple_layout {
    using traced_type = Traced;
    static constexpr auto kind = device_type::kinds::record;

    static void apply(auto& value, const auto& function) { std::apply(function, value); }
};

template <class... T>
    requires(sizeof...(T) > 0)
struct layout<std::tuple<T...>> : tuple_layout<std::tuple<traced_t<T>...>> {
    static void describe(device_type& type) {
        type.name = "tuple";
        describe_parts<std::tuple<T...>>(type);
        for (std::size_t i = 0; i < sizeof...(T); ++i) type.members[i].name = concat('v', i);
    }
};

template <class A, class B>
struct layout<std::pair<A, B>> : tuple_layout<std::pair<traced_t<A>, traced_t<B>>> {
    static void describe(device_type& type) {
        type.name = "pair";
        describe_parts<std::pair<A, B>>(type);
        type.members[0].name = "first";
        type.members[1].name = "second";
    }
};

/// `condition ? a : b` as a `T`, with both sides evaluated and no fork.
template <class T, class Condition, class A, class B>
traced_t<T> select(const Condition& condition, const A& a, const B& b) {
    if (!tracing()) return known_value<bool>(condition) ? convert<T>(a) : convert<T>(b);
    const node test = use_as<bool>(condition);
    const node first = pack<T>(a);
    const node second = pack<T>(b);
    return unpack<T>(recorder::active().emit(op::select, type_of<T>(), test, first, second));
}

} // namespace rill::detail
