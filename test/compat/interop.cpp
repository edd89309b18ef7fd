// The drop-in with Eigen, OpenCV and OpenGL.
#include "common.hpp"

#include <boost/compute/interop/eigen.hpp>
#include <boost/compute/interop/opencv/core.hpp>

#define GL_GLEXT_PROTOTYPES
#include <boost/compute/interop/opengl.hpp>

#include <EGL/egl.h>
#include <EGL/eglext.h>

namespace compat_interop {

using support::has, support::ints;

/// The name of a window, whose `imshow` takes the place of highgui's.
struct window : std::string {
    cv::Mat* shown;

    friend void imshow(const window& own, const cv::Mat& mat) { *own.shown = mat; }
};

bool equal(const cv::Mat& a, const cv::Mat& b) { return a.type() == b.type() && cv::norm(a, b) == 0; }

BOOST_AUTO_TEST_SUITE(host)

BOOST_AUTO_TEST_CASE(eigen_matrices_travel_in_their_storage_order) {
    Eigen::MatrixXi by_columns{{1, 2, 3}, {4, 5, 6}};
    bc::vector<int> data(6);
    bc::eigen_copy_matrix_to_buffer(by_columns, data.begin());
    BOOST_TEST(has(data, {1, 4, 2, 5, 3, 6}));

    Eigen::Matrix<int, 3, 2, Eigen::RowMajor> by_rows;
    bc::eigen_copy_buffer_to_matrix(data.begin(), by_rows, bc::system::default_queue());
    BOOST_TEST((by_rows(0, 1) == 4 && by_rows(2, 0) == 3));
    BOOST_TEST(support::refuses("but 6", [&] { bc::eigen_copy_matrix_to_buffer(by_columns, data.begin() + 1); }));
}

BOOST_AUTO_TEST_CASE(eigen_types_are_opencls_vectors) {
    Eigen::Matrix4f matrix;
    std::iota(matrix.data(), matrix.data() + 16, 0.0F);
    const bc::float16_ lanes = bc::eigen_matrix4f_to_float16(matrix);
    const Eigen::Vector4f shift(100, 200, 300, 400);
    BOOST_COMPUTE_CLOSURE(Eigen::Vector4f, place, (Eigen::Matrix2f m), (lanes, shift),
                          { return m * lanes.s4567 + shift; });

    const bc::vector<Eigen::Matrix2f> in(3, Eigen::Matrix2f{{1, 3}, {2, 4}});
    bc::vector<Eigen::Vector4f> out(3);
    bc::transform(in.begin(), in.end(), out.begin(), place);
    const Eigen::Vector4f last = out.back();
    BOOST_TEST(support::same(std::span(last.data(), 4), std::array{104, 210, 318, 428}));
}

BOOST_AUTO_TEST_CASE(a_part_of_an_opencv_matrix_travels_through_a_buffer) {
    cv::Mat whole(3, 4, CV_32SC2);
    std::iota(whole.ptr<int>(), whole.ptr<int>() + 24, 0);
    cv::Mat part = whole(cv::Rect(1, 1, 2, 2));
    bc::vector<int> channels(8);
    bc::opencv_copy_mat_to_buffer(part, channels.begin());
    BOOST_TEST(has(channels, {10, 11, 12, 13, 18, 19, 20, 21}));

    const bc::vector<bc::int2_> pixels{{-1, -2}, {-3, -4}, {-5, -6}, {-7, -8}};
    bc::opencv_copy_buffer_to_mat(pixels.begin(), part);
    BOOST_TEST(support::same(std::span(whole.ptr<int>(2), 8), ints{16, 17, -5, -6, -7, -8, 22, 23}));
    BOOST_TEST(support::refuses("32 bytes", [&] {
        bc::opencv_copy_mat_to_buffer(part, bc::make_buffer_iterator<bc::int16_>(channels.get_buffer()));
    }));
}

BOOST_AUTO_TEST_CASE(opencv_matrices_travel_through_images) {
    for (const int type : {CV_8UC4, CV_32FC4}) {
        cv::Mat whole(7, 9, type), shown;
        cv::randu(whole, 0, 200);
        const cv::Mat part = whole(cv::Rect(2, 1, 5, 3));
        const bc::image2d image = bc::opencv_create_image2d_with_mat(part, bc::image2d::read_only);
        bc::opencv_imshow(window{{"title"}, &shown}, image);
        BOOST_TEST(equal(shown, part));
        BOOST_TEST(support::refuses("9 by 7", [&] { bc::opencv_copy_image_to_mat(image, whole); }));
    }
    BOOST_CHECK_THROW(bc::opencv_get_mat_image_format(cv::Mat(1, 1, CV_8UC3)), bc::opencl_error);
}

BOOST_AUTO_TEST_CASE(algorithms_run_on_opencvs_own_memory) {
    const bc::device chosen = bc::system::default_device();
    setenv("OPENCV_OPENCL_DEVICE", (chosen.platform().name() + ":ALL:").c_str(), 1);
    setenv("OPENCV_OPENCL_CACHE_ENABLE", "0", 1);
    bc::command_queue queue = bc::opencv_ocl_get_command_queue();
    BOOST_TEST_REQUIRE((queue && queue.get_context() == bc::opencv_ocl_get_context()));

    cv::UMat mat;
    cv::Mat(ints{1, 2, 3}, true).copyTo(mat);
    const bc::buffer memory = bc::opencv_ocl_get_buffer(mat);
    bc::copy_n(bc::make_buffer_iterator<int>(memory, 2), 1, bc::make_buffer_iterator<int>(memory), queue);
    BOOST_TEST(equal(mat.getMat(cv::ACCESS_READ), cv::Mat(ints{3, 2, 3}, true)));
}

BOOST_AUTO_TEST_CASE(sharing_is_refused_without_an_opengl_context) {
    BOOST_CHECK_EXCEPTION(bc::opengl_create_shared_context(), bc::unsupported_extension_error,
                          [](const auto& error) { return error.extension_name() == "cl_khr_gl_sharing"; });
    const bc::context& plain = bc::system::default_context();
    BOOST_CHECK_THROW(bc::opengl_buffer(plain, 1), bc::opencl_error);
    BOOST_CHECK_THROW(bc::opengl_renderbuffer(plain, 1), bc::opencl_error);
    BOOST_CHECK_THROW(bc::opengl_texture(plain, GL_TEXTURE_2D, 0, 1), bc::opencl_error);
}

BOOST_AUTO_TEST_SUITE_END()

// These need a driver that shares with OpenGL, or gl_sharing.cpp preloaded, so they run only when they are named.
BOOST_AUTO_TEST_SUITE(sharing, *boost::unit_test::disabled())

/// A queue that shares with a new OpenGL context, which has no window.
bc::command_queue shared_queue() {
    const auto list = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
    EGLDeviceEXT first = nullptr;
    EGLint count = 0;
    BOOST_TEST_REQUIRE((list && list(1, &first, &count) && count == 1));
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, first, nullptr);
    BOOST_TEST_REQUIRE((eglInitialize(display, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API)));
    EGLContext made = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr);
    BOOST_TEST_REQUIRE((made && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, made)));
    const bc::context shared = bc::opengl_create_shared_context();
    return {shared, shared.get_device()};
}

