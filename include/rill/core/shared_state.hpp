// The state that a program and all of its shared libraries must have exactly once. All other global state is reached
// through it.
#pragma once

#include <atomic>
#include <cstdint>

#ifdef _WIN32
#include <rill/core/windows.hpp>
#endif

namespace rill {
class device;

namespace detail {

class call_scope;
class recorder;
struct command_observer;
struct kept_texts;
struct process_state;

/// What a thread's waits do with the errors that kernels have met.
enum class wait_mode : std::uint8_t {
    throws,
    holds_back, ///< the errors stay for a later wait
    helps,      ///< the thread works for another thread's call, whose waits throw the errors
};

struct thread_state {
    recorder* active_recorder = nullptr;
    call_scope* outermost_call = nullptr;
    command_observer* observer = nullptr;
    unsigned device_functions_running = 0; ///< how many of the user's functions this thread is tracing
    bool structs_take_defaults = true;     ///< otherwise a new traced struct skips its member initialisers
    wait_mode waits = wait_mode::throws;
};

inline thread_state& thread_state_of_this_module() {
    static thread_local thread_state own;
    return own;
}

struct shared_state {
    thread_state& (*thread_state_of)() = thread_state_of_this_module;
    std::atomic<process_state*> process = nullptr;
    std::atomic<kept_texts*> texts = nullptr;

    bool is_forked = false;

    /// Picks the default device in the place of `RILL_DEVICE`, if it is set.
    std::atomic<device (*)()> device_chooser = nullptr;

    /// Throws the errors that kernels have met. It is null in a program that uses only `core/`, which launches no
    /// checked kernels.
    void (*device_error_thrower)() = nullptr;

    /// Times a span of the host's work, if a profile is kept. A call with a `start` of zero begins the span and gives
    /// the time; a call with that time ends it.
    std::int64_t (*span_observer)(const char* what, std::int64_t start) noexcept = nullptr;
};

// A dynamic linker joins the copies of this symbol, also those of libraries built with hidden visibility. Raise its
// number, here and in CMakeLists.txt, whenever the layout or the meaning of anything that it reaches changes.
#ifdef _WIN32
inline constinit shared_state rill_shared_state_5;

inline shared_state& shared() {
    static auto* const joined =
        static_cast<shared_state*>(first_of_all_modules(L"rill_shared_state_5", &rill_shared_state_5));
    return *joined;
}
#else
extern "C" {
[[gnu::visibility("default")]] inline constinit shared_state rill_shared_state_5;
}

inline shared_state& shared() { return rill_shared_state_5; }
#endif

inline thread_state& this_thread() {
    static thread_local thread_state* known = nullptr;
    return known ? *known : *(known = &shared().thread_state_of());
}

/// What `slot` points to. It is made by whoever comes first, and never destroyed, since static destructors may use it.
template <class T>
T& made_once(std::atomic<T*>& slot) {
    T* known = slot;
    if (known) return *known;
    T* const made = new T;
    if (slot.compare_exchange_strong(known, made)) return *made;
    delete made;
    return *known;
}

} // namespace detail
} // namespace rill
