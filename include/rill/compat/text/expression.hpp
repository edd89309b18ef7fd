// Expressions: pieces of OpenCL C that have a type, and that `<<` writes into a `meta_kernel`.
#pragma once

#include <rill/compat/core/errors.hpp>
#include <rill/compat/core/event.hpp>
#include <rill/compat/core/memory.hpp>

#include <rill/compat/types/names.hpp>

#include <boost/tuple/tuple.hpp>

#include <functional>
#include <map>

namespace boost::compute::detail {

class meta_kernel;

/// The type of an expression. A host value stands for itself.
template <class Expression>
struct get_result_type : std::type_identity<Expression> {};
template <class Expression>
    requires requires { typename Expression::result_type; }
struct get_result_type<Expression> : std::type_identity<typename Expression::result_type> {};

template <class Expression>
using type_of_t = typename get_result_type<std::remove_cvref_t<Expression>>::type;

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

/// A string, or an object of a program's that writes itself into a kernel, without saying of which type it is.
template <class T>
concept untyped_text =
    !requires { typename T::result_type; } && std::same_as<type_of_t<T>, T> && !rill::detail::plain_number<T> &&
    !is_vector_type<T>::value && requires(meta_kernel& k, const T& text) { k << text; };

/// `operand`, which is taken for a `T` if it has no type of its own.
template <class T, class Operand>
auto taken_for(const Operand& operand) {
    if constexpr (untyped_text<Operand>) return printed<T>([operand](auto& k) { k << operand; });
    else return operand;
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

/// Exactly this value, in exactly its type.
template <class T>
class meta_kernel_literal {
public:
    using result_type = T;

    meta_kernel_literal(const T& value) : value_(value) {}
    const T& value() const { return value_; }

private:
    T value_;
};

/// Any expression, as a `T`. Programs name the classes below as the results of their own functions and iterators, and
/// fill them with what the drop-in's give.
template <class T>
struct any_expression : printable<T, std::function<void(meta_kernel&)>> {
    template <class Expression>
        requires requires { typename Expression::result_type; }
    any_expression(const Expression& held) : any_expression::printable{[held](auto& k) { k << held; }} {}
};

/// A call, with the arguments in a `boost::tuple`, of a function that `source` defines.
template <class Result, class Args = boost::tuple<>>
struct invoked_function : any_expression<Result> {
    using any_expression<Result>::any_expression;

    invoked_function(const std::string& name, const std::string& source, const Args& args = {})
        : invoked_function(name, source, {}, args) {}
    invoked_function(const std::string& name, const std::string& source,
                     const std::map<std::string, std::string>& macros, const Args& args = {})
        : any_expression<Result>(printed<Result>([=](auto& k) {
              k.add_function(name, source, macros);
              k.insert_function_call(name, args);
          })) {}
};

/// `a symbol b`.
template <class A, class B, class Result>
struct invoked_binary_operator : any_expression<Result> {
    using any_expression<Result>::any_expression;

    invoked_binary_operator(const std::string& symbol, const A& a, const B& b)
        : any_expression<Result>(printed<Result>(
              [=](auto& k) { k << "((" << k.text_of(a) << ") " << symbol << " (" << k.text_of(b) << "))"; })) {}
};

/// Element `first + index` of a buffer.
template <class T, class Index>
struct buffer_iterator_index_expr : any_expression<T> {
    using any_expression<T>::any_expression;

    buffer_iterator_index_expr(const buffer& memory, size_t first, memory_object::address_space space,
                               const Index& index)
        : any_expression<T>(printed<T>([=](auto& k) {
              k << k.template get_buffer_identifier<T>(memory, space) << '[';
              k << k.constant(first) << " + (" << index << ")]";
          })) {}
};

} // namespace boost::compute::detail
