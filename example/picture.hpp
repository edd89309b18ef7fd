// Reads and writes 8-bit RGB pictures as PNG files.
#pragma once

#include <png.h>

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

/// Red, green and blue.
using pixel = std::array<std::uint8_t, 3>;

struct picture {
    std::size_t width = 0, height = 0;
    std::vector<pixel> pixels; ///< row by row, from the top
};

/// Takes any kind of PNG. What is transparent becomes black.
inline picture read_png(const std::string& path) {
    png_image file{};
    file.version = PNG_IMAGE_VERSION;
    if (png_image_begin_read_from_file(&file, path.c_str())) {
        file.format = PNG_FORMAT_RGB;
        picture read{file.width, file.height, std::vector<pixel>(std::size_t{file.width} * file.height)};
        if (png_image_finish_read(&file, nullptr, read.pixels.data(), 0, nullptr)) return read;
    }
    throw std::runtime_error("cannot read " + path + ": " + file.message);
}

inline void write_png(const std::string& path, const picture& written) {
    png_image file{};
    file.version = PNG_IMAGE_VERSION;
    file.width = static_cast<png_uint_32>(written.width);
    file.height = static_cast<png_uint_32>(written.height);
    file.format = PNG_FORMAT_RGB;
    if (!png_image_write_to_file(&file, path.c_str(), 0, written.pixels.data(), 0, nullptr))
        throw std::runtime_error("cannot write " + path + ": " + file.message);
}
