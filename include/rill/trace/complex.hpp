// `std::complex` on the device.
#pragma once

#include <rill/trace/hand_written.hpp>
#include <rill/trace/math.hpp>

#include <complex>

namespace rill {
namespace detail {

// Both follow Annex G of C: an operand with an infinite part is infinite, whatever its other part is.
inline constexpr std::string_view complex_product_text = R"(
RILL_INLINE $_0 $_boxed(const $_0 x, const bool is_infinite) {
    return is_infinite ? copysign(($_0)isinf(x), x) : isnan(x) ? copysign(($_0)0, x) : x;
}
RILL_INLINE $_result $($_0 a, $_0 b, $_0 c, $_0 d) {
    $_result z = {a * c - b * d, a * d + b * c};
    if (!(isnan(z.real) & isnan(z.imag))) return z;
    const bool left = isinf(a) | isinf(b), right = isinf(c) | isinf(d);
    if (!(left | right | isinf(a * c) | isinf(b * d) | isinf(a * d) | isinf(b * c))) return z;
    a = $_boxed(a, left), b = $_boxed(b, left), c = $_boxed(c, right), d = $_boxed(d, right);
    z.real = INFINITY * (a * c - b * d), z.imag = INFINITY * (a * d + b * c);
    return z;
}
)";

/// Smith's method, with the scaling of Baudin and Smith (arXiv 1210.4539), so that nothing overflows or underflows
/// where the quotient does not. It scales operands above `huge` or below `tiny`, the second by `lift`.
inline constexpr std::string_view complex_quotient_text = R"(
RILL_INLINE $_0 $_unit(const $_0 x) { return copysign(($_0)isinf(x), x); }
RILL_INLINE $_0 $_part(const $_0 a, const $_0 b, const $_0 c, const $_0 d, const $_0 ratio) {
    return (a + (ratio != 0 ? b * ratio : d * (b / c))) / (c + d * ratio);
}
RILL_INLINE $_result $($_0 a, $_0 b, $_0 c, $_0 d, const $_0 huge, const $_0 tiny, const $_0 lift) {
    const $_0 top = fmax(fabs(a), fabs(b)), bottom = fmax(fabs(c), fabs(d));
    const $_0 up = top > huge ? 0.5f : top < tiny ? lift : 1, down = bottom > huge ? 0.5f : bottom < tiny ? lift : 1;
    a *= up, b *= up, c *= down, d *= down;
    const bool flat = fabs(c) >= fabs(d);
    const $_0 x = flat ? a : b, y = flat ? b : -a, large = flat ? c : d, small = flat ? d : -c, ratio = small / large;
    $_result z = {$_part(x, y, large, small, ratio) * (down / up), $_part(y, -x, large, small, ratio) * (down / up)};
    if (!(isnan(z.real) & isnan(z.imag))) return z;
    if (c == 0 && d == 0) {
        z.real = copysign(($_0)INFINITY, c) * a, z.imag = copysign(($_0)INFINITY, c) * b;
    } else if (isinf(top) && isfinite(c) && isfinite(d)) {
        z.real = INFINITY * ($_unit(a) * c + $_unit(b) * d), z.imag = INFINITY * ($_unit(b) * c - $_unit(a) * d);
    } else if (isinf(bottom) && isfinite(a) && isfinite(b)) {
        z.real = 0 * (a * $_unit(c) + b * $_unit(d)), z.imag = 0 * (b * $_unit(c) - a * $_unit(d));
    }
    return z;
}
)";

/// Stands for a `std::complex<T>`. Sums and products have the host's bits, and the rest agrees to rounding. Its
/// functions are found unqualified, as in `abs(z)`.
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
        if (!tracing()) return z.known() * w.known();
        static const hand_written<std::complex<T>(T, T, T, T)> product(whole_function("product", complex_product_text));
        return product(z.real_, z.imag_, w.real_, w.imag_);
    }

    friend self operator/(const self& z, const self& w) {
        if (!tracing()) return z.known() / w.known();
        using limits = std::numeric_limits<T>;
        static const hand_written<std::complex<T>(T, T, T, T, T, T, T)> quotient(
            whole_function("quotient", complex_quotient_text));
        return quotient(z.real_, z.imag_, w.real_, w.imag_, fixed(limits::max() / 2),
                        fixed(2 * limits::min() / limits::epsilon()), fixed(2 / limits::epsilon() / limits::epsilon()));
    }

    // A real operand is not made complex first, since its imaginary +0 could change the sign of a zero in the result.
    template <any_number Real>
    friend self operator+(const self& z, const Real& x) {
        return {z.real_ + traced<T>(x), z.imag_};
    }
    template <any_number Real>
    friend self operator+(const Real& x, const self& z) {
        return z + x;
    }
    template <any_number Real>
    friend self operator-(const self& z, const Real& x) {
        return {z.real_ - traced<T>(x), z.imag_};
    }
    template <any_number Real>
    friend self operator-(const Real& x, const self& z) {
        return -z + x;
    }
    template <any_number Real>
    friend self operator*(const self& z, const Real& factor) {
        return {z.real_ * traced<T>(factor), z.imag_ * traced<T>(factor)};
    }
    template <any_number Real>
    friend self operator*(const Real& factor, const self& z) {
        return z * factor;
    }
    template <any_number Real>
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
    friend self exp(const self& z) {
        const traced<T> size = math::exp(z.real_);
        return {size * math::cos(z.imag_), where(z.imag_ == fixed(T{}), z.imag_, size * math::sin(z.imag_))};
    }
    friend self log(const self& z) { return {math::log(abs(z)), arg(z)}; }

private:
    friend layout<std::complex<T>>;

    std::complex<T> known() const { return {known_value<T>(real_), known_value<T>(imag_)}; }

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
