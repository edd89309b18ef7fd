// The names and definitions of a trace's types, and its numbers as literals.
#pragma once

#include <rill/emit/aligned_copies.hpp>
#include <rill/emit/device_traits.hpp>
#include <rill/emit/words.hpp>
#include <rill/ir/trace.hpp>

#include <bit>
#include <cmath>

namespace rill::detail {

/// Names types, and collects the definitions of the aggregates among them.
class type_speller {
public:
    using kinds = device_type::kinds;

    /// With `aligns_copies`, structs are declared as `aligned_copies.hpp` says.
    type_speller(const device_traits& traits, bool aligns_copies) : traits_(traits), aligns_copies_(aligns_copies) {}

    const device_traits& traits() const { return traits_; }
    const std::string& definitions() const { return definitions_; }

    /// The type as it lies in memory, where OpenCL has no `bool`, and no 16-bit reals without an extension.
    [[gnu::cold]] std::string stored(const device_type* type) {
        if (!type) return "void";
        switch (type->kind) {
        case kinds::boolean: return "uchar";
        case kinds::signed_integer: return integer_name(type->size, true);
        case kinds::unsigned_integer:
        case kinds::half:
        case kinds::bfloat16: return as_unsigned(type);
        case kinds::floating:
            if (type->size == 8 && !traits_.has_double)
                refuse(traits_.name,
                       " has no double precision. Use float for elements, their members and captured values. Write "
                       "constants as 0.5f, and cast an integer to float before rill::math takes it");
            return type->size == 8 ? "double" : "float";
        case kinds::vector: return concat(stored(type->members[0].type), type->members.size());
        default: return defined(type);
        }
    }

    /// The type of a variable or a parameter.
    std::string value(const device_type* type) { return type && type->kind == kinds::boolean ? "bool" : stored(type); }

    /// The initialiser of an array of zeros. Not all compilers take empty braces, and `over_bytes` takes no others.
    const char* zeros() const { return aligns_copies_ ? "{}" : "{0}"; }

    static std::string as_unsigned(const device_type* type) { return integer_name(type->size, false); }

    /// The unsigned type of this many `bytes`, which are a power of two up to 16.
    static std::string word(std::size_t bytes) {
        return bytes <= 4 ? integer_name(bytes, false) : concat("uint", bytes / 4);
    }

    static std::string lane(std::size_t index) { return concat(".s", "0123456789abcdef"[index]); }

    /// The number of this type whose bytes are the first ones of the `ulong` expression `word`.
    std::string at_start_of(const std::string& word, const device_type* type) {
        if (type->size == 8) return concat("as_", stored(type), '(', word, ')');
        return concat("as_", stored(type), 8 / type->size, '(', word, ')', lane(0));
    }

    /// What follows a value of `type` to name one of its members.
    static std::string member(const device_type* type, std::size_t index) {
        switch (type->kind) {
        case kinds::vector: return lane(index);
        case kinds::array: return concat(".item[", index, ']');
        case kinds::c_array: return concat('[', index, ']');
        default: return '.' + member_name(type, index);
        }
    }

    /// Refuses a user's own kernel that the device might get wrong. Engines move a packed struct only as a whole.
    [[gnu::cold]] void require_aligned_local_members(std::string_view kernel) const {
        if (!aligns_copies_) return;
        for (const auto& [type, name] : names_) {
            if (!is_packed(type)) continue;
            for (std::size_t i = 0; i < type->members.size(); ++i) {
                const device_type::member& each = type->members[i];
                const bool is_aligned = (each.offset | type->alignment) % each.type->alignment == 0;
                if (!is_aligned && selects(kernel, member_name(type, i)))
                    refuse(traits_.name, " misplaces unaligned members in local memory. In a kernel that has any, use ",
                           type->name, "::", each.name, " only through a function hole");
            }
        }
    }

