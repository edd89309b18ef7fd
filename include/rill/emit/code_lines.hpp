// The body of an OpenCL C function, as it is being written.
#pragma once

#include <rill/core/message.hpp>

#include <utility>

namespace rill::detail {

class code_lines {
public:
    /// Gives what has been written, and starts anew.
    std::string take_text() { return std::exchange(text_, {}); }

    template <class... Parts>
    void line(const Parts&... parts) {
        add_line({parts...});
    }

    void open(const std::string& head) {
        line(head, head.empty() ? "{" : " {");
        ++indent_;
    }

    void close(const char* tail = "}") {
        --indent_;
        line(tail);
    }

    void declare(const std::string& type, const std::string& name) {
        if (!is_hoisting_) return line(type, ' ', name, ';');
        if (hoisted_.find(concat(' ', name, ';')) == std::string::npos) hoisted_ += concat(type, ' ', name, "; ");
    }

    void define(const std::string& type, const std::string& name, const std::string& value, bool is_const = true) {
        if (!is_hoisting_) return line(is_const ? "const " : "", type, ' ', name, " = ", value, ';');
        declare(type, name);
        line(name, " = ", value.starts_with('{') ? concat('(', type, ')') : "", value, ';');
    }

    /// Calls `write`, and moves the declarations of all variables that it defines in front of its code.
    template <class Write>
    void with_hoisting(const Write& write) {
        if (std::exchange(is_hoisting_, true)) return write();
        const std::string before = take_text();
        write();
        const std::string inside = std::exchange(text_, before);
        hoisted_.pop_back();
        line(std::exchange(hoisted_, {}));
        text_ += inside;
        is_hoisting_ = false;
    }

private:
    [[gnu::noinline]] void add_line(std::initializer_list<text_part> parts) {
        text_.append(4 * indent_, ' ').append(joined(parts)) += '\n';
    }

    std::string text_, hoisted_;
    std::size_t indent_ = 1;
    bool is_hoisting_ = false;
};

} // namespace rill::detail
