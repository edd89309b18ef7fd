// How the ranks of one call talk to each other, and how they fail together.
#pragma once

#include <rill/engine/transfer.hpp>
#include <rill/runtime/disk_cache.hpp>

// MPI's C++ bindings need a library of their own. A program that uses them includes <mpi.h> first.
#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX 1
#endif
#ifndef MPICH_SKIP_MPICXX
#define MPICH_SKIP_MPICXX 1
#endif
#include <mpi.h>

#include <algorithm>
#include <array>
#include <exception>
#include <limits>
#include <span>
#include <utility>
#include <vector>

namespace rill {
namespace mpi {

/// A call failed on some rank. All ranks throw this, with one message, which names that rank and the cause.
/// On a rank that failed, its own exception is nested in it; see `std::rethrow_if_nested`.
class error : public rill::error {
public:
    error(int rank, const std::string& message) : rill::error(message), rank_(rank) {}

    /// The lowest rank that failed.
    int rank() const noexcept { return rank_; }

private:
    int rank_;
};

} // namespace mpi

namespace detail {

/// The most that a rank sends or receives at once, and so also about the size of each of its buffers on the host.
inline constexpr std::size_t mpi_piece_bytes = std::size_t{1} << 25;

/// One message for each rank, side by side.
struct parcels {
    std::vector<int> sizes, starts;
    std::size_t bytes = 0;

    /// Makes room for the next rank's, and gives where that starts.
    std::size_t add(std::size_t size) {
        if (std::cmp_greater(bytes + size, std::numeric_limits<int>::max()))
            refuse("a message of ", bytes + size, " bytes is more than MPI can count");
        sizes.push_back(static_cast<int>(size));
        starts.push_back(static_cast<int>(bytes));
        return std::exchange(bytes, bytes + size);
    }
};

/// The ranks of a communicator, for the length of one call.
///
/// Before each message, and at the end, all ranks vote on whether any has failed. So if one rank throws, the next thing
/// that the others do is a vote, and it joins that vote from its exception handler. All messages are collective
/// operations, so they never match a program's own sends and receives.
class rank_group {
public:
    rank_group(MPI_Comm communicator, const char* call, std::size_t piece_bytes = mpi_piece_bytes)
        : communicator_(communicator), call_(call), piece_bytes_(piece_bytes) {
        int started = 0, ended = 0, joins_two_groups = 0;
        check_mpi(MPI_Initialized(&started));
        check_mpi(MPI_Finalized(&ended));
        if (!started || ended) refuse("mpi::", call, " was called ", ended ? "after MPI_Finalize" : "before MPI_Init");
        if (communicator == MPI_COMM_NULL) refuse("mpi::", call, " was given MPI_COMM_NULL");
        check_mpi(MPI_Comm_test_inter(communicator, &joins_two_groups));
        if (joins_two_groups) refuse("mpi::", call, " was given an intercommunicator, whose ranks have no one order");
        check_mpi(MPI_Comm_rank(communicator, &rank_));
        check_mpi(MPI_Comm_size(communicator, &size_));
    }

    std::size_t rank() const { return static_cast<std::size_t>(rank_); }
    std::size_t size() const { return static_cast<std::size_t>(size_); }

    /// How many elements of type `T` go into one piece of a long message.
    template <class T>
    std::size_t piece() const {
        return std::max<std::size_t>(piece_bytes_ / sizeof(T), 1);
    }

    /// Gives what `body` gives, or throws on all ranks if it throws on any. Messages may be sent only from inside
    /// `body`.
    template <class Body>
    auto run(const Body& body) {
        try {
            if constexpr (std::is_void_v<decltype(body())>) {
                body();
                agree("end");
            } else {
                auto result = body();
                agree("end");
                return result;
            }
        } catch (const std::exception& failure) {
            report(failure.what());
        } catch (...) {
            report("an exception that is no std::exception was thrown");
        }
    }

    /// Returns only if all ranks have come to this `step`, with the same `amount`.
    void agree(std::string_view step, std::uint64_t amount = 0) {
        const std::uint64_t place = stable_hash(call_) + 31 * stable_hash(step) + amount;
        const ballot lowest = vote({nobody, place, ~place});
        if (lowest.failed_rank == nobody && lowest.place == ~lowest.inverted_place) return;
        is_over_ = true;
        if (lowest.failed_rank != nobody) throw failure_of(lowest.failed_rank, {});
        refuse("mpi::", call_, " is out of step: all ranks must call the same algorithm, on the same types");
    }

    /// Every rank's `own`, in rank order.
    template <class T>
    std::vector<T> gather(const T& own) {
        std::vector<T> all(size(), own);
        agree("gather", sizeof(T));
        check_mpi(MPI_Allgather(&own, sizeof(T), MPI_BYTE, all.data(), sizeof(T), MPI_BYTE, communicator_));
        return all;
    }

    /// Fills `all` with every rank's parcel.
    void gather(const void* own, void* all, const parcels& layout) {
        agree("gather parcels", layout.bytes);
        check_mpi(MPI_Allgatherv(own, layout.sizes[rank()], MPI_BYTE, all, layout.sizes.data(), layout.starts.data(),
                                 MPI_BYTE, communicator_));
    }

    /// Rank 0's `value`.
    template <class T>
    T broadcast(T value) {
        agree("broadcast", sizeof(T));
        check_mpi(MPI_Bcast(&value, sizeof(T), MPI_BYTE, 0, communicator_));
        return value;
    }

