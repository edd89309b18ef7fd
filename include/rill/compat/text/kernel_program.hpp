// The parts of a kernel that declares its own parameters, and how they become one of Rill's programs.
#pragma once

#include <rill/compat/core/program.hpp>
#include <rill/compat/core/system.hpp>
#include <rill/compat/types/names.hpp>

#include <rill/compat/text/declared_kernel.hpp>

namespace boost::compute::detail {

/// A container of device memory, which a kernel sees as a pointer.
template <class T>
concept has_storage = requires(const T& container) { container.begin().whole().window(); };

/// The part of a `meta_kernel` that needs no types: its definitions, parameters and body, and the way to run them.
class kernel_program {
public:
    /// @name The kernel's name, the definitions that come before it, and the whole program
    /// @{
    std::string name() const { return name_; }
    std::string definitions() const {
        std::string text;
        for (const std::string& each : definitions_) text += each;
        return text;
    }
    std::string source() const {
        if (!inputs_.holes.empty()) return declared_kernel(text_with_holes(), inputs_).source();
        return concat(definitions(), "__kernel void ", name_, '(', parameter_list_, ") {\n", body_, "\n}\n");
    }
    /// @}

    /// @name Add text before the kernel, unless the same is there already
    /// @{
    void add_definition(const std::string& text) {
        if (!text.empty() && std::find(definitions_.begin(), definitions_.end(), text + '\n') == definitions_.end())
            definitions_.push_back(text + '\n');
    }
    void add_extension_pragma(const std::string& extension, const std::string& behaviour = "enable") const {
        definitions_.insert(definitions_.begin(),
                            concat("#pragma OPENCL EXTENSION ", extension, " : ", behaviour, '\n'));
    }
    void add_function(const std::string& /*name*/, const std::string& text,
                      const std::map<std::string, std::string>& macros = {}) {
        add_definition(with_macros(text, macros));
    }
    /// @}

    /// `text` with these macros defined around it, which may then stand in one source any number of times.
    static std::string with_macros(std::string text, const std::map<std::string, std::string>& macros) {
        if (text.empty()) return text;
        for (const auto& [macro, value] : macros)
            text = concat("#define ", macro, ' ', value, '\n', text, "\n#undef ", macro.substr(0, macro.find('(')));
        return guarded(concat(rill::detail::stable_hash(text)), text);
    }

    /// Gives the parameter `index` a value. That of a container is its buffer.
    template <class T>
    void set_arg(size_t index, const T& value) {
        if constexpr (requires { value.get_buffer(); }) set_arg(index, value.get_buffer());
        else parameter_at(index) = [index, value](kernel built) { built.set_arg(index, value); };
        if constexpr (has_storage<T>) containers_[index] = value.begin().whole().window().memory;
        else containers_.erase(index);
    }

    /// The kernel, with the arguments that have been set. Its program is cached.
    kernel compile(const context& owner, const std::string& options = {}) const {
        if (owner.get_devices().size() > 1) return compiled_for_all_devices(owner, options);
        const auto home = rill::detail::context_state::of(owner);
        return declared_kernel(text_with_holes(), inputs_, options)
            .separate_kernel(name_, {home->default_queue(), nullptr});
    }

    /// @name Compile and enqueue, after Rill's earlier work on the containers that it is given
    /// @{
    event exec(const rill::command_queue& queue) const { return exec_1d(queue, 0, 1); }
    event exec_1d(const rill::command_queue& queue, size_t offset, size_t work_items,
                  const wait_list& after = {}) const {
        return exec_1d(queue, offset, work_items, 0, after);
    }
    event exec_1d(const rill::command_queue& queue, size_t offset, size_t work_items, size_t group_size,
                  const wait_list& after = {}) const {
        if (work_items == 0) return queue.enqueue_marker(after);
        rill::event done;
        launch(work_items, group_size, queue, {offset, {after.get_event_ptr(), after.size()}, &done});
        return done;
    }
    /// @}

    /// The launch behind `exec` and `exec_1d`. It refuses a parameter without a value, which would keep that of an
    /// earlier launch.
    void launch(size_t work_items, size_t group_size, optional_queue queue,
                const rill::detail::launch_extras& extras = {}) const {
        for (size_t i = 0; i < arity(); ++i)
            if (!inputs_.parameters[i])
                throw rill::opencl_error(CL_INVALID_KERNEL_ARGS,
                                         concat("rill: parameter ", i, " of the kernel ", name_, " has no value"));
        auto given = inputs_;
        for (const auto& [index, memory] : containers_)
            if (memory) given.memory.push_back(memory);
        declared_kernel(text_with_holes(), given).enqueue(name_, work_items, group_size, queue, extras);
    }

    /// Whether the text needs anything but its definitions.
    bool has_arguments() const { return arity() > 0 || !inputs_.holes.empty(); }

protected:
    explicit kernel_program(std::string name) : name_(std::move(name)) {}

    size_t arity() const { return inputs_.parameters.size(); }

    size_t add_parameter(const std::string& declaration) {
        parameter_list_ += concat(arity() ? ", " : "", declaration);
        inputs_.parameters.emplace_back();
        return arity() - 1;
    }

    std::string name_, parameter_list_, body_;
    mutable std::vector<std::string> definitions_{preamble};
    declared_kernel::inputs inputs_;
    std::string hole_definitions_; ///< the only text in which `$` starts a hole

private:
    std::map<size_t, rill::detail::shared_storage> containers_; ///< by parameter

    static constexpr const char* preamble = R"(#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define boost_tuple_get(tuple, index) ((tuple).v##index)
#define boost_pair_type(First, Second) _pair_##First##_##Second##_t
#define boost_make_pair(First, first, Second, second) ((boost_pair_type(First, Second)){first, second})
)";

    declared_kernel::setter& parameter_at(size_t index) {
        if (index < arity()) return inputs_.parameters[index];
        throw rill::opencl_error(CL_INVALID_ARG_INDEX,
                                 concat("rill: the kernel ", name_, " has no parameter ", index, " among ", arity()));
    }

    /// Puts a line continuation after each `$`, so that Rill sees no hole there and the compiler still sees the same
    /// text.
    static std::string without_holes(std::string text) {
        for (auto at = text.find('$'); at != std::string::npos; at = text.find('$', at + 1))
            text.insert(at + 1, "\\\n");
        return text;
    }

    /// Rill's own kernels never fuse a product into a sum, but a program's may.
    std::string text_with_holes() const {
        return concat("#pragma OPENCL FP_CONTRACT ON\n", without_holes(definitions()), hole_definitions_,
                      "__kernel void ", name_, '(', parameter_list_, arity() ? ", " : "", "$parameters) {\n",
                      without_holes(body_), "\n}\n");
    }

    /// Each of Rill's programs serves one device, and this kernel may be enqueued on any.
    kernel compiled_for_all_devices(const context& owner, const std::string& options) const {
        if (!inputs_.holes.empty())
            refuse("a kernel that reads a lazy view cannot be compiled for several devices at once");
        const std::string text = source();
        rill::kernel built(program_cache::get_global_cache(owner)->get_or_build(text, options, text, owner), name_);
        for (const auto& set : inputs_.parameters)
            if (set) set(built);
        return built;
    }
};

} // namespace boost::compute::detail
