// OpenGL's buffers, renderbuffers and textures as OpenCL's memory, on a device that has `cl_khr_gl_sharing`.
#pragma once

#include <rill/compat/interop/window_system.hpp>
#include <rill/compat/text/meta_kernel.hpp>

namespace boost::compute {
namespace detail {

/// Memory that an object of OpenGL's owns.
template <class Base>
class gl_memory : public Base {
public:
    using Base::Base;

    /// @name Which object that is
    /// @{
    cl_GLuint get_opengl_object() const { return identity().second; }
    cl_gl_object_type get_opengl_type() const { return identity().first; }
    /// @}

protected:
    /// Some drivers end the program if they are asked for what they lack.
    template <class... Object>
    static cl_mem shared(const char* call, auto create, const context& owner, cl_mem_flags flags, Object... object) {
        if (!owner.get_device().supports_extension(gl_sharing))
            throw rill::opencl_error(CL_INVALID_CONTEXT,
                                     concat("rill: ", owner.get_device().name(), " lacks ", gl_sharing));
        return rill::detail::create(call, create, owner.get(), flags, object...);
    }

private:
    std::pair<cl_gl_object_type, cl_GLuint> identity() const {
        std::pair<cl_gl_object_type, cl_GLuint> answer;
        rill::detail::check(clGetGLObjectInfo(this->get(), &answer.first, &answer.second), "clGetGLObjectInfo");
        return answer;
    }
};

inline event hand_over(const char* call, auto command, cl_uint count, const cl_mem* objects,
                       const rill::command_queue& queue, const wait_list& after) {
    event done;
    rill::detail::check(command(queue.get(), count, objects, after.size(), after.get_event_ptr(), &done.get()), call);
    return done;
}

} // namespace detail

/// A context on the device that runs this thread's OpenGL context. Throws `unsupported_extension_error` if no device
/// can share with it.
inline context opengl_create_shared_context() {
    for (const device& each : system::devices()) {
        if (!each.supports_extension(detail::gl_sharing)) continue;
        const detail::sharing_list properties = detail::sharing_properties(each.platform());
        if (detail::drives_opengl(each, properties)) return context(each, properties.data());
    }
    throw unsupported_extension_error(detail::gl_sharing);
}

/// A buffer object. Kernels and algorithms may use it while it is acquired.
class opengl_buffer : public detail::gl_memory<buffer> {
public:
    opengl_buffer() = default;
    explicit opengl_buffer(cl_mem raw, bool retain = true) : gl_memory(raw, retain) {}
    opengl_buffer(const context& owner, cl_GLuint object, cl_mem_flags flags = read_write)
        : gl_memory(shared("clCreateFromGLBuffer", clCreateFromGLBuffer, owner, flags, object), false) {}
};

/// A renderbuffer, as an image of two dimensions.
class opengl_renderbuffer : public detail::gl_memory<image2d> {
public:
    opengl_renderbuffer() = default;
    explicit opengl_renderbuffer(cl_mem raw, bool retain = true) : gl_memory(raw, retain) {}
    opengl_renderbuffer(const context& owner, cl_GLuint object, cl_mem_flags flags = read_write)
        : gl_memory(shared("clCreateFromGLRenderbuffer", clCreateFromGLRenderbuffer, owner, flags, object), false) {}
};

/// One level of a texture, as an image of two dimensions.
class opengl_texture : public detail::gl_memory<image2d> {
public:
    opengl_texture() = default;
    explicit opengl_texture(cl_mem raw, bool retain = true) : gl_memory(raw, retain) {}
    opengl_texture(const context& owner, cl_GLenum target, cl_GLint level, cl_GLuint object,
                   cl_mem_flags flags = read_write)
        : gl_memory(shared("clCreateFromGLTexture", clCreateFromGLTexture, owner, flags, target, level, object),
                    false) {}

    /// The answer of `clGetGLTextureInfo`.
    template <class T>
    T get_texture_info(cl_gl_texture_info name) const {
        return rill::detail::info<T>("clGetGLTextureInfo", clGetGLTextureInfo, get(), name);
    }
};

/// @name Take shared objects from OpenGL, which must have finished with them, and give them back
/// @{
inline event opengl_enqueue_acquire_gl_objects(cl_uint count, const cl_mem* objects, const rill::command_queue& queue,
                                               const wait_list& after = {}) {
    return detail::hand_over("clEnqueueAcquireGLObjects", clEnqueueAcquireGLObjects, count, objects, queue, after);
}
inline event opengl_enqueue_release_gl_objects(cl_uint count, const cl_mem* objects, const rill::command_queue& queue,
                                               const wait_list& after = {}) {
    return detail::hand_over("clEnqueueReleaseGLObjects", clEnqueueReleaseGLObjects, count, objects, queue, after);
}
inline event opengl_enqueue_acquire_buffer(const opengl_buffer& memory, const rill::command_queue& queue,
                                           const wait_list& after = {}) {
    return opengl_enqueue_acquire_gl_objects(1, &memory.get(), queue, after);
}
inline event opengl_enqueue_release_buffer(const opengl_buffer& memory, const rill::command_queue& queue,
                                           const wait_list& after = {}) {
    return opengl_enqueue_release_gl_objects(1, &memory.get(), queue, after);
}
/// @}

} // namespace boost::compute

BOOST_COMPUTE_TYPE_NAME(boost::compute::opengl_renderbuffer, image2d_t)
BOOST_COMPUTE_TYPE_NAME(boost::compute::opengl_texture, image2d_t)
