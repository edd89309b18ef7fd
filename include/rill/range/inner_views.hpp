// The views of inner ranges.
#pragma once

#include <rill/range/inner.hpp>

namespace rill::detail {

template <class Base, class F>
class inner_transform : public inner_interface<inner_transform<Base, F>> {
public:
    using value_type = result_t<F, typename Base::value_type>;

    inner_transform(const Base& base, const F& function) : base_(base), function_(function) {}

    auto size() const { return base_.size(); }

    decltype(auto) element(const traced<std::size_t>& index) const {
        return read_only<value_type>(
            detail::invoke(function_, convert<typename Base::value_type>(base_.element(index))));
    }

private:
    Base base_;
    F function_;
};

template <class... Bases>
class inner_zip : public inner_interface<inner_zip<Bases...>> {
public:
    using value_type = std::tuple<typename Bases::value_type...>;
    static constexpr bool writable = (Bases::writable && ...);

    explicit inner_zip(const Bases&... bases) : bases_(bases...) {}

    auto size() const {
        return std::apply([](const auto&... base) { return least(base.size()...); }, bases_);
    }

    /// A tuple of references, and of const values where a range has none.
    auto element(const traced<std::size_t>& index) const {
        return std::apply(
            [&](const auto&... base) { return std::tuple<decltype(base.element(index))...>{base.element(index)...}; },
            bases_);
    }

    void store(const traced<std::size_t>& index, const auto& value) const {
        const auto columns = convert<value_type>(value);
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            (std::get<I>(bases_).store(index, std::get<I>(columns)), ...);
        }(std::index_sequence_for<Bases...>{});
    }

private:
    static auto least(const auto& first, const auto&... rest) {
        if constexpr (sizeof...(rest) == 0) return first;
        else return rill::min(first, least(rest...));
    }

    std::tuple<Bases...> bases_;
};

/// Elements `first`, `first + stride`, ... of `Base`. A negative stride is given as its unsigned value, and wraps
/// around.
template <class Base>
class inner_strided : public inner_interface<inner_strided<Base>> {
public:
    using value_type = typename Base::value_type;
    static constexpr bool writable = Base::writable;

    inner_strided(const Base& base, const traced<std::size_t>& first, const traced<std::size_t>& stride,
                  const traced<std::size_t>& size)
        : base_(base), first_(first), stride_(stride), size_(size) {}

    traced<std::size_t> size() const { return size_; }

    template <class... Check>
    decltype(auto) element(const traced<std::size_t>& index, const Check&... check) const {
        return base_.element(first_ + index * stride_, check...);
    }

    void store(const traced<std::size_t>& index, const auto& value) const {
        base_.store(first_ + index * stride_, value);
    }

private:
    Base base_;
    traced<std::size_t> first_, stride_, size_;
};

template <class T>
class inner_iota : public inner_interface<inner_iota<T>> {
public:
    using value_type = T;

    inner_iota(const traced<T>& first, const traced<std::size_t>& size) : first_(first), size_(size) {}

    traced<std::size_t> size() const { return size_; }
    decltype(auto) element(const traced<std::size_t>& index) const { return read_only<T>(first_ + traced<T>(index)); }

private:
    traced<T> first_;
    traced<std::size_t> size_;
};

/// The lesser of `count` and the size of `range`. A negative count is an error.
template <index_number Count>
traced<std::size_t> count_within(const inner_range auto& range, const Count& count) {
    require(!is_negative(count), "the count of views::take or views::drop is negative");
    return rill::min(traced<std::size_t>(range.size()), traced<std::size_t>(count));
}

} // namespace rill::detail
