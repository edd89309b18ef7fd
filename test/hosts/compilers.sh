# Compilers for other hosts. Source it from the top of the checkout. Each function takes a compiler's arguments.
# shellcheck shell=bash

hosts=$PWD/build/hosts

# A cross compiler must see Boost's and OpenCL's headers, and none of this host's others. Apple's lie elsewhere and
# declare only OpenCL 1.2, so a copy of Khronos's is cut down to that.
prepare_headers() {
    mkdir -p "$hosts"/{boost,khronos,apple/{OpenCL,OpenGL}}
    ln -sfn /usr/include/boost "$hosts/boost/boost"
    ln -sfn /usr/include/CL "$hosts/khronos/CL"
    for header in cl.h cl_gl.h cl_platform.h; do
        sed 's|<CL/|<OpenCL/|' /usr/include/CL/$header >"$hosts/apple/OpenCL/$header"
    done
    printf '#define CL_VERSION_1_%s 1\n' 0 1 2 >"$hosts/apple/OpenCL/cl_version.h"
    echo '#include <OpenCL/cl_gl.h>' >"$hosts/apple/OpenCL/opencl.h"
    : >"$hosts/apple/OpenGL/gl.h"
    cmake -S . -B "$hosts/paths" -G Ninja -DBUILD_TESTING=OFF >/dev/null # writes the drop-in's headers
}

# Without the macro, Debian's Boost needs what libc++ has removed.
options=(-std=c++20 -Wall -Wextra -Werror -DBOOST_NO_CXX98_FUNCTION_BASE= -Iinclude -I"$hosts/paths/boost_compute" -isystem "$hosts/boost")

for_windows() {
    x86_64-w64-mingw32-g++-posix "${options[@]}" -isystem "$hosts/khronos" -Wa,-mbig-obj "$@"
}

for_macos() {
    [[ -d $hosts/zig ]] || python3 -m pip install --quiet --target "$hosts/zig" ziglang==0.14.1
    PYTHONPATH=$hosts/zig ZIG_GLOBAL_CACHE_DIR=$hosts/zig-cache python3 -m ziglang c++ -target aarch64-macos.14.0 \
        "${options[@]}" -isystem "$hosts/apple" -g0 -fno-sanitize=undefined "$@"
}

for_arm() {
    aarch64-linux-gnu-g++ "${options[@]}" -isystem "$hosts/khronos" -Wno-psabi "$@"
}
