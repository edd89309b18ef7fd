#pragma once

#include <rill/compat/algorithm/fold.hpp>
#include <rill/compat/algorithm/map.hpp>
#include <rill/compat/algorithm/same.hpp>
#include <rill/compat/container/vector.hpp>

#include <valarray>

namespace boost::compute {

/// As `std::valarray`, except that comparisons give `char`. Each operator is one kernel on the default queue of the
/// array's context.
template <class T>
class valarray {
public:
    using value_type = T;

    /// @name A size alone leaves the elements without values
    /// @{
    explicit valarray(const context& owner = system::default_context()) : elements_(owner) {}
    explicit valarray(size_t size, const context& owner = system::default_context()) : elements_(size, owner) {}
    valarray(const T& value, size_t size, const context& owner = system::default_context()) : elements_(owner) {
        resize(size, value);
    }
    valarray(const T* values, size_t size, const context& owner = system::default_context()) : elements_(size, owner) {
        elements_.assign(values, values + size);
    }
    valarray(const std::valarray<T>& values, const context& owner = system::default_context())
        : valarray(std::begin(values), values.size(), owner) {}
    /// @}

    /// @name As for a `std::valarray`
    /// @{
    size_t size() const { return elements_.size(); }
    void resize(size_t size, const T& value = T()) { elements_.assign(size, value); }
    detail::buffer_value<T> operator[](size_t index) const { return elements_[index]; }
    T min() const { return elements_.at(compute::min_element(elements_.begin(), elements_.end()).get_index()); }
    T max() const { return elements_.at(compute::max_element(elements_.begin(), elements_.end()).get_index()); }
    T sum() const { return rill::reduce(elements_); }
    valarray apply(const auto& function) const { return mapped<T>(function); }
    valarray operator+() const { return *this; }
    valarray operator-() const { return apply(-lambda::_1); }
    valarray operator~() const { return apply(~lambda::_1); }
    valarray<char> operator!() const { return mapped<char>(!lambda::_1); }
    /// @}

    const buffer& get_buffer() const { return elements_.get_buffer(); }

#define RILL_DETAIL_OPERATOR(symbol, result)                                                                           \
    friend valarray<result> operator symbol(const valarray& a, const valarray& b) {                                    \
        return a.template mapped<result>(lambda::_1 symbol lambda::_2, b);                                             \
    }                                                                                                                  \
    friend valarray<result> operator symbol(const valarray& a, const T& b) {                                           \
        return a.template mapped<result>(lambda::_1 symbol b);                                                         \
    }                                                                                                                  \
    friend valarray<result> operator symbol(const T& a, const valarray& b) {                                           \
        return b.template mapped<result>(a symbol lambda::_1);                                                         \
    }
#define RILL_DETAIL_ARITHMETIC(symbol, ...)                                                                            \
    RILL_DETAIL_OPERATOR(symbol, T)                                                                                    \
    valarray& operator symbol##=(const valarray& other) { return write(*this, lambda::_1 symbol lambda::_2, other); }  \
    valarray& operator symbol##=(const T& value) { return write(*this, lambda::_1 symbol value); }
#define RILL_DETAIL_COMPARISON(symbol, ...) RILL_DETAIL_OPERATOR(symbol, char)
    RILL_DETAIL_EACH_ARITHMETIC(RILL_DETAIL_ARITHMETIC)
    RILL_DETAIL_EACH_COMPARISON(RILL_DETAIL_COMPARISON)
#undef RILL_DETAIL_COMPARISON
#undef RILL_DETAIL_ARITHMETIC
#undef RILL_DETAIL_OPERATOR

private:
    template <class>
    friend class valarray;

    template <class Result>
    valarray<Result>& write(valarray<Result>& out, const auto& function, const auto&... others) const {
        if (((others.size() != size()) || ...))
            detail::refuse("the valarrays have ", size(), " and ", others.size()..., " elements");
        compute::transform(elements_.begin(), elements_.end(), others.elements_.begin()..., out.elements_.begin(),
                           function);
        return out;
    }

    template <class Result>
    valarray<Result> mapped(const auto& function, const auto&... others) const {
        valarray<Result> out(size(), elements_.get_allocator().get_context());
        write(out, function, others...);
        return out;
    }

    vector<T> elements_;
};

} // namespace boost::compute
