#pragma once

#include <rill/core/message.hpp>

namespace rill::detail {

[[gnu::noinline]] RILL_BODY std::string joined(std::initializer_list<text_part> parts) {
    std::string text;
    for (const text_part& each : parts) each.append(text, each.value);
    return text;
}

} // namespace rill::detail
