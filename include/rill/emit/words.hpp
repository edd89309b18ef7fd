// OpenCL C's identifiers and literals.
#pragma once

#include <rill/core/message.hpp>

#include <algorithm>
#include <array>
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
[[gnu::cold]] std::vector<std::string> names_in(std::string_view list);

/// The words of `text`, and its other characters but for blanks, one by one. Comments are left out. With `directives`
/// false, so are the lines of the preprocessor.
[[gnu::cold]] std::vector<std::string_view> tokens_of(std::string_view text, bool directives = true);

/// The functions, types and variables that one of Rill's own texts declares outside all functions. It does
/// not look into macros.
[[gnu::cold]] std::vector<std::string> names_declared_in(std::string_view text);

[[gnu::cold]] std::vector<std::string> macros_defined_in(std::string_view text);

/// One of Rill's own programs, with `suffix` after each name that it defines, so that it can share a source with
/// others.
[[gnu::cold]] std::string with_names_apart(std::string_view source, std::string_view suffix);

std::string integer_name(std::size_t size, bool is_signed);

/// The shortest literal that is exactly this finite number, under any locale.
template <std::floating_point Real>
std::string real_literal(Real value) {
    const std::string text = spelled(value);
    return concat(text, text.find_first_of(".e") == std::string::npos ? ".0" : "", sizeof(Real) == 4 ? "f" : "");
}

/// In quotes, with all that could end it or mean something else escaped.
[[gnu::cold]] std::string string_literal(std::string_view text);

/// `name`, with an underscore after it if C++ allows it as a name and OpenCL C does not.
[[gnu::cold]] std::string unreserved(std::string_view name);

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/emit/words.ipp>
#endif
