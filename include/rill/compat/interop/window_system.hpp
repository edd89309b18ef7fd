// Finds the thread's OpenGL context on each kind of host. A program need link only the window system that it uses.
#pragma once

#include <rill/core/device.hpp>

#include <array>
#include <memory>

#ifndef __APPLE__
#include <CL/cl_gl.h>
#endif

#ifdef _WIN32
#include <boost/winapi/dll.hpp>
#include <boost/winapi/get_proc_address.hpp>
#else
#include <dlfcn.h>
#endif

namespace boost::compute::detail {

/// The properties of an OpenCL context that shares with OpenGL's. A zero ends them.
using sharing_list = std::array<cl_context_properties, 7>;

/// What `function` of `library` gives, or null if the program has not loaded that.
template <class... Arguments>
cl_context_properties ask_if_loaded(const char* library, const char* function, Arguments... arguments) {
#ifdef _WIN32
    const auto loaded = winapi::get_module_handle(library);
    const auto found = reinterpret_cast<void*>(loaded ? winapi::get_proc_address(loaded, function) : nullptr);
#else
    const std::unique_ptr<void, int (*)(void*)> loaded(dlopen(library, RTLD_LAZY | RTLD_NOLOAD), dlclose);
    void* const found = loaded ? dlsym(loaded.get(), function) : nullptr;
#endif
    return found ? reinterpret_cast<cl_context_properties(CL_API_CALL*)(Arguments...)>(found)(arguments...) : 0;
}

#ifdef __APPLE__

inline constexpr const char* gl_sharing = "cl_APPLE_gl_sharing";

inline sharing_list sharing_properties(const rill::platform&) {
    constexpr cl_context_properties share_group = 0x10000000;
    const char* const library = "/System/Library/Frameworks/OpenGL.framework/OpenGL";
    const cl_context_properties current = ask_if_loaded(library, "CGLGetCurrentContext");
    return {share_group, current ? ask_if_loaded(library, "CGLGetShareGroup", current) : 0};
}

inline bool drives_opengl(const rill::device&, const sharing_list& properties) { return properties[1] != 0; }

#else

inline constexpr const char* gl_sharing = "cl_khr_gl_sharing";

inline sharing_list sharing_properties(const rill::platform& driver) {
    const auto list = [&](cl_context_properties current, cl_context_properties kind, cl_context_properties display) {
        const auto id = reinterpret_cast<cl_context_properties>(driver.id());
        return sharing_list{CL_CONTEXT_PLATFORM, id, CL_GL_CONTEXT_KHR, current, kind, display};
    };
#ifdef _WIN32
    return list(ask_if_loaded("opengl32.dll", "wglGetCurrentContext"), CL_WGL_HDC_KHR,
                ask_if_loaded("opengl32.dll", "wglGetCurrentDC"));
#else
    if (const auto current = ask_if_loaded("libEGL.so.1", "eglGetCurrentContext"))
        return list(current, CL_EGL_DISPLAY_KHR, ask_if_loaded("libEGL.so.1", "eglGetCurrentDisplay"));
    return list(ask_if_loaded("libGLX.so.0", "glXGetCurrentContext"), CL_GLX_DISPLAY_KHR,
                ask_if_loaded("libGLX.so.0", "glXGetCurrentDisplay"));
#endif
}

inline bool drives_opengl(const rill::device& target, const sharing_list& properties) {
    using query = cl_int(CL_API_CALL*)(const cl_context_properties*, cl_gl_context_info, size_t, void*, size_t*);
    const auto ask = reinterpret_cast<query>(target.platform().get_extension_function_address("clGetGLContextInfoKHR"));
    cl_device_id current = nullptr;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle
    if (ask) ask(properties.data(), CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof current, &current, nullptr);
    return current == target.id();
}

#endif

} // namespace boost::compute::detail
