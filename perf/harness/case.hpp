// How a benchmark case is described: its operands, and a host model of its result.
#pragma once

#include "harness/outcome.hpp"

#include <string_view>

namespace perf {

// An operand is a type that names one vector. Cases that list the same type share the vector.

// A vector that is only read. A derived type gives element i as `T operator()(std::size_t i) const`,
// which may take the case's number of rows as a second argument.
template <class T>
struct input {
    using value_type = T;
    static constexpr bool is_read = true, is_written = false;
};

// A vector that is only written. Slot tells two outputs of one type apart. A derived type may give the part of an
// element that must match the model as `compared(element)`.
template <class T, int Slot = 0>
struct output {
    using value_type = T;
    static constexpr bool is_read = false, is_written = true;
};

// A vector that equals Input before each call, and is overwritten by it.
template <class Input>
struct in_place {
    using value_type = typename Input::value_type;
    using source = Input;
    static constexpr bool is_read = true, is_written = true;
};

// An output that equals Input before each call.
template <class Input>
struct prefilled : in_place<Input> {
    static constexpr bool is_read = false;
};

// An operand whose vector has Count elements more, before its own. Calls must pass over them.
template <std::size_t Count, class Operand>
struct skipping : Operand {
    static constexpr std::size_t skipped = Count;
};

template <class Operand>
constexpr std::size_t skipped_by() {
    if constexpr (requires { typename Operand::source; }) return skipped_by<typename Operand::source>();
    else if constexpr (requires { Operand::skipped; }) return Operand::skipped;
    else return 0;
}

// An input that describes the rows, such as the offsets of segments. It has `length(rows)` elements.
template <class Operand>
concept has_own_length = requires { Operand::length(0); };

template <class Operand>
constexpr bool needs_power_of_two() {
    if constexpr (requires { typename Operand::source; }) return needs_power_of_two<typename Operand::source>();
    else return requires { Operand::needs_power_of_two; };
}

template <class Operand>
constexpr std::size_t row_width = has_own_length<Operand> ? 0 : sizeof(typename Operand::value_type);

struct case_spec {
    std::string_view name;
    outcome (*model)(std::size_t rows);
    std::size_t size_divisor = 1; // Each operand has size / size_divisor rows.
    bool close_race = false;      // Contenders take turns, and for longer, so that a few percent can be resolved.
};

struct benchmark_case : case_spec {
    std::size_t read_width, written_width;
    bool takes_any_size;

    // The bytes that any implementation must move: each input once, and each element of the result once.
    std::size_t bytes(std::size_t rows, const outcome& result) const {
        const auto* written = std::get_if<digest>(&result);
        return rows * read_width + (written != nullptr ? written->size * written_width : 0);
    }
};

// A case whose implementations take one vector for each operand. Written operands come last.
template <class... Operands>
struct case_of : benchmark_case {
    constexpr explicit case_of(case_spec spec)
        : benchmark_case{spec, ((Operands::is_read ? row_width<Operands> : 0) + ...),
                         ((Operands::is_written ? row_width<Operands> : 0) + ...),
                         !(needs_power_of_two<Operands>() || ...)} {}
};

} // namespace perf
