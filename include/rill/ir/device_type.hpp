// The types that a device can hold, and how their bytes are laid out.
#pragma once

#include <rill/core/lists.hpp>
#include <rill/core/wide_integer.hpp>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace rill::detail {

/// A run-time description of a host type. There is one for each type, and it is never freed.
struct device_type {
    enum class kinds : std::uint8_t {
        boolean,
        signed_integer,
        unsigned_integer,
        floating,
        half,
        bfloat16,
        vector,  ///< an OpenCL vector, such as `float4`
        array,   ///< a `std::array`
        c_array, ///< only ever a member of something else
        record,
    };

    struct member {
        const device_type* type;
        std::size_t offset;
        std::string name; ///< in a record
    };

    kinds kind;
    std::size_t size;
    std::size_t alignment;
    std::string name; ///< of a record, without namespaces
    std::vector<member> members;
    bool is_adapted = false; ///< a struct of the user's, which hand-written code may name

    bool is_number() const { return kind <= kinds::bfloat16; }
    bool is_real() const { return is_number() && kind >= kinds::floating; }
    bool is_short_real() const { return is_number() && kind > kinds::floating; }
    int fraction_bits() const {
        return !is_real() ? 0 : kind == kinds::half ? 10 : kind == kinds::bfloat16 ? 7 : size == 4 ? 23 : 52;
    }

    bool is_boolean() const { return kind == kinds::boolean; }
    bool is_integer() const { return kind == kinds::signed_integer || kind == kinds::unsigned_integer; }
};

/// Whether the type holds a floating-point number, so that regrouping a fold can change its result.
inline bool rounds(const device_type* type) {
    return type->is_real() || has_any(type->members, [](const device_type::member& each) { return rounds(each.type); });
}

/// Whether one of its numbers starts in the upper half of a 32-bit word, if the type itself starts at `offset`.
inline bool has_upper_half(const device_type* type, std::size_t offset = 0) {
    if (type->is_number()) return offset % 4 >= 2;
    return has_any(type->members, [&](const auto& each) { return has_upper_half(each.type, offset + each.offset); });
}

} // namespace rill::detail
