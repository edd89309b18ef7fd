# Prepares a header for Doxygen. Run with -E.

# The comment that opens it holds for all that is in it.
1,/^#pragma once/ s|^//|///|
1 s|^|/// @file\n|

# Internals are left out. A namespace that only declares a name ends in a bare brace.
/^namespace (rill::)?detail \{$/ {
    N
    /\n(class|struct) \w+;$/ { N; /\n\}$/ d }
    s|^|/// @cond\n|
}
s|^\} // namespace (rill::)?detail$|&\n/// @endcond|
/^ *friend (detail::)?internals;$/ d

# Doxygen takes these for errors: specialisations of the standard's templates, and one that is its own template's base.
s/^struct std::(\w+)<.*> (:.*)?\{(\};)?$/struct rill_detail_\1 {\3/
s/ : public future<void> \{$/ {/
