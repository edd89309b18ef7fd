// Sorts keys that are spread unevenly over the ranks, and checks the result on the host. Run it alone, or as in
//
//     mpirun -n 4 mpi_sort
#include <rill/mpi.hpp>

#include <algorithm>
#include <iostream>
#include <random>

namespace {

/// Higher ranks have more keys. Half of all keys are zero, so a split by value alone could not balance them.
std::vector<std::uint32_t> keys_of(int rank) {
    std::mt19937 random(static_cast<unsigned>(rank));
    std::vector<std::uint32_t> keys(100'000 * (static_cast<std::size_t>(rank) % 4 + 1));
    for (auto& key : keys) key = random() % 2 ? static_cast<std::uint32_t>(random()) : 0;
    return keys;
}

/// What `rank` should end up with: its even share of all keys in order.
std::vector<std::uint32_t> expected_share(int rank, int ranks) {
    std::vector<std::uint32_t> all;
    for (int each = 0; each < ranks; ++each) std::ranges::copy(keys_of(each), std::back_inserter(all));
    std::ranges::sort(all);
    const std::ptrdiff_t least = std::ssize(all) / ranks, left_over = std::ssize(all) % ranks;
    const auto start_of = [&](std::ptrdiff_t r) { return all.begin() + r * least + std::min(r, left_over); };
    return {start_of(rank), start_of(rank + 1)};
}

bool sort_and_check(MPI_Comm world) {
    int rank = 0, ranks = 0;
    MPI_Comm_rank(world, &rank);
    MPI_Comm_size(world, &ranks);
    const rill::device device = rill::mpi::use_local_device(world);

    rill::vector keys(keys_of(rank));
    const std::size_t size_before = keys.size();
    rill::mpi::sort(world, keys);

    const bool is_right = rill::to_host(keys) == expected_share(rank, ranks);
    std::cout << "rank " << rank << " on " << device.name() << " had " << size_before << " keys and has " << keys.size()
              << (is_right ? ", the right ones\n" : ", the WRONG ones\n");
    return is_right;
}

} // namespace

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    bool is_right = false;
    try {
        is_right = sort_and_check(MPI_COMM_WORLD);
    } catch (const rill::mpi::error& error) { // all ranks have it, so they can end in the usual way
        std::cerr << error.what() << '\n';
    } catch (const std::exception& error) { // the others may be waiting for this rank
        std::cerr << error.what() << '\n';
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    MPI_Finalize();
    return is_right ? 0 : 1;
}
