#pragma once

#include <rill/emit/function_writer.hpp>
#include <rill/engine/rows/nests.hpp>
#include <rill/engine/rows/rows.hpp>

namespace rill::detail {

RILL_BODY const nest_support& support_for_nests() {
    static constexpr nest_support all{
        &sharing_writer::write_nest, &sharing_writer::write_shared_operation, &function_writer::row_part,
        [](plan_builder& kernel, const traced_input& in) { return rows_planner(kernel, in).plan(); }};
    return all;
}

} // namespace rill::detail
