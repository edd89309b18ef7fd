// The bodies of functions that are not templates lie in `.ipp` files. Each header includes its own, unless
// `RILL_COMPILED` says that the program links them from the library `rill::compiled`.
#pragma once

/// Starts such a body. The library holds the same inline functions that a header-only unit emits, so a program may mix
/// the two forms.
#if defined(RILL_DETAIL_BUILDS_LIBRARY) && defined(__clang__)
#define RILL_BODY [[gnu::weak]] // `used` would emit only one of the two forms of a constructor or a destructor
#elif defined(RILL_DETAIL_BUILDS_LIBRARY)
#define RILL_BODY [[gnu::used]] inline
#else
#define RILL_BODY inline
#endif
