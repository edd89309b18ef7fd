// What can fill a hole of kernel text. Each kind is a type, so that a planner cannot be handed the wrong one.
#pragma once

#include <rill/ir/trace.hpp>

namespace rill::detail {

struct filling {
    enum class kinds : std::uint8_t {
        input,       ///< value: a block whose parameter is the index
        output,      ///< value: a block whose parameters are the index and the element
        function,    ///< value: a block
        function_at, ///< value: a block whose first parameter is the position that its errors name
        argument,    ///< value: a block without parameters
        number,      ///< value: its index among the trace's numbers. A plain argument needs no tracing
        pointer,     ///< value: an access
        type,
        constant,  ///< value: itself
        primitive, ///< the function `rill_NAME_of_group` of earlier text, with its type `rill_NAME_memory`
    };

    kinds kind;
    std::int64_t value = 0;
    const device_type* type = nullptr; ///< of the element, the result or the value

    bool is_traced() const { return kind <= kinds::argument; }
    node block() const { return static_cast<node>(value); }
    std::size_t index() const { return static_cast<std::size_t>(value); }
};

/// It has no default, so a job that leaves one out does not compile.
template <filling::kinds Kind>
struct filling_of : filling {
    filling_of(std::size_t index, const device_type* of) : filling{Kind, static_cast<std::int64_t>(index), of} {}
};

using traced_input = filling_of<filling::kinds::input>;
using traced_output = filling_of<filling::kinds::output>;
using traced_function = filling_of<filling::kinds::function>;
using traced_function_at = filling_of<filling::kinds::function_at>;
using traced_value = filling_of<filling::kinds::argument>;
using number_argument = filling_of<filling::kinds::number>;
using pointer_argument = filling_of<filling::kinds::pointer>;

} // namespace rill::detail
