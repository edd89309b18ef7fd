// Hands a C++ function to a driver that calls back exactly once.
#pragma once

#include <concepts>
#include <memory>

namespace rill::detail {

template <class F>
concept callback = std::move_constructible<F> && std::invocable<F&>;

/// Calls `subscribe(c_function, data)`, which must throw if the driver refuses. The driver will pass `c_function` its
/// `Leading` arguments and `data`. No exception can cross the driver, so one that leaves `function` ends the program.
template <class... Leading, callback F, class Subscribe>
void call_back_once(F function, const Subscribe& subscribe) {
    auto held = std::make_unique<F>(std::move(function));
    subscribe(
        +[](Leading..., void* data) noexcept { static_cast<void>((*std::unique_ptr<F>(static_cast<F*>(data)))()); },
        held.get());
    static_cast<void>(held.release()); // NOLINT(bugprone-unused-return-value): the callback owns it now
}

} // namespace rill::detail
