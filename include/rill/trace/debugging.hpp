// What a device function can tell its author: `expect` and `print`. Both work on the host too.
#pragma once

#include <rill/ir/kept_text.hpp>
#include <rill/trace/aggregate.hpp>

#include <cstdio>

namespace rill {
namespace detail {

/// Text that is known when the program is compiled, so there is a bounded amount of it to keep.
struct constant_text {
    consteval constant_text(const char* letters) : text(letters) {}
    std::string_view text;
};

/// Calls `visit` with each character of a format, and with `'\0'` for each `{}`. Gives false if a brace is stray.
constexpr bool read_format(std::string_view format, const auto& visit) {
    for (; !format.empty(); format.remove_prefix(1)) {
        if (format[0] == '{' || format[0] == '}') {
            if (!format.starts_with("{}") && !format.starts_with("{{") && !format.starts_with("}}")) return false;
            visit(format[0] == format[1] ? format[0] : '\0');
            format.remove_prefix(1);
        } else {
            visit(format[0]);
        }
    }
    return true;
}

void rill_print_needs_one_empty_pair_of_braces_for_each_value();

template <std::size_t Values>
struct print_format : constant_text {
    consteval print_format(const char* letters) : constant_text(letters) {
        std::size_t fields = 0;
        if (!read_format(text, [&](char each) { fields += each == '\0'; }) || fields != Values)
            rill_print_needs_one_empty_pair_of_braces_for_each_value();
    }
};

/// The type in which `printf` gets a `T`.
template <class T, class Promoted = typename operand_of<T>::type>
using printed_t = std::conditional_t<std::floating_point<Promoted>, Promoted,
                                     std::conditional_t<std::is_signed_v<Promoted>, std::int64_t, std::uint64_t>>;

/// `format` for `printf`. `widest` is that function's prefix for a 64-bit integer.
template <class... Printed>
std::string printf_format(std::string_view format, const char* widest) {
    const std::string conversions[] = {(std::floating_point<Printed>
                                            ? concat(sizeof(Printed) == 8 ? "%l" : "%", 'g')
                                            : concat('%', widest, std::is_signed_v<Printed> ? 'd' : 'u'))...,
                                       ""};
    const std::string* next = conversions;
    std::string text;
    read_format(format, [&](char each) { text += each == '\0' ? *next++ : std::string(each == '%' ? 2 : 1, each); });
    return text;
}

} // namespace detail

/// Makes it an error of the device, with this `message`, if `condition` does not hold. On the host it throws at once.
template <detail::any_number Condition>
void expect(const Condition& condition, detail::constant_text message) {
    if (detail::tracing()) {
        detail::recorder::active().note_report();
        detail::check_expectation(detail::use_as<bool>(condition), message.text);
    } else if (!detail::known_value<bool>(condition)) {
        detail::refuse(message.text);
    }
}

/// Writes `format` to the standard output, with a number in the place of each `{}`. A kernel's text appears by the next
/// wait, and that of different elements in any order.
template <detail::any_number... Values>
void print(detail::print_format<sizeof...(Values)> format, const Values&... values) {
    using namespace detail;
    if (tracing()) {
        recorder::active().note_report();
        operand_list operands;
        (operands.add(use_as<printed_t<Values>>(values)), ...);
        operands.finish(op::print, nullptr, &keep_text(printf_format<printed_t<Values>...>(format.text, "l")));
    } else {
        // The extra 0 silences the compiler's warning about a format that is not a literal and has no arguments.
        const std::string text = printf_format<printed_t<Values>...>(format.text, sizeof(long) == 8 ? "l" : "ll");
        std::printf(text.c_str(), known_value<printed_t<Values>>(values)..., 0);
    }
}

} // namespace rill
