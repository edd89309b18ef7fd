// Compiled programs, kept between runs. The cache is disposable: whatever goes wrong with it costs only a rebuild.
#pragma once

#include <rill/emit/kernel_text.hpp>
#include <rill/runtime/environment.hpp>

#include <algorithm>
#include <filesystem>

namespace rill::detail {

/// One file for each key. It holds a format line, the whole key, a checksum of the binary, and the binary. Some
/// drivers abort on a damaged binary, so all of that is verified first.
class disk_cache {
public:
    using binary = std::vector<unsigned char>;

    /// An empty path turns the cache off.
    explicit disk_cache(std::filesystem::path folder, std::uintmax_t max_bytes = std::uintmax_t{512} << 20)
        : folder_(std::move(folder)), max_bytes_(max_bytes) {}

    static disk_cache from_environment();

    bool enabled() const { return !folder_.empty(); }

    /// Empty unless this user has stored a whole, undamaged binary under exactly this key.
    [[gnu::cold]] binary load(const std::string& key) const;

    /// Readers see the old file or the new one, never a part.
    [[gnu::cold]] void store(const std::string& key, const binary& compiled) const;

    /// Deletes the files that were used longest ago until the rest take at most `bytes`. Other programs' files stay.
    [[gnu::cold]] void trim(std::uintmax_t bytes) const;

private:
    static constexpr std::string_view format = "rill program cache 1\n", prefix = "rill-program-";

    static std::string header(const std::string& key, std::string_view bytes);

    std::filesystem::path path_of(const std::string& key) const;

    std::filesystem::path folder_;
    std::uintmax_t max_bytes_;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/disk_cache.ipp>
#endif