    /// A literal of exactly this type and value, under any locale.
    [[gnu::cold]] std::string literal(const number& value) {
        const std::size_t size = value.type->size;
        const std::uint64_t bits = size == 1   ? from_bits<std::uint8_t>(value.bits)
                                   : size == 2 ? from_bits<std::uint16_t>(value.bits)
                                   : size == 4 ? from_bits<std::uint32_t>(value.bits)
                                               : value.bits;
        std::string name = stored(value.type), raw = concat(bits, size == 8 ? "ul" : "u");
        if (value.type->kind == kinds::boolean) return bits ? "true" : "false";
        if (value.type->kind == kinds::floating) {
            const std::string digits =
                size == 4 ? shortest(from_bits<float>(value.bits)) : shortest(from_bits<double>(value.bits));
            return digits.empty() ? concat("as_", name, '(', raw, ')') : digits;
        }
        if (value.type->kind == kinds::unsigned_integer && size >= 4) return raw;
        const bool plain_int = size == 4 && bits >> 31 == 0;
        return plain_int ? concat(bits) : concat("((", name, ')', raw, ')');
    }

private:
    template <class Real>
    static std::string shortest(Real value) {
        if (!std::isnormal(value) && value != 0) return {};
        const std::string text = real_literal(value);
        return text[0] == '-' ? concat('(', text, ')') : text;
    }

    static std::string member_name(const device_type* type, std::size_t index) {
        const std::string& name = type->members[index].name;
        return is_identifier(name) ? unreserved(name) : concat("rill_member", index);
    }

    std::string declare(const device_type* type, std::string name) {
        for (; type->kind == kinds::c_array; type = type->members[0].type)
            name += concat('[', type->members.size(), ']');
        return concat(stored(type), ' ', name);
    }

    /// The members at the host's offsets, with padding wherever OpenCL C would not put them there by itself.
    std::string record_members(const device_type* type, bool packed) {
        std::string text;
        std::size_t end = 0;
        const auto pad_to = [&](std::size_t offset, std::size_t alignment) {
            if (offset - end >= (packed ? 1 : alignment))
                text += concat("    uchar rill_pad", end, '[', offset - end, "];\n");
        };
        std::vector<std::size_t> order(type->members.size());
        for (std::size_t i = 0; i < order.size(); ++i) {
            const auto before = [&](const device_type::member& other) {
                return other.offset < type->members[i].offset;
            };
            order[count_where(type->members, before)] = i;
        }
        const bool fills_gaps = aligns_copies_ && !packed && type->alignment == 2;
        for (std::size_t k = 0; k < order.size(); ++k) {
            const device_type::member& each = type->members[order[k]];
            pad_to(each.offset, each.type->alignment);
            std::string declaration = declare(each.type, member_name(type, order[k]));
            end = each.offset + each.type->size;
            const std::size_t next = k + 1 < order.size() ? type->members[order[k + 1]].offset : type->size;
            if (fills_gaps && end % 2 != 0 && next == end + 1) {
                declaration = with_next_byte(declaration, each.offset, each.type->size);
                end = next;
            }
            text += concat("    ", declaration, ";\n");
        }
        pad_to(type->size, type->alignment);
        return text;
    }

    std::string defined(const device_type* type) {
        for (const auto& [known, name] : names_)
            if (known == type) return name;
        const bool packed = is_packed(type), is_bytes = packed && aligns_copies_;
        if (is_bytes && !can_be_copied_as_bytes(type))
            refuse(traits_.name, " misplaces the packed struct ", type->name,
                   " in local memory. Its members are aligned already, so drop the packing");
        const std::string members =
            type->kind == kinds::record
                ? record_members(type, packed)
                : concat("    ", declare(type->members[0].type, concat("item[", type->members.size(), ']')), ";\n");
        std::string name = concat("rill_", leading_word(type->name), '_', names_.size());
        definitions_ += concat("typedef ", is_bytes ? "union" : "struct", " __attribute__((", packed ? "packed, " : "",
                               "aligned(", type->alignment, "))) {\n", is_bytes ? over_bytes(type, members) : members,
                               "} ", name, ";\ntypedef char ", name, "_has_the_hosts_size[sizeof(", name,
                               ") == ", type->size, " ? 1 : -1];\n\n");
        names_.emplace_back(type, name);
        return name;
    }

    const device_traits& traits_;
    bool aligns_copies_;
    std::vector<std::pair<const device_type*, std::string>> names_;
    std::string definitions_;
};

} // namespace rill::detail
