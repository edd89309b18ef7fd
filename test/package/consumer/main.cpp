#include <rill/rill.hpp>

#include <vector>

int main() {
    rill::vector<int> v(std::vector{1, 2, 3});
    return rill::accumulate(v, 0) == 6 ? 0 : 1;
}
