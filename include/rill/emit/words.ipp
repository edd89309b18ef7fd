#pragma once

#include <rill/emit/words.hpp>

namespace rill::detail {

RILL_BODY std::vector<std::string> names_in(std::string_view list) {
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

RILL_BODY std::vector<std::string_view> tokens_of(std::string_view text, bool directives) {
    std::vector<std::string_view> tokens;
    const auto end_of_line = [&] {
        std::size_t at = text.find('\n');
        while (at != std::string_view::npos && text[at - 1] == '\\') at = text.find('\n', at + 1);
        return at;
    };
    while (!text.empty()) {
        std::size_t length = std::max<std::size_t>(leading_word(text).size(), 1);
        if (text.starts_with("//") || (!directives && text[0] == '#')) length = end_of_line();
        else if (text.starts_with("/*")) length = std::min(text.find("*/", 2), text.size()) + 2;
        else if (static_cast<unsigned char>(text[0]) > ' ') tokens.push_back(text.substr(0, length));
        text.remove_prefix(std::min(length, text.size()));
    }
    return tokens;
}

RILL_BODY std::vector<std::string> names_declared_in(std::string_view text) {
    const std::vector<std::string_view> tokens = tokens_of(text, false);
    std::vector<std::string> names;
    int depth = 0;
    for (std::size_t k = 0; k + 1 < tokens.size(); ++k) {
        const std::string_view word = tokens[k], next = tokens[k + 1];
        depth += (word.find_first_of("({[") == 0) - (word.find_first_of(")}]") == 0);
        const bool ends_declarator =
            next.find_first_of("(;[=,") == 0 || (next == "__attribute__" && word.ends_with("_t"));
        const bool is_taken = word.starts_with("__") || word.starts_with("rill_") || word.starts_with("RILL_");
        if (depth == 0 && is_identifier(word) && !is_taken && ends_declarator) names.emplace_back(word);
    }
    return names;
}

RILL_BODY std::vector<std::string> macros_defined_in(std::string_view text) {
    const std::vector<std::string_view> tokens = tokens_of(text);
    std::vector<std::string> names;
    for (std::size_t k = 0; k + 2 < tokens.size(); ++k)
        if (tokens[k] == "#" && (tokens[k + 1] == "define" || tokens[k + 1] == "undef") && is_identifier(tokens[k + 2]))
            names.emplace_back(tokens[k + 2]);
    return names;
}

RILL_BODY std::string with_names_apart(std::string_view source, std::string_view suffix) {
    std::vector<std::string> own = names_declared_in(source);
    for (std::string& each : macros_defined_in(source))
        if (each != "barrier") own.push_back(std::move(each)); // which stands in for OpenCL's, and calls that
    std::sort(own.begin(), own.end());

    std::string result;
    bool is_in_string = false;
    for (const std::string_view token : tokens_of(source)) {
        is_in_string ^= token == "\"";
        const bool is_own = token.starts_with("rill_") || std::binary_search(own.begin(), own.end(), token);
        if (is_in_string || !is_own) continue;
        const auto length = static_cast<std::size_t>(token.data() + token.size() - source.data());
        result.append(source.substr(0, length)).append(suffix);
        source.remove_prefix(length);
    }
    return result.append(source);
}

RILL_BODY std::string integer_name(std::size_t size, bool is_signed) {
    return concat(is_signed ? "" : "u", size == 1 ? "char" : size == 2 ? "short" : size == 4 ? "int" : "long");
}

RILL_BODY std::string string_literal(std::string_view text) {
    std::string quoted = "\"";
    for (const char each : text) {
        const auto code = static_cast<unsigned char>(each);
        if (is_word_character(each) || each == ' ' || each == '%') quoted += each;
        else quoted += concat('\\', code / 64, code / 8 % 8, code % 8);
    }
    return quoted + '"';
}

RILL_BODY std::string unreserved(std::string_view name) {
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
