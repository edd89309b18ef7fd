#pragma once

#include <boost/uuid/detail/sha1.hpp>

#include <string>

namespace boost::compute::detail {

/// The SHA-1 digest of the strings that it is given, joined.
class sha1 {
public:
    sha1(const std::string& text = {}) { process(text); }

    /// Adds more text.
    sha1& process(const std::string& text) {
        state_.process_bytes(text.data(), text.size());
        return *this;
    }

    /// The digest so far, as 40 hexadecimal digits.
    operator std::string() const {
        uuids::detail::sha1::digest_type words; // of bytes or of 32 bits, by Boost's version
        uuids::detail::sha1(state_).get_digest(words);
        std::string digits;
        for (const auto word : words)
            for (std::size_t left = 8 * sizeof word; left > 0; left -= 4)
                digits += "0123456789abcdef"[(word >> (left - 4)) & 15];
        return digits;
    }

private:
    uuids::detail::sha1 state_;
};

} // namespace boost::compute::detail
