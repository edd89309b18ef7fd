#pragma once

#include <vector>

/// The checks of each copy of bindings.cpp in the program. They throw on failure.
inline std::vector<void (*)()>& units() {
    static std::vector<void (*)()> all;
    return all;
}
