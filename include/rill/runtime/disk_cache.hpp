// Compiled programs, kept between runs. The cache is disposable: whatever goes wrong with it costs only a rebuild.
#pragma once

#include <rill/runtime/environment.hpp>

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <memory>

namespace rill::detail {

/// FNV-1a: the same value in every build and at compile time, which `std::hash` does not promise.
constexpr std::uint64_t stable_hash(std::string_view bytes) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    return hash;
}

/// One file for each key. It holds a format line, the whole key, a checksum of the binary, and the binary. Some
/// drivers abort on a damaged binary, so all of that is verified first.
class disk_cache {
public:
    using binary = std::vector<unsigned char>;

    /// An empty path turns the cache off.
    explicit disk_cache(std::filesystem::path folder) : folder_(std::move(folder)) {}

    static disk_cache from_environment() {
        if (const char* chosen = std::getenv("RILL_CACHE_DIR")) return disk_cache(chosen);
        if (const std::string caches = environment("XDG_CACHE_HOME"); !caches.empty())
            return disk_cache(caches + "/rill");
        const std::string home = environment("HOME");
        return disk_cache(home.empty() ? "" : home + "/.cache/rill");
    }

    bool enabled() const { return !folder_.empty(); }

    /// Empty unless a whole, undamaged binary is stored under exactly this key.
    [[gnu::cold]] binary load(const std::string& key) const {
        const std::string contents = enabled() ? read_file(path_of(key)) : "";
        const std::size_t binary_start = contents.find('\n', format.size() + key.size() + 1) + 1;
        const std::string_view stored = std::string_view(contents).substr(binary_start);
        if (!contents.starts_with(header(key, stored))) return {};
        return {stored.begin(), stored.end()};
    }

    /// Readers see the old file or the new one, never a part.
    [[gnu::cold]] void store(const std::string& key, const binary& compiled) const {
        namespace fs = std::filesystem;
        std::error_code failure;
        if (fs::create_directories(folder_, failure)) fs::permissions(folder_, fs::perms::owner_all, failure);

        const std::string bytes(compiled.begin(), compiled.end());
        const std::string path = path_of(key);
        const std::string draft = concat(path, '.', std::chrono::steady_clock::now().time_since_epoch().count());
        if (write_new_file(draft, header(key, bytes) + bytes)) fs::rename(draft, path, failure);
        fs::remove(draft, failure);
    }

private:
    static constexpr std::string_view format = "rill program cache 1\n";

    struct close_file {
        void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
    };
    using open_file = std::unique_ptr<std::FILE, close_file>;

    static std::string header(const std::string& key, std::string_view bytes) {
        return concat(format, key, '\n', stable_hash(bytes), '\n');
    }

    std::string path_of(const std::string& key) const {
        return concat(folder_.string(), '/', stable_hash(key), ".bin");
    }

    static std::string read_file(const std::string& path) {
        std::error_code failure;
        const auto size = std::filesystem::file_size(path, failure);
        const open_file file(failure ? nullptr : std::fopen(path.c_str(), "rb"));
        std::string contents(file ? size : 0, '\0');
        if (file) contents.resize(std::fread(contents.data(), 1, size, file.get()));
        return contents;
    }

    static bool write_new_file(const std::string& path, const std::string& contents) {
        const open_file file(std::fopen(path.c_str(), "wbx"));
        return file && std::fwrite(contents.data(), 1, contents.size(), file.get()) == contents.size() &&
               std::fflush(file.get()) == 0;
    }

    std::filesystem::path folder_;
};

} // namespace rill::detail
