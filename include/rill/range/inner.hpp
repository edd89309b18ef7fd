// Ranges inside a device function: parts of a span, and views of those.
#pragma once

#include <rill/range/view.hpp>
#include <rill/trace/loop.hpp>

namespace rill::detail {

template <class I>
concept index_number = numeric<I> && std::integral<decltype(+plain_t<I>{})>;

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

    /// An index outside the range is an error.
    template <index_number Index>
    auto operator[](const Index& index) const {
        const traced<std::size_t> at(index), size(self().size());
        const traced<bool> is_inside = checked(at < size, fault::span_index, at, size);
        using type = typename Range::value_type;
        return in_block<type>({}, [&] { return is_inside ? convert<type>(self().element(at)) : blank<type>(); });
    }

    /// `count` elements from `offset`. If they do not all exist, that is an error, and the part is empty.
    template <index_number Offset, index_number Count>
    auto subspan(const Offset& offset, const Count& count) const {
        const traced<std::size_t> first(offset), length(count), size(self().size());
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

protected:
    static traced<bool> checked(const traced<bool>& holds, fault kind, const traced<std::size_t>& value,
                                const traced<std::size_t>& limit) {
        const node test = use_as<bool>(holds), noted = use_as<std::size_t>(value);
        return unpack<bool>(recorder::active().emit_check(test, kind, noted, use_as<std::size_t>(limit)));
    }

private:
    const Range& self() const { return static_cast<const Range&>(*this); }
};

template <class Whole>
class inner_part : public inner_interface<inner_part<Whole>> {
public:
    using value_type = typename Whole::value_type;

    inner_part(const Whole& whole, const traced<std::size_t>& first, const traced<std::size_t>& size)
        : whole_(whole), first_(first), size_(size) {}

    traced<std::size_t> size() const { return size_; }

    /// It has the same type, so a loop can shrink a window.
    inner_part part(const traced<std::size_t>& first, const traced<std::size_t>& count) const {
        return {whole_, first_ + first, count};
    }

    template <class... Check>
    decltype(auto) element(const traced<std::size_t>& index, const Check&... check) const {
        return whole_.element(first_ + index, check...);
    }

    /// A part of a span gives a reference, as the span does.
    template <index_number Index>
    decltype(auto) operator[](const Index& index) const {
        const traced<std::size_t> k(index);
        if constexpr (std::is_reference_v<decltype(element(k))>)
            return element(k, use_as<bool>(this->checked(k < size_, fault::span_index, k, size_)));
        else return inner_interface<inner_part>::operator[](k);
    }

private:
    Whole whole_;
    traced<std::size_t> first_, size_;
};

template <class Base, class F>
class inner_transform : public inner_interface<inner_transform<Base, F>> {
public:
    using value_type = result_t<F, typename Base::value_type>;

    inner_transform(const Base& base, const F& function) : base_(base), function_(function) {}

    auto size() const { return base_.size(); }

    auto element(const traced<std::size_t>& index) const {
        return detail::invoke(function_, convert<typename Base::value_type>(base_.element(index)));
    }

private:
    Base base_;
    F function_;
};

template <class... Bases>
class inner_zip : public inner_interface<inner_zip<Bases...>> {
public:
    using value_type = std::tuple<typename Bases::value_type...>;

    explicit inner_zip(const Bases&... bases) : bases_(bases...) {}

    auto size() const {
        return std::apply([](const auto&... base) { return least(base.size()...); }, bases_);
    }

    /// It is const, since a change to it would not reach the ranges.
    std::add_const_t<traced_t<value_type>> element(const traced<std::size_t>& index) const {
        return std::apply([&](const auto&... base) { return traced_t<value_type>{base.element(index)...}; }, bases_);
    }

private:
    static auto least(const auto& first, const auto&... rest) {
        if constexpr (sizeof...(rest) == 0) return first;
        else return rill::min(first, least(rest...));
    }

    std::tuple<Bases...> bases_;
};

} // namespace rill::detail
