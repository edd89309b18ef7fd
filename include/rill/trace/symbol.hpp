#pragma once

#include <rill/trace/recorder.hpp>

namespace rill::detail {

/// What every `traced<T>` holds. It is one of
///  - a known number: zero at first, or whatever was computed while no function was being traced;
///  - a node of the trace;
///  - either of those, until a `for` loop starts in its block, and from then on a variable. Reads and assignments
///    then leave the object as it was, so each turn that is traced finds it the same;
///  - a place in memory, which reads and assignments go through to;
///  - one of several other symbols, chosen by an index.
///
/// A copy holds the value read.
class symbol {
public:
    symbol() : born_(next_birth()) {}

    /// `type` is called only if the value must be loaded.
    symbol(const symbol& other, const device_type* (*type)())
        : known_(other.known_), value_(other.snapshot(type)), born_(next_birth()), is_column_(other.is_column_) {}

    symbol(const symbol&) = delete;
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

    /// Makes a new symbol stand for `options[index]`. `index` is a `std::size_t` that is known to be in range.
    void bind_choice(std::vector<symbol*> options, node index);

    void assign(node value);

    void assign_known(std::uint64_t bits);

    /// The element of a span that this is.
    node element() const;

    /// Marks a member of a zip's tuple that comes from a writable range.
    void mark_column() { is_column_ = true; }

    /// For a copy of such a member: makes assignments to it fail. With `std::views::zip` they would write to the range,
    /// and here they would silently change only the copy.
    void lose_column() { is_lost_column_ = is_column_; }

    /// Whether this run of the function has assigned to it as a variable. Another run may have traced other turns.
    bool has_changed_as_variable() const { return has_changed_as_variable_; }

    /// If it is a variable, makes `identity` report a change. That is for one that another run has assigned to.
    void assume_changed();

    /// Tells whether the symbol has been assigned to: it differs after an assignment of another value. Assignments to a
    /// loop's variable do not show here.
    tagged_node identity() const { return is_assumed_changed_ ? tagged_node{.index = 0} : value_; }

private:
    static birth next_birth() { return tracing() ? recorder::active().next_birth() : birth{}; }

    bool is_known() const { return value_.recorder == 0; }

    tagged_node snapshot(const device_type* (*type)()) const;

    /// Its value before any loop.
    node first_value(recorder& tape, const device_type* type) const;

    node variable(recorder& tape, node loop, const device_type* type) const;

    node is_chosen(recorder& tape, std::size_t option) const;

    /// The cell that `options[index]` is, if they are cells, and else `no_node`. They are the same part of
    /// each element of one array, so they are evenly spaced.
    static node chosen_cell(const std::vector<symbol*>& options, node index);

    std::uint64_t known_ = 0;
    tagged_node value_;
    birth born_;
    const std::vector<symbol*>* options_ = nullptr; ///< of a choice, whose index is `value_`
    mutable node latest_ = no_node;                 ///< a variable's value, as long as the latest turn is `turn_`
    mutable std::uint32_t turn_ = 0;
    bool is_place_ = false, is_column_ = false, is_lost_column_ = false;
    bool has_changed_as_variable_ = false, is_assumed_changed_ = false;
};

struct typed_symbol {
    symbol* value;
    const device_type* type;
};

/// Binds new symbols, in their order, to the cells of one table for each type.
void place_in_tables(const std::vector<typed_symbol>& symbols);

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/trace/symbol.ipp>
#endif
