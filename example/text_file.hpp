// Reads a text file line by line, as words between blanks. Its errors name the file and the line.
#pragma once

#include <charconv>
#include <fstream>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

class text_file {
public:
    explicit text_file(std::string path) : path_(std::move(path)), file_(path_) {
        if (!file_) throw std::runtime_error("cannot open " + path_);
    }

    /// Moves to the next line that has words and does not start with one of the `comments`. False at the end.
    bool next(std::string_view comments) {
        while (std::getline(file_, line_)) {
            if (++number_ == 1 && line_.starts_with("\xEF\xBB\xBF")) line_.erase(0, 3);
            if (line_.find('\0') != std::string::npos) fail("this is not plain text. Unpack it, or save it as UTF-8");
            split();
            if (!words_.empty() && comments.find(words_[0][0]) == std::string_view::npos) return true;
        }
        if (!file_.eof()) throw std::runtime_error("cannot read " + path_);
        return false;
    }

    const std::vector<std::string_view>& words() const { return words_; }

    /// `meaning` says what the line should hold.
    void require_words(std::size_t count, const std::string& meaning) const {
        if (words_.size() != count)
            fail("expected " + meaning + ", with tabs or spaces between them, but found " +
                 std::to_string(words_.size()) + (words_.size() == 1 ? " word" : " words"));
    }

    template <class Number>
    Number number(std::size_t index, const std::string& meaning) const {
        const std::string_view word = words_[index], digits = word.substr(word.starts_with('+') ? 1 : 0);
        Number value{};
        if (!parse(digits, value)) fail('\'' + std::string(word.substr(0, 40)) + "' is not " + meaning);
        return value;
    }

    [[noreturn]] void fail(const std::string& complaint) const {
        throw std::runtime_error(path_ + ", line " + std::to_string(number_) + ": " + complaint);
    }

private:
    template <class Number>
    static bool parse(std::string_view digits, Number& value) {
        const char *const first = std::to_address(digits.begin()), *const last = first + digits.size();
        if constexpr (requires { std::from_chars(first, last, value); }) {
            const auto [end, failure] = std::from_chars(first, last, value);
            return failure == std::errc{} && end == last;
        } else { // libc++ 19 has it only for integers
            std::istringstream stream{std::string(digits)};
            return stream >> value && stream.eof();
        }
    }

    void split() {
        constexpr std::string_view blanks = " \t\r";
        const std::string_view line = line_;
        if (const auto cr = line.find('\r'); line.find_first_not_of(blanks, cr) != std::string_view::npos)
            fail("lines must end in LF or CRLF, not in CR alone");
        words_.clear();
        for (auto first = line.find_first_not_of(blanks); first != std::string_view::npos;) {
            const auto end = line.find_first_of(blanks, first);
            words_.push_back(line.substr(first, end - first));
            first = line.find_first_not_of(blanks, end);
        }
    }

    std::string path_;
    std::ifstream file_;
    std::string line_;
    std::vector<std::string_view> words_;
    std::size_t number_ = 0;
};
