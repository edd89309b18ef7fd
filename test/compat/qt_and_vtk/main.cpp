// The drop-in's interop with Qt and VTK.
#define BOOST_TEST_MODULE qt_and_vtk
#include <boost/test/unit_test.hpp>

#include "../common.hpp"

#include <boost/compute/interop/qt.hpp>
#include <boost/compute/interop/vtk.hpp>

#include <vtkFloatArray.h>
#include <vtkNew.h>

BOOST_AUTO_TEST_CASE(qt_points_are_vectors) {
    const QVector<QPointF> points{{1.5, 2}, {3, 0.25}};
    const bc::vector<QPointF> reals(points.begin(), points.end());
    bc::vector<QPoint> whole(2);
    BOOST_COMPUTE_FUNCTION(QPoint, scaled, (QPointF p), { return convert_int2(4 * p.yx); });
    bc::transform(reals.begin(), reals.end(), whole.begin(), scaled);
    QVector<QPoint> back(2);
    bc::copy(whole.begin(), whole.end(), back.begin());
    BOOST_TEST((back == QVector<QPoint>{{8, 6}, {1, 12}}));
}

BOOST_AUTO_TEST_CASE(a_qt_image_goes_there_and_back) {
    bc::command_queue& queue = bc::system::default_queue();
    QImage picture(5, 4, QImage::Format_RGB32);
    for (int k = 0; k < 20; ++k) picture.setPixel(k % 5, k / 5, qRgb(k, 2 * k, 3 * k));
    const bc::image2d image(queue.get_context(), 3, 2, bc::qt_qimage_get_format(picture));
    bc::qt_copy_qimage_to_image2d(picture, image, queue);
    QImage corner(3, 2, bc::qt_image_format_to_qimage_format(image.format()));
    bc::qt_copy_image2d_to_qimage(image, corner, queue);
    BOOST_TEST((corner == picture.copy(0, 0, 3, 2)));

    QImage grey(3, 2, QImage::Format_Grayscale8);
    BOOST_TEST(support::refuses("does not suit", [&] { bc::qt_copy_image2d_to_qimage(image, picture, queue); }));
    BOOST_TEST(support::refuses("does not suit", [&] { bc::qt_copy_image2d_to_qimage(image, grey, queue); }));
    BOOST_CHECK_THROW(bc::qt_qimage_get_format(grey), bc::opencl_error);
}

BOOST_AUTO_TEST_CASE(a_vtk_array_goes_there_and_back) {
    const vtkNew<vtkFloatArray> array;
    array->SetNumberOfComponents(2);
    array->InsertNextTuple2(4, 3), array->InsertNextTuple2(2, 1);
    array->Squeeze();
    bc::vector<float> values(5);
    bc::vtk_copy_data_array_to_buffer(array.Get(), values.begin());
    bc::sort(values.begin(), values.end() - 1);
    bc::vtk_copy_buffer_to_data_array(values.begin(), values.end() - 1, array.Get());
    BOOST_TEST((array->GetComponent(0, 1) == 2 && array->GetComponent(1, 1) == 4));
    BOOST_TEST(support::refuses("has room for 4",
                                [&] { bc::vtk_copy_buffer_to_data_array(values.begin(), values.end(), array.Get()); }));
}

BOOST_AUTO_TEST_CASE(vtk_points_have_vtks_bounds) {
    for (const int count : {0, 1, 1000}) {
        const vtkNew<vtkPoints> points;
        for (int k = 0; k < count; ++k) points->InsertNextPoint(k % 17, -k, k % 5 * 0.5);
        bc::vector<bc::float4_> on_device(static_cast<std::size_t>(count));
        bc::vtk_copy_points_to_buffer(points.Get(), on_device.begin());
        std::array<double, 6> bounds{};
        bc::vtk_compute_bounds(on_device.begin(), on_device.end(), bounds.data());
        if (count == 0) BOOST_TEST(bounds[0] > bounds[1]);
        else BOOST_TEST(support::same(bounds, std::span(points->GetBounds(), 6)));
    }
}

BOOST_AUTO_TEST_CASE(a_vtk_matrix_goes_row_after_row) {
    const vtkNew<vtkMatrix4x4> matrix;
    matrix->SetElement(1, 3, 7);
    BOOST_TEST(bc::vtk_matrix4x4_to_float16(matrix)[7] == 7);
    BOOST_TEST(bc::vtk_matrix4x4_to_double16(matrix)[15] == 1);
}
