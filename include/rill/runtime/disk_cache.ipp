#pragma once

#include <rill/runtime/disk_cache.hpp>

namespace rill::detail {

RILL_BODY disk_cache disk_cache::from_environment() {
    if (const char* chosen = std::getenv("RILL_CACHE_DIR")) return disk_cache(chosen);
    if (const std::string caches = environment("XDG_CACHE_HOME"); !caches.empty()) return disk_cache(caches + "/rill");
    const std::string home = environment("HOME");
    return disk_cache(home.empty() ? "" : home + "/.cache/rill");
}

RILL_BODY disk_cache::binary disk_cache::load(const std::string& key) const {
    const std::string contents = enabled() ? use_private_file(path_of(key)) : "";
    const std::size_t binary_start = contents.find('\n', format.size() + key.size() + 1) + 1;
    const std::string_view stored = std::string_view(contents).substr(binary_start);
    if (!contents.starts_with(header(key, stored))) return {};
    return {stored.begin(), stored.end()};
}

RILL_BODY void disk_cache::store(const std::string& key, const binary& compiled) const {
    if (!enabled()) return;
    std::error_code failure;
    if (std::filesystem::create_directories(folder_, failure)) chmod(folder_.c_str(), S_IRWXU);

    const std::string bytes(compiled.begin(), compiled.end()), path = path_of(key);
    std::string draft = path + ".XXXXXX";
    const int descriptor = mkstemp(draft.data());
    if (descriptor < 0) return;
    const std::string contents = header(key, bytes) + bytes;
    const bool whole = ::write(descriptor, contents.data(), contents.size()) == std::ssize(contents);
    if (close(descriptor) != 0 || !whole || std::rename(draft.c_str(), path.c_str()) != 0) unlink(draft.c_str());
    trim(max_bytes_);
}

RILL_BODY void disk_cache::trim(std::uintmax_t bytes) const {
    struct cached {
        std::filesystem::file_time_type last_use;
        std::uintmax_t size;
        std::string path;
    };
    std::vector<cached> files;
    std::error_code failure, vanished;
    for (std::filesystem::directory_iterator at(folder_, failure), end; at != end; at.increment(failure)) {
        if (!at->path().filename().native().starts_with(prefix)) continue;
        cached file{at->last_write_time(vanished), at->file_size(vanished), at->path()};
        if (!vanished) files.push_back(std::move(file));
    }
    std::sort(files.begin(), files.end(), [](const cached& a, const cached& b) { return a.last_use > b.last_use; });
    std::uintmax_t total = 0;
    for (const cached& each : files) {
        total += std::max<std::uintmax_t>(each.size, 1);
        if (total > bytes) unlink(each.path.c_str());
    }
}

RILL_BODY std::string disk_cache::header(const std::string& key, std::string_view bytes) {
    return concat(format, key, '\n', stable_hash(bytes), '\n');
}

RILL_BODY std::string disk_cache::path_of(const std::string& key) const {
    return concat(folder_.native(), '/', prefix, stable_hash(key), ".bin");
}

RILL_BODY std::string disk_cache::use_private_file(const std::string& path) const {
    std::error_code failure;
    if (!std::filesystem::is_regular_file(path, failure)) return {}; // opening a pipe would wait
    const std::unique_ptr<std::FILE, close_file> file(std::fopen(path.c_str(), "rb"));
    struct stat facts {};
    if (!file || fstat(fileno(file.get()), &facts) != 0) return {};
    const auto size = static_cast<std::size_t>(facts.st_size);
    if (facts.st_uid != geteuid() || (facts.st_mode & (S_IWGRP | S_IWOTH)) != 0 || size > max_bytes_) return {};

    futimens(fileno(file.get()), nullptr);
    std::string contents(size, '\0');
    contents.resize(std::fread(contents.data(), 1, size, file.get()));
    return contents;
}

} // namespace rill::detail
