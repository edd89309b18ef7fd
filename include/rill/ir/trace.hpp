// The record of what traced functions do: a flat list of instructions, with the host values that they mention kept
// beside it. Two calls with equal instructions can share a program, whatever those values are.
#pragma once

#include <rill/core/body.hpp>
#include <rill/ir/access.hpp>

#include <algorithm>
#include <concepts>
#include <cstring>

namespace rill::detail {

/// The index of an instruction, and so the name of its result.
using node = std::uint32_t;
inline constexpr node no_node = ~node{0};

/// What an instruction does. In the comments, a, b, c and detail are the fields of `instruction`. A *place* is
/// something that can be loaded from and stored to. The analyses test ranges of these codes, so their order matters.
enum class op : std::uint32_t { // NOLINT(performance-enum-size): fills an instruction without padding
    // Values
    parameter, ///< detail: which
    number,    ///< detail: twice its index into the trace's numbers, plus 1 if it may be a literal
    scalar,    ///< the one element of an access, which nothing changes while the kernel runs; detail: that access
    cast,
    negate,
    complement,
    logical_not,
    add,
    subtract,
    multiply,
    divide,
    remainder,
    bit_and,
    bit_or,
    bit_xor,
    shift_left,
    shift_right,
    less,
    greater,
    less_equal,
    greater_equal,
    equal,
    not_equal,
    select,      ///< a ? b : c
    clamp,       ///< the `long` a, clamped to [0, b]. If there is a c and it holds, a is known to be in range
    member,      ///< of the value or place a; detail: which
    operand,     ///< a linked list of operands: the earlier ones are the list b, and the last is a
    make,        ///< an aggregate from the list a
    reinterpret, ///< the bytes of a
    builtin,     ///< detail: its name; a: the operands
    call,        ///< detail: an `opencl_function`; a: the operands
    check,       ///< whether a holds, and all checks before it did. If not, the `fault` in detail is noted with b and c
    print,       ///< detail: a `kept_text` for `printf`; a: the operands
    uneven_row,  ///< the position has a row of a elements, and others have other lengths. If there is a b, it
                 ///< starts there, and no other position has its elements. If there is a c, the next position's row
                 ///< follows it, and all lie below c
    even_row,    ///< the position has a row of a elements from b on, and no more than the trace's `row_length`

    // Memory. detail: index into the trace's accesses
    run_load,  ///< the element at the hole's own index, fetched ahead; a: the load that it lags behind, if any
    run_store, ///< of a, written behind the function
    element,   ///< the place at index a, which is left alone if b is a check that failed
    claim,     ///< whether this is the first time that the index a is entered in a ledger

    // Places
    variable, ///< a place that starts as a
    carried,  ///< a variable of the loop a, which starts as b. Those with equal a and detail are one variable
    table,    ///< private memory that starts as zeros; detail: how many numbers
    cell,     ///< a place in the table a, at detail plus b if there is one
    load,     ///< from the place a
    store,    ///< of b to the place a
    atomic,   ///< on the place a with b, and with c if it compares; detail: its name

    // Control
    block,     ///< a function call, with a value unless its type is null; detail: the first node after it
    fork,      ///< on a; detail: its `otherwise`. Each side runs on to the end of a path, and they never join
    otherwise, ///< starts the false side
    yield,     ///< ends a path of the block a, with the value b
    counter,   ///< from a up to b. A fork on it follows, whose true side is a turn and whose false side comes after.
               ///< Without bounds it is a block's whole content: a test, a fork on that, and a step on its true side
    next_turn, ///< ends a path by going back to the counter a. A path that leaves the loop runs on in its turn
    given,     ///< a parameter of a nest's blocks. If there is an a, it is the index, which is below a
    nest,      ///< ends a nested algorithm on a positions, whose first blocks are b and c; detail: a `nest_form`
};

/// A nested algorithm is a block of three parts: its `given` values, the blocks that use them, and a `nest`, which says
/// how those are run. The first value is an index. A fold or a scan has two more, of the type that it computes in.
enum class nest_kind : std::uint8_t {
    each, ///< runs its block for each index
    find, ///< gives the first index for which its block gives true, or the count
    fold, ///< its blocks give a term, and join two values in any order. The count is not zero
    scan, ///< a fold in order. A third block stores the exclusive (unspecified at 0) and the inclusive prefix
};

struct nest_form {
    nest_kind kind;
    bool is_in_order = false; ///< one index after the other, so no team can share it
};

constexpr bool ends_path(op code) { return code == op::yield || code == op::next_turn; }

/// What a kernel can find wrong. Each comes with a `value` and a `limit`.
enum class fault : std::uint8_t {
    span_index,
    gather_index,
    array_index,
    hole_index,
    division,
    zero_host_divisor,
    count_overflow,
    repeated_index,
    offset_outside,
    offsets_descend,
    edges_descend,
    expectation, ///< its value is the key of a `kept_text`
    subspan,
    short_inner_range,
    short_input,
    short_output,
    overlapping_output,
    negative_count,
};

struct instruction {
    op code;
    node a = no_node, b = no_node, c = no_node;
    const device_type* type = nullptr;
    std::uint64_t detail = 0;

