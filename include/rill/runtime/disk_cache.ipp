#pragma once

#include <rill/runtime/disk_cache.hpp>
#include <rill/runtime/host_files.hpp>

namespace rill::detail {

RILL_BODY disk_cache disk_cache::from_environment() {
    if (const auto chosen = path_in_environment("RILL_CACHE_DIR")) return disk_cache(*chosen);
    const std::filesystem::path caches = folder_of_caches();
    return disk_cache(caches.empty() ? caches : caches / "rill");
}

RILL_BODY disk_cache::binary disk_cache::load(const std::string& key) const {
    if (!enabled()) return {};
    std::error_code failure;
    const std::filesystem::path path = path_of(key);
    const std::uintmax_t size = std::filesystem::file_size(path, failure); // it fails for a pipe, which would wait
    const std::string contents = failure || size > max_bytes_ ? "" : read_private_file(path, size);
    const std::size_t binary_start = contents.find('\n', format.size() + key.size() + 1) + 1;
    const std::string_view stored = std::string_view(contents).substr(binary_start);
    if (!contents.starts_with(header(key, stored))) return {};
    return {stored.begin(), stored.end()};
}

RILL_BODY void disk_cache::store(const std::string& key, const binary& compiled) const {
    if (!enabled()) return;
    std::error_code failure;
    if (std::filesystem::create_directories(folder_, failure))
        std::filesystem::permissions(folder_, std::filesystem::perms::owner_all, failure);

    const std::string bytes(compiled.begin(), compiled.end()), contents = header(key, bytes) + bytes;
    const std::filesystem::path path = path_of(key), draft = make_draft(path, contents);
    if (std::filesystem::file_size(draft, failure) == contents.size()) std::filesystem::rename(draft, path, failure);
    std::filesystem::remove(draft, failure);
    trim(max_bytes_);
}

RILL_BODY void disk_cache::trim(std::uintmax_t bytes) const {
    struct cached {
        std::filesystem::file_time_type last_use;
        std::uintmax_t size;
        std::filesystem::path path;
    };
    const std::filesystem::path own_prefix = prefix;
    std::vector<cached> files;
    std::error_code failure, vanished;
    for (std::filesystem::directory_iterator at(folder_, failure), end; at != end; at.increment(failure)) {
        if (!at->path().filename().native().starts_with(own_prefix.native())) continue;
        cached file{at->last_write_time(vanished), at->file_size(vanished), at->path()};
        if (!vanished) files.push_back(std::move(file));
    }
    std::sort(files.begin(), files.end(), [](const cached& a, const cached& b) { return a.last_use > b.last_use; });
    std::uintmax_t total = 0;
    for (const cached& each : files) {
        total += std::max<std::uintmax_t>(each.size, 1);
        if (total > bytes) std::filesystem::remove(each.path, vanished);
    }
}

RILL_BODY std::string disk_cache::header(const std::string& key, std::string_view bytes) {
    return concat(format, key, '\n', stable_hash(bytes), '\n');
}

RILL_BODY std::filesystem::path disk_cache::path_of(const std::string& key) const {
    return folder_ / concat(prefix, stable_hash(key), ".bin");
}

} // namespace rill::detail
