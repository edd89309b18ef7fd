#pragma once

#include <rill/trace/recorder.hpp>

namespace rill::detail {

/// What every `traced<T>` holds. It is one of
///  - a known number: zero at first, or whatever was computed while no function was being traced;
///  - a node of the trace;
///  - a place in device memory, which reads and assignments go through to. A copy holds the value read.
class symbol {
public:
    symbol() : born_in_(current_block()) {}
    symbol(const symbol& other)
        : known_(other.known_), value_(other.snapshot()), born_in_(current_block()), is_column_(other.is_column_) {}
    symbol& operator=(const symbol&) = delete;
    ~symbol() = default;

    node use(const device_type* type) const;

    template <plain_number T>
    T known() const {
        if (!is_known()) refuse("a traced value was used after the device function that made it had ended");
        return from_bits<T>(known_);
    }

    /// Gives a new symbol its first value or place.
    void bind(node value, bool is_place);

    void assign(node value);

    void assign_known(std::uint64_t bits);

    node place() const;

    /// Marks an element of a range that a zip could write.
    void mark_column() { is_column_ = true; }

    /// Refuses assignments from now on if this is a copy of such an element, which `std::views::zip` would write.
    void lose_column() { is_lost_column_ = is_column_; }

    /// Changes with every assignment of another value.
    tagged_node identity() const { return value_; }

private:
    static tagged_node current_block();

    bool is_known() const { return value_.recorder == 0; }

    tagged_node snapshot() const;

    std::uint64_t known_ = 0;
    tagged_node value_;
    tagged_node born_in_;
    bool is_place_ = false, is_column_ = false, is_lost_column_ = false;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/trace/symbol.ipp>
#endif
