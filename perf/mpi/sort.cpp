// Usage: mpirun -n RANKS rill_mpi_perf [LOG2_KEYS]
// Sorts 2^LOG2_KEYS keys in all, and prints the time and how evenly they end up. It fails if a result is wrong, or if
// a rank holds over 1.2 times the mean.
#include "../../example/command_line.hpp"

#include <rill/mpi.hpp>

#include <algorithm>
#include <cstdio>
#include <random>

namespace {

using word = std::uint32_t;

template <class T>
T combined(T own, MPI_Datatype type, MPI_Op op) {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, type, op, MPI_COMM_WORLD);
    return own;
}

double imbalance(std::size_t own, double mean) {
    return combined(static_cast<double>(own), MPI_DOUBLE, MPI_MAX) / mean;
}

/// The same for any order of the same keys, over any ranks.
std::uint64_t checksum(const std::vector<word>& keys) {
    std::uint64_t sum = 0;
    for (const std::uint64_t key : keys) sum += (key + 1) * (key ^ 0x9e3779b97f4a7c15);
    return combined(sum, MPI_UINT64_T, MPI_SUM);
}

bool ascend_over_all_ranks(const std::vector<word>& keys, int rank) {
    const word last = keys.empty() ? 0 : keys.back();
    word before = 0;
    MPI_Exscan(&last, &before, 1, MPI_UINT32_T, MPI_MAX, MPI_COMM_WORLD);
    const bool follows = rank == 0 || keys.empty() || before <= keys.front();
    return combined(int{follows && std::ranges::is_sorted(keys)}, MPI_INT, MPI_LAND) != 0;
}

struct input {
    const char* name;
    word mask;
    bool starts_on_one_rank;
};

bool measure(const input& kind, std::size_t size, int rank, int ranks) {
    const std::size_t even = size / static_cast<std::size_t>(ranks);
    const std::size_t elsewhere = kind.starts_on_one_rank ? 0 : even;
    std::vector<word> unsorted(rank > 0 ? elsewhere : size - elsewhere * static_cast<std::size_t>(ranks - 1));
    std::mt19937 random(static_cast<unsigned>(rank));
    for (word& key : unsorted) key = static_cast<word>(random()) & kind.mask;

    rill::vector<word> keys;
    std::array<double, 6> seconds{};
    for (double& taken : seconds) {
        keys.assign_range(unsorted);
        MPI_Barrier(MPI_COMM_WORLD);
        const double start = MPI_Wtime();
        rill::mpi::sort(MPI_COMM_WORLD, keys);
        taken = combined(MPI_Wtime() - start, MPI_DOUBLE, MPI_MAX);
    }
    std::sort(seconds.begin() + 1, seconds.end()); // the first call builds the kernels

    const auto sorted = rill::to_host(keys);
    const bool is_right = ascend_over_all_ranks(sorted, rank) && checksum(sorted) == checksum(unsorted);
    const double mean = static_cast<double>(size) / ranks;
    const double before = imbalance(unsorted.size(), mean), after = imbalance(sorted.size(), mean);
    if (rank == 0)
        std::printf("| %s | %.6f | %.6f | %.3g ms%s |\n", kind.name, before, after, 1000 * seconds[3],
                    is_right ? "" : ", WRONG");
    return is_right && after <= 1.2;
}

} // namespace

int main(int argc, char** argv) try {
    int rank = 0, ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const std::uint64_t log2_keys = argc == 2 ? parse_count(argv[1]) : 24;
    if (argc > 2 || log2_keys > 40) throw std::invalid_argument("usage: rill_mpi_perf [LOG2_KEYS], of at most 40");
    const std::size_t size = std::size_t{1} << log2_keys;

    const rill::device device = rill::mpi::use_local_device(MPI_COMM_WORLD);
    if (rank == 0)
        std::printf(
            "%zu keys, %d ranks, %s\n\n| Keys | Largest over mean, before | After | Time |\n|---|---|---|---|\n", size,
            ranks, device.name().c_str());
    bool passes = true;
    for (const input& kind : {input{"uniform", ~0U, false}, input{"constant", 0, false}, input{"four values", 3, false},
                              input{"uniform, all on rank 0", ~0U, true}, input{"constant, all on rank 0", 0, true}})
        passes = measure(kind, size, rank, ranks) && passes;
    MPI_Finalize();
    return passes ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return MPI_Abort(MPI_COMM_WORLD, 1);
}
