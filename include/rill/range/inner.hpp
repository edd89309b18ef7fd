// Ranges inside a device function: parts of a span, and views of those.
#pragma once

#include <rill/range/view.hpp>
#include <rill/trace/loop.hpp>

namespace rill::detail {

template <class I>
concept index_number = numeric<I> && std::integral<decltype(+plain_t<I>{})>;

/// The element at `index` of an access, as a reference. If there is a `check` and that fails, no memory is touched.
template <class T>
auto& reference_to(const access& used, node index, node check) {
    using type = traced_t<std::remove_const_t<T>>;
    recorder& tape = recorder::active();
    const scoped_value zeros(this_thread().structs_take_defaults, false);
    auto& found = tape.keep<type>();
    bind_parts(found, tape.emit_access(op::element, index, used, check), true);
    return static_cast<std::conditional_t<std::is_const_v<T>, const type, type>&>(found);
}

/// An element that is computed, as a const value, since a change to it would reach no range. A structured binding drops
/// the const. So if it is a tuple of a writable range, which `std::views::zip` would change, a change is refused when
/// it is traced.
template <class T, bool IsOfWritable = false>
std::add_const_t<traced_t<T>> read_only(const auto& value) {
    traced_t<T> made = convert<T>(value);
    if constexpr (IsOfWritable && is_tuple<T>)
        for_each_symbol(made, [](symbol& each) { each.mark_column(), each.lose_column(); });
    return made;
}

/// Emits a check, which notes a fault of this `kind` unless `holds`. It gives whether this and all earlier checks
/// passed.
inline traced<bool> checked(const traced<bool>& holds, fault kind, const traced<std::size_t>& value,
                            const traced<std::size_t>& limit) {
    const node test = use_as<bool>(holds), noted = use_as<std::size_t>(value);
    return unpack<bool>(recorder::active().emit_check(test, kind, noted, use_as<std::size_t>(limit)));
}

template <class Whole>
class inner_part;

/// Gives an inner range its loop, its checked indices and its parts.
template <class Range>
class inner_interface : public inner_base {
public:
    /// For a range-based `for`, which stays a loop on the device.
    auto begin() const {
        const auto read = [this](const traced<std::size_t>& i) -> decltype(auto) { return self().element(i); };
        return loop_iterator<traced<std::size_t>, decltype(read)>({}, traced<std::size_t>(self().size()), read);
    }

    static std::default_sentinel_t end() { return {}; }

    auto empty() const { return self().size() == 0U; }

    /// An index outside the range is an error. Where the elements lie in a span or a vector, it gives a reference.
    template <index_number Index>
    decltype(auto) operator[](const Index& index) const {
        const auto at = convert<std::size_t>(index), size = convert<std::size_t>(self().size());
        const traced<bool> is_inside = checked(at < size, fault::span_index, at, size);
        if constexpr (std::is_reference_v<decltype(self().element(at))>) {
            return self().element(at, use_as<bool>(is_inside));
        } else {
            using type = typename Range::value_type;
            return read_only<type, Range::writable>(
                in_block<type>({}, [&] { return is_inside ? convert<type>(self().element(at)) : blank<type>(); }));
        }
    }

    decltype(auto) front() const { return self()[traced<std::size_t>()]; }
    decltype(auto) back() const { return self()[traced<std::size_t>(self().size()) - fixed(std::size_t{1})]; }

    /// `count` elements from `offset`. If they do not all exist, that is an error, and the part is empty.
    template <index_number Offset, index_number Count>
    auto subspan(const Offset& offset, const Count& count) const {
        const auto first = convert<std::size_t>(offset), length = convert<std::size_t>(count);
        const traced<std::size_t> size(self().size());
        const auto reach = where(first <= size, where(length <= size, first + length, length), first);
        const traced<bool> fits = checked(reach <= size, fault::subspan, reach, size);
        return self().part(first, where(fits, length, fixed(std::size_t{0})));
    }

    /// All from `offset` on.
    template <index_number Offset>
    auto subspan(const Offset& offset) const {
        return subspan(offset, self().size() - traced<std::size_t>(offset));
    }

    inner_part<Range> part(const traced<std::size_t>& first, const traced<std::size_t>& count) const {
        return {self(), first, count};
    }

private:
    const Range& self() const { return static_cast<const Range&>(*this); }
};

template <class Whole>
class inner_part : public inner_interface<inner_part<Whole>> {
public:
    using value_type = typename Whole::value_type;
    static constexpr bool writable = Whole::writable;

    inner_part(const Whole& whole, const traced<std::size_t>& first, const traced<std::size_t>& size)
        : whole_(whole), first_(first), size_(size) {}

    traced<std::size_t> size() const { return size_; }

    /// A part of a part has the same type, so a loop can assign it to shrink a window.
    inner_part part(const traced<std::size_t>& first, const traced<std::size_t>& count) const {
        return {whole_, first_ + first, count};
    }

    template <class... Check>
    decltype(auto) element(const traced<std::size_t>& index, const Check&... check) const {
        return whole_.element(first_ + index, check...);
    }

    void store(const traced<std::size_t>& index, const auto& value) const { whole_.store(first_ + index, value); }

private:
    Whole whole_;
    traced<std::size_t> first_, size_;
};

/// A row is the element of a view, but no value: it stands for itself, and has no numbers that could be stored.
template <inner_range R>
struct layout<R> {
    using traced_type = R;
    static constexpr auto kind = device_type::kinds::record;

    static void apply(auto&, const auto& function) { function(); }

    static void describe(device_type&) {
        static_assert(never<R>, "rill: a row or span cannot be stored or returned. Make a value of it in a function, "
                                "as rill::reduce(row) does");
    }
};

} // namespace rill::detail
