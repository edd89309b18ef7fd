// Boost.Compute's way to write a kernel: text and expressions, streamed in with `<<`.
#pragma once

#include <rill/compat/text/expression.hpp>
#include <rill/compat/text/kernel_program.hpp>

namespace boost::compute {

template <class T>
class svm_ptr;

namespace detail {

/// Adds what a kernel needs to use a `T`. Programs specialise it for their own types.
template <class T>
struct inject_type_impl {
    void operator()(auto& k) const { k.add_definition(type_definition<T>()); }
};

/// A value in the function that Rill is tracing, under the name that some text has for it.
struct operand {
    rill::detail::node value;
    const rill::detail::device_type* type;
    std::string type_name = {}, name = {};
    bool is_pointer = false; ///< to elements of `type_name`; `value` is then their first byte
};

/// The operand for a pointer to byte `first` of some memory.
inline operand pointer_operand(const rill::detail::shared_storage& memory, size_t first) {
    const rill::detail::memory_window<std::byte> bytes{memory, first, memory ? memory->bytes - first : 0};
    const auto place =
        rill::detail::recorder::active().emit_access(rill::detail::op::element, rill::detail::use_as<size_t>(0, true),
                                                     bytes.anywhere(rill::detail::access::uses::unchecked));
    return {.value = place, .type = rill::detail::type_of<std::byte>(), .is_pointer = true};
}

/// Statements after which `holder.to` has the bytes of `value`. Rill and the text each have their own struct for a
/// type.
inline std::string handing_over(const std::string& from_type, const std::string& value, const std::string& to_type,
                                const std::string& holder) {
    return concat("    union { ", from_type, " from; ", to_type, " to; } ", holder, ";\n    ", holder,
                  ".from = ", value, ";\n");
}

/// The source of one kernel, and the values of its arguments.
///
/// It also writes the functions that Rill's engines call. Then what would be a kernel argument or a literal becomes an
/// operand of that call, so a new value builds no new program.
class meta_kernel : public kernel_program {
    using address_space = memory_object::address_space;

public:
    /// Where the numbers of expressions go. As parameters they shift the indices of later ones.
    enum class numbers : std::uint8_t { in_text, in_parameters };

    explicit meta_kernel(std::string name, numbers placed = numbers::in_text)
        : kernel_program(std::move(name)), numbers_(placed) {}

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
    template <class T>
    meta_kernel& operator<<(const meta_kernel_literal<T>& literal) {
        return *this << text_of(literal.value());
    }
    /// @}

    /// The text of an expression, whose needs this kernel then meets. A host value stands for itself.
    template <class Expression>
    std::string text_of(const Expression& expression) {
        if constexpr (!rill::detail::plain_number<Expression> && requires { *this << expression; }) {
            std::string outer = std::exchange(body_, {});
            *this << expression;
            return std::exchange(body_, std::move(outer));
        } else {
            return constant(expression);
        }
    }

    /// Text for exactly this value, in exactly its type.
    template <class T>
    std::string constant(const T& value) {
        if constexpr (std::is_arithmetic_v<T>) {
            const char* suffix = std::unsigned_integral<T> ? "ul" : "";
            if ((numbers_ == numbers::in_text && !is_traced_) || std::same_as<T, bool>)
                return concat("((", type_name<T>(), ')', make_literal(value), suffix, ')');
        }
        std::string name = concat("_value", arity() + operands_.size());
        add_set_arg(name, value);
        return name;
    }

