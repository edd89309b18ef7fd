// The files that keep compiled programs between runs. process/check.py has what takes whole programs.
#include "../support/support.hpp"

#include <csignal>
#include <filesystem>
#include <fstream>
#include <sys/resource.h>

namespace disk_cache_tests {

using support::same;
namespace fs = std::filesystem;

struct cache_folder {
    cache_folder() = default;
    cache_folder(const cache_folder&) = delete;
    cache_folder& operator=(const cache_folder&) = delete;
    ~cache_folder() { fs::remove_all(folder); }

    fs::path only_file() const {
        const std::vector<fs::path> files(fs::directory_iterator(folder), {});
        BOOST_TEST_REQUIRE(files.size() == 1U);
        return files.front();
    }

    fs::path folder = fs::temp_directory_path() / ("rill-test-" + std::to_string(std::random_device()()));
    rill::detail::disk_cache cache{folder};
    rill::detail::disk_cache::binary binary{'a', '\n', 0, 255, '\n'};
};

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(disk_cache)

BOOST_FIXTURE_TEST_CASE(the_disk_cache_gives_back_the_last_binary_stored, cache_folder) {
    BOOST_TEST(cache.load("key\nof lines").empty());
    cache.store("key\nof lines", {1});
    cache.store("key\nof lines", binary);
    BOOST_TEST(same(cache.load("key\nof lines"), binary));
    BOOST_TEST(cache.load("key").empty());
    BOOST_TEST(only_file().extension() == ".bin");
    BOOST_TEST((fs::status(folder).permissions() == fs::perms::owner_all));
    BOOST_TEST((fs::status(only_file()).permissions() == (fs::perms::owner_read | fs::perms::owner_write)));
}

BOOST_FIXTURE_TEST_CASE(the_disk_cache_ignores_every_truncation, cache_folder) {
    cache.store("key", binary);
    for (auto size = fs::file_size(only_file()); size-- > 0;) {
        fs::resize_file(only_file(), size);
        BOOST_TEST(cache.load("key").empty(), "at " << size << " bytes");
    }
}

BOOST_FIXTURE_TEST_CASE(the_disk_cache_ignores_every_changed_byte, cache_folder) {
    cache.store("key", binary);
    const auto size = static_cast<std::streamoff>(fs::file_size(only_file()));
    for (std::streamoff at = 0; at < size; ++at) {
        cache.store("key", binary);
        std::fstream(only_file()).seekp(at).put('#').flush();
        BOOST_TEST(cache.load("key").empty(), "at byte " << at);
    }
}

BOOST_FIXTURE_TEST_CASE(the_disk_cache_ignores_the_file_of_another_key, cache_folder) {
    cache.store("key a", binary);
    const auto file_of_a = only_file();
    fs::remove(file_of_a);
    cache.store("key b", binary);
    fs::rename(only_file(), file_of_a);
    BOOST_TEST(cache.load("key a").empty());
}

BOOST_FIXTURE_TEST_CASE(a_disk_cache_that_is_off_or_cannot_be_written_keeps_nothing, cache_folder) {
    cache.store("key", binary);
    for (const auto& path : {fs::path(), only_file() / "under a file"}) {
        const rill::detail::disk_cache unusable(path);
        unusable.store("key", binary);
        BOOST_TEST(unusable.load("key").empty());
    }
}

BOOST_FIXTURE_TEST_CASE(the_disk_cache_ignores_what_others_could_have_written, cache_folder) {
    for (const auto right : {fs::perms::group_write, fs::perms::others_write}) {
        cache.store("key", binary);
        fs::permissions(only_file(), right, fs::perm_options::add);
        BOOST_TEST(cache.load("key").empty());
    }
    cache.store("key", binary);
    const bool has_other_owner = chown(only_file().c_str(), geteuid() + 1, getegid()) == 0; // only root may
    BOOST_TEST(cache.load("key").empty() == has_other_owner);
}

BOOST_FIXTURE_TEST_CASE(a_full_disk_keeps_the_old_file_and_no_part_of_the_new, cache_folder) {
    cache.store("key", binary);
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit full{100'000, before.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &full);
    cache.store("key", rill::detail::disk_cache::binary(full.rlim_cur));
    setrlimit(RLIMIT_FSIZE, &before);
    static_cast<void>(std::signal(SIGXFSZ, handler));
    BOOST_TEST(same(cache.load("key"), binary));
    BOOST_TEST(only_file().extension() == ".bin");
}

BOOST_FIXTURE_TEST_CASE(a_full_disk_cache_forgets_what_was_used_longest_ago, cache_folder) {
    const rill::detail::disk_cache small(folder, 3500);
    const rill::detail::disk_cache::binary kilobyte(1000);
    for (const char* key : {"used", "forgotten", "kept"}) {
        small.store(key, kilobyte);
        for (const auto& file : fs::directory_iterator(folder))
            fs::last_write_time(file, file.last_write_time() - std::chrono::hours(1));
    }
    small.load("used");
    small.store("new", kilobyte);
    for (const char* key : {"used", "kept", "new"}) BOOST_TEST(same(small.load(key), kilobyte), key);
    BOOST_TEST(small.load("forgotten").empty());
}

BOOST_FIXTURE_TEST_CASE(trimming_leaves_the_files_of_other_programs, cache_folder) {
    cache.store("key", binary);
    std::ofstream(folder / "123.bin") << "a user's own";
    cache.trim(0);
    BOOST_TEST(only_file().filename() == "123.bin");
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace disk_cache_tests
