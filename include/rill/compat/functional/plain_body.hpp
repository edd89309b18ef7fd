// Recognises a function of two numbers whose source is one operator, such as `{ return a < b; }`. Rill can then trace
// it, and so give it the radix sort or a parallel fold.
#pragma once

#include <rill/compat/types/names.hpp>
#include <rill/trace/control.hpp>

namespace boost::compute::detail {

class plain_body {
public:
    plain_body() = default;

    /// It is plain only if `source` is nothing but the function `name`, with these types.
    [[gnu::cold]] plain_body(std::string_view source, std::string_view name, std::string_view result,
                             std::string_view first_type, std::string_view second_type) {
        std::vector<std::string_view> tokens = rill::detail::tokens_of(source);
        std::erase_if(tokens, [](auto each) { return each == "static" || each == "inline" || each == "const"; });
        if (tokens.size() < 8) return;
        const std::string_view a = tokens[4], b = tokens[7];
        const std::string text = rill::detail::concat(result, ' ', name, " ( ", first_type, ' ', a, " , ", second_type,
                                                      ' ', b, " ) { return ");
        std::string all;
        for (const std::string_view each : tokens) all += rill::detail::concat(each, ' ');
        for (const char each : std::string_view("<>+*&|^")) {
            for (const bool swaps : {false, true}) {
                const std::string value = rill::detail::concat(swaps ? b : a, ' ', each, ' ', swaps ? a : b);
                if (all == text + value + " ; } " || all == rill::detail::concat(text, "( ", value, " ) ; } "))
                    symbol_ = each, swaps_ = swaps;
            }
        }
    }

    /// Whether it is an operator that these types have.
    template <class A, class B>
    bool serves() const {
        return std::string_view(std::integral<A> && std::integral<B> ? "<>+*&|^" : "<>+*").find(symbol_) !=
               std::string_view::npos;
    }

    template <class Result, class A, class B>
    rill::traced<Result> traced(const rill::traced<A>& a, const rill::traced<B>& b) const {
        return swaps_ ? applied<Result>(b, a) : applied<Result>(a, b);
    }

private:
    template <class Result, class A, class B>
    rill::traced<Result> applied(const rill::traced<A>& a, const rill::traced<B>& b) const {
        using result = rill::traced<Result>;
        if constexpr (std::integral<A> && std::integral<B>) {
            if (symbol_ == '&') return result(a & b);
            if (symbol_ == '|') return result(a | b);
            if (symbol_ == '^') return result(a ^ b);
        }
        if (symbol_ == '<') return result(a < b);
        if (symbol_ == '>') return result(a > b);
        return symbol_ == '+' ? result(a + b) : result(a * b);
    }

    char symbol_ = ' ';
    bool swaps_ = false;
};

} // namespace boost::compute::detail
