#pragma once

#include <rill/core/program.hpp>

#include <cstdlib>
#include <fstream>

namespace rill::detail {

RILL_BODY std::string annotate_build_log(std::string_view log, std::string_view source) {
    const auto source_lines = parts_between(source, '\n');
    std::string annotated;
    for (const std::string& message : parts_between(log, '\n')) {
        annotated += message + '\n';
        for (auto colon = message.find(':'); colon != std::string::npos; colon = message.find(':', colon + 1)) {
            char* end = nullptr;
            const std::size_t number = std::strtoull(&message[colon + 1], &end, 10);
            if (*end != ':' || number == 0) continue;
            if (number <= source_lines.size())
                annotated += concat("    ", number, " | ", source_lines[number - 1], '\n');
            break;
        }
    }
    return annotated;
}

RILL_BODY std::string contents_of_file(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    std::string contents;
    for (char letter = 0; file.get(letter);) contents += letter;
    if (!file.eof()) refuse("the file ", path, " cannot be read");
    return contents;
}

} // namespace rill::detail

namespace rill {

RILL_BODY program program::create_with_source(const std::string& source, const context& owner) {
    const char* text = source.c_str();
    return program(
        detail::create("clCreateProgramWithSource", clCreateProgramWithSource, owner.get(), 1U, &text, nullptr), false);
}

RILL_BODY program program::build_with_source(const std::string& source, const context& owner,
                                             const std::string& options) {
    program made = create_with_source(source, owner);
    made.build(options);
    return made;
}

RILL_BODY program program::build_with_source_file(const std::string& path, const context& owner,
                                                  const std::string& options) {
    return build_with_source(detail::contents_of_file(path), owner, options);
}

RILL_BODY program program::create_with_binary(const unsigned char* bytes, std::size_t size, const context& owner,
                                              const device& target) {
    const device chosen = target.get() ? target : owner.get_device();
    return program(detail::create("clCreateProgramWithBinary", clCreateProgramWithBinary, owner.get(), 1U,
                                  &chosen.get(), &size, &bytes, nullptr),
                   false);
}

RILL_BODY program program::create_with_binary(const std::vector<unsigned char>& binary, const context& owner,
                                              const device& target) {
    return create_with_binary(binary.data(), binary.size(), owner, target);
}

RILL_BODY program program::create_with_binary_file(const std::string& path, const context& owner,
                                                   const device& target) {
    const std::string bytes = detail::contents_of_file(path);
    return create_with_binary(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), owner, target);
}

RILL_BODY program program::link(const std::vector<program>& parts, const context& owner, const std::string& options) {
    const std::vector<cl_program> raw(parts.begin(), parts.end());
    cl_int status = CL_SUCCESS;
    program made(clLinkProgram(owner.get(), 0, nullptr, options.c_str(), static_cast<cl_uint>(raw.size()), raw.data(),
                               nullptr, nullptr, &status),
                 false);
    if (status == CL_LINK_PROGRAM_FAILURE) {
        const std::string log = made ? made.build_log() : "";
        throw program_build_failure(status, "rill: an OpenCL program did not link:\n" + log, log);
    }
    detail::check(status, "clLinkProgram");
    return made;
}

RILL_BODY std::string program::source() const { return get_info<std::string>(CL_PROGRAM_SOURCE); }

RILL_BODY std::vector<device> program::get_devices() const {
    const auto ids = get_info<std::vector<cl_device_id>>(CL_PROGRAM_DEVICES);
    return {ids.begin(), ids.end()};
}

RILL_BODY void program::build(const std::string& options, const device& target) {
    const cl_int status = clBuildProgram(get(), target.get() ? 1 : 0, target.get() ? &target.get() : nullptr,
                                         options.c_str(), nullptr, nullptr);
    check_compiled(status, "clBuildProgram", target);
}

RILL_BODY void program::compile(const std::string& options,
                                const std::vector<std::pair<std::string, program>>& headers) {
    std::vector<const char*> names;
    std::vector<cl_program> sources;
    for (const auto& [name, header] : headers) {
        names.push_back(name.c_str());
        sources.push_back(header.get());
    }
    const cl_int status = clCompileProgram(get(), 0, nullptr, options.c_str(), static_cast<cl_uint>(headers.size()),
                                           headers.empty() ? nullptr : sources.data(),
                                           headers.empty() ? nullptr : names.data(), nullptr, nullptr);
    check_compiled(status, "clCompileProgram", {});
}

RILL_BODY std::string program::build_log(const device& target) const {
    return get_build_info<std::string>(CL_PROGRAM_BUILD_LOG, target.get() ? target : get_devices().front());
}

RILL_BODY std::vector<unsigned char> program::binary(const device& target) const {
    const auto devices = get_devices();
    const auto sizes = get_info<std::vector<std::size_t>>(CL_PROGRAM_BINARY_SIZES);
    std::vector<std::vector<unsigned char>> binaries(sizes.begin(), sizes.end());
    std::vector<unsigned char*> places(sizes.size());
    std::size_t wanted = target.get() ? sizes.size() : 0;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        places[i] = binaries[i].data();
        if (devices[i] == target) wanted = i;
    }
    if (wanted == sizes.size())
        detail::refuse("the program has no binary for ", target.name(), ", which is not one of its devices");
    detail::check(clGetProgramInfo(get(), CL_PROGRAM_BINARIES, places.size() * sizeof(void*), places.data(), nullptr),
                  "clGetProgramInfo");
    return std::move(binaries[wanted]);
}

RILL_BODY kernel program::create_kernel(const std::string& name) const {
    cl_int status = CL_SUCCESS;
    kernel made(clCreateKernel(get(), name.c_str(), &status), false);
    if (status == CL_INVALID_KERNEL_NAME)
        throw opencl_error(status, detail::concat("rill: the program has no kernel named ", name,
                                                  ". It has: ", get_info<std::string>(CL_PROGRAM_KERNEL_NAMES)));
    detail::check(status, "clCreateKernel");
    return made;
}

RILL_BODY void program::check_compiled(cl_int status, const char* call, const device& target) const {
    if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE) {
        const std::string log = build_log(target);
        throw program_build_failure(
            status, "rill: an OpenCL program did not compile:\n" + detail::annotate_build_log(log, source()), log);
    }
    detail::check(status, call);
}

RILL_BODY kernel kernel::create_with_source(const std::string& source, const std::string& name, const context& owner) {
    return program::build_with_source(source, owner).create_kernel(name);
}

} // namespace rill
