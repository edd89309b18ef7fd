# What the steps share. Source it from the top of the checkout.
# shellcheck shell=bash disable=SC2034

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-2}
export CMAKE_BUILD_PARALLEL_LEVEL=$jobs

# The suffix of LLVM's programs and packages. Before version 16 they cannot parse libstdc++'s ranges.
# From version 22 on, the linter skips system headers, which halves its time.
llvm='' linter=''
if grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; then
    llvm=-16 linter=-22
fi

# Prints the options that find the libraries of the optional headers.
optional_includes() {
    pkg-config --cflags-only-I eigen3 mpi-c | sed 's/-I/-isystem /g; s|$| -isystem /usr/include/opencv4|'
}

# Lists the project's files that match the given git pathspecs, whether committed or not.
files() {
    git ls-files --cached --others --exclude-standard -- "$@"
}
