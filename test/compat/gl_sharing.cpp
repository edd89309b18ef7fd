// Preloaded, this gives `cl_khr_gl_sharing` to a driver that lacks it. Acquiring copies a buffer or an RGBA8 texture
// out of OpenGL, and releasing copies it back. A renderbuffer has only its size.
#define CL_TARGET_OPENCL_VERSION 300
#define GL_GLEXT_PROTOTYPES
#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <GL/gl.h>
#include <dlfcn.h>

#include <array>
#include <cstring>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace {

struct shared_object {
    cl_gl_object_type type;
    GLuint name;
    std::array<std::size_t, 3> pixels; ///< Of four bytes each, also in a buffer
};

std::map<cl_mem, shared_object> shared_objects;

template <class Function>
Function* drivers_own(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

cl_int answer(const void* value, std::size_t size, std::size_t room, void* to, std::size_t* size_to) {
    if (to && room < size) return CL_INVALID_VALUE;
    if (to) std::memcpy(to, value, size);
    if (size_to) *size_to = size;
    return CL_SUCCESS;
}

void* property(const cl_context_properties* list, cl_context_properties key) {
    for (; list && list[0]; list += 2)
        if (list[0] == key) return reinterpret_cast<void*>(list[1]); // NOLINT(performance-no-int-to-ptr)
    return nullptr;
}

bool name_the_current_context(const cl_context_properties* properties) {
    return eglGetCurrentContext() && property(properties, CL_GL_CONTEXT_KHR) == eglGetCurrentContext() &&
           property(properties, CL_EGL_DISPLAY_KHR) == eglGetCurrentDisplay();
}

cl_int sharing_device(const cl_context_properties* properties, cl_gl_context_info name, std::size_t, void* to,
                      std::size_t*) {
    if (!name_the_current_context(properties)) return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    if (name != CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR) return CL_INVALID_VALUE;
    return clGetDeviceIDs(static_cast<cl_platform_id>(property(properties, CL_CONTEXT_PLATFORM)), CL_DEVICE_TYPE_ALL, 1,
                          static_cast<cl_device_id*>(to), nullptr);
}

cl_mem share(cl_context context, cl_mem_flags flags, cl_gl_object_type type, GLuint name, GLint width, GLint height,
             cl_int* status) {
    const shared_object object{type, name, {static_cast<std::size_t>(width), static_cast<std::size_t>(height), 1}};
    const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
    cl_image_desc image{};
    image.image_type = CL_MEM_OBJECT_IMAGE2D;
    image.image_width = object.pixels[0];
    image.image_height = object.pixels[1];
    cl_mem made = type == CL_GL_OBJECT_BUFFER ? clCreateBuffer(context, flags, 4 * object.pixels[0], nullptr, status)
                                              : clCreateImage(context, flags, &format, &image, nullptr, status);
    return shared_objects[made] = object, made;
}

cl_int copy_object(cl_command_queue queue, cl_mem memory, bool to_opengl) {
    const auto& [type, name, pixels] = shared_objects.at(memory);
    std::vector<char> bytes(4 * pixels[0] * pixels[1]);
    const auto size = static_cast<GLsizei>(bytes.size());
    const std::array<std::size_t, 3> origin{};
    cl_int status = CL_INVALID_GL_OBJECT;
    if (type == CL_GL_OBJECT_BUFFER && to_opengl) {
        status = clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr, nullptr);
        glNamedBufferSubData(name, 0, size, bytes.data());
    } else if (type == CL_GL_OBJECT_BUFFER) {
        glGetNamedBufferSubData(name, 0, size, bytes.data());
        status = clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr, nullptr);
    } else if (type == CL_GL_OBJECT_TEXTURE2D && to_opengl) {
        status = clEnqueueReadImage(queue, memory, CL_TRUE, origin.data(), pixels.data(), 0, 0, bytes.data(), 0,
                                    nullptr, nullptr);
        glTextureSubImage2D(name, 0, 0, 0, static_cast<GLsizei>(pixels[0]), static_cast<GLsizei>(pixels[1]), GL_RGBA,
                            GL_UNSIGNED_BYTE, bytes.data());
    } else if (type == CL_GL_OBJECT_TEXTURE2D) {
        glGetTextureImage(name, 0, GL_RGBA, GL_UNSIGNED_BYTE, size, bytes.data());
        status = clEnqueueWriteImage(queue, memory, CL_TRUE, origin.data(), pixels.data(), 0, 0, bytes.data(), 0,
                                     nullptr, nullptr);
    }
    return status;
}

