// OpenCL C's identifiers and literals.
#pragma once

#include <rill/core/message.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <vector>

namespace rill::detail {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

constexpr bool is_word_character(char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// The letters, digits and underscores that `text` starts with.
constexpr std::string_view leading_word(std::string_view text) {
    std::size_t size = 0;
    while (size < text.size() && is_word_character(text[size])) ++size;
    return text.substr(0, size);
}

constexpr bool is_identifier(std::string_view text) {
    return !text.empty() && !is_digit(text.front()) && leading_word(text) == text;
}

/// The names in a parenthesised list of C++ parameters or of variables.
[[gnu::cold]] inline std::vector<std::string> names_in(std::string_view list) {
    std::vector<std::string> names;
    std::string_view last;
    for (int depth = 0; !list.empty();) {
        const std::string_view word = leading_word(list);
        const char mark = list.front();
        if ((mark == ',' || mark == ')') && depth == 1) names.emplace_back(last);
        depth += (mark == '(' || mark == '<') - (mark == ')' || mark == '>');
        if (is_identifier(word)) last = word;
        list.remove_prefix(std::max<std::size_t>(word.size(), 1));
    }
    return names;
}

inline std::string integer_name(std::size_t size, bool is_signed) {
    return concat(is_signed ? "" : "u", size == 1 ? "char" : size == 2 ? "short" : size == 4 ? "int" : "long");
}

/// The shortest literal that is exactly this finite number, under any locale.
template <std::floating_point Real>
std::string real_literal(Real value) {
    std::array<char, 32> digits{};
    const std::string text(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
    return concat(text, text.find_first_of(".e") == std::string::npos ? ".0" : "", sizeof(Real) == 4 ? "f" : "");
}

/// `name`, with an underscore after it if C++ allows it as a name and OpenCL C does not.
[[gnu::cold]] inline std::string unreserved(std::string_view name) {
    static constexpr std::string_view keywords =
        " global local constant private generic kernel read_only write_only read_write uniform pipe restrict typeof "
        "vec_step complex imaginary ";
    static constexpr std::string_view numbers =
        " bool char uchar short ushort int uint long ulong half float double quad ";
    const auto is_among = [](std::string_view list, const std::string& word) {
        return list.find(' ' + word + ' ') != std::string_view::npos;
    };
    const std::string word(name), stem(name.substr(0, name.find_first_of("0123456789")));
    const bool reserved = is_among(keywords, word) || is_among(numbers, stem) || word.ends_with("_t");
    return reserved ? word + '_' : word;
}

} // namespace rill::detail
