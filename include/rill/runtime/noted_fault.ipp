#pragma once

#include <rill/ir/kept_text.hpp>
#include <rill/runtime/noted_fault.hpp>

namespace rill::detail {

RILL_BODY std::string noted_fault::what(std::uint64_t first_position) const {
    if (position == no_position) return cause();
    return concat(cause(), ". The first position with an error is ", first_position + position);
}

RILL_BODY std::string noted_fault::outside(const char* what) const {
    return concat("the index ", static_cast<std::int64_t>(value), " is outside the ", limit, " elements of ", what);
}

RILL_BODY std::string noted_fault::cause() const {
    switch (kind) {
    case fault::span_index: return outside("a span or a row");
    case fault::gather_index: return outside("a gather's source or a scatter's output");
    case fault::array_index: return outside("an array");
    case fault::hole_index: return outside("a hole's range");
    case fault::count_overflow:
        return concat("the count ", value, " does not fit the output's type, which holds at most ", limit);
    case fault::repeated_index:
        return concat("the index ", value, " repeats in a gather whose elements are changed. Use reduce_by_index, ",
                      "or an atomic function on a span");
    case fault::offset_outside:
        return concat("the offset ", static_cast<std::int64_t>(value), " is outside the range of ", limit, " elements");
    case fault::offsets_descend: return concat("the offsets must ascend, but ", limit, " follows ", value);
    case fault::edges_descend: return concat("the edges must ascend, and edges ", value, " and ", limit, " do not");
    case fault::subspan:
        return concat("a subspan reaches to ", static_cast<std::int64_t>(value), ", outside its range of ", limit,
                      " elements");
    case fault::short_inner_range:
        return concat("a row or span has ", limit, " elements, but the algorithm in the function needs ", value);
    case fault::short_input: return concat("an input has ", limit, " elements, but ", value, " are needed");
    case fault::short_output: return concat("the output has ", limit, " elements, but ", value, " are needed");
    case fault::overlapping_output:
        return concat("the output overlaps the input after ", limit, " of its ", value, " elements");
    case fault::negative_count:
        return concat("a scalar that is used as a count is ", static_cast<std::int64_t>(value),
                      ", but must not be negative");
    case fault::expectation: {
        const kept_text* const message = kept_text_of(value);
        return message ? message->text : "a rill::expect failed";
    }
    default: return value == 0 ? "an integer is divided by zero" : "the lowest integer is divided by -1";
    }
}

} // namespace rill::detail
