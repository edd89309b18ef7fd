#pragma once

#include <rill/engine/random/twister.hpp>
#include <rill/random/interface.hpp>

namespace rill {

/// The Mersenne Twister, word for word `std::mt19937` across calls of any lengths, on any queues and contexts.
///
/// Its state stays on the device between calls, which only enqueue. The first call after making, copying or seeding
/// it, after `discard`, or in another context, works the state out on the host and waits for the queue.
class mt19937 : public detail::engine_interface<mt19937, std::uint32_t> {
public:
    static constexpr result_type default_seed = 5489;

    /// Touches no device.
    mt19937() = default;
    explicit mt19937(result_type value) : next_{value} {}

    /// Starts the sequence of `value`.
    void seed(result_type value = default_seed) { next_ = {value}; }

    /// Skips `count` words. The next call jumps there, in a time that grows with the logarithm of the distance.
    void discard(std::uint64_t count) { next_.used += count; }

    friend bool operator==(const mt19937& a, const mt19937& b) { return a.next_ == b.next_; }

private:
    friend detail::engine_access;

    template <class Draw, class Out>
    void fill(const Draw& draw, const Out& out, detail::optional_queue queue) {
        next_ = cache_.generate(next_, draw, out, queue);
    }

    detail::twister::place next_{default_seed};
    detail::twister::device_cache cache_;
};

} // namespace rill
