// Changes a variable for the length of a scope.
#pragma once

#include <type_traits>
#include <utility>

namespace rill::detail {

/// Gives a variable another value while it lives.
template <class T>
class scoped_value {
public:
    scoped_value(T& variable, std::type_identity_t<T> value)
        : variable_(variable), outer_(std::exchange(variable, value)) {}
    scoped_value(const scoped_value&) = delete;
    scoped_value& operator=(const scoped_value&) = delete;
    ~scoped_value() { variable_ = outer_; }

private:
    T& variable_;
    T outer_;
};

} // namespace rill::detail
