#pragma once

#include <rill/container/vector.hpp>
#include <rill/stream/shaped_view.hpp>

namespace rill {
namespace detail {
struct stream_storage;
}

/// An array of 1 to 4 dimensions in device memory. It is a contiguous range of its elements in row-major order, which
/// every algorithm accepts.
///
/// It owns its elements as a `vector` does: a copy has its own, and contexts and queues are treated alike.
template <detail::storable T, std::size_t Rank = 1>
class stream {
public:
    using value_type = T;
    using shape_type = rill::shape<Rank>;
    using iterator = typename vector<T>::iterator;
    using const_iterator = typename vector<T>::const_iterator;

    /// All extents are zero. It touches no device.
    stream() = default;

    /// Value-initialised elements.
    explicit stream(const shape_type& extents, detail::optional_queue queue = {})
        : memory_(extents.size(), queue), shape_(extents) {}

    /// The same for one extent in braces, which could otherwise also mean a stream to be copied.
    template <std::integral Extent>
        requires(Rank == 1)
    explicit stream(const Extent (&extent)[1], detail::optional_queue queue = {})
        : stream(shape_type(extent[0]), queue) {}

    /// From exactly as many host elements, in row-major order.
    template <detail::host_range R = std::initializer_list<T>>
    stream(const shape_type& extents, R&& elements, detail::optional_queue queue = {}) : stream(extents, queue) {
        copy_from(elements, queue);
    }

    /// A copy of a window or another shaped range of this rank, in the context that its data lives in.
    template <shaped_range R>
        requires(!std::same_as<std::remove_cvref_t<R>, stream> && detail::rank_of<R> == Rank)
    explicit stream(R&& elements, detail::optional_queue queue = {}) // NOLINT(bugprone-forwarding-reference-overload)
        : memory_(detail::view_of(elements), queue), shape_(elements.shape()) {}

    stream(const stream& other) : shape_(other.shape_) {
        if (other.as_view().window().memory) memory_ = vector<T>(other.as_view());
    }

    stream(stream&& other) noexcept { swap(other); }

    /// As for a `vector`, it keeps its memory if that is enough.
    stream& operator=(const stream& other) {
        if (this == &other) return *this;
        detail::internals::assign(memory_, other.as_view());
        shape_ = other.shape_;
        return *this;
    }

    stream& operator=(stream&& other) noexcept {
        if (this == &other) return *this;
        memory_ = std::move(other.memory_);
        shape_ = std::exchange(other.shape_, {});
        return *this;
    }

    ~stream() = default;

    void swap(stream& other) noexcept {
        memory_.swap(other.memory_);
        std::swap(shape_, other.shape_);
    }
    friend void swap(stream& a, stream& b) noexcept { a.swap(b); }

    const shape_type& shape() const noexcept { return shape_; }
    std::size_t size() const noexcept { return shape_.size(); }
    bool empty() const noexcept { return size() == 0; }

    iterator begin() { return as_view().begin(); }
    iterator end() { return as_view().end(); }
    const_iterator begin() const { return as_view().begin(); }
    const_iterator end() const { return as_view().end(); }

    /// The window from the corner `low` up to, but without, the corner `high`. It is a view that shares this stream's
    /// memory, counts its positions from its own corner, and has the members that `streams::reshape` gives.
    auto domain(const shape_type& low, const shape_type& high) { return detail::shaped(*this).domain(low, high); }
    auto domain(const shape_type& low, const shape_type& high) const { return detail::shaped(*this).domain(low, high); }

    /// Reads a host range of exactly this size, in row-major order. It returns when the host may reuse its elements.
    template <detail::host_range R>
    void copy_from(R&& host, detail::optional_queue queue = {}) {
        detail::shaped(*this).copy_from(host, queue);
    }

    /// Fills a host range of exactly this size, in row-major order.
    template <detail::host_range R>
    void copy_to(R&& host, detail::optional_queue queue = {}) const {
        detail::shaped(*this).copy_to(host, queue);
    }

    /// Prints a line for each run of the last dimension. The format and the width of `out` apply to every number.
    friend std::ostream& operator<<(std::ostream& out, const stream& shown) {
        return detail::print_rows(out, shown.as_view(), shown.shape_[Rank - 1]);
    }

private:
    friend detail::internals;
    friend detail::stream_storage;

    buffer_view<T> as_view() { return detail::slice(detail::view_of(memory_), 0, size()); }
    buffer_view<const T> as_view() const { return detail::slice(detail::view_of(memory_), 0, size()); }

    vector<T> memory_; ///< may be longer, after the stream was sized to fit
    shape_type shape_;
};

template <shaped_range R, class... Queue>
    requires(detail::queue_like<Queue> && ...)
stream(R&&, const Queue&...) -> stream<detail::value_t<R>, detail::rank_of<R>>;

namespace detail {

/// For the operations that size a stream to fit, and use its memory again if that is enough.
struct stream_storage {
    template <class T, std::size_t Rank>
    static buffer_view<T> all_of(stream<T, Rank>& owner) {
        return view_of(owner.memory_);
    }

    /// The elements are unspecified afterwards.
    template <class T, std::size_t Rank>
    static void reshape(stream<T, Rank>& owner, const shape<Rank>& wanted, optional_queue queue) {
        if (wanted.size() > owner.memory_.size()) replace(owner, stream<T, Rank>(wanted, queue));
        owner.shape_ = wanted;
    }

    /// Gives `owner` the elements of `fresh`. Its old memory stays valid until the call ends, since windows of it may
    /// be inputs of that call.
    template <class T, std::size_t Rank>
    static void replace(stream<T, Rank>& owner, stream<T, Rank> fresh) {
        const auto old = std::make_shared<stream<T, Rank>>(std::move(fresh));
        owner.swap(*old);
        call_scope::current().hold_for(old.get(), {nullptr, [old](void*) { *old = stream<T, Rank>(); }});
    }
};

} // namespace detail
} // namespace rill
