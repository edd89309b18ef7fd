// What stands between a thread's calls and the device, while the thread runs the body of a loop.
#pragma once

#include <rill/runtime/plan.hpp>

namespace rill::detail {

class target;

/// Two calls with equal signatures enqueue the same commands.
struct call_signature {
    std::string work;                ///< all but the memory
    std::vector<const void*> memory; ///< the allocation of each use that is not temporary

    bool operator==(const call_signature&) const = default;

    template <class... Words>
    void add_words(const Words&... words) {
        const std::array all{bits_of(words)...};
        work.append(reinterpret_cast<const char*>(all.data()), sizeof all);
    }

    void add(const memory_handle* used);
    void add(const access& used);
    void add(const trace& traced);
    void add(const plan& planned);
};

class call_recorder : public command_observer {
public:
    /// Null outside a loop's body.
    static call_recorder* active() {
        return static_cast<call_recorder*>(this_thread().observer); // NOLINT(*-static-cast-downcast)
    }

    /// Starts on a call, and gives its signature, to which the caller adds.
    virtual call_signature& begin_call(const target& where) = 0;

    /// Whether that call is in hand already, so that it needs no plan.
    virtual bool has_call() = 0;

    /// Takes the plan of a call that it does not have.
    virtual void take(const plan& planned, const target& where) = 0;

    /// Scratch memory, or a scalar's. Steps that hold the same blocks are lent the same ones.
    virtual scratch_pool::lease lend(const target& where, std::size_t bytes, scratch_kind kind) = 0;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/call_recorder.ipp>
#endif
