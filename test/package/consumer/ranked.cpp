// Rill asks the MPI library whether it has been started, so this needs both, but no launcher.
#include <rill/mpi.hpp>

int main() {
    try {
        rill::mpi::use_local_device(MPI_COMM_WORLD);
    } catch (const rill::error& error) {
        return std::string_view(error.what()).ends_with("before MPI_Init") ? 0 : 1;
    }
    return 1;
}
