// `std::complex` on the device.
#pragma once

#include <rill/codegen/math.hpp>

#include <complex>

namespace rill {
namespace detail {

/// Stands for a `std::complex<T>`. Sums and products have the host's bits, except that a product does not recover
/// infinities from NaNs; the rest agrees to rounding. Its functions are found unqualified, as in `abs(z)`.
template <class T>
class traced_complex {
public:
    using rill_host_type = std::complex<T>;
    using value_type = traced<T>;

    traced_complex() = default;
    traced_complex(const traced<T>& real, const traced<T>& imag = {}) : real_(real), imag_(imag) {}
    traced_complex(T real) : real_(real) {}
    traced_complex(const std::complex<T>& host) : real_(host.real()), imag_(host.imag()) {}

    template <class U>
    explicit traced_complex(const traced_complex<U>& other) : real_(other.real()), imag_(other.imag()) {}
    template <class U>
    explicit traced_complex(const std::complex<U>& host) : real_(host.real()), imag_(host.imag()) {}

    traced<T> real() const { return real_; }
    traced<T> imag() const { return imag_; }
    void real(const traced<T>& value) { real_ = value; }
    void imag(const traced<T>& value) { imag_ = value; }

    using self = traced_complex;

    friend self operator+(const self& z) { return z; }
    friend self operator-(const self& z) { return {-z.real_, -z.imag_}; }
    friend self operator+(const self& z, const self& w) { return {z.real_ + w.real_, z.imag_ + w.imag_}; }
    friend self operator-(const self& z, const self& w) { return {z.real_ - w.real_, z.imag_ - w.imag_}; }

    friend self operator*(const self& z, const self& w) {
        return {z.real_ * w.real_ - z.imag_ * w.imag_, z.real_ * w.imag_ + z.imag_ * w.real_};
    }

    /// Smith's method, which does not overflow where the quotient would not.
    friend self operator/(const self& z, const self& w) {
        const auto flat = math::fabs(w.real_) >= math::fabs(w.imag_);
        const auto large = where(flat, w.real_, w.imag_), small = where(flat, w.imag_, w.real_);
        const auto a = where(flat, z.real_, z.imag_), b = where(flat, z.imag_, z.real_);
        const auto ratio = small / large, scale = large + small * ratio;
        return {(a + b * ratio) / scale, where(flat, b - a * ratio, a * ratio - b) / scale};
    }

    // A real operand has no imaginary zero, which would change the sign of the other one's.
    template <any_scalar Real>
    friend self operator+(const self& z, const Real& x) {
        return {z.real_ + traced<T>(x), z.imag_};
    }
    template <any_scalar Real>
    friend self operator+(const Real& x, const self& z) {
        return z + x;
    }
    template <any_scalar Real>
    friend self operator-(const self& z, const Real& x) {
        return {z.real_ - traced<T>(x), z.imag_};
    }
    template <any_scalar Real>
    friend self operator-(const Real& x, const self& z) {
        return -z + x;
    }
    template <any_scalar Real>
    friend self operator*(const self& z, const Real& factor) {
        return {z.real_ * traced<T>(factor), z.imag_ * traced<T>(factor)};
    }
    template <any_scalar Real>
    friend self operator*(const Real& factor, const self& z) {
        return z * factor;
    }
    template <any_scalar Real>
    friend self operator/(const self& z, const Real& divisor) {
        return {z.real_ / traced<T>(divisor), z.imag_ / traced<T>(divisor)};
    }

    self& operator+=(const auto& other) { return *this = *this + other; }
    self& operator-=(const auto& other) { return *this = *this - other; }
    self& operator*=(const auto& other) { return *this = *this * other; }
    self& operator/=(const auto& other) { return *this = *this / other; }

    friend traced<bool> operator==(const self& z, const self& w) {
        return traced<bool>((z.real_ == w.real_) & (z.imag_ == w.imag_));
    }
    friend traced<bool> operator!=(const self& z, const self& w) { return !(z == w); }

    friend traced<T> real(const self& z) { return z.real_; }
    friend traced<T> imag(const self& z) { return z.imag_; }
    friend traced<T> norm(const self& z) { return z.real_ * z.real_ + z.imag_ * z.imag_; }
    friend traced<T> abs(const self& z) { return math::hypot(z.real_, z.imag_); }
    friend traced<T> arg(const self& z) { return math::atan2(z.imag_, z.real_); }
    friend self conj(const self& z) { return {z.real_, -z.imag_}; }
    friend self exp(const self& z) { return self(math::cos(z.imag_), math::sin(z.imag_)) * math::exp(z.real_); }
    friend self log(const self& z) { return {math::log(abs(z)), arg(z)}; }

private:
    friend layout<std::complex<T>>;
    traced<T> real_, imag_;
};

template <std::floating_point T>
struct layout<std::complex<T>> {
    using traced_type = traced_complex<T>;
    static constexpr auto kind = device_type::kinds::record;

    static void describe(device_type& type) {
        type.name = "complex";
        type.members = {{type_of<T>(), 0, "real"}, {type_of<T>(), sizeof(T), "imag"}};
    }

    template <class Value>
    static void apply(Value& value, const auto& function) {
        if constexpr (any_traced<Value>) {
            function(value.real_, value.imag_);
        } else {
            auto* parts = reinterpret_cast<std::conditional_t<std::is_const_v<Value>, const T, T>*>(&value);
            function(parts[0], parts[1]);
        }
    }
};

} // namespace detail

// A traced real with a complex number from the host.
#define RILL_DETAIL_MIXED(symbol)                                                                                      \
    template <std::floating_point T>                                                                                   \
    detail::traced_complex<T> operator symbol(const traced<T>& x, const std::complex<T>& z) {                          \
        return x symbol detail::traced_complex<T>(z);                                                                  \
    }                                                                                                                  \
    template <std::floating_point T>                                                                                   \
    detail::traced_complex<T> operator symbol(const std::complex<T>& z, const traced<T>& x) {                          \
        return detail::traced_complex<T>(z) symbol x;                                                                  \
    }
RILL_DETAIL_MIXED(+)
RILL_DETAIL_MIXED(-)
RILL_DETAIL_MIXED(*)
RILL_DETAIL_MIXED(/)
#undef RILL_DETAIL_MIXED

} // namespace rill
