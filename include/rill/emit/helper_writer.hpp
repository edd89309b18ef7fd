// The OpenCL C functions that traced code calls: hand-written ones, and atomics that OpenCL 1.2 lacks.
#pragma once

#include <rill/emit/type_speller.hpp>
#include <rill/ir/opencl_function.hpp>

namespace rill::detail {

class helper_writer {
public:
    explicit helper_writer(type_speller& types) : types_(types) {}

    /// The source of all helpers. If `engine_text` follows it, macros keep that text's names apart from those in the
    /// user's own OpenCL C, whatever that declares.
    [[gnu::cold]] std::string definitions(std::string_view engine_text) const {
        if (copied_.empty() || engine_text.empty()) return copied_ + definitions_;
        std::string before, after = "#pragma OPENCL FP_CONTRACT OFF\n";
        const auto restore = [&](const std::string& name) {
            before += concat("#pragma push_macro(\"", name, "\")\n");
            after += concat("#pragma pop_macro(\"", name, "\")\n");
        };
        for (const std::string& each : macros_defined_in(copied_))
            if (!each.starts_with("rill_")) restore(each);
        for (const std::string& each : names_declared_in(engine_text)) {
            if (!mentions(copied_, each) && copied_.find("##") == std::string::npos) continue;
            restore(each);
            before += concat("#define ", each, " rill_program_", each, '\n');
        }
        return before + copied_ + after + definitions_;
    }

    /// Defines `function`, after those that it calls, and gives its name in the source.
    [[gnu::cold]] std::string hand_written(const opencl_function& function) {
        for (const auto& [known, name] : names_)
            if (known == &function) return name;
        if (!function.verbatim.empty()) return copied_in(function);

        std::string parameters;
        std::vector<const device_type*> named;
        const std::vector<std::string> parameter_names = names_in(function.parameters);
        for (std::size_t i = 0; i < function.parameter_types.size(); ++i) {
            parameters += concat(i ? ", " : "", types_.value(function.parameter_types[i]), ' ', parameter_names.at(i));
            collect_records(function.parameter_types[i], named);
        }
        collect_records(function.result, named);
        std::string aliases;
        for (const device_type* type : named)
            if (mentions(function.body, type->name) && !mentions(parameters, type->name))
                aliases += concat("    typedef ", types_.stored(type), ' ', type->name, ";\n");

        const std::string body = rewritten_body(function);
        std::string name = concat("rill_", function.name, '_', names_.size());
        definitions_ += concat("RILL_INLINE ", types_.value(function.result), ' ', name, '(',
                               parameters.empty() ? "void" : parameters, ") {\n", aliases, "    ", body, "\n}\n\n");
        names_.emplace_back(&function, name);
        return name;
    }

    /// The function that makes a `float` of a 16-bit real's bits.
    [[gnu::cold]] std::string widening(const device_type* from) {
        const bool is_half = from->kind == device_type::kinds::half;
        std::string name = is_half ? "rill_from_half" : "rill_from_bfloat16";
        define_once(concat("RILL_INLINE float ", name, "(const ushort bits) { return ",
                           is_half ? "vload_half(0, (const half*)&bits)" : "as_float((uint)bits << 16)", "; }\n\n"));
        return name;
    }

    /// The function that rounds a `float` to those bits.
    [[gnu::cold]] std::string narrowing(const device_type* to) {
        const bool is_half = to->kind == device_type::kinds::half;
        std::string name = is_half ? "rill_to_half" : "rill_to_bfloat16";
        const char* rounded = is_half ? "vstore_half_rte(x, 0, (half*)&bits);"
                                      : "bits = (as_uint(x) + 0x7fff + (as_uint(x) >> 16 & 1)) >> 16;";
        define_once(concat("RILL_INLINE ushort ", name, "(const float x) {\n    ushort bits;\n    ", rounded,
                           "\n    return isnan(x) ? as_uint(x) >> 16 | 0x7fff : bits;\n}\n\n"));
        return name;
    }

    /// For a device that flushes denormal `float`s to zero: the function that maps a `float` to an `int` with the same
    /// order, so that comparisons stay exact.
    [[gnu::cold]] std::string rank() {
        define_once(
            "RILL_INLINE int rill_rank(const float x) { return as_int(x) < 0 ? INT_MIN - as_int(x) : as_int(x); }\n\n");
        return "rill_rank";
    }

    /// For a device that flushes denormals: the function that converts a `float` to a `double` without losing them.
    [[gnu::cold]] std::string exact_widening() {
        define_once(concat("RILL_INLINE double rill_widened(const float x) {\n    const int rank = ", rank(),
                           "(x);\n    return rank != 0 && abs(rank) < 1 << 23 ? rank * 0x1p-149 : x;\n}\n\n"));
        return "rill_widened";
    }

