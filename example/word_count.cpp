// Prints the lines, words and bytes of a file, and the bytes of its longest line without the line ending. A word is any
// run of bytes that are not white space. The file passes through the device in chunks, so it may be of any size.
#include "command_line.hpp"

#include <rill/rill.hpp>

#include <chrono>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <ranges>
#include <sys/mman.h>
#include <unistd.h>

namespace {

namespace views = rill::views;
using chunk = rill::buffer_view<char>;
using timer = std::chrono::steady_clock;

constexpr auto is_space = [](auto c) { return (c == ' ') | ((c >= '\t') & (c <= '\r')); };

/// The counts of the chunks so far, and what the next one must know to continue their last word and line.
class counter {
public:
    void add(const chunk& text) {
        const auto start = timer::now();
        const char last = text[text.size() - 1];
        add_words(text);
        add_lines(text);
        bytes_ += text.size();
        last_ = last;
        busy_ += timer::now() - start;
    }

    std::size_t bytes() const { return bytes_; }
    timer::duration busy() const { return busy_; }

    friend std::ostream& operator<<(std::ostream& out, const counter& all) {
        const std::size_t longest = std::max(all.longest_, all.bytes_ - all.line_start_);
        return out << all.lines_ << ' ' << all.words_ << ' ' << all.bytes_ << ' ' << longest;
    }

private:
    void add_words(const chunk& text) {
        const auto starts_word = [](auto pair) { return is_space(std::get<0>(pair)) & !is_space(std::get<1>(pair)); };
        words_ += starts_word(std::tuple<char, char>(last_, text[0]));
        words_ += rill::count_if(views::zip(text, views::drop(text, 1)), starts_word);
    }

    void add_lines(const chunk& text) {
        newlines_.resize(rill::count_if(text, rill::_1 == '\n'));
        if (newlines_.empty()) return;
        rill::transform_if(
            views::enumerate(text), newlines_.begin(), [](auto entry) { return std::get<0>(entry); },
            [](auto entry) { return std::get<1>(entry) == '\n'; });

        const auto length_of = [chars = rill::span(text), ends = rill::span(newlines_), begun = bytes_ - line_start_,
                                last = last_](auto line) {
            const auto& end = ends[line];
            const auto length = line == 0 ? begun + end : end - ends[line - 1] - 1;
            return length - (end == 0 ? rill::lift(last) == '\r' : chars[end - 1] == '\r');
        };
        const auto lengths = views::iota(std::size_t{0}, newlines_.size()) | views::transform(length_of);
        longest_ = rill::reduce(lengths, longest_, rill::max(rill::_1, rill::_2));
        lines_ += newlines_.size();
        line_start_ = bytes_ + newlines_.back() + 1;
    }

    std::size_t lines_ = 0, words_ = 0, bytes_ = 0, longest_ = 0, line_start_ = 0;
    char last_ = '\n';
    timer::duration busy_{};
    rill::vector<std::size_t> newlines_;
};

counter count(auto&& text, std::size_t budget) {
    counter found;
    rill::for_each_chunk(rill::streamed(text, budget), [&](const chunk& each) { found.add(each); });
    return found;
}

/// All of a file, until the program ends. Empty if it cannot be mapped, as a pipe cannot.
std::span<const char> mapped(const char* path) {
    if (!std::filesystem::is_regular_file(path)) return {};
    const std::size_t size = std::filesystem::file_size(path);
    const int file = open(path, O_RDONLY);
    const void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return start == MAP_FAILED ? std::span<const char>() : std::span(static_cast<const char*>(start), size);
}

counter count_file(const char* path, std::size_t budget) try {
    if (const auto text = mapped(path); !text.empty()) return count(text, budget);
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::system_error(errno, std::generic_category());
    return count(std::ranges::subrange(std::istreambuf_iterator<char>(file), std::default_sentinel), budget);
} catch (const std::system_error& error) {
    throw std::runtime_error(std::string(path) + ": " + error.code().message());
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 2 && argc != 3) throw std::invalid_argument("usage: word_count FILE [BYTES_FOR_CHUNKS]");
    // The counter takes up to eight more bytes for each byte of a chunk, so the budget is far below the memory.
    const std::size_t budget =
        argc == 3 ? parse_count(argv[2]) : rill::system::default_device().global_memory_size() / 64;
    count(std::span<const char>("\n\n"), budget); // builds the kernels, which is not to be timed

    const auto start = timer::now();
    const counter found = count_file(argv[1], budget);
    const auto in_all = timer::now() - start;

    const auto gb_per_second = [&](std::chrono::duration<double, std::nano> time) {
        return static_cast<double>(found.bytes()) / std::max(time.count(), 1.0);
    };
    std::cout << found << '\n';
    finish_output();
    std::cerr << rill::system::default_device().name() << ": " << std::setprecision(3) << gb_per_second(found.busy())
              << " GB/s, or " << gb_per_second(in_all) << " GB/s with the upload\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
