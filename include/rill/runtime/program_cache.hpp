// The programs that have been built for one device of one context.
#pragma once

#include <rill/core/program.hpp>
#include <rill/emit/kernel_text.hpp>
#include <rill/runtime/disk_cache.hpp>
#include <rill/runtime/driver_lifetime.hpp>
#include <rill/runtime/recent_map.hpp>

#include <mutex>

namespace rill::detail {

/// A kernel, and what its arguments were last set to, since setting one takes a driver longer than comparing it.
struct kept_kernel {
    kernel entry;
    std::vector<std::uint64_t> values{}; ///< the words, and then the serial of each buffer. Empty if they are not known
};

/// A built program and those of its kernels that have been used.
class built_program {
public:
    built_program(program built, const device_traits& traits) : program_(std::move(built)), traits_(traits) {}

    const program& get() const { return program_; }

    /// Kernels hold their arguments, so the caller must hold the context's launch lock.
    kept_kernel& kernel_named(std::string_view name, std::size_t arity);

    /// The most work-items that a group of one kernel may have. It is thread-safe.
    std::size_t group_limit(std::string_view name, const device& target);

private:
    std::mutex mutex_;
    std::vector<std::pair<std::string, std::size_t>> limits_;
    program program_;
    const device_traits& traits_;
    std::vector<std::pair<std::string, kept_kernel>> kernels_;
};

/// What is known of one kernel description, so that a repeated call needs no source.
struct kernel_recipe {
    std::mutex mutex;
    std::shared_ptr<built_program> built;
    std::vector<std::uint64_t> numbers; ///< the host numbers of the call that `built` was made for
    std::vector<bool> is_literal;       ///< which of them are written into its text
    bool numbers_changed = false;       ///< a literal has been seen to change
};

/// Kernel text that was made at run time.
struct kept_source {
    std::once_flag is_made;
    std::string source;
    kernel_text text = ""; ///< of `source`
};

class program_cache {
public:
    program_cache(context owner, device target, const device_traits& traits)
        : context_(std::move(owner)), device_(std::move(target)), traits_(traits) {}

    /// `description` is a few hundred bytes that determine the source, up to the choice of literals.
    std::shared_ptr<kernel_recipe> recipe(const std::string& description) {
        return recipes_.at<kernel_recipe>(description);
    }

    /// What `write` gives. It is called only for a new `description`.
    template <class Write>
    std::shared_ptr<const kept_source> text(const std::string& description, const Write& write) {
        const auto kept = texts_.at<kept_source>(description);
        std::call_once(kept->is_made, [&] { kept->text = kernel_text(kept->source = write()); });
        return kept;
    }

    /// For `kept_plan`.
    recent_map& plans() { return plans_; }

    /// Builds each source once, however many threads ask for it. Different sources build at the same time.
    [[gnu::cold]] std::shared_ptr<built_program> build(const std::string& source, std::string_view more_options = {});

    void clear();

private:
    struct source_entry {
        std::mutex mutex;
        std::shared_ptr<built_program> built;
    };

    program load_or_compile(const std::string& source, const std::string& options) const;

    program built(program fresh, const std::string& options) const;

    context context_;
    device device_;
    const device_traits& traits_;
    disk_cache disk_ = disk_cache::from_environment();
    recent_map recipes_, sources_, texts_, plans_;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/program_cache.ipp>
#endif