BOOST_AUTO_TEST_CASE(opengl_and_opencl_see_each_others_bytes) {
    bc::command_queue queue = shared_queue();
    ints numbers{1, 2, 3, 4};
    GLuint buffer = 0, texture = 0, renderbuffer = 0;
    glGenBuffers(1, &buffer), glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, 16, numbers.data(), GL_DYNAMIC_DRAW);
    glGenTextures(1, &texture), glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 1);
    glGenRenderbuffers(1, &renderbuffer), glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 3, 2);
    glFinish();

    const bc::opengl_buffer memory(queue.get_context(), buffer);
    const bc::opengl_texture image(queue.get_context(), GL_TEXTURE_2D, 0, texture);
    BOOST_TEST((memory.get_opengl_object() == buffer && memory.get_opengl_type() == CL_GL_OBJECT_BUFFER));
    BOOST_TEST(image.get_texture_info<GLenum>(CL_GL_TEXTURE_TARGET) == GLenum{GL_TEXTURE_2D});
    BOOST_TEST((bc::opengl_renderbuffer(queue.get_context(), renderbuffer).size() == bc::dim(3, 2)));

    bc::opengl_enqueue_acquire_buffer(memory, queue);
    bc::opengl_enqueue_acquire_gl_objects(1, &image.get(), queue);
    const auto first = bc::make_buffer_iterator<int>(memory);
    bc::transform(first, first + 4, first, bc::_1 * 10, queue);
    queue.enqueue_copy_buffer_to_image(memory, image, 0, image.origin(), image.size());
    bc::opengl_enqueue_release_gl_objects(1, &image.get(), queue);
    bc::opengl_enqueue_release_buffer(memory, queue).wait();

    ints pixels(4);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, 16, numbers.data());
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    BOOST_TEST(support::same(numbers, ints{10, 20, 30, 40}));
    BOOST_TEST(support::same(pixels, numbers));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace compat_interop
