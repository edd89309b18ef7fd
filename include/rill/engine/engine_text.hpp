// The type of the engines' own kernel text.
#pragma once

#include <rill/codegen/kernel_description.hpp>

#include <atomic>

namespace rill::detail {

/// A literal that is hashed when it is first used. Hashing all of them at compile time, as a `kernel_text` would, costs
/// each translation unit half a second.
class engine_text {
public:
    consteval engine_text(const char* literal) : text_(literal, __builtin_strlen(literal)) {}

    operator kernel_text() const {
        if (hash_ == 0) hash_ = stable_hash(text_);
        return {text_, hash_};
    }

private:
    std::string_view text_;
    mutable std::atomic<std::uint64_t> hash_ = 0;
};

} // namespace rill::detail
