// Fizz buzz in one call: each number pushes the characters of its line.
#include "command_line.hpp"

#include <rill/rill.hpp>

#include <iostream>

namespace {

constexpr auto line_of = [](auto n, auto push) {
    const auto say = [&](std::string_view word) {
        for (const char letter : word) push(letter);
    };
    if (n % 15 == 0) {
        say("FizzBuzz");
    } else if (n % 3 == 0) {
        say("Fizz");
    } else if (n % 5 == 0) {
        say("Buzz");
    } else {
        const auto highest_place = rill::while_loop(
            decltype(n){1}, [&](auto place) { return place <= n / 10; }, [](auto place) { return place * 10; });
        rill::while_loop(
            highest_place, [](auto place) { return place > 0; },
            [&](auto place) {
                push('0' + n / place % 10);
                return place / 10;
            });
    }
    push('\n');
};

} // namespace

int main(int argc, char** argv) try {
    namespace views = rill::views;
    if (argc > 2) throw std::invalid_argument("usage: fizz_buzz_expand [COUNT]");
    const auto numbers = views::iota(std::uint64_t{1}) | views::take(argc == 2 ? parse_count(argv[1]) : 100);

    const std::vector<char> text = rill::to_host(numbers | views::expand<char>(line_of));
    std::cout << std::string_view(text.data(), text.size());
    finish_output();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
