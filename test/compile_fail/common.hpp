// What the cases and the control share.
#include <rill/rill.hpp>

struct point {
    float x, y;
};

inline rill::vector<int> ints;
inline rill::vector<float> floats;
inline std::vector<int> on_host;
