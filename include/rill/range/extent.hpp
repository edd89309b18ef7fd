// A number of elements that may be known only on the device.
#pragma once

#include <rill/core/optional_queue.hpp>
#include <rill/runtime/call_recorder.hpp>
#include <rill/runtime/target.hpp>
#include <rill/trace/traced.hpp>

namespace rill::detail {

/// The size of a view that never ends.
inline constexpr std::size_t unbounded = std::numeric_limits<std::ptrdiff_t>::max();

/// A host number, or a formula of scalars. The host always knows its bounds, and plans for the upper one.
class extent {
public:
    extent(std::size_t count = 0) : least_(count), most_(count) {}

    /// The integer that `cell` reads, which is at most `most`. A negative one counts as zero, and is an error.
    extent(const access& cell, std::size_t most);

    bool is_on_device() const { return term_ != nullptr; }
    std::size_t least() const { return least_; }
    std::size_t most() const { return most_; }

    bool is_copy_of(const extent& other) const { return term_ == other.term_ && most_ == other.most_; }

    /// Whether it is sure not to exceed `other`.
    bool is_within(const extent& other) const;

    /// @name Arithmetic
    /// A difference stops at zero. The shape of the result's formula depends only on those of the operands.
    /// @{
    friend extent operator+(const extent& a, const extent& b) { return {kinds::sum, a, b}; }
    friend extent operator*(const extent& a, const extent& b) { return {kinds::product, a, b}; }
    friend extent operator/(const extent& a, const extent& b) { return {kinds::quotient, a, b}; }
    extent less_by(const extent& other) const { return {kinds::difference, *this, other}; }
    extent at_most(const extent& other) const { return {kinds::lesser, *this, other}; }
    extent at_least(const extent& other) const { return {kinds::greater, *this, other}; }
    /// @}

    /// `at_most(room)`, but a kernel of this size reports a fault of that `kind` if it exceeds the room.
    extent fitted_into(const extent& room, fault kind) const;

    bool has_checks() const;

    /// The same number without its checks, for use after a kernel has made them.
    extent unchecked() const;

    /// The same number, with an upper bound of at least 1 if it is on the device.
    extent with_room_for_one() const;

    /// The cell, if it is nothing but one `std::size_t` cell. Otherwise null.
    const access* plain_cell() const;

    /// Calls `visit` with each cell that it reads.
    void for_each_cell(const std::function<void(const access&)>& visit) const;

    /// The memory of one of its cells, or null if it has none.
    const memory_handle* memory() const;

    /// Its value. It waits if that is on the device.
    std::size_t get(optional_queue queue = {}) const;

    void add_to(call_signature& signature) const;

    /// Emits the instructions that compute it as a `std::size_t`. `Tape` is a `recorder` or a `trace_appender`.
    template <class Tape>
    node write(Tape& tape) const;

    /// Emits its checks: that no count is negative, and those of `fitted_into`.
    template <class Tape>
    void write_checks(Tape& tape) const;

    /// The host numbers that `write` gives a tape, in their order.
    std::vector<std::uint64_t> numbers() const;

private:
    enum class kinds : std::uint8_t { cell, sum, difference, product, quotient, lesser, greater };
    struct term;

    extent(kinds kind, const extent& a, const extent& b, std::optional<fault> check = {});

    static std::size_t computed(kinds kind, std::size_t a, std::size_t b);

