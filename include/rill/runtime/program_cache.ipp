#pragma once

#include <rill/runtime/program_cache.hpp>

namespace rill::detail {

RILL_BODY kept_kernel& built_program::kernel_named(std::string_view name, std::size_t arity) {
    for (auto& [known, entry] : kernels_)
        if (known == name) return entry;
    driver_lifetime::require_compiler(traits_);
    kernel made(program_, std::string(name));
    if (made.arity() != arity)
        refuse("the parameter list of the kernel ", name, " must be $parameters and nothing else");
    return kernels_.emplace_back(name, kept_kernel{std::move(made)}).second;
}

RILL_BODY std::size_t built_program::group_limit(std::string_view name, const device& target) {
    const std::lock_guard lock(mutex_);
    for (const auto& [known, limit] : limits_)
        if (known == name) return limit;
    driver_lifetime::require_compiler(traits_);
    const kernel asked(program_, std::string(name));
    return limits_.emplace_back(name, asked.get_work_group_info<std::size_t>(target, CL_KERNEL_WORK_GROUP_SIZE)).second;
}

RILL_BODY std::shared_ptr<built_program> program_cache::build(const std::string& source,
                                                              std::string_view more_options) {
    const std::string options = concat(traits_.build_options, more_options.empty() ? "" : " ", more_options);
    const auto entry = sources_.at<source_entry>(concat(options, '\n', source));
    const std::lock_guard lock(entry->mutex);
    if (!entry->built) entry->built = std::make_shared<built_program>(load_or_compile(source, options), traits_);
    return entry->built;
}

RILL_BODY void program_cache::clear() {
    recipes_.clear();
    sources_.clear();
    texts_.clear();
}

RILL_BODY program program_cache::load_or_compile(const std::string& source, const std::string& options) const {
    if (!traits_.objection.empty()) refuse("no kernel can run on ", traits_.name, ": ", traits_.objection);
    driver_lifetime::require_compiler(traits_);
    const observed_span building("build");
    if (logging().source) static_cast<void>(std::fprintf(stderr, "// rill: building\n%s\n", source.c_str()));

    const std::string key = concat(traits_.identity, '\n', options, '\n', source);
    const bool is_whole = source.find("#include") == std::string::npos; // another file may change between runs
    if (const auto binary = disk_.load(key); !binary.empty()) {
        try {
            return built(program::create_with_binary(binary, context_, device_), options);
        } catch (const opencl_error&) { // NOLINT(bugprone-empty-catch): a refused binary is replaced below
        }
    }
    program compiled = built(program::create_with_source(source, context_), options);
    try {
        if (is_whole && disk_.enabled()) disk_.store(key, compiled.binary(device_));
    } catch (const opencl_error&) { // NOLINT(bugprone-empty-catch): the program runs without a stored binary
    }
    return compiled;
}

RILL_BODY program program_cache::built(program fresh, const std::string& options) const {
    fresh.build(options, device_);
    return fresh;
}

} // namespace rill::detail
