// What the snippets in the manual may use without declaring it.
#pragma once

#include <rill/rill.hpp>

#include <algorithm>
#include <iostream>
#include <vector>

namespace views = rill::views;

#define GIVEN rill::command_queue &queue, const std::vector<int>&host_numbers, rill::vector<int>&v, int limit
