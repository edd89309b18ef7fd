// OpenCL C with holes, and the hash by which its program is found.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

namespace rill {
namespace detail {

/// FNV-1a: the same value in every build and at compile time, which `std::hash` does not promise.
constexpr std::uint64_t stable_hash(std::string_view bytes) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char *at = bytes.data(), *end = at + bytes.size(); at != end; ++at)
        hash = (hash ^ static_cast<unsigned char>(*at)) * 0x100000001b3;
    return hash;
}

class library_text;

} // namespace detail

/// OpenCL C with `$holes`. A literal is hashed at compile time, so looking its program up costs nothing.
class kernel_text {
public:
    consteval kernel_text(const char* literal) : text_(literal), hash_(detail::stable_hash(text_)) {}

    /// Text made at run time, which is hashed here. It must outlive the kernels that use it.
    explicit kernel_text(std::string_view text) : text_(text), hash_(detail::stable_hash(text_)) {}
    explicit kernel_text(const std::string& text) : kernel_text(std::string_view(text)) {}
    explicit kernel_text(std::string&&) = delete;

    std::string_view text() const { return text_; }
    std::uint64_t hash() const { return hash_; }

private:
    friend class detail::library_text;
    kernel_text(std::string_view text, std::uint64_t hash) : text_(text), hash_(hash) {}

    std::string_view text_;
    std::uint64_t hash_;
};

namespace detail {

/// Rill's own text: a literal that is hashed when it is first used. Hashing all of them at compile time,
/// as a `kernel_text` would, costs each translation unit half a second.
class library_text {
public:
    template <std::size_t Size>
    consteval library_text(const char (&literal)[Size]) : text_(literal, Size - 1) {}

    operator kernel_text() const {
        if (hash_ == 0) hash_ = stable_hash(text_);
        return {text_, hash_};
    }

private:
    std::string_view text_;
    mutable std::atomic<std::uint64_t> hash_ = 0;
};

} // namespace detail
} // namespace rill
