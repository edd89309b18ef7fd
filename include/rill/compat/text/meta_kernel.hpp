// Boost.Compute's way to write a kernel: text and expressions, streamed in with `<<`.
#pragma once

#include <rill/compat/core/program.hpp>
#include <rill/compat/core/system.hpp>
#include <rill/compat/types/names.hpp>

#include <rill/codegen/element_access.hpp>

#include <functional>

BOOST_COMPUTE_TYPE_NAME(boost::compute::image1d, image1d_t)
BOOST_COMPUTE_TYPE_NAME(boost::compute::image2d, image2d_t)
BOOST_COMPUTE_TYPE_NAME(boost::compute::image3d, image3d_t)
BOOST_COMPUTE_TYPE_NAME(boost::compute::image_sampler, sampler_t)

namespace boost::compute::detail {

class meta_kernel;

/// OpenCL C of the type `T`, which `print` writes into a kernel.
template <class T, class Print>
struct printable {
    using result_type = T;
    Print print;

    friend meta_kernel& operator<<(meta_kernel& k, const printable& expression) { return expression.print(k), k; }
};

template <class T, class Print>
printable<T, Print> printed(Print print) {
    return {std::move(print)};
}

/// A name, or any other text, of the type `T`.
template <class T>
class meta_kernel_variable {
public:
    using result_type = T;

    meta_kernel_variable(std::string name) : name_(std::move(name)) {}
    const std::string& name() const { return name_; }

private:
    std::string name_;
};

/// Adds what a kernel needs to use a `T`. Programs specialise it for their own types.
template <class T>
struct inject_type_impl {
    void operator()(auto& k) const { k.add_definition(type_definition<T>()); }
};

/// The source of one kernel, and the values of its arguments.
///
/// It also writes the functions that Rill's engines call. Then what would be a kernel argument or a literal becomes an
/// operand of that call, so a new value builds no new program.
class meta_kernel {
    using address_space = memory_object::address_space;

public:
    explicit meta_kernel(std::string name) : name_(std::move(name)) {}
    meta_kernel(const meta_kernel&) = delete;
    meta_kernel& operator=(const meta_kernel&) = delete;
    ~meta_kernel() = default;

    /// @name The kernel's name, the definitions that come before it, and the whole program
    /// @{
    std::string name() const { return name_; }
    std::string definitions() const {
        std::string text;
        for (const std::string& each : definitions_) text += each;
        return text;
    }
    std::string source() const {
        std::string list;
        for (const std::string& each : parameters_) list += concat(list.empty() ? "" : ", ", each);
        return concat(definitions(), "__kernel void ", name_, '(', list, ") {\n", body_, "\n}\n");
    }
    /// @}

    /// @name Append to the body. Real numbers keep all their digits
    /// @{
    meta_kernel& operator<<(std::string_view text) { return body_ += text, *this; }
    template <class T>
        requires std::is_arithmetic_v<T>
    meta_kernel& operator<<(T number) {
        if constexpr (std::same_as<T, char>) return body_ += number, *this;
        else return *this << make_literal(number);
    }
    template <class T, size_t N>
    meta_kernel& operator<<(const vector_type<T, N>& vector) {
        *this << '(' << type_name<vector_type<T, N>>() << ')';
        for (size_t i = 0; i < N; ++i) *this << (i ? ", " : "(") << constant(vector[i]);
        return *this << ')';
    }
    template <class T>
    meta_kernel& operator<<(const meta_kernel_variable<T>& variable) {
        return *this << variable.name();
    }
    /// @}

    /// The text of an expression, whose needs this kernel then meets. A host value stands for itself.
    template <class Expression>
    std::string text_of(const Expression& expression) {
        if constexpr (!rill::detail::scalar<Expression> && requires { *this << expression; }) {
            std::string outer = std::exchange(body_, {});
            *this << expression;
            return std::exchange(body_, std::move(outer));
        } else {
            return constant(expression);
        }
    }

    /// Appends `function(args...)`.
    template <class... Args>
    void insert_call(std::string_view function, const Args&... args) {
        [[maybe_unused]] const char* comma = "";
        *this << function << '(';
        ((*this << std::exchange(comma, ", ") << text_of(args)), ...);
        *this << ')';
    }

    /// The same with the arguments in a `boost::tuple`.
    template <class Tuple>
    void insert_function_call(std::string_view function, const Tuple& args) {
        std::apply([&](const auto&... each) { insert_call(function, each...); }, standard_tuple(args));
    }

