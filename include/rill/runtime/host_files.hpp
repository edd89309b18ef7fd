// The files of the disk cache, on each kind of host. Nothing here throws for a file that cannot be used.
#pragma once

#include <rill/core/message.hpp>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <thread>

#ifdef _WIN32
#include <process.h>
#else
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace rill::detail {

// `read_private_file` also marks the file as used. A binary is code, so one that anybody else could have written counts
// as none. `make_draft` writes a new file beside `path`, and gives its name, or none.

#ifdef _WIN32

inline int process_id() { return _getpid(); }

inline std::optional<std::filesystem::path> path_in_environment(std::string_view name) {
    const wchar_t* const value = _wgetenv(std::wstring(name.begin(), name.end()).c_str());
    return value ? std::optional<std::filesystem::path>(value) : std::nullopt;
}

inline std::filesystem::path folder_of_caches() { return path_in_environment("LOCALAPPDATA").value_or(""); }

/// Files take their rights from their folder there, and the default one is the user's own.
inline std::string read_private_file(const std::filesystem::path& path, std::size_t size) {
    std::string contents(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(contents.data(), std::ssize(contents))) return {};
    std::error_code ignored;
    std::filesystem::last_write_time(path, std::filesystem::file_time_type::clock::now(), ignored);
    return contents;
}

inline std::filesystem::path make_draft(std::filesystem::path path, const std::string& contents) {
    path += concat('.', process_id(), '.', std::hash<std::thread::id>{}(std::this_thread::get_id()));
    std::ofstream(path, std::ios::binary) << contents;
    return path;
}

#else

inline int process_id() { return getpid(); }

inline std::optional<std::filesystem::path> path_in_environment(const char* name) {
    const char* const value = std::getenv(name);
    return value ? std::optional<std::filesystem::path>(value) : std::nullopt;
}

inline std::filesystem::path folder_of_caches() {
    if (std::filesystem::path chosen = path_in_environment("XDG_CACHE_HOME").value_or(""); !chosen.empty())
        return chosen;
    const std::filesystem::path home = path_in_environment("HOME").value_or("");
    return home.empty() ? home : home / ".cache";
}

inline std::string read_private_file(const std::filesystem::path& path, std::size_t size) {
    const auto close = [](std::FILE* file) { static_cast<void>(std::fclose(file)); };
    const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"));
    struct stat facts {};
    if (!file || fstat(fileno(file.get()), &facts) != 0) return {};
    if (facts.st_uid != geteuid() || (facts.st_mode & (S_IWGRP | S_IWOTH)) != 0) return {};

    futimens(fileno(file.get()), nullptr);
    std::string contents(size, '\0');
    contents.resize(std::fread(contents.data(), 1, size, file.get()));
    return contents;
}

inline std::filesystem::path make_draft(const std::filesystem::path& path, const std::string& contents) {
    std::string draft = path.native() + ".XXXXXX";
    const int descriptor = mkstemp(draft.data());
    if (descriptor < 0) return {};
    [[maybe_unused]] const auto written = ::write(descriptor, contents.data(), contents.size());
    close(descriptor);
    return draft;
}

#endif

} // namespace rill::detail
