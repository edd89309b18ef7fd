// `expect` and `print`.
#include "../support/support.hpp"

#include <unistd.h>

namespace debugging_tests {

/// What `call` and the wait after it write to the standard output.
std::string output_of(const auto& call) {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::tmpfile(), std::fclose);
    BOOST_REQUIRE(std::fflush(stdout) == 0);
    const int saved = dup(STDOUT_FILENO);
    dup2(fileno(file.get()), STDOUT_FILENO);
    call();
    rill::system::finish();
    static_cast<void>(std::fflush(stdout));
    dup2(saved, STDOUT_FILENO);
    close(saved);
    std::string text(200, '\0');
    text.resize(static_cast<std::size_t>(pread(fileno(file.get()), text.data(), text.size(), 0)));
    return text;
}

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(debugging)

BOOST_AUTO_TEST_CASE(a_failed_expectation_has_its_message_and_position) {
    const auto vetted = [](auto x) {
        rill::expect(x != 7, "seven is not allowed");
        if (x > 99) rill::expect(false, "too large");
    };
    BOOST_TEST(support::refuses("seven is not allowed", [&] { vetted(7); }));
    rill::for_each(rill::vector<int>{1, 2, 3}, vetted);
    BOOST_CHECK_NO_THROW(rill::system::finish());
    BOOST_TEST(support::fails("too large. The first position with an error is 1", [&] {
        rill::for_each(rill::vector<int>{1, 100, 7}, vetted);
    }));
}

BOOST_AUTO_TEST_CASE(a_format_is_only_data) {
    const auto show = [](auto x) {
        if (x < 0)
            rill::print("{{{}}} 100%d \"$in\\\" é {} {} {}\n", x, x * 0.25F, x * 1e300, rill::cast<std::uint64_t>(x));
    };
    const std::string wanted = "{-3} 100%d \"$in\\\" é -0.75 -3e+300 18446744073709551613\n";
    BOOST_TEST(output_of([&] { show(-3); }) == wanted);
    BOOST_TEST(output_of([&] { rill::for_each(rill::vector<int>{1, -3, 2}, show); }) == wanted);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace debugging_tests