    /// The function for the atomic `operation` on `type`.
    [[gnu::cold]] std::string atomic(std::string_view operation, const device_type* type) {
        if (type->size == 8) {
            const bool is_extended = type->is_integer() && (operation == "min" || operation == "max" ||
                                                            operation == "and" || operation.ends_with("or"));
            const char* extension = is_extended ? "cl_khr_int64_extended_atomics" : "cl_khr_int64_base_atomics";
            const device_traits& traits = types_.traits();
            if (!(is_extended ? traits.has_long_bit_atomics : traits.has_long_atomics))
                refuse(traits.name, " has no 64-bit atomics (", extension, "). Use atomic_", operation, " on 32 bits");
            define_once(concat("#pragma OPENCL EXTENSION ", extension, " : enable\n"));
        }
        const char* prefix = type->size == 8 ? "atom_" : "atomic_";
        if (type->is_integer()) return concat(prefix, operation);

        const std::string real = types_.stored(type), word = type_speller::as_unsigned(type);
        const std::string_view operand = operation == "sub" ? "-y" : "y";
        const bool adds = operation == "add" || operation == "sub";
        const std::string updated = adds                 ? concat("x + ", operand)
                                    : operation == "min" ? "y < x ? y : x"
                                    : operation == "max" ? "x < y ? y : x"
                                                         : "y";
        std::string body = concat("    for (", word, " seen = ", prefix, "add((__global ", word,
                                  "*)at, 0), expected;;) {\n", "        x = as_", real, "(expected = seen);\n", //
                                  "        const ", word, " wanted = as_", word, '(', updated, ");\n",          //
                                  "        if (wanted == expected) break;\n",                                   //
                                  "        seen = ", prefix, "cmpxchg((__global ", word, "*)at, expected, wanted);\n",
                                  "        if (seen == expected) break;\n    }\n");
        if (adds) // the prelude has this macro if the device has the instruction
            body = concat("#ifdef RILL_ATOMIC_ADD_", real, "\n    RILL_ATOMIC_ADD_", real, "(x, at, ", operand,
                          ");\n#else\n", body, "#endif\n");
        std::string name = concat("rill_atomic_", operation, '_', real);
        define_once(concat("RILL_INLINE ", real, ' ', name, "(__global ", real, "* at, ", real, " y) {\n    ", real,
                           " x;\n", body, "    return x;\n}\n\n"));
        return name;
    }

    /// The function that enters an index in a ledger, and gives whether it is new there. A ledger has a bit for each
    /// index, or if it is given a mask, a hash table of those entered. Without memory, every index is new.
    [[gnu::cold]] std::string claim() {
        define_once(R"(RILL_INLINE bool rill_claim(__global uint* ledger, const uint mask, const ulong index) {
    if (!ledger) return true;
    if (!mask) return !(atomic_or(ledger + index / 32, 1u << index % 32) >> index % 32 & 1);
    for (uint slot = index * 0x9e3779b97f4a7c15ul >> 32;; ++slot) {
        const uint seen = atomic_cmpxchg(ledger + (slot & mask), 0, (uint)index + 1);
        if (seen == 0 || seen == (uint)index + 1) return seen == 0;
    }
}

)");
        return "rill_claim";
    }

private:
    void define_once(const std::string& text) {
        if (definitions_.find(text) == std::string::npos) definitions_ += text;
    }

    std::string copied_in(const opencl_function& function) {
        std::string name = concat("rill_", function.name, '_', names_.size());
        // An empty first text marks one of Rill's own functions, whose names need no protection.
        std::string& text = function.verbatim.front().empty() ? definitions_ : copied_;
        for (const std::string& each : function.verbatim)
            if (text.find(each) == std::string::npos) text += each;
        text += concat("typedef ", types_.value(function.result), ' ', name, "_result;\n");
        for (std::size_t i = 0; i < function.parameter_types.size(); ++i)
            text += concat("typedef ", types_.value(function.parameter_types[i]), ' ', name, '_', i, ";\n");
        for (const char letter : function.body) text += letter == '$' ? name : std::string(1, letter);
        names_.emplace_back(&function, name);
        return name;
    }

    /// Calls `visit(word, is_member)` for each word of `text`, and `visit(character, false)` for all else.
    template <class Visit>
    static void for_each_token(std::string_view text, Visit visit) {
        for (char previous = ' '; !text.empty();) {
            const std::string_view token = text.substr(0, std::max<std::size_t>(1, leading_word(text).size()));
            visit(token, previous == '.');
            text.remove_prefix(token.size());
            if (token != " ") previous = token.back();
        }
    }

    static bool mentions(std::string_view text, std::string_view word) {
        bool found = false;
        for_each_token(text, [&](std::string_view token, bool is_member) { found |= token == word && !is_member; });
        return found;
    }

    /// The "a::b::" that `text` ends with, if any.
    static std::string_view trailing_qualifier(std::string_view text) {
        std::string_view before = text;
        while (before.ends_with("::")) {
            before.remove_suffix(2);
            while (!before.empty() && is_word_character(before.back())) before.remove_suffix(1);
        }
        return text.substr(before.size());
    }

    /// The adapted structs in `type`, one for each name.
    static void collect_records(const device_type* type, std::vector<const device_type*>& found) {
        const auto same_name = [&](const device_type* other) { return other->name == type->name; };
        if (type->is_adapted && !has_any(found, same_name)) found.push_back(type);
        for (const auto& each : type->members) collect_records(each.type, found);
    }

    /// The body with members and called functions under their names in the source, and a line for each statement.
    std::string rewritten_body(const opencl_function& function) {
        std::string text;
        int depth = 0;
        for_each_token(function.body, [&](std::string_view token, bool is_member) {
            const std::string_view rest =
                function.body.substr(static_cast<std::size_t>(token.end() - function.body.begin()));
            const bool is_call =
                !is_member && is_identifier(token) && (rest.starts_with('(') || rest.starts_with(" ("));
            const std::string_view qualifier = trailing_qualifier(text);
            if (const auto* callee = is_call ? find_function_named(qualifier, token, function) : nullptr)
                text.replace(text.size() - qualifier.size(), qualifier.size(), hand_written(*callee));
            else text += is_member ? unreserved(token) : std::string(token);
            depth += (token == "(") - (token == ")");
            if (token == ";" && depth == 0 && !rest.starts_with('\'')) text += "\n     ";
        });
        return text;
    }

    type_speller& types_;
    std::vector<std::pair<const opencl_function*, std::string>> names_;
    std::string definitions_;
    std::string copied_; ///< the source of the program's functions, as it is
};

} // namespace rill::detail