    /// Replaces each count by its sum over all ranks.
    template <std::unsigned_integral Count>
        requires(sizeof(Count) == 8)
    void add_up(std::span<Count> counts) {
        agree("add up", counts.size_bytes());
        for (std::size_t done = 0; done < counts.size(); done += piece<Count>()) {
            const auto part = static_cast<int>(std::min(piece<Count>(), counts.size() - done));
            check_mpi(MPI_Allreduce(MPI_IN_PLACE, &counts[done], part, MPI_UINT64_T, MPI_SUM, communicator_));
        }
    }

    /// Sends each rank its element of `sent`, and gives what they sent to this one.
    template <class T>
    std::vector<T> exchange(const std::vector<T>& sent) {
        std::vector<T> received(size());
        agree("exchange", sizeof(T));
        check_mpi(MPI_Alltoall(sent.data(), sizeof(T), MPI_BYTE, received.data(), sizeof(T), MPI_BYTE, communicator_));
        return received;
    }

    /// The same with parcels.
    void exchange(const void* sent, const parcels& outgoing, void* received, const parcels& incoming) {
        agree("exchange parcels");
        check_mpi(MPI_Alltoallv(sent, outgoing.sizes.data(), outgoing.starts.data(), MPI_BYTE, received,
                                incoming.sizes.data(), incoming.starts.data(), MPI_BYTE, communicator_));
    }

    /// How many lower ranks run on this machine.
    std::size_t rank_on_node() {
        MPI_Comm node = MPI_COMM_NULL;
        int rank = 0;
        agree("split");
        check_mpi(MPI_Comm_split_type(communicator_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node));
        check_mpi(MPI_Comm_rank(node, &rank));
        check_mpi(MPI_Comm_free(&node));
        return static_cast<std::size_t>(rank);
    }

private:
    static constexpr std::uint64_t nobody = std::numeric_limits<std::int64_t>::max();

    struct ballot {
        std::uint64_t failed_rank, place, inverted_place;
    };

    /// The minimum of each member over all ranks. That of `inverted_place` tells the maximum of `place`.
    ballot vote(ballot own) {
        check_mpi(MPI_Allreduce(MPI_IN_PLACE, &own, 3, MPI_UINT64_T, MPI_MIN, communicator_));
        return own;
    }

    /// Called from a handler. It tells the other ranks, unless the exception came from them.
    [[noreturn, gnu::cold]] void report(std::string_view cause) {
        if (is_over_) throw;
        std::throw_with_nested(failure_of(vote({rank(), 0, 0}).failed_rank, cause));
    }

    /// Memory may be what ran out, so nothing is allocated until all ranks have the cause.
    [[gnu::cold]] mpi::error failure_of(std::uint64_t failed_rank, std::string_view own_cause) {
        constexpr std::string_view prefix = "rill: ";
        const auto sender = static_cast<int>(failed_rank);
        std::array<char, 8192> cause{};
        for (const std::string_view said_below : {prefix, std::string_view(call_), std::string_view(": ")}) {
            if (!own_cause.starts_with(said_below)) break;
            own_cause.remove_prefix(said_below.size());
        }
        own_cause.copy(cause.data(), cause.size() - 1);
        check_mpi(MPI_Bcast(cause.data(), static_cast<int>(cause.size()), MPI_CHAR, sender, communicator_));
        return {sender, concat(prefix, "mpi::", call_, " failed on rank ", sender, ": ", cause.data())};
    }

    /// When MPI itself fails, there is no way left to tell the others.
    void check_mpi(int status) {
        if (status == MPI_SUCCESS) return;
        is_over_ = true;
        std::array<char, MPI_MAX_ERROR_STRING + 1> text{};
        int length = 0;
        MPI_Error_string(status, text.data(), &length);
        refuse("MPI failed in mpi::", call_, ": ", text.data());
    }

    MPI_Comm communicator_;
    const char* call_;
    std::size_t piece_bytes_;
    int rank_ = 0, size_ = 0;
    bool is_over_ = false; ///< no further message may be sent
};

/// The base of what one rank does for a `collective`.
struct on_each_rank {
    rank_group* ranks = nullptr;

    /// A call's last step. If `write` fails on any rank, all put back what they had in `columns`.
    template <class Write, view... Columns>
    void write_or_restore(const target& where, const Write& write, const Columns&... columns) const {
        const std::tuple before{scratch_copy(columns, where)...};
        try {
            write();
            where.queue().finish();
            ranks->agree("written");
        } catch (...) {
            std::apply([&](const auto&... old) { (copy_elements(old, columns, where.queue()), ...); }, before);
            throw;
        }
    }
};

/// The function object that users call: it takes a communicator, and then the arguments of `OnEachRank`. Iterators and
/// queues are checked only inside `rank_group::run`, so a bad one also fails on all ranks.
template <class OnEachRank>
class collective {
public:
    constexpr explicit collective(const char* name, std::size_t piece_bytes = mpi_piece_bytes)
        : name_(name), piece_bytes_(piece_bytes) {}

    template <class... Args>
    std::invoke_result_t<const OnEachRank&, Args...> operator()(MPI_Comm communicator, Args&&... args) const {
        const call_scope call(name_);
        rank_group ranks(communicator, name_, piece_bytes_);
        OnEachRank own_part;
        own_part.ranks = &ranks;
        return ranks.run([&] { return own_part(std::forward<Args>(args)...); });
    }

private:
    const char* name_;
    std::size_t piece_bytes_;
};

} // namespace detail
} // namespace rill