    std::size_t least_, most_;
    std::shared_ptr<const term> term_;
};

struct extent::term {
    kinds kind;
    extent a, b;
    std::optional<fault> check;
    access cell{};
};

template <class Tape>
node extent::write(Tape& tape) const {
    const device_type *const size = type_of<std::size_t>(), *const truth = type_of<bool>();
    if (!term_) return tape.emit_number({most_, size, false});
    if (term_->kind == kinds::cell) {
        const device_type* const stored = term_->cell.type;
        node value = tape.emit_access(op::scalar, no_node, term_->cell);
        if (stored->kind == device_type::kinds::signed_integer) {
            const node zero = tape.emit_number({0, stored, false});
            value = tape.emit(op::select, stored, tape.emit(op::less, truth, value, zero), zero, value);
        }
        return stored == size ? value : tape.emit(op::cast, size, value);
    }
    const node a = term_->a.write(tape), b = term_->b.write(tape);
    const auto if_less = [&](node yes, node no) {
        return tape.emit(op::select, size, tape.emit(op::less, truth, a, b), yes, no);
    };
    switch (term_->kind) {
    case kinds::sum: return tape.emit(op::add, size, a, b);
    case kinds::difference: return tape.emit(op::subtract, size, a, if_less(a, b));
    case kinds::product: return tape.emit(op::multiply, size, a, b);
    case kinds::quotient: return tape.emit(op::divide, size, a, b);
    case kinds::lesser: return if_less(a, b);
    default: return if_less(b, a);
    }
}

template <class Tape>
void extent::write_checks(Tape& tape) const {
    if (!term_) return;
    term_->a.write_checks(tape);
    term_->b.write_checks(tape);
    if (!term_->check) return;
    const bool is_cell = term_->kind == kinds::cell;
    const node value = is_cell ? tape.emit_number({0, term_->cell.type, false}) : term_->a.write(tape);
    const node limit = is_cell ? tape.emit_access(op::scalar, no_node, term_->cell) : term_->b.write(tape);
    tape.emit_check(tape.emit(op::less_equal, type_of<bool>(), value, limit), *term_->check, is_cell ? limit : value,
                    limit);
}

// A length is a `std::size_t` or an `extent`. These take both, and give an `extent` only if they are given one.

template <class T>
concept any_length = std::same_as<T, std::size_t> || std::same_as<T, extent>;

constexpr std::size_t most_of(std::size_t length) { return length; }
inline std::size_t most_of(const extent& length) { return length.most(); }

/// Whether the host knows that it is zero.
constexpr bool is_none(std::size_t length) { return length == 0; }
inline bool is_none(const extent& length) { return !length.is_on_device() && length.most() == 0; }

constexpr std::size_t minus(std::size_t a, std::size_t b) { return a - std::min(a, b); }
inline extent minus(const extent& a, const extent& b) { return is_none(b) ? a : a.less_by(b); }

constexpr std::size_t shorter(std::size_t a, std::size_t b) { return std::min(a, b); }

/// An operand that has checks is never dropped.
inline extent shorter(const extent& a, const extent& b) {
    if (a.is_within(b) && !b.has_checks()) return a;
    return b.is_within(a) && !a.has_checks() ? b : a.at_most(b);
}

template <class First, class Second, class Third, class... Rest>
auto shorter(const First& first, const Second& second, const Third& third, const Rest&... rest) {
    return shorter(shorter(first, second), third, rest...);
}

constexpr std::size_t longer(std::size_t a, std::size_t b) { return std::max(a, b); }
inline extent longer(const extent& a, const extent& b) { return a.at_least(b); }

constexpr std::size_t divide_up(std::size_t count, std::size_t unit) { return (count + unit - 1) / unit; }
inline extent divide_up(const extent& count, const extent& unit) { return (count + unit.less_by(1)) / unit; }

/// 1 if `a` is below `b`, and else 0.
constexpr std::size_t one_if_below(std::size_t a, std::size_t b) { return a < b; }
inline extent one_if_below(const extent& a, const extent& b) { return b.less_by(a).at_most(1); }

/// A length as a value that a device function can compute with.
constexpr std::size_t value_of(std::size_t length) { return length; }
inline traced<std::size_t> value_of(const extent& length) {
    return traced_from<std::size_t>(length.write(recorder::active()));
}

/// A length as a host number. It waits for one that is on the device.
inline std::size_t known(std::size_t length, optional_queue = {}) { return length; }
inline std::size_t known(const extent& length, optional_queue queue = {}) { return length.get(queue); }

/// Whether a view of this size never ends. The test leaves a margin, so it still holds after a `drop`.
constexpr bool is_unbounded(std::size_t size) { return size > unbounded / 2; }

/// Gives `length`, but refuses that of a view that never ends.
template <any_length Length>
Length finite(Length length) {
    if (is_unbounded(most_of(length))) refuse("the input never ends. Give it a size, for example with views::take");
    return length;
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/range/extent.ipp>
#endif
