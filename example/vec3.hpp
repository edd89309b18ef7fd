// A vector in space, as any program might have one. Only its last line is for Rill.
#pragma once

#include <rill/rill.hpp>

#include <cmath>

template <class T>
struct vec3 {
    T x, y, z;

    vec3 operator+(const vec3& other) const { return {x + other.x, y + other.y, z + other.z}; }
    vec3 operator-(const vec3& other) const { return {x - other.x, y - other.y, z - other.z}; }
    vec3 operator*(const T& factor) const { return {x * factor, y * factor, z * factor}; }
    vec3& operator+=(const vec3& other) { return *this = *this + other; }

    friend T dot(const vec3& a, const vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

    T length() const {
        using std::sqrt;
        return sqrt(dot(*this, *this));
    }

    vec3 unit() const { return *this * (1 / length()); }
};
RILL_ADAPT_TEMPLATE(vec3, (x, y, z))
