// Works around a bug of Mesa's llvmpipe, which rounds an address in local memory down to a multiple of the size of the
// number that it moves. So structs are declared in a way that makes each copy move only aligned numbers.
//
// llvmpipe copies a struct member by member, or in 32-bit words if there are gaps between them. It copies a union as
// the first of its most aligned members. Private and global memory take any address.
#pragma once

#include <rill/emit/words.hpp>
#include <rill/ir/device_type.hpp>

#include <numeric>

namespace rill::detail {

/// Whether a member of this record is less aligned than its type asks.
inline bool is_packed(const device_type* type) {
    return has_any(type->members, [&](const device_type::member& each) {
        return each.offset % each.type->alignment != 0 || each.type->alignment > type->alignment;
    });
}

/// Whether the compiler cannot take this packed record for an aligned one.
inline bool is_plainly_unaligned(const device_type* type) {
    return type->size % 2 != 0 || has_any(type->members, [&](const device_type::member& each) {
               const bool is_leaf = each.type->is_number() || each.type->kind == device_type::kinds::vector;
               return is_leaf && (each.offset | type->size) % each.type->size != 0;
           });
}

inline constexpr std::size_t widest_vector_of_bytes = 16;

inline bool holds_wider_vector(const device_type* type) {
    if (type->kind == device_type::kinds::vector) return type->size > widest_vector_of_bytes;
    return has_any(type->members, [](const auto& each) { return holds_wider_vector(each.type); });
}

/// Whether some vector of bytes is as aligned as the compiler may take this packed record to be.
inline bool can_be_copied_as_bytes(const device_type* type) {
    return is_plainly_unaligned(type) || type->size % (2 * widest_vector_of_bytes) != 0 || !holds_wider_vector(type);
}

/// The body of a union that has a packed record's `members` under their names, and is copied as bytes. Where the bytes
/// must come first, an empty struct makes an error of an initialiser that would fill them.
inline std::string over_bytes(const device_type* type, const std::string& members) {
    const std::string named = concat("struct __attribute__((packed)) {\n", members, "};\n");
    if (is_plainly_unaligned(type)) return named + "uchar2 rill_bytes;\n";
    const std::size_t width = std::gcd(type->size, widest_vector_of_bytes);
    return concat("struct {} rill_name_the_members;\nuchar", width, " rill_bytes[", type->size / width, "];\n", named);
}

/// Wraps the declaration of a member of `size` bytes in a union that also covers the byte of padding after it. A
/// separate member for the padding would take one of the values of an initialiser list.
inline std::string with_next_byte(const std::string& declaration, std::size_t offset, std::size_t size) {
    return concat("union { ", declaration, "; uchar rill_bytes", offset, '[', size + 1, "]; }");
}

inline bool names_local_memory(std::string_view text) {
    return has_any(tokens_of(text), [](std::string_view token) { return token == "local" || token == "__local"; });
}

/// Whether `member` follows a dot or an arrow in `text`, other than in an initialiser.
inline bool selects(std::string_view text, std::string_view member) {
    const std::vector<std::string_view> tokens = tokens_of(text);
    for (std::size_t k = 2; k < tokens.size(); ++k) {
        const std::string_view mark = tokens[k - 1], before = tokens[k - 2];
        if (tokens[k] == member && (mark == "." ? before != "{" && before != "," : mark == ">" && before == "-"))
            return true;
    }
    return false;
}

} // namespace rill::detail
