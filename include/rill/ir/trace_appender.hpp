// Adds functions without branches to a trace whose recording has ended.
#pragma once

#include <rill/ir/trace.hpp>

namespace rill::detail {

/// Its members mean what those of the `recorder` do.
class trace_appender {
public:
    explicit trace_appender(trace& traced) : trace_(traced) {}

    /// `body` gives the node of the result, or `no_node` if `result` is null.
    template <class Body>
    node block(const device_type* result, const Body& body) {
        const node start = emit(op::block, result), value = body();
        trace_.instructions[start].detail = emit(op::yield, nullptr, start, value) + 1;
        return start;
    }

    node emit(const instruction& next) {
        // Field by field: copying the struct with wide loads, just after its fields were stored, stalls the CPU.
        trace_.instructions.emplace_back(next.code, next.a, next.b, next.c, next.type, next.detail);
        return static_cast<node>(trace_.instructions.size() - 1);
    }

    node emit(op code, const device_type* type, node a = no_node, node b = no_node, node c = no_node) {
        return emit({code, a, b, c, type});
    }

    node emit_number(const number& value) {
        trace_.numbers.emplace_back(value.bits, value.type, value.may_be_literal);
        const std::size_t index = trace_.numbers.size() - 1;
        return emit({.code = op::number, .type = value.type, .detail = 2 * index + value.may_be_literal});
    }

    node emit_access(op code, node a, const access& used, node check = no_node) {
        const std::size_t index = index_in(trace_.accesses, used);
        if (index == trace_.accesses.size()) trace_.accesses.push_back(used);
        return emit({code, a, check, no_node, used.type, index});
    }

    node emit_check(node holds, fault kind, node value, node limit) {
        trace_.has_checks = true;
        return emit({op::check, holds, value, limit, trace_[holds].type, static_cast<std::uint64_t>(kind)});
    }

private:
    trace& trace_;
};

} // namespace rill::detail