    /// @name Expressions. Those that are not static also define their type
    /// @{
    template <class T>
    static meta_kernel_variable<T> make_var(const std::string& name) {
        return name;
    }
    template <class T>
    static meta_kernel_variable<T> make_expr(const std::string& text) {
        return text;
    }
    template <class T>
    static auto make_lit(const T& value) {
        return printed<T>([value](auto& k) { k << k.constant(value); });
    }
    template <class T>
    meta_kernel_variable<T> var(const std::string& name) const {
        return type<T>(), name;
    }
    template <class T>
    meta_kernel_variable<T> expr(const std::string& text) const {
        return var<T>(text);
    }
    template <class T>
    auto lit(const T& value) const {
        return make_lit(value);
    }
    meta_kernel_variable<uint_> get_global_id(size_t dimension) const {
        return concat("get_global_id(", dimension, ')');
    }
    auto if_(auto condition) const {
        return printed<bool>([condition](auto& k) { k.insert_call("if", condition); });
    }
    auto else_if_(auto condition) const {
        return printed<bool>([condition](auto& k) { k.insert_call("else if", condition); });
    }
    static std::string expr_to_string(const auto& expression) { return meta_kernel("").text_of(expression); }
    /// @}

    /// @name The name of a type, which is then defined, and declarations
    /// @{
    template <class T>
    std::string type() const {
        using pointee = std::remove_pointer_t<T>;
        inject_type<std::remove_cv_t<pointee>>();
        return concat(std::is_const_v<pointee> ? "const " : "", std::is_volatile_v<pointee> ? "volatile " : "",
                      type_name<std::remove_cv_t<pointee>>(), std::is_pointer_v<T> ? "*" : "");
    }
    template <class T>
    std::string decl(const std::string& name) const {
        return concat(type<T>(), ' ', name);
    }
    template <class T>
    std::string decl(const std::string& name, const auto& initial) const {
        return concat(decl<T>(name), " = ", const_cast<meta_kernel*>(this)->text_of(initial));
    }
    /// @}

    /// @name Add text before the kernel, unless the same is there already
    /// @{
    void add_definition(const std::string& text) {
        if (!text.empty() && std::find(definitions_.begin(), definitions_.end(), text + '\n') == definitions_.end())
            definitions_.push_back(text + '\n');
    }
    template <class T>
    void inject_type() const {
        inject_type_impl<T>()(*const_cast<meta_kernel*>(this));
    }
    template <class T>
    void add_type_declaration(const std::string& text) {
        add_definition(guarded(type_name<T>(), text));
    }
    void add_extension_pragma(const std::string& extension, const std::string& behaviour = "enable") {
        definitions_.insert(definitions_.begin(),
                            concat("#pragma OPENCL EXTENSION ", extension, " : ", behaviour, '\n'));
    }
    void add_function(const std::string& /*name*/, const std::string& text,
                      const std::map<std::string, std::string>& macros = {}) {
        add_definition(with_macros(text, macros));
    }
    /// @}

    /// `text` with these macros defined around it.
    static std::string with_macros(std::string text, const std::map<std::string, std::string>& macros) {
        for (const auto& [macro, value] : macros)
            text = concat("#define ", macro, ' ', value, '\n', text, "\n#undef ", macro.substr(0, macro.find('(')));
        return guarded(concat(rill::detail::stable_hash(text)), text);
    }

    /// @name Add a parameter and give its index, and set the value of one
    /// @{
    template <class T>
    size_t add_arg(const std::string& name) {
        parameters_.push_back(decl<T>(name));
        return parameters_.size() - 1;
    }
    template <class T>
    size_t add_arg(address_space space, const std::string& name) {
        parameters_.push_back(std::array{"__global ", "__local ", "__private ", "__constant "}.at(space) +
                              decl<T>(name));
        return parameters_.size() - 1;
    }
    template <class T>
    void set_arg(size_t index, const T& value) {
        setters_.emplace_back([index, value](kernel& built) { built.set_arg(index, value); });
    }
    template <class T>
    size_t add_set_arg(const std::string& name, const T& value) {
        if constexpr (!std::is_pointer_v<T> && !std::derived_from<T, image_object> && !std::same_as<T, image_sampler>) {
            if (is_traced_) return add_operand<T>(name, value);
            setters_.emplace_back(
                [index = parameters_.size(), value](kernel& built) { built.set_arg(index, sizeof value, &value); });
        } else {
            set_arg(parameters_.size(), value);
        }
        return add_arg<T>(name);
    }
    /// @}