cl_int hand_over(cl_command_queue queue, std::span<const cl_mem> objects, bool to_opengl, cl_uint waits,
                 const cl_event* after, cl_event* done) {
    cl_int status = clEnqueueBarrierWithWaitList(queue, waits, after, done);
    for (cl_mem each : objects)
        if (status == CL_SUCCESS) status = copy_object(queue, each, to_opengl);
    return status;
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, std::size_t room, void* to, std::size_t* size_to) {
    const auto ask = drivers_own<decltype(clGetDeviceInfo)>("clGetDeviceInfo");
    if (name != CL_DEVICE_EXTENSIONS) return ask(device, name, room, to, size_to);
    std::vector<char> own(1 << 16);
    ask(device, name, own.size(), own.data(), nullptr);
    const std::string all = std::string(own.data()) + " cl_khr_gl_sharing";
    return answer(all.c_str(), all.size() + 1, room, to, size_to);
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id, const char* name) {
    return std::string_view(name) == "clGetGLContextInfoKHR" ? reinterpret_cast<void*>(sharing_device) : nullptr;
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                           void (*notify)(const char*, const void*, std::size_t, void*), void* data, cl_int* status) {
    return drivers_own<decltype(clCreateContext)>("clCreateContext")(
        name_the_current_context(properties) ? nullptr : properties, count, devices, notify, data, status);
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int* status) {
    GLint size = 0;
    glGetNamedBufferParameteriv(name, GL_BUFFER_SIZE, &size);
    return share(context, flags, CL_GL_OBJECT_BUFFER, name, size / 4, 1, status);
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level, cl_GLuint name,
                             cl_int* status) {
    GLint width = 0, height = 0;
    if (target == GL_TEXTURE_2D) glGetTextureLevelParameteriv(name, level, GL_TEXTURE_WIDTH, &width);
    glGetTextureLevelParameteriv(name, level, GL_TEXTURE_HEIGHT, &height);
    return share(context, flags, CL_GL_OBJECT_TEXTURE2D, name, width, height, status);
}

cl_mem clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int* status) {
    GLint width = 0, height = 0;
    glGetNamedRenderbufferParameteriv(name, GL_RENDERBUFFER_WIDTH, &width);
    glGetNamedRenderbufferParameteriv(name, GL_RENDERBUFFER_HEIGHT, &height);
    return share(context, flags, CL_GL_OBJECT_RENDERBUFFER, name, width, height, status);
}

cl_int clGetGLObjectInfo(cl_mem memory, cl_gl_object_type* type, cl_GLuint* name) {
    *type = shared_objects.at(memory).type;
    *name = shared_objects.at(memory).name;
    return CL_SUCCESS;
}

cl_int clGetGLTextureInfo(cl_mem memory, cl_gl_texture_info name, std::size_t room, void* to, std::size_t* size_to) {
    if (shared_objects.at(memory).type != CL_GL_OBJECT_TEXTURE2D) return CL_INVALID_GL_OBJECT;
    if (name != CL_GL_TEXTURE_TARGET) return CL_INVALID_VALUE;
    const GLenum target = GL_TEXTURE_2D;
    return answer(&target, sizeof target, room, to, size_to);
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint waits,
                                 const cl_event* after, cl_event* done) {
    return hand_over(queue, {objects, count}, false, waits, after, done);
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint waits,
                                 const cl_event* after, cl_event* done) {
    return hand_over(queue, {objects, count}, true, waits, after, done);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
