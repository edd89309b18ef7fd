// Finds the program for a kernel description and its trace, building it if need be, and enqueues its kernels.
#pragma once

#include <rill/emit/parameter_layout.hpp>
#include <rill/runtime/error_report.hpp>
#include <rill/runtime/program_cache.hpp>
#include <rill/runtime/target.hpp>

#include <optional>

namespace rill::detail {

/// What a launch may have besides its size.
struct launch_extras {
    std::size_t offset = 0; ///< of the work-items' numbers
    std::span<const cl_event> after{};
    event* done = nullptr;                     ///< becomes the kernel's event
    std::span<const char* const> call_names{}; ///< see `plan::call_names`
    bool is_followed = false;                  ///< the next command is a launch that shares this one's error report
};

/// Parameters that a kernel declares by itself, before `$parameters`.
struct own_parameters {
    std::span<const std::function<void(kernel&)>> setters; ///< one is empty while its parameter has no value
    std::span<const shared_storage> memory;                ///< what they point to
};

/// Which numbers of a trace may be literals: those that it allows, unless an earlier call has seen them change.
std::vector<bool> steady_literals(const kernel_description& description, const trace& traced, const target& where);

/// A description bound to one queue: its program, and the values of that program's parameters.
class prepared_kernel {
public:
    /// `memory` is that of each access.
    prepared_kernel(const kernel_description& description, const trace& traced, std::vector<storage*> memory,
                    const target& where, const own_parameters& own = {});

    /// Builds the program if need be.
    static std::shared_ptr<built_program> program_of(const kernel_description& description, const trace& traced,
                                                     const target& where);

    /// A `group_size` of zero leaves the choice to the driver.
    void launch(std::string_view name, std::size_t work_items, std::size_t group_size,
                const launch_extras& extras = {}) const;

    /// Gives one of the trace's numbers another value. It must be one that cannot be a literal.
    void change_number(std::size_t number, std::uint64_t bits);

    /// A kernel object that no launch shares, with all the arguments that have values. The program launches it, so a
    /// failed check has no report.
    kernel separate_kernel(const std::string& name) const;

private:
    std::size_t arity() const;

    /// Sets the arguments that have changed since the kernel was last launched. The caller holds the launch lock.
    void set_arguments(kept_kernel& kept, const error_report::arguments& report) const;

    /// Whether the recipe has a program, and the literals in that have the values that they have in this trace.
    static bool is_built_for(const kernel_recipe& recipe, const trace& traced);

    /// A literal that changes becomes a parameter. If that happens twice they all do, which bounds the builds.
    [[gnu::cold]] static void rebuild(kernel_recipe& recipe, const kernel_description& description, const trace& traced,
                                      const target& where);

    void write_numbers(std::size_t first, std::span<const std::uint64_t> bits) const;

    void collect_arguments(const trace& traced, const parameter_layout& layout);

    [[noreturn, gnu::cold]] static void throw_launch_failure(cl_int status, std::string_view name,
                                                             std::size_t group_size, const target& where);

    const target& where_;
    std::span<const std::function<void(kernel&)>> own_;
    std::shared_ptr<built_program> program_;
    bool has_checks_, reports_, reads_ahead_;
    std::vector<storage*> buffers_;
    std::vector<storage*> touched_; ///< those that may be written come first
    std::size_t written_ = 0;
    std::vector<std::uint64_t> words_;
    std::vector<std::size_t> passed_numbers_; ///< those of the trace's that are words, from `first_number_` on
    std::size_t first_number_ = 0, first_in_buffer_ = 0, words_per_parameter_ = 1;
    scratch_pool::lease overflow_;
    mutable std::shared_ptr<checked_launch> open_report_; ///< of launches that are followed
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/launch.ipp>
#endif
