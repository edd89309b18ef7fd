#pragma once

#include <rill/range/buffer_view.hpp>
#include <rill/range/inner.hpp>

namespace rill {

/// Random access to device memory from inside a lambda, which captures the span. `s[i]` is a reference: it reads
/// anywhere, and in `for_each` it can be assigned to and passed to the atomic functions. An index
/// outside it touches nothing, and is an error at the next wait. It has `subspan(offset, count)`, and serves a
/// range-based `for` and the algorithms that nest.
template <class T>
class span : public detail::inner_interface<span<T>> {
public:
    using value_type = std::remove_const_t<T>;
    static constexpr bool writable = !std::is_const_v<T>;

    template <contiguous_device_range R>
        requires std::convertible_to<detail::view_t<R>, buffer_view<T>>
    explicit span(R&& range) // NOLINT(bugprone-forwarding-reference-overload): a span is no range
        : window_(detail::view_of(range).window()) {}

    std::size_t size() const { return window_.size; }

    template <detail::index_number Index>
    auto& operator[](const Index& index) const {
        if constexpr (detail::plain_number<Index>)
            if (static_cast<std::size_t>(index) >= size())
                detail::refuse("there is no element ", +index, " in a span of ", size());
        const detail::node at = detail::use_as<std::size_t>(index);
        return place(at, is_checked_ ? detail::check_index(at, size(), detail::fault::span_index) : detail::no_node);
    }

    // The protocol of inner ranges, which programs have no need of.
    auto& element(const traced<std::size_t>& index, detail::node check = detail::no_node) const {
        return place(detail::use_as<std::size_t>(index), check);
    }

    void store(const traced<std::size_t>& index, const auto& value) const {
        element(index) = detail::convert<value_type>(value);
    }

private:
    template <class U>
    friend span<U> unchecked(span<U>);

    auto& place(detail::node index, detail::node check) const {
        return detail::reference_to<T>(reached_by(index), index, check);
    }

    detail::access reached_by(detail::node index) const {
        const auto [low, high] = detail::recorder::active().interval_of(index);
        const auto element = [&](detail::int128 at) {
            return static_cast<std::int64_t>(window_.offset + std::min<detail::int128>(at, size()));
        };
        detail::access used = window_.anywhere(detail::access::uses::spanned);
        used.reach = {element(low), element(high + 1)};
        return used;
    }

    detail::memory_window<value_type> window_;
    bool is_checked_ = true;
};

template <contiguous_device_range R>
span(R&&) -> span<std::conditional_t<writable_device_range<R>, detail::value_t<R>, const detail::value_t<R>>>;

/// The same span without the test of traced indices, which must then all be in range.
template <class T>
span<T> unchecked(span<T> elements) {
    elements.is_checked_ = false;
    return elements;
}

} // namespace rill
