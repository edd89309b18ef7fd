// Prints the lines, words and bytes of a file as `LC_ALL=C wc` counts them, and the bytes of its longest line without
// the line ending.
#include <rill/rill.hpp>

#include <chrono>
#include <cstdio>
#include <cstring>
#include <iomanip>
#include <iostream>

namespace {

namespace views = rill::views;
using bytes = rill::vector<std::uint8_t>;

/// White space ends a word and a printable character starts one. Any other byte leaves things as they are.
enum class kind : std::uint8_t { other, space, printable };

constexpr auto kind_of = [](auto c) {
    const auto is_space = (c == ' ') | ((c >= '\t') & (c <= '\r'));
    return rill::where(is_space, kind::space, rill::where((c > ' ') & (c <= '~'), kind::printable, kind::other));
};

std::size_t count_words(const bytes& text) {
    const auto kinds = text | views::transform(kind_of);
    rill::vector<kind> before(text.size());
    rill::exclusive_scan(kinds, before.begin(), kind::space,
                         [](auto earlier, auto later) { return rill::where(later == kind::other, earlier, later); });
    return rill::count_if(views::zip(before, kinds),
                          [](auto pair) { return pair == std::tuple(kind::space, kind::printable); });
}

rill::vector<std::size_t> find_newlines(const bytes& text) {
    rill::vector<std::size_t> positions(rill::count_if(text, rill::_1 == '\n'));
    rill::transform_if(
        views::enumerate(text), positions.begin(), [](auto entry) { return std::get<0>(entry); },
        [](auto entry) { return std::get<1>(entry) == '\n'; });
    return positions;
}

std::size_t longest_line(const bytes& text, const rill::vector<std::size_t>& newlines) {
    const auto length_of = [chars = rill::span(text), ends = rill::span(newlines)](auto line) {
        const auto start = line == 0 ? line : ends[line - 1] + 1;
        if (line == ends.size()) return chars.size() - start;
        const auto& end = ends[line];
        return end - start - (end > start && chars[end - 1] == '\r');
    };
    const auto lengths = views::iota(std::size_t{0}, newlines.size() + 1) | views::transform(length_of);
    return rill::reduce(lengths, std::size_t{0}, rill::max(rill::_1, rill::_2));
}

struct counts {
    explicit counts(const bytes& text) : words(count_words(text)) {
        const auto newlines = find_newlines(text);
        lines = newlines.size();
        longest = longest_line(text, newlines);
    }

    std::size_t lines, words, longest;
};

std::vector<std::uint8_t> read_file(const std::string& path) {
    constexpr std::size_t step = std::size_t{1} << 20;
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    std::vector<std::uint8_t> contents;
    while (file && !std::feof(file.get()) && !std::ferror(file.get())) {
        const std::size_t size = contents.size();
        contents.resize(size + step);
        contents.resize(size + std::fread(&contents[size], 1, step, file.get()));
    }
    if (!file || std::ferror(file.get())) throw std::runtime_error(path + ": " + std::strerror(errno));
    return contents;
}

} // namespace

int main(int argc, char** argv) try {
    using clock = std::chrono::steady_clock;
    if (argc != 2) throw std::invalid_argument("usage: word_count FILE");
    const std::vector<std::uint8_t> contents = read_file(argv[1]);
    const counts warm_up(bytes{'\n'}); // builds the kernels, which is not to be timed

    const auto start = clock::now();
    const bytes text(contents);
    const auto uploaded = clock::now();
    const counts found(text);
    const auto done = clock::now();

    const auto gb_per_second = [&](clock::time_point since) {
        return static_cast<double>(text.size()) / std::chrono::duration<double, std::nano>(done - since).count();
    };
    std::cout << found.lines << ' ' << found.words << ' ' << text.size() << ' ' << found.longest << '\n';
    std::cerr << rill::system::default_device().name() << ": " << std::fixed << std::setprecision(1)
              << gb_per_second(uploaded) << " GB/s, or " << gb_per_second(start) << " GB/s with the upload\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
