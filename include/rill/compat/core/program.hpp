// Programs, their kernels, and the cache that programs keep their own in.
#pragma once

#include <rill/compat/core/errors.hpp>
#include <rill/compat/core/event.hpp>
#include <rill/compat/core/memory.hpp>
#include <rill/compat/standalone/lru_cache.hpp>

#include <boost/make_shared.hpp>

#include <mutex>

namespace boost::compute {

class kernel;

/// Adds sources in several parts, built-in kernels and intermediate languages. A file that cannot be read is a
/// `std::ios_base::failure`.
class program : public detail::context_object<rill::program> {
    using base = rill::program;
    using strings = std::vector<std::string>;
    using bytes = std::vector<unsigned char>;

public:
    using context_object::context_object;

    /// @name As Rill's
    /// @{
    static program create_with_source(const std::string& source, const context& owner) {
        return base::create_with_source(source, owner);
    }
    static program create_with_source_file(const std::string& path, const context& owner) {
        return create_with_source(contents_of(path), owner);
    }
    static program build_with_source(const std::string& source, const context& owner, const std::string& options = {}) {
        return base::build_with_source(source, owner, options);
    }
    static program build_with_source_file(const std::string& path, const context& owner,
                                          const std::string& options = {}) {
        return build_with_source(contents_of(path), owner, options);
    }
    static program create_with_binary(const unsigned char* binary, size_t size, const context& owner) {
        return base::create_with_binary(binary, size, owner);
    }
    static program create_with_binary(const bytes& binary, const context& owner) {
        return base::create_with_binary(binary, owner);
    }
    static program create_with_binary_file(const std::string& path, const context& owner) {
        const std::string binary = contents_of(path);
        return create_with_binary(bytes(binary.begin(), binary.end()), owner);
    }
    static program link(const std::vector<program>& parts, const context& owner, const std::string& options = {}) {
        return base::link(std::vector<base>(parts.begin(), parts.end()), owner, options);
    }
    void compile(const std::string& options = {}, const std::vector<std::pair<std::string, program>>& headers = {}) {
        base::compile(options, {headers.begin(), headers.end()});
    }
    kernel create_kernel(const std::string& name) const;
    std::vector<device> get_devices() const { return detail::each_as<device>(base::get_devices()); }
    /// @}

    /// @name From several texts or files, joined
    /// @{
    static program create_with_source(const strings& sources, const context& owner) {
        std::string joined;
        for (const std::string& each : sources) joined += each;
        return create_with_source(joined, owner);
    }
    static program create_with_source_file(strings paths, const context& owner) {
        for (std::string& each : paths) each = contents_of(each);
        return create_with_source(paths, owner);
    }
    /// @}

    /// From the kernels that `targets` have built in. Semicolons separate the `names`.
    static program create_with_builtin_kernels(const context& owner, const std::vector<device>& targets,
                                               const std::string& names) {
        const std::vector<cl_device_id> ids(targets.begin(), targets.end());
        return program(rill::detail::create("clCreateProgramWithBuiltInKernels", clCreateProgramWithBuiltInKernels,
                                            owner.get(), static_cast<cl_uint>(ids.size()), ids.data(), names.c_str()),
                       false);
    }

#ifdef CL_VERSION_2_1
    /// @name From and to an intermediate language, such as SPIR-V
    /// @{
    static program create_with_il(const void* il, size_t size, const context& owner) {
        return program(rill::detail::create("clCreateProgramWithIL", clCreateProgramWithIL, owner.get(), il, size),
                       false);
    }
    static program create_with_il(const bytes& il, const context& owner) {
        return create_with_il(il.data(), il.size(), owner);
    }
    static program create_with_il_file(const std::string& path, const context& owner) {
        const std::string il = contents_of(path);
        return create_with_il(il.data(), il.size(), owner);
    }
    bytes il_binary() const { return get_info<CL_PROGRAM_IL>(); }
    /// @}
#endif

private:
    static std::string contents_of(const std::string& path) {
        try {
            return rill::detail::contents_of_file(path);
        } catch (const rill::error& cause) {
            throw std::ios_base::failure(cause.what());
        }
    }
};

namespace detail {

/// How a `T` becomes a kernel's argument. Programs specialise it for their own types.
template <class T>
struct set_kernel_arg {
    void operator()(rill::kernel& target, size_t index, const T& value) const {
        constexpr bool is_bytes = std::is_trivially_destructible_v<T> && !std::is_trivially_copyable_v<T>; // a pair
        if constexpr (std::is_null_pointer_v<T>) target.set_arg(index, cl_mem{});
        else if constexpr (is_bytes) target.set_arg(index, sizeof value, &value);
        else target.set_arg(index, value);
    }
};

} // namespace detail

/// Its arguments go through `detail::set_kernel_arg`.
class kernel : public detail::context_object<rill::kernel> {
    using base = rill::kernel;

public:
    using context_object::context_object;

