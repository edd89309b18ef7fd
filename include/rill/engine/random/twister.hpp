// Fills a range from the Mersenne Twister.
#pragma once

#include <rill/engine/random/draw.hpp>

#include <optional>

namespace rill::detail::twister {

/// All that decides the words to come.
struct place {
    std::uint32_t seed = 0;
    uint128 used = 0;

    bool operator==(const place&) const = default;
};

/// The state at which the last call left off, kept on the device so that the next need not wait for it. It is only a
/// cache: the state of any other place, or for another context, is worked out on the host. So a copy starts empty.
class device_cache {
public:
    device_cache() = default;
    device_cache(const device_cache&) {}
    device_cache& operator=(const device_cache&) { return *this; } // NOLINT(*-unhandled-self-assignment)
    ~device_cache() = default;

    /// Fills `out`, which is not empty, with the draws from `start` on, and gives the place after them.
    template <random_draw Draw, view Out>
    place generate(const place& start, const Draw& draw, const Out& out, optional_queue queue) {
        tracer kernel(out.size());
        const traced_draw values = trace_draw(kernel, draw, out);
        return run(kernel, values, start, kernel.target_for(queue));
    }

private:
    place run(tracer& kernel, const traced_draw& values, const place& start, const target& where);
    void load(const place& start, const target& where);
    void load_jumps(const target& where);

    shared_storage states_; ///< two, since one group writes the next state while others may yet read the current one
    shared_storage jumps_;
    std::size_t current_ = 0; ///< where in `states_` the state of `held_` starts
    std::optional<place> held_;
};

} // namespace rill::detail::twister

#ifndef RILL_COMPILED
#include <rill/engine/random/twister.ipp>
#endif
