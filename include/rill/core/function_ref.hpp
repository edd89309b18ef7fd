// A reference to a callable of any type, like C++26's `std::function_ref`.
#pragma once

namespace rill::detail {

template <class Signature>
class function_ref;

/// What it refers to must outlive it.
template <class Result, class... Args>
class function_ref<Result(Args...)> {
public:
    template <class Function>
    function_ref(const Function& function) : function_(&function), call_(call_as<Function>) {}

    Result operator()(Args... args) const { return call_(function_, args...); }

private:
    template <class Function>
    static Result call_as(const void* function, Args... args) {
        return (*static_cast<const Function*>(function))(args...);
    }

    const void* function_;
    Result (*call_)(const void*, Args...);
};

} // namespace rill::detail
