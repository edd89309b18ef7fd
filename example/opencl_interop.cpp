// Rill inside a program that is written with the Khronos C++ bindings: the program keeps its own context, queue,
// buffer and kernel, and hands them to Rill between its own steps.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include "command_line.hpp"

#include <CL/opencl.hpp>

#include <rill/rill.hpp>

#include <iostream>

int main() try {
    constexpr std::size_t count = 10000;
    const cl::Device device = rill::system::default_device();
    const cl::Context context(device);
    const cl::CommandQueue queue(context, device);
    const cl::Buffer buffer(context, CL_MEM_READ_WRITE, count * sizeof(std::int64_t));

    const cl::Program program(
        context, "__kernel void odd_numbers(__global long* out) { out[get_global_id(0)] = 2 * get_global_id(0) + 1; }",
        true);
    cl::Kernel odd_numbers(program, "odd_numbers");
    odd_numbers.setArg(0, buffer);
    queue.enqueueNDRangeKernel(odd_numbers, cl::NullRange, count);

    // The sums of the first odd numbers are the squares. Rill works in the program's buffer, on the program's queue.
    const rill::buffer_view<std::int64_t> numbers(buffer);
    rill::inclusive_scan(numbers, numbers.begin(), queue);

    // And the program reads a vector of Rill's.
    const auto even_squares = rill::to_vector(numbers | rill::views::filter(rill::_1 % 2 == 0), queue);
    const cl::Buffer result = even_squares.get_buffer();
    std::int64_t last = 0;
    queue.enqueueReadBuffer(result, CL_TRUE, (even_squares.size() - 1) * sizeof last, sizeof last, &last);

    std::cout << even_squares.size() << " even squares, up to " << last << '\n';
    finish_output();
    return even_squares.size() == count / 2 && last == count * count ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
