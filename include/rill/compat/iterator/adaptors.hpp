// Iterators that are made of others. They are writable wherever those are, and the host may dereference them.
#pragma once

#include <rill/compat/iterator/sources.hpp>

#include <rill/engine/map/map.hpp>
#include <rill/range/gather.hpp>
#include <rill/range/reorder.hpp>
#include <rill/range/zip.hpp>

namespace boost::compute {
namespace detail {

template <class Derived, class Base, class T = std::iter_value_t<Base>>
class iterator_adaptor : public iterator_facade<Derived, T> {
public:
    using base_type = Base;

    iterator_adaptor() = default;
    explicit iterator_adaptor(Base base) : base_(std::move(base)) {}

    const Base& base() const { return base_; }
    decltype(auto) get_buffer() const { return base_.get_buffer(); }
    size_t get_index() const { return base_.get_index(); }

protected:
    Base base_;
};

/// Rill's zip, with a `boost::tuple` for its element.
template <class Tuple, class Zip>
struct tuple_view : rill::detail::view_interface<tuple_view<Tuple, Zip>> {
    using value_type = Tuple;
    static constexpr bool writable = Zip::writable;

    Zip zip;

    size_t size() const { return zip.size(); }
    traced_t<Tuple> read(const rill::detail::position& at) const { return zip.read(at); }
    void write(const rill::detail::position& at, const auto& value) const { zip.write(at, value); }
    void write_back(const rill::detail::position& at, const auto& before, const auto& after) const {
        zip.write_back(at, before, after);
    }
};

/// The text of a zip's element. `get` takes a column straight from it.
template <class Tuple, class... Columns>
struct zipped_text {
    using result_type = Tuple;
    std::tuple<Columns...> columns;

    friend meta_kernel& operator<<(meta_kernel& k, const zipped_text& row) {
        k << "((" << k.type<Tuple>() << "){";
        std::apply([&](const auto&... each) { ((k << each << ", "), ...); }, row.columns);
        return k << "})";
    }
};

template <class... I>
boost::tuple<std::iter_value_t<I>...> values_of(const std::tuple<I...>&);

template <class Iterators>
using zipped_t = decltype(detail::values_of(std::declval<standard_tuple_t<Iterators>>()));

} // namespace detail

/// `function(x)` for each element `x`.
template <class I, class F>
class transform_iterator
    : public detail::iterator_adaptor<transform_iterator<I, F>, I, typename result_of<F(std::iter_value_t<I>)>::type> {
public:
    using unary_function = F;

    transform_iterator() = default;
    transform_iterator(I base, const F& function)
        : transform_iterator::iterator_adaptor(std::move(base)), function_(function) {}

    void advance(std::ptrdiff_t n) { std::advance(this->base_, n); }
    std::ptrdiff_t distance_from(const transform_iterator& other) const { return this->base_ - other.base_; }
    auto whole() const {
        return rill::views::transform(detail::view_from(this->base_), [function = *function_](const auto& x) {
            return rill::detail::convert<typename transform_iterator::value_type>(detail::trace(function, x));
        });
    }
    auto text_at(const auto& index) const {
        if constexpr (detail::writes_text<F>) return (*function_)(detail::element_text(this->base_, index));
        else return detail::view_text(whole(), index);
    }

private:
    rill::detail::function_box<F> function_;
};

/// `elements[indices[i]]`. An end may be made with the end of the indices, of the elements, or of both.
template <class I, class Indices>
class permutation_iterator : public detail::iterator_adaptor<permutation_iterator<I, Indices>, I> {
public:
    using index_iterator = Indices;

    permutation_iterator() = default;
    permutation_iterator(I elements, Indices indices)
        : permutation_iterator::iterator_adaptor(std::move(elements)), indices_(std::move(indices)) {}

