#include "units.hpp"

int main() {
    for (const auto check : units()) check();
    return units().empty() ? 1 : 0;
}
