// Atomic operations on the elements of a span. Each returns the value from before, and orders no other memory.
#pragma once

#include <rill/trace/operators.hpp>

namespace rill {
namespace detail {

template <class T>
concept atomic_integer = std::integral<plain_t<T>> && sizeof(plain_t<T>) >= 4 && !std::is_const_v<T>;

template <class T>
concept atomic_number = atomic_integer<T> || (std::floating_point<plain_t<T>> && !std::is_const_v<T>);

/// Replaces `target` by `update(target, operands...)`. `name` is the OpenCL function without its prefix.
template <class Target, class Update, class... Operands>
Target atomic_update(const char* name, Target& target, Update update, const Operands&... operands) {
    using type = plain_t<Target>;
    if constexpr (traced_number<Target>) {
        recorder& tape = recorder::active();
        tape.note_effect(internals::of(target).element());
        const node nodes[] = {internals::of(target).element(), use_as<type>(operands)..., no_node};
        return traced_from<type>(tape.emit(
            {op::atomic, nodes[0], nodes[1], nodes[2], type_of<type>(), reinterpret_cast<std::uintptr_t>(name)}));
    } else {
        const std::atomic_ref<type> shared_target(target);
        type before = shared_target.load(std::memory_order_relaxed);
        while (!shared_target.compare_exchange_weak(before, update(before, static_cast<type>(operands)...),
                                                    std::memory_order_relaxed)) {
        }
        return before;
    }
}

} // namespace detail

#define RILL_DETAIL_ATOMIC(targets, name, opencl_name, ...)                                                            \
    template <detail::targets Target, detail::any_number Value>                                                        \
    Target atomic_##name(Target& target, const Value& value) {                                                         \
        return detail::atomic_update(                                                                                  \
            opencl_name, target, []([[maybe_unused]] auto x, auto y) { return __VA_ARGS__; }, value);                  \
    }
RILL_DETAIL_ATOMIC(atomic_number, add, "add", x + y)
RILL_DETAIL_ATOMIC(atomic_number, sub, "sub", x - y)
RILL_DETAIL_ATOMIC(atomic_number, min, "min", y < x ? y : x)
RILL_DETAIL_ATOMIC(atomic_number, max, "max", x < y ? y : x)
RILL_DETAIL_ATOMIC(atomic_number, exchange, "xchg", y)
RILL_DETAIL_ATOMIC(atomic_integer, and, "and", (x & y))
RILL_DETAIL_ATOMIC(atomic_integer, or, "or", x | y)
RILL_DETAIL_ATOMIC(atomic_integer, xor, "xor", x ^ y)
#undef RILL_DETAIL_ATOMIC

/// Stores `desired` if `target` equals `expected`.
template <detail::atomic_integer Target, detail::any_number Expected, detail::any_number Desired>
Target atomic_compare_exchange(Target& target, const Expected& expected, const Desired& desired) {
    const auto update = [](auto now, auto wanted, auto replacement) { return now == wanted ? replacement : now; };
    return detail::atomic_update("cmpxchg", target, update, expected, desired);
}

} // namespace rill
