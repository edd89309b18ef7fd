// The system's Boost has this path too, but no Rill behind it. It is one of the few that are quick to compile.
#include <boost/compute/version.hpp>

#ifndef RILL_BOOST_COMPUTE
#error "This is the real Boost.Compute"
#endif

int main() {
    cl_uint platforms = 0;
    return clGetPlatformIDs(0, nullptr, &platforms);
}
