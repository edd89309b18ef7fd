// While a thread runs the body of an `iterate` loop, its calls go to a recorder and not straight to the device.
#pragma once

#include <rill/runtime/plan.hpp>

namespace rill::detail {

class target;

/// Two calls with equal signatures enqueue the same commands.
struct call_signature {
    std::string work;                ///< all but the memory
    std::vector<const void*> memory; ///< the allocation of each use that is not temporary

    /// Each use of memory, temporary or not. They are valid only during the call, and comparisons ignore them.
    std::vector<memory_handle*> operands;

    bool operator==(const call_signature& other) const { return work == other.work && memory == other.memory; }

    template <class... Words>
    void add_words(const Words&... words) {
        const std::array all{bits_of(words)...};
        work.append(reinterpret_cast<const char*>(all.data()), sizeof all);
    }

    /// Adds what fills the holes of a job.
    void add_holes(std::initializer_list<std::optional<filling>> fillings);

    void add(memory_handle* used);
    void add(const access& used);
    void add(const trace& traced);
    void add(const plan& planned);
};

struct call_recorder : command_observer {
    /// Null outside a loop's body.
    static call_recorder* active() {
        return static_cast<call_recorder*>(this_thread().observer); // NOLINT(*-static-cast-downcast)
    }

    /// Starts on a call, and gives its signature, to which the caller adds.
    function_ref<call_signature&(const target& where)> begin_call;

    /// Whether the recorder has that call already, so that it needs no plan.
    function_ref<bool()> has_call;

    /// Takes the plan of a call that it does not have.
    function_ref<void(const plan& planned, const target& where)> take;

    /// Scratch memory, or a scalar's. Steps that hold the same blocks are lent the same ones.
    function_ref<scratch_pool::lease(const target& where, std::size_t bytes, scratch_kind kind)> lend;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/call_recorder.ipp>
#endif
