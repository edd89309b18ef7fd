// The library `rill::compiled`: every body that the headers would otherwise bring into each unit of a program.
#define RILL_DETAIL_BUILDS_LIBRARY
#include <rill/rill.hpp>
