// Counts the vertices at each distance from a source, with no wait between the levels. The graph comes from an edge
// list as SNAP publishes them, whose edges lead from the first number to the second, or else is a random one.
#include "command_line.hpp"
#include "compressed_rows.hpp"
#include "text_file.hpp"

#include <rill/rill.hpp>

#include <map>
#include <queue>
#include <random>

namespace {

namespace async = rill::async;
namespace views = rill::views;

constexpr int unreached = -1;

std::vector<int> distances_on_device(const compressed_rows& graph, int source) {
    const rill::vector<int> offsets(graph.offsets), targets(graph.columns);
    rill::vector<int> distances(graph.size(), unreached), vertices(graph.size(), source), neighbours(targets.size());
    distances[static_cast<std::size_t>(source)] = 0;

    const auto degree = [ends = rill::span(offsets)](auto vertex) { return ends[vertex + 1] - ends[vertex]; };
    const auto neighbour = [ends = rill::span(offsets), to = rill::span(targets)](auto vertex, auto k) {
        return to[ends[vertex] + k];
    };

    auto frontier = vertices | views::take(rill::scalar<int>(1));
    rill::scalar<int> level;
    rill::iterate(graph.size(), [&] {
        const auto reached = async::copy(frontier | views::flat_map(degree, neighbour), neighbours);
        level = level + 1;
        rill::for_each(reached, [level, all = rill::span(distances)](auto& vertex) {
            if (rill::atomic_compare_exchange(all[vertex], unreached, *level) != unreached) vertex = unreached;
        });
        frontier = async::remove_copy(reached, vertices, unreached);
        return frontier.count() > 0U;
    });
    return rill::to_host(distances);
}

std::vector<int> distances_on_host(const compressed_rows& graph, int source) {
    std::vector<int> distances(graph.size(), unreached);
    std::queue<std::size_t> open({static_cast<std::size_t>(source)});
    for (distances[open.front()] = 0; !open.empty(); open.pop())
        graph.for_each_in(open.front(), [&](std::size_t next, double) {
            if (distances[next] != unreached) return;
            distances[next] = distances[open.front()] + 1;
            open.push(next);
        });
    return distances;
}

/// A file's numbers may have gaps, so the vertices are numbered anew, in the order in which they come up.
using vertex_numbers = std::map<std::uint64_t, int>;

compressed_rows read_edge_list(const std::string& path, vertex_numbers& numbers) {
    text_file file(path);
    std::vector<compressed_rows::entry> edges;
    while (file.next("#")) {
        file.require_words(2, "two vertices");
        if (edges.size() == compressed_rows::most / 2) file.fail("the most edges are " + std::to_string(edges.size()));
        const auto vertex = [&](std::size_t word) {
            const auto name = file.number<std::uint64_t>(word, "a vertex, which is a whole number from 0 up");
            return numbers.try_emplace(name, static_cast<int>(numbers.size())).first->second;
        };
        edges.push_back({vertex(0), vertex(1), 1});
    }
    if (edges.empty()) throw std::runtime_error(path + " has no edges");
    return {numbers.size(), std::move(edges)};
}

/// Most edges are short, so there are many levels.
compressed_rows random_graph(int vertices) {
    std::mt19937 random(1); // NOLINT(cert-msc51-cpp): the same graph in every run
    std::vector<compressed_rows::entry> edges;
    for (int from = 0; from < vertices; ++from)
        for (int k = 0; k < 4; ++k)
            edges.push_back({from, (from + std::uniform_int_distribution(1, 5000)(random)) % vertices, 1});
    return {static_cast<std::size_t>(vertices), std::move(edges)};
}

} // namespace

int main(int argc, char** argv) try {
    if (argc > 3) throw std::invalid_argument("usage: breadth_first [EDGES.txt [SOURCE]]");
    vertex_numbers numbers;
    const compressed_rows graph = argc > 1 ? read_edge_list(argv[1], numbers) : random_graph(100'000);
    int source = 0;
    if (argc > 2) {
        const auto found = numbers.find(parse_count(argv[2]));
        if (found == numbers.end()) throw std::invalid_argument(std::string("no edge has the vertex ") + argv[2]);
        source = found->second;
    }

    const std::vector<int> distances = distances_on_device(graph, source);
    if (distances != distances_on_host(graph, source)) throw std::runtime_error("the device and the host disagree");

    std::map<int, std::size_t> at_distance;
    for (const int each : distances) ++at_distance[each];
    std::cout << graph.size() << " vertices, " << graph.columns.size() << " edges, " << at_distance[unreached]
              << " not reached\nat each distance:";
    at_distance.erase(unreached);
    for (const auto& [distance, count] : at_distance) std::cout << ' ' << count;
    std::cout << '\n';
    finish_output();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
