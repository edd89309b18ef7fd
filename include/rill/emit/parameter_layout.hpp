// What `$parameters` holds: words, and then pointers.
//
// The words are the offset of each access, and then the host numbers that are not literals. The pointers are to the
// numbers for which the device has no parameters left, to the report and its alarm if there are checks, and to the
// memory of each access.
#pragma once

#include <rill/core/message.hpp>
#include <rill/emit/device_traits.hpp>
#include <rill/emit/kernel_description.hpp>

namespace rill::detail {

class parameter_layout {
public:
    enum class places : std::uint8_t { literal, word, buffer };

    parameter_layout(const kernel_description& description, const trace& traced, const std::vector<bool>& is_literal,
                     const device_traits& traits)
        : is_literal_(is_literal), words_(traced.accesses.size()) {
        const std::size_t slots = traits.max_parameter_bytes / 8,
                          pointers = (traced.has_checks ? 3 : 1) + traced.accesses.size();
        if (words_ + pointers > slots)
            refuse("a kernel uses ", traced.accesses.size(), " ranges and spans, and ", traits.name, " allows ",
                   (slots - 1) / 2);
        for (; first_in_buffer_ < is_literal.size(); ++first_in_buffer_) {
            if (is_literal[first_in_buffer_]) continue;
            if (words_ + pointers == slots) break;
            ++words_;
        }
        if (description.packs_words && words_ + pointers + longest_vector <= slots)
            words_per_parameter_ = longest_vector;
    }

    /// Where one of the trace's numbers goes.
    places operator[](std::size_t index) const {
        return is_literal_[index] ? places::literal : index < first_in_buffer_ ? places::word : places::buffer;
    }

    /// The buffer holds this number and all later ones, as words.
    std::size_t first_in_buffer() const { return first_in_buffer_; }

    std::size_t words_per_parameter() const { return words_per_parameter_; }
    std::size_t word_parameters() const { return (words_ + words_per_parameter_ - 1) / words_per_parameter_; }

private:
    static constexpr std::size_t longest_vector = 16;

    const std::vector<bool>& is_literal_;
    std::size_t words_;
    std::size_t words_per_parameter_ = 1;
    std::size_t first_in_buffer_ = 0;
};

} // namespace rill::detail
