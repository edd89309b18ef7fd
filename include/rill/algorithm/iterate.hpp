#pragma once

#include <rill/engine/loop/loop.hpp>
#include <rill/range/factories.hpp>

namespace rill {

/// Runs `body` up to `most_steps` times, and gives the number of steps done. If `body` returns a `scalar<bool>`, the
/// loop ends after the first step that gives false, and this waits for that. Otherwise it only enqueues.
///
/// `body` is host code that calls Rill and never waits. It is called once for each step, but after the first few steps
/// its calls launch nothing: the device runs ahead, and the host only checks that the calls are still the same. So from
/// step to step, the body may swap vectors and assign what its calls give, but other changes are refused.
template <std::integral Count, std::invocable Body>
scalar<std::size_t> iterate(Count most_steps, Body&& body) {
    using result = std::remove_cvref_t<std::invoke_result_t<Body&>>;
    static_assert(std::is_void_v<result> || std::same_as<result, scalar<bool>>,
                  "rill: the body of iterate must return nothing, or a rill::scalar<bool> that says whether to go on");
    return detail::run_loop(detail::checked_count(most_steps, "the number of steps of iterate"), [&]() -> scalar<bool> {
        if constexpr (std::is_void_v<result>) return body(), true;
        else return body();
    });
}

} // namespace rill
