#pragma once

#include <rill/range/buffer_view.hpp>

namespace rill {

/// Random access to device memory from inside a lambda, which captures the span. `s[i]` is a reference: it reads
/// anywhere, and in `for_each` it can be assigned to and passed to the atomic functions. Only `RILL_CHECK=1`
/// tests the indices.
template <class T>
class span {
public:
    using value_type = std::remove_const_t<T>;

    template <contiguous_device_range R>
        requires std::convertible_to<detail::view_t<R>, buffer_view<T>>
    explicit span(R&& range) // NOLINT(bugprone-forwarding-reference-overload): a span is no range
        : window_(detail::view_of(range).window()) {}

    std::size_t size() const { return window_.size; }
    bool empty() const { return size() == 0; }

    template <detail::numeric Index>
        requires(!std::floating_point<detail::scalar_t<Index>>)
    auto& operator[](const Index& index) const {
        using element = detail::traced_t<value_type>;
        detail::recorder& tape = detail::recorder::active();
        if constexpr (detail::scalar<Index>)
            if (static_cast<std::size_t>(index) >= size())
                detail::refuse("there is no element ", +index, " in a span of ", size());
        const auto at = detail::position::from_data(detail::convert<std::size_t>(index), size(), detail::indexed::span);
        const auto anywhere = window_.anywhere(detail::access::uses::unchecked);
        auto& place = tape.keep<element>();
        detail::bind_parts(
            place, tape.emit_access(detail::op::element, detail::use_as<std::size_t>(at.i), anywhere, at.check), true);
        return static_cast<std::conditional_t<std::is_const_v<T>, const element, element>&>(place);
    }

private:
    detail::memory_window<value_type> window_;
};

template <contiguous_device_range R>
span(R&&) -> span<std::conditional_t<writable_device_range<R>, detail::value_t<R>, const detail::value_t<R>>>;

} // namespace rill
