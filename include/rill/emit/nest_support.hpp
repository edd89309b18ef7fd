// Pointers to the code that only a trace with nested algorithms needs.
#pragma once

#include <rill/emit/kernel_description.hpp>

namespace rill::detail {

class function_writer;
class plan_builder;
class sharing_writer;

/// A trace gets it with its first nest. So a program without nested algorithms does not compile that code.
struct nest_support {
    void (sharing_writer::*write_nest)(node start);
    void (sharing_writer::*write_operation)(node at);
    std::string (function_writer::*row_part)(const hole& range, std::string_view part);
    bool (*plan_rows)(plan_builder& kernel, const traced_input& in);
};

} // namespace rill::detail
