// Remembers which calls of a function have been vetted for host state, so that a repeated call skips that.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace rill::detail {

/// What is known of the traces of one function that were found not to depend on host state. Its address also tells that
/// function from others. It is thread-safe.
class vetting_history {
public:
    enum class needs : std::uint8_t { nothing, one_more_trace, all_trials };

    /// How much vetting a trace of this length and with these host numbers needs. Some values of a capture hide state,
    /// as a factor of zero does. So new numbers are vetted too: in full at first, and then more and more rarely, since
    /// a capture may change in every call.
    needs need_of(std::uint32_t length, std::uint32_t hash_of_numbers) {
        if (!lengths_.has(length)) return needs::all_trials;
        if (numbers_.has(hash_of_numbers)) return needs::nothing;
        const std::uint32_t changes = ++changes_;
        return changes <= 4 || (changes & (changes - 1)) == 0 ? needs::all_trials : needs::one_more_trace;
    }

    void add(std::uint32_t length, std::uint32_t hash_of_numbers) {
        if (!lengths_.has(length)) lengths_.add(length);
        numbers_.add(hash_of_numbers);
    }

private:
    class last_values {
    public:
        bool has(std::uint32_t value) const {
            for (const auto& each : values_)
                if (each.load(std::memory_order_relaxed) == value) return true;
            return false;
        }

        void add(std::uint32_t value) { values_[added_++ % values_.size()] = value; }

    private:
        std::array<std::atomic<std::uint32_t>, 16> values_{};
        std::atomic<std::uint32_t> added_ = 0;
    };

    last_values lengths_, numbers_;
    std::atomic<std::uint32_t> changes_ = 0;
};

template <class F>
inline vetting_history history_of;

} // namespace rill::detail
