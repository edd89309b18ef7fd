// Texts that a trace names, and that must outlive the call: an error is read long after it.
#pragma once

#include <rill/core/body.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace rill::detail {

/// Equal texts have one of these, which is never freed. So only constants of the program should be kept.
struct kept_text {
    std::uint64_t key; ///< the same in every process, so it may stand in a cached kernel
    std::string text;
};

const kept_text& keep_text(std::string_view text);

/// Null if there is none.
const kept_text* kept_text_of(std::uint64_t key);

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/ir/kept_text.ipp>
#endif