    /// @name The name of a pointer to the first `T` of some memory
    /// @{
    template <class T>
    std::string get_buffer_identifier(const buffer& memory, address_space space = memory_object::global_memory) {
        return pointer_to<T>(rill::detail::context_state::adopt(memory), space);
    }
    template <class T>
    std::string pointer_to(const rill::detail::shared_storage& memory,
                           address_space space = memory_object::global_memory) {
        using stored = std::conditional_t<std::same_as<T, bool>, uchar_, T>;
        const buffer handle = memory ? memory->memory : buffer();
        const auto [known, is_new] =
            pointers_.try_emplace({handle.get(), type<stored>(), space}, concat("_buf", pointers_.size()));
        if (!is_new) return known->second;
        if (is_traced_) {
            const rill::detail::memory_window<std::byte> bytes{memory, 0, memory ? memory->bytes : 0};
            const auto first = rill::detail::recorder::active().emit_access(
                rill::detail::op::element, rill::detail::use_as<size_t>(0, true),
                bytes.anywhere(rill::detail::access::uses::unchecked));
            operands_.push_back({first, rill::detail::type_of<std::byte>(), type<stored>(), known->second, true});
        } else {
            set_arg(add_arg<stored*>(space, known->second), handle);
            if (memory) touched_.push_back(memory);
        }
        return known->second;
    }
    /// @}

    /// Text for exactly this value, in exactly its type.
    template <class T>
    std::string constant(const T& value) {
        if constexpr (std::is_arithmetic_v<T>) {
            const char* suffix = std::unsigned_integral<T> ? "ul" : "";
            if (!is_traced_) return concat("((", type_name<T>(), ')', make_literal(value), suffix, ')');
        }
        std::string name = concat("_value", parameters_.size() + operands_.size());
        add_set_arg(name, value);
        return name;
    }

    /// The kernel, with the arguments that have been set. Its program is cached.
    kernel compile(const context& owner, const std::string& options = {}) {
        const std::string text = source();
        kernel built(program_cache::get_global_cache(owner)->get_or_build(text, options, text, owner), name_);
        for (const auto& set : setters_) set(built);
        return built;
    }

    /// @name Compile and enqueue, after Rill's earlier work on the containers that the text names
    /// @{
    event exec(const rill::command_queue& queue) { return exec_1d(queue, 0, 1); }
    event exec_1d(const rill::command_queue& queue, size_t offset, size_t work_items, const wait_list& after = {}) {
        return exec_1d(queue, offset, work_items, 0, after);
    }
    event exec_1d(const rill::command_queue& queue, size_t offset, size_t work_items, size_t group_size,
                  const wait_list& after = {}) {
        if (work_items == 0) return queue.enqueue_marker(after);
        const kernel built = compile(queue.get_context());
        std::vector<rill::detail::storage*> touched(touched_.size());
        std::transform(touched_.begin(), touched_.end(), touched.begin(), [](const auto& each) { return each.get(); });
        event done;
        where(queue).submit(
            touched, [&] { done = queue.enqueue_1d_range_kernel(built, offset, work_items, group_size, after); });
        return done;
    }
    /// @}

    /// Where it runs: on `queue`, else on the default queue of its memory.
    rill::detail::target where(optional_queue queue) const {
        return {queue, touched_.empty() ? nullptr : touched_.front().get()};
    }

    /// Whether the text needs anything but its definitions.
    bool has_arguments() const { return !parameters_.empty(); }

private:
    friend class traced_call;

    struct operand {
        rill::detail::node value;
        const rill::detail::device_type* type;
        std::string type_name, name;
        bool is_pointer = false; ///< to elements of `type_name`; `value` is then their first byte
    };

    template <class T>
    size_t add_operand(const std::string& name, const auto& value) {
        operands_.push_back({rill::detail::pack<T>(value), rill::detail::type_of<T>(), type<T>(), name});
        return operands_.size() - 1;
    }

    static constexpr const char* preamble = R"(#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define boost_tuple_get(tuple, index) ((tuple).v##index)
#define boost_pair_type(First, Second) _pair_##First##_##Second##_t
#define boost_make_pair(First, first, Second, second) ((boost_pair_type(First, Second)){first, second})
)";

    std::string name_, body_;
    std::vector<std::string> definitions_{preamble}, parameters_;
    std::vector<std::function<void(kernel&)>> setters_;
    std::map<std::tuple<cl_mem, std::string, address_space>, std::string> pointers_;
    std::vector<rill::detail::shared_storage> touched_;
    bool is_traced_ = false;
    std::vector<operand> operands_;
};

} // namespace boost::compute::detail