    /// @name Append `function(args...)`. The second takes the arguments in a `boost::tuple`
    /// @{
    void insert_call(std::string_view function, const auto&... args) {
        [[maybe_unused]] const char* comma = "";
        *this << function << '(';
        ((*this << std::exchange(comma, ", ") << text_of(args)), ...);
        *this << ')';
    }
    void insert_function_call(std::string_view function, const auto& args) {
        std::apply([&](const auto&... each) { insert_call(function, each...); }, standard_tuple(args));
    }
    /// @}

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
    static meta_kernel_literal<T> make_lit(const T& value) {
        return value;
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
    meta_kernel_literal<T> lit(const T& value) const {
        return value;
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

    /// @name Define a type, and give its name or a declaration
    /// @{
    template <class T>
    void inject_type() const {
        inject_type_impl<T>()(*const_cast<meta_kernel*>(this));
    }
    template <class T>
    void add_type_declaration(const std::string& text) {
        add_definition(guarded(type_name<T>(), text));
    }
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

    /// @name Add a parameter, and give its index
    /// @{
    template <class T>
    size_t add_arg(const std::string& name) {
        return add_parameter(decl<T>(name));
    }
    template <class T>
    size_t add_arg(address_space space, const std::string& name) {
        return add_parameter(std::array{"__global ", "__local ", "__private ", "__constant "}.at(space) +
                             decl<T>(name));
    }
    template <class T>
    size_t add_set_arg(const std::string& name, const T& value) {
        using plain = std::remove_cv_t<T>;
        if constexpr (std::derived_from<T, rill::image_object> || std::derived_from<T, rill::image_sampler>) {
            return with_value(add_arg<T>(name), value);
        } else if (is_traced_) {
            operands_.push_back({rill::detail::pack<plain>(value), rill::detail::type_of<plain>(), type<T>(), name});
            return operands_.size() - 1;
        } else {
            std::array<std::byte, sizeof value> bytes{};
            std::memcpy(bytes.data(), static_cast<const void*>(&value), sizeof value);
            return with_value(add_arg<T>(name), bytes);
        }
    }
    /// @}

    /// @name The name of a pointer to the first `T` of some memory, or of an image or a sampler
    /// @{
    template <class T>
    std::string get_buffer_identifier(const buffer& memory, address_space space = memory_object::global_memory) {
        return pointer_to<T>(rill::detail::context_state::adopt(memory), space);
    }
    template <class T>
    std::string pointer_to(const rill::detail::shared_storage& memory,
                           address_space space = memory_object::global_memory) {
        using stored = std::conditional_t<std::same_as<T, bool>, uchar_, T>;
        const rill::buffer handle = memory ? memory->memory : rill::buffer();
        const auto [known, is_new] = pointers_.try_emplace({handle.get(), type<stored>(), space}, arity());
        if (is_new && is_traced_) {
            known->second = operands_.size();
            operand& added = operands_.emplace_back(pointer_operand(memory, 0));
            added.type_name = type<stored>(), added.name = concat("_buf", known->second);
        } else if (is_new) {
            with_value(add_arg<stored*>(space, concat("_buf", known->second)), handle);
        }
        if (memory) inputs_.memory.push_back(memory);
        return concat("_buf", known->second);
    }
    template <class T>
    std::string get_svm_identifier(const svm_ptr<T>& address, address_space space = memory_object::global_memory) {
        const std::string first = pointer_to<T>(address.whole().window().memory, space);
        return concat('(', first, " + ", constant(address.index()), ')');
    }
    std::string get_image_identifier(const char* qualifiers, const image2d& image) {
        std::string name = concat("_image", arity());
        set_arg(add_parameter(concat(qualifiers, " image2d_t ", name)), image);
        return name;
    }
    std::string get_sampler_identifier(bool normalized, cl_addressing_mode addressing, cl_filter_mode filter) {
        constexpr std::array modes{"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};
        std::string name = concat("_sampler_", int{normalized}, '_', addressing, '_', filter);
        add_definition(concat("__constant sampler_t ", name, " = CLK_NORMALIZED_COORDS_", normalized ? "TRUE" : "FALSE",
                              " | CLK_ADDRESS_", modes.at(addressing - CL_ADDRESS_NONE), " | CLK_FILTER_",
                              filter == CL_FILTER_LINEAR ? "LINEAR;" : "NEAREST;"));
        return name;
    }
    /// @}

    /// The name of a function that reads one of Rill's lazy views at an index.
    template <rill::detail::view View>
    std::string reader_of(const View& view) {
        using T = typename View::value_type;
        std::string name = concat("_view", inputs_.holes.size());
        const std::string own = concat('$', name, "_element");
        const std::string ours = type<std::conditional_t<std::same_as<T, bool>, uchar_, T>>();
        inputs_.holes.emplace_back([=](declared_kernel& k) {
            k.add_input(name, k.tracer().input<rill::detail::value_t<decltype(view)>>(view));
        });
        hole_definitions_ += concat("RILL_INLINE ", ours, ' ', name, "_converted(", own, " element) {\n",
                                    handing_over(own, "element", ours, "held"), "    return held.to;\n}\n#define ",
                                    name, "(i) ", name, "_converted($", name, "(i))\n");
        return name;
    }

    /// A check of the first `count` elements of some range that the text changes.
    using change_check = std::function<void(size_t count, optional_queue)>;

    /// @name Checks that the left side of an assignment asks for. In any other text, the request is ignored
    /// @{
    void insert_assigned(const auto& place) {
        const rill::detail::scoped_value assigned(is_assigned_, true);
        *this << place;
    }
    void check_if_assigned(change_check check) {
        if (is_assigned_) change_checks_.push_back(std::move(check));
    }
    const std::vector<change_check>& change_checks() const { return change_checks_; }
    /// @}

private:
    friend class traced_call;

    size_t with_value(size_t index, const auto& value) { return set_arg(index, value), index; }

    std::map<std::tuple<cl_mem, std::string, address_space>, size_t> pointers_; ///< to their parameters or operands
    numbers numbers_;
    bool is_traced_ = false, is_assigned_ = false;
    std::vector<change_check> change_checks_;
    std::vector<operand> operands_;
};

} // namespace detail
} // namespace boost::compute