    std::size_t number_index() const { return detail / 2; }
    bool is_endless_counter() const { return code == op::counter && a == no_node; }

    template <class T>
    const T* detail_as() const {
        return reinterpret_cast<const T*>(static_cast<std::uintptr_t>(detail)); // NOLINT(performance-no-int-to-ptr)
    }
};
static_assert(sizeof(void*) != 8 || std::has_unique_object_representations_v<instruction>,
              "instructions are hashed as bytes");

/// A host value. It travels as a kernel argument, unless it may be a literal and has never been seen to change.
struct number {
    std::uint64_t bits; ///< the value's bytes, then zeros
    const device_type* type;
    bool may_be_literal;
};

template <class T>
std::uint64_t bits_of(T value) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof(T));
    return bits;
}

template <class T>
T from_bits(std::uint64_t bits) {
    T value;
    std::memcpy(static_cast<void*>(&value), &bits, sizeof value);
    return value;
}

/// A record on the device of the places in a gather's source that one launch has written, by which a repeated index is
/// caught. The engine provides its memory.
struct ledger {
    const void* source; ///< the storage of a contiguous one, and else the view
    std::size_t offset; ///< in that storage
    std::size_t places;
    std::size_t access;
};

struct nest_support;

struct trace {
    std::vector<instruction> instructions;
    std::vector<number> numbers;
    std::vector<access> accesses;

    /// A hash of which of the user's functions were traced. Two functions with equal instructions thus get programs of
    /// their own, each with its own literals.
    std::uint64_t authors = 0;

    std::vector<ledger> ledgers;
    const nest_support* nests = nullptr; ///< null if it has none
    bool has_checks = false;
    bool has_spans = false;
    bool has_loops = false;
    bool divides_by_zero = false; ///< every path of a function that is sure to run divides by a host zero
    std::size_t row_length = 0;   ///< the mean length of a row, or zero if the positions have no rows
    std::size_t row_extent = 0;   ///< the elements among which uneven rows lie
    std::size_t row_grain = 0;    ///< even rows start and end at multiples of the lowest bit that is set here

    const instruction& operator[](node at) const { return instructions[at]; }

    /// For a block, the first node after it. For a fork, the `otherwise` that ends its true side.
    node end_of(node start) const { return static_cast<node>(instructions[start].detail); }

    /// The node after `at`, and after all that lies in it if it is a block.
    node after(node at) const { return instructions[at].code == op::block ? end_of(at) : at + 1; }

    /// The fork on the test of a counter without bounds.
    node test_of(node counter) const {
        node at = counter + 2;
        while (instructions[at].code != op::fork) at = after(at);
        return at;
    }

    /// Whether an instruction from `first` up to `end` passes a test.
    template <class Test>
    bool has(node first, node end, const Test& test) const {
        for (node at = first; at < end; ++at)
            if (test(instructions[at])) return true;
        return false;
    }

    bool has(node first, node end, std::initializer_list<op> codes) const {
        return has(first, end, [&](const instruction& in) { return contains(codes, in.code); });
    }

    /// The `nest` that ends the block `at`, or `no_node` if that is no nested algorithm.
    node nest_of(node at) const {
        return instructions[at].code == op::block && instructions[at + 1].code == op::given ? after(at) - 2 : no_node;
    }

    /// The first `uneven_row` that the block `function` has before any fork, or `no_node`.
    node uneven_row_of(node function) const;

    /// The `element` that a place is, or is a part of. Null for private memory.
    const instruction* element_under(node place) const;

    /// How many ranges are loaded in runs, not counting those that lag behind another.
    std::size_t run_reads() const;

    /// The first access that starts at the same element as access `index` and walks the same way.
    std::size_t first_alike(std::size_t index) const;

    /// The memory of the first access that is not scratch memory, or null.
    const memory_handle* first_memory() const;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/ir/trace.ipp>
#endif
