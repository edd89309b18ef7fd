#pragma once

#include <rill/container/vector.hpp>

namespace rill {

/// `N` elements in device memory. It lives in a context, and orders its work, as a `vector` does.
///
/// As with `std::array`, its iterators stay valid for as long as it lives: assigning, moving and swapping copy
/// elements.
template <detail::storable T, std::size_t N>
class array : public detail::buffer_container<T> {
    using base = detail::buffer_container<T>;

public:
    /// The number of elements.
    static constexpr std::size_t static_size = N;

    /// @name Value-initialised elements
    /// @{
    array() : base(vector<T>(N)) {}
    explicit array(detail::optional_queue queue) : base(vector<T>(N, queue)) {}
    explicit array(const context& home) : base(vector<T>(N, home)) {}
    /// @}

    /// The first elements, of which there may be at most `N`. The rest are value-initialised.
    array(std::initializer_list<T> elements, detail::optional_queue queue = {}) : array(queue) {
        if (elements.size() > N) detail::refuse("an array of ", N, " elements cannot hold ", elements.size());
        rill::copy(elements, this->begin(), queue);
    }

    /// @name A copy of the host's elements
    /// @{
    explicit array(const std::array<T, N>& elements, detail::optional_queue queue = {})
        : base(vector<T>(elements, queue)) {}
    array(const std::array<T, N>& elements, const context& home) : array(elements, system::default_queue(home)) {}
    /// @}

    /// A copy in `other`'s context.
    array(const array& other, detail::optional_queue queue = {}) : base(vector<T>(other, queue)) {}

    /// Both must live in one context.
    array& operator=(const array& other) {
        if (this != &other) rill::copy(other, this->begin());
        return *this;
    }

    ~array() = default;

    /// @name Always `N`
    /// @{
    static constexpr std::size_t size() noexcept { return N; }
    static constexpr std::size_t max_size() noexcept { return N; }
    /// @}

    /// Sets every element to `value`.
    void fill(const T& value, detail::optional_queue queue = {}) { detail::replicate(value, this->as_view(), queue); }

    /// @name Exchange the elements of two arrays of one context
    /// @{
    void swap(array& other, detail::optional_queue queue = {}) {
        const detail::target on = this->where(queue);
        const auto own = detail::scratch_copy(this->as_view(), on);
        rill::copy(other, this->begin(), on.queue());
        rill::copy(own, other.begin(), on.queue());
    }

    friend void swap(array& a, array& b) { a.swap(b); }
    /// @}
};

} // namespace rill
