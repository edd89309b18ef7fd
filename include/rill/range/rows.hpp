// Views whose elements are rows: inner ranges, on which a device function loops or calls algorithms.
#pragma once

#include <rill/range/factories.hpp>
#include <rill/range/gather.hpp>

namespace rill {
namespace detail {

/// All elements of a view, for a function that keeps to one row of them.
template <class V, bool Writable>
class row_elements {
public:
    using value_type = typename V::value_type;
    static constexpr bool writable = Writable;

    /// `rows` is a value for `access::rows`. It is 0 if other positions may have the same row, which is then only read.
    row_elements(V all, std::uint64_t rows) : all_(std::move(all)), rows_(rows) {}

    decltype(auto) element(const traced<std::size_t>& index, node check = no_node) const {
        if constexpr (contiguous_device_range<V>)
            return reference_to<std::conditional_t<Writable, value_type, const value_type>>(
                all_.window().access_at(at(index), false), use_as<std::size_t>(index), check);
        else return read_only<value_type, Writable>(all_.read(at(index)));
    }

    void store(const traced<std::size_t>& index, const auto& value) const {
        recorder::active().require_writable(rows_ != 0);
        write_converted(all_, at(index), value);
    }

private:
    position at(const traced<std::size_t>& index) const { return {.i = index, .rows = rows_}; }

    V all_;
    std::uint64_t rows_;
};

struct row_bounds {
    traced<std::size_t> first, length;
};

/// The bounds of a row of a cut whose rows all have one length, but for a shorter last one. `grain` is for
/// `trace::row_grain`.
inline row_bounds even_row(const traced<std::size_t>& first, const traced<std::size_t>& length, std::size_t grain) {
    const node start = use_as<std::size_t>(first), count = use_as<std::size_t>(length);
    recorder::active().note_even_row(count, start, grain);
    return {unpack<std::size_t>(start), unpack<std::size_t>(count)};
}

/// A `Cut` says where the rows of `Base` lie. It has their number as `size()`, the `bounds(position)` of one, a `key()`
/// that differs from that of any other rows, and whether rows `may_overlap`. `shared_length()` is their mean length, or
/// 0 if a team would gain nothing from sharing one.
template <class Base, class Cut>
class rows_view : public view_interface<rows_view<Base, Cut>> {
    using elements = row_elements<Base, Base::writable && !may_repeat<Base> && !Cut::may_overlap>;

public:
    using value_type = inner_part<elements>;
    static constexpr bool writable = false;

    rows_view() = default;
    rows_view(Base base, Cut cut) : base_(std::move(base)), cut_(std::move(cut)) {}

    /// Asking for the length of the base throws if that is stale.
    auto length() const { return static_cast<void>(length_of(base_)), cut_.size(); }

    value_type read(const position& at) const {
        recorder::active().note_rows(cut_.shared_length());
        const auto [first, length] = cut_.bounds(at);
        return {elements(base_, at.is_own() ? rows_key(cut_.key(), at.offset, at.step) : 0), first, length};
    }

private:
    Base base_;
    Cut cut_;
};

template <class Length>
struct chunk_cut {
    static constexpr bool may_overlap = false;

    Length size() const { return divide_up(elements, length); }
    std::size_t shared_length() const { return length; }
    std::uint64_t key() const { return rows_key('c', length); }

    row_bounds bounds(const position& at) const {
        const traced<std::size_t> first = at.index() * length;
        std::size_t grain = length | 1;
        if constexpr (std::same_as<Length, std::size_t>) {
            if (elements % length == 0) return even_row(first, traced<std::size_t>(length), length);
            grain = length | elements;
        }
        return even_row(first, rill::min(value_of(elements) - first, length), grain);
    }

    Length elements = 0;
    std::size_t length = 1;
};

template <class Length>
struct slide_cut {
    static constexpr bool may_overlap = true;

    Length size() const { return minus(elements + 1, length); }

    /// Neighbouring windows read neighbouring elements, so one work-item each is best while there are many.
    std::size_t shared_length() const { return most_of(size()) < length ? length : 0; }
    std::uint64_t key() const { return rows_key('w', length); }
    row_bounds bounds(const position& at) const { return {at.index(), traced<std::size_t>(length)}; }

    Length elements = 0;
    std::size_t length = 1;
};

template <class Length, class Offsets>
struct segment_cut {
    static constexpr bool may_overlap = false;

    auto size() const { return minus(finite(length_of(offsets)), 1); }
    std::size_t shared_length() const { return longer(1, most_of(elements) / longer(most_of(size()), 1)); }

    std::uint64_t key() const {
        if constexpr (contiguous_device_range<Offsets>)
            return rows_key('o', reinterpret_cast<std::uintptr_t>(offsets.window().memory.get()),
                            offsets.window().offset);
        else return rows_key('o', reinterpret_cast<std::uintptr_t>(this));
    }

    /// Bad offsets are an error, and give an empty row.
    row_bounds bounds(const position& at) const {
        const traced<std::size_t> index = at.index(), first(offsets.read({index}));
        const traced<std::size_t> last(offsets.read({index + fixed(std::size_t{1})}));
        const node limit = use_as<std::size_t>(value_of(elements));
        const traced<bool> is_sound((first <= last) & (last <= unpack<std::size_t>(limit)));
        if_then(!is_sound, [&] { check_segment(use_as<std::size_t>(first), use_as<std::size_t>(last), limit); });
        const traced<std::size_t> length = where(is_sound, last - first, fixed(std::size_t{0}));
        const node own_first = at.is_own() ? use_as<std::size_t>(first) : no_node;
        recorder::active().note_uneven_row(use_as<std::size_t>(length), own_first,
                                           at.is_own() && at.step == 1 ? limit : no_node, most_of(elements));
        return {first, length};
    }

    Length elements = 0;
    Offsets offsets;
};

template <template <class> class Cut>
struct make_even_rows {
    template <indexed_device_range V>
    auto operator()(const V& base, std::integral auto count) const {
        const std::size_t length = checked_count(count, "the length of a row");
        if (length == 0) refuse("the length of a row of views::chunk or views::slide must not be zero");
        return rows_view(base, Cut<length_t<V>>{finite(length_of(base)), std::min(length, capacity_of(base) + 1)});
    }
};

struct make_segments {
    template <indexed_device_range V, indexed_device_range Offsets>
        requires std::integral<value_t<Offsets>>
    auto operator()(const V& base, Offsets& offsets) const {
        return rows_view(base, segment_cut<length_t<V>, view_t<Offsets>>{finite(length_of(base)), view_of(offsets)});
    }
};

} // namespace detail

namespace views {

/// `chunk(range, n)`: rows of `n` elements. The last has what is left.
inline constexpr detail::adaptor<detail::make_even_rows<detail::chunk_cut>> chunk;

/// `slide(range, n)`: a read-only row for each `n` neighbours.
inline constexpr detail::adaptor<detail::make_even_rows<detail::slide_cut>> slide;

/// `segments(range, offsets)`: a row between each two neighbouring offsets. It is an error if those do not ascend
/// within the range.
inline constexpr detail::adaptor<detail::make_segments> segments;

} // namespace views
} // namespace rill