    /// @name As Rill's
    /// @{
    static kernel create_with_source(const std::string& source, const std::string& name, const context& owner) {
        return base::create_with_source(source, name, owner);
    }
    program get_program() const { return base::get_program(); }
    void set_arg(size_t index, size_t size, const void* value) { base::set_arg(index, size, value); }
    template <class T>
    void set_arg(size_t index, const T& value) {
        detail::set_kernel_arg<T>()(*this, index, value);
    }
    template <class... Args>
    void set_args(const Args&... args) {
        [[maybe_unused]] size_t index = 0;
        (set_arg(index++, args), ...);
    }
    using base::get_arg_info;
    template <unsigned Name>
    auto get_arg_info(size_t index) const {
        return get_arg_info<rill::detail::info_t<Name>>(index, Name);
    }
    /// @}

#ifdef CL_VERSION_2_1
    kernel clone() const { return base::clone(); }

    /// @name The answer of `clGetKernelSubGroupInfo`, or none if the device has no sub-groups
    /// @{
    template <class T>
    boost::optional<T> get_sub_group_info(const device& target, cl_kernel_sub_group_info name, size_t size = 0,
                                          const void* input = nullptr) const {
        if (!target.check_version(2, 1) || target.get_info<CL_DEVICE_MAX_NUM_SUB_GROUPS>() == 0) return boost::none;
        if (size > 0 && !input) return get_sub_group_info<T>(target, name, sizeof size, &size); // the input itself
        return rill::detail::info<T>("clGetKernelSubGroupInfo", clGetKernelSubGroupInfo, get(), target.get(), name,
                                     size, input);
    }
    template <class T>
    boost::optional<T> get_sub_group_info(const device& target, cl_kernel_sub_group_info name,
                                          const std::vector<size_t>& input) const {
        return get_sub_group_info<T>(target, name, input.size() * sizeof(size_t), input.data());
    }
    /// @}
#endif
};

inline kernel program::create_kernel(const std::string& name) const { return base::create_kernel(name); }

/// Programs under a key and their build options. The least recently used one goes first. It is thread-safe.
class program_cache {
public:
    program_cache(size_t capacity) : programs_(capacity) {}

    /// @name As for `detail::lru_cache`
    /// @{
    size_t size() const { return locked(), programs_.size(); }
    size_t capacity() const { return programs_.capacity(); }
    void clear() { locked(), programs_.clear(); }
    boost::optional<program> get(const std::string& key, const std::string& options = {}) {
        return locked(), programs_.get({key, options});
    }
    void insert(const std::string& key, const program& built) { insert(key, {}, built); }
    void insert(const std::string& key, const std::string& options, const program& built) {
        locked(), programs_.insert({key, options}, built);
    }
    /// @}

    /// The program under `key` and `options`, which is built from `source` if there is none.
    program get_or_build(const std::string& key, const std::string& options, const std::string& source,
                         const context& owner) {
        if (const auto known = get(key, options)) return *known;
        program built = program::build_with_source(source, owner, options);
        insert(key, options, built);
        return built;
    }

    /// The cache of `owner`. Those of the last 8 contexts are kept, with 64 programs each.
    static boost::shared_ptr<program_cache> get_global_cache(const context& owner) {
        struct registry {
            std::mutex mutex;
            detail::lru_cache<cl_context, boost::shared_ptr<program_cache>> caches{8};
        };
        static auto& known = *new registry; // never destroyed, since static destructors may still call this

        const std::lock_guard lock(known.mutex);
        if (const auto cache = known.caches.get(owner.get())) return *cache;
        auto made = boost::make_shared<program_cache>(size_t{64});
        known.caches.insert(owner.get(), made);
        return made;
    }

private:
    std::unique_lock<std::mutex> locked() const { return std::unique_lock(mutex_); }

    mutable std::mutex mutex_;
    detail::lru_cache<std::pair<std::string, std::string>, program> programs_;
};

} // namespace boost::compute