    void advance(std::ptrdiff_t n) { moved_ += n; }
    std::ptrdiff_t distance_from(const permutation_iterator& other) const {
        const std::ptrdiff_t by_indices = indices_ - other.indices_;
        return (by_indices != 0 ? by_indices : this->base_ - other.base_) + moved_ - other.moved_;
    }
    auto whole() const {
        return rill::views::gather(detail::view_from(detail::for_indexing(this->base_)),
                                   detail::view_from(indices_ + moved_));
    }
    auto text_at(const auto& index) const {
        const auto element = detail::element_text(this->base_, detail::element_text(indices_ + moved_, index));
        return detail::printed<typename permutation_iterator::value_type>([element, *this](detail::meta_kernel& k) {
            k.check_if_assigned([*this](size_t count, detail::optional_queue queue) {
                rill::detail::require_distinct(rill::views::take(whole(), count), queue);
            });
            k << element;
        });
    }

private:
    Indices indices_;
    std::ptrdiff_t moved_ = 0;
};

/// Every `stride`th element.
template <class I>
class strided_iterator : public detail::iterator_adaptor<strided_iterator<I>, I> {
public:
    strided_iterator() = default;
    strided_iterator(I base, std::ptrdiff_t stride)
        : strided_iterator::iterator_adaptor(std::move(base)), stride_(stride) {
        if (stride <= 0) detail::refuse("the stride of a strided_iterator is ", stride, ", but must be positive");
    }

    void advance(std::ptrdiff_t n) { std::advance(this->base_, n * stride_); }
    std::ptrdiff_t distance_from(const strided_iterator& other) const { return (this->base_ - other.base_) / stride_; }
    auto whole() const { return rill::views::stride(detail::view_from(this->base_), stride_); }
    auto text_at(auto index) const {
        return detail::element_text(this->base_,
                                    detail::printed<long_>([index, stride = stride_](detail::meta_kernel& k) {
                                        k << k.constant(stride) << " * (" << index << ')';
                                    }));
    }

private:
    std::ptrdiff_t stride_ = 1;
};

/// A `boost::tuple` of elements, from a `boost::tuple` of iterators.
template <class Iterators>
class zip_iterator : public detail::iterator_facade<zip_iterator<Iterators>, detail::zipped_t<Iterators>> {
    using row = detail::zipped_t<Iterators>;

public:
    using iterator_tuple = Iterators;

    zip_iterator() = default;
    zip_iterator(const Iterators& columns) : columns_(columns) {}

    const Iterators& get_iterator_tuple() const { return columns_; }

    void advance(std::ptrdiff_t n) {
        detail::with_indices<detail::length_of<Iterators>>(
            [&](auto... i) { (std::advance(boost::get<i()>(columns_), n), ...); });
    }
    std::ptrdiff_t distance_from(const zip_iterator& other) const { return columns_.head - other.columns_.head; }
    auto whole() const {
        const auto zip = std::apply([](const auto&... each) { return rill::views::zip(detail::view_from(each)...); },
                                    detail::standard_tuple(columns_));
        return detail::tuple_view<row, std::remove_const_t<decltype(zip)>>{{}, zip};
    }
    auto text_at(const auto& index) const {
        const auto texts = [&](const auto&... each) {
            return detail::zipped_text<row, decltype(detail::element_text(each, index))...>{
                {detail::element_text(each, index)...}};
        };
        return std::apply(texts, detail::standard_tuple(columns_));
    }

private:
    Iterators columns_;
};

/// @name Factories
/// @{
template <class I, class F>
transform_iterator<I, F> make_transform_iterator(I base, F function) {
    return {std::move(base), function};
}
template <class I, class Indices>
permutation_iterator<I, Indices> make_permutation_iterator(I elements, Indices indices) {
    return {std::move(elements), std::move(indices)};
}
template <class I>
strided_iterator<I> make_strided_iterator(I base, std::ptrdiff_t stride) {
    return {std::move(base), stride};
}
template <class Iterators>
zip_iterator<Iterators> make_zip_iterator(const Iterators& columns) {
    return columns;
}
/// @}

/// The end of every `stride`th element from `first`, which may lie past `last`.
template <class I>
strided_iterator<I> make_strided_iterator_end(I first, I last, std::ptrdiff_t stride) {
    const strided_iterator<I> start(first, stride);
    return start + (last - first + stride - 1) / stride;
}

} // namespace boost::compute
