// The elements of a view at indices that come from data.
#pragma once

#include <rill/range/view.hpp>
#include <rill/trace/checks.hpp>
#include <rill/trace/invoke.hpp>

namespace rill::detail {

/// Emits the check that `index` is below a size that may be on the device. It always gives a node, while the overload
/// for a host size gives `no_node` if the check cannot fail.
inline node check_index(node index, const extent& size, fault kind) {
    recorder& tape = recorder::active();
    const node limit = size.write(tape);
    return tape.emit_check(tape.emit(op::less, type_of<bool>(), index, limit), kind, index, limit);
}

/// Calls `use` only if `index` is inside `range`, and else notes a fault of this `kind`.
template <view V, class Use>
void if_inside(const V& range, const traced<std::size_t>& index, fault kind, const Use& use) {
    const node check = check_index(use_as<std::size_t>(index), length_of(range), kind);
    if (check == no_node) use();
    else if_then(unpack<bool>(check), use);
}

/// The element at `index`. If there is none, it notes a fault of this `kind` and gives zeros.
template <view V, class T = typename V::value_type>
traced_t<T> read_checked(const V& range, const traced<std::size_t>& index, fault kind) {
    const node check = check_index(use_as<std::size_t>(index), length_of(range), kind);
    if (check == no_node) return convert<T>(range.read({index}));
    const traced<bool> is_inside = unpack<bool>(check);
    return in_block<T>(recorder::active().permitted(),
                       [&] { return is_inside ? convert<T>(range.read({index})) : blank<T>(); });
}

/// The row at `index`. If there is none, it notes a fault of this `kind` and gives an empty row.
template <view V>
    requires inner_range<typename V::value_type>
auto read_checked_row(const V& rows, const traced<std::size_t>& index, fault kind) {
    const node at = use_as<std::size_t>(index), check = check_index(at, length_of(rows), kind);
    if (check == no_node) return rows.read({index});
    const traced<bool> is_inside = unpack<bool>(check);
    const auto row = rows.read({select<std::size_t>(is_inside, index, traced<std::size_t>())});
    return row.part({}, select<std::size_t>(is_inside, row.size(), traced<std::size_t>()));
}

} // namespace rill::detail
