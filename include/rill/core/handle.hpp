// What all core objects share: reference counting, conversions and information queries.
#pragma once

#include <rill/core/error.hpp>
#include <rill/core/info_types.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace rill::detail {

/// A class of the Khronos C++ bindings that wraps `Raw`. It is known by its shape, so Rill never includes the
/// bindings, and the macros that configure them stay the program's own business.
template <class Wrapper, class Raw>
concept binding_of = std::same_as<typename Wrapper::cl_type, Raw> && requires(const Wrapper& wrapper) {
    { wrapper() } -> std::convertible_to<Raw>;
};

/// One counted reference to an OpenCL object, or to none.
template <class Raw, auto Retain, auto Release>
class handle {
public:
    handle() = default;

    /// Shares `raw`; with `retain` false, takes over the caller's reference instead.
    explicit handle(Raw raw, bool retain = true) : raw_(raw) {
        if (raw_ && retain) check(Retain(raw_), "clRetain");
    }

    template <binding_of<Raw> Wrapper>
    handle(const Wrapper& wrapper) : handle(wrapper()) {}

    handle(const handle& other) : handle(other.raw_) {}
    handle(handle&& other) noexcept : raw_(std::exchange(other.raw_, nullptr)) {}

    handle& operator=(handle other) noexcept {
        std::swap(raw_, other.raw_);
        return *this;
    }

    ~handle() {
        if (raw_ && !fork_guard::is_child()) Release(raw_);
    }

    /// The raw handle, borrowed.
    const Raw& get() const noexcept { return raw_; }

    /// The raw handle, implicitly. It is a template so that no second conversion follows, or a queue could pass for a
    /// `bool` argument.
    template <std::same_as<Raw> Exactly>
    operator Exactly() const noexcept {
        return raw_;
    }

    explicit operator bool() const noexcept { return raw_ != nullptr; }
    friend bool operator==(const handle& a, const handle& b) noexcept { return a.raw_ == b.raw_; }
    friend bool operator==(const handle& a, Raw b) noexcept { return a.raw_ == b; }

    /// A `cl::` object with a reference of its own.
    template <binding_of<Raw> Wrapper>
    operator Wrapper() const {
        if constexpr (std::constructible_from<Wrapper, Raw, bool>) {
            return Wrapper(raw_, true);
        } else { // cl::UserEvent takes no handle
            Wrapper made;
            handle shared(*this);
            made() = std::exchange(shared.raw_, nullptr);
            return made;
        }
    }

private:
    Raw raw_ = nullptr;
};

/// A `Handle` that is neither retained nor released. Someone else must keep the object alive.
template <class Handle>
class borrowed {
public:
    explicit borrowed(std::remove_cvref_t<decltype(std::declval<Handle>().get())> raw = nullptr) : held_(raw, false) {}
    borrowed(const borrowed& other) : borrowed(other.held_.get()) {}
    ~borrowed() {} // NOLINT(modernize-use-equals-default): releases nothing

    borrowed& operator=(const borrowed& other) { // NOLINT(bugprone-unhandled-self-assignment)
        const auto raw = other.held_.get();
        std::construct_at(&held_, raw, false);
        return *this;
    }

    const Handle& operator*() const { return held_; }

private:
    union {
        Handle held_;
    };
};

template <class T>
concept info_list = requires(T list) { list.resize(1); };

/// The answer of a `clGet...Info` function: a plain value, a `std::string` or a `std::vector`.
template <class T>
concept info_answer = std::is_trivially_copyable_v<T> || info_list<T>;

template <info_answer T, class Query, class... Subject>
T info(const char* call, Query query, Subject... subject) {
    T answer{};
    if constexpr (info_list<T>) {
        std::size_t bytes = 0;
        check(query(subject..., 0, nullptr, &bytes), call);
        answer.resize(bytes / sizeof(answer[0])); // NOLINT(bugprone-sizeof-expression): may be a list of handles
        if (bytes > 0) check(query(subject..., bytes, answer.data(), nullptr), call);
        if constexpr (std::same_as<T, std::string>) answer.erase(answer.find_last_not_of('\0') + 1);
    } else if constexpr (std::same_as<T, bool>) {
        answer = info<unsigned>(call, query, subject...) != 0; // a cl_bool has four bytes
    } else {
        check(query(subject..., sizeof(T), &answer, nullptr), call); // NOLINT(bugprone-sizeof-expression)
    }
    return answer;
}

} // namespace rill::detail
