// Solves A x = b by conjugate gradients, with no wait between the steps. A is symmetric and positive definite, and
// comes from a Matrix Market file, or else is the Poisson matrix of a square grid. b is made from a known solution,
// whose elements are 1, 2, 3, 1, 2, 3 and so on.
#include "command_line.hpp"
#include "compressed_rows.hpp"
#include "text_file.hpp"

#include <rill/rill.hpp>

#include <cmath>

namespace {

namespace async = rill::async;
namespace views = rill::views;

constexpr double tolerance = 1e-10; // of the residual, as a share of b

struct solution {
    std::vector<double> x;
    std::size_t steps;
};

solution solve(const compressed_rows& a, const std::vector<double>& b) {
    const rill::vector<int> offsets(a.offsets), columns(a.columns);
    const rill::vector<double> values(a.values);
    const auto rows = views::zip(values, columns) | views::segments(offsets);
    rill::vector<double> x(b.size()), r(b), p(b), ap(b.size());

    rill::scalar<double> rr = async::transform_reduce(r, r, 0.0);
    const double goal = rr.get() * tolerance * tolerance;
    const auto steps = rill::iterate(goal > 0 ? 20 * b.size() + 100 : 0, [&] {
        rill::transform(rows, ap, [p = rill::span(p)](auto row) {
            return rill::reduce(row | views::transform([p](auto value, auto column) { return value * p[column]; }));
        });
        const auto pap = async::transform_reduce(p, ap, 0.0);
        rill::transform(r, ap, r, [=](auto rest, auto change) { return rest - *rr / *pap * change; });
        const auto next_rr = async::transform_reduce(r, r, 0.0);
        rill::for_each(views::zip(x, p, r), [=](auto& guess, auto& direction, auto rest) {
            guess += *rr / *pap * direction;
            direction = rest + *next_rr / *rr * direction;
        });
        rr = next_rr;
        return rr > goal;
    });
    return {rill::to_host(x), steps.get()};
}

compressed_rows poisson(int side) {
    std::vector<compressed_rows::entry> entries;
    for (int i = 0; i < side * side; ++i) {
        entries.push_back({i, i, 4});
        if (i % side > 0) entries.insert(entries.end(), {{i, i - 1, -1}, {i - 1, i, -1}});
        if (i >= side) entries.insert(entries.end(), {{i, i - side, -1}, {i - side, i, -1}});
    }
    return {static_cast<std::size_t>(side * side), entries};
}

/// Reads the first line, and gives whether the file lists only one triangle.
bool read_banner(text_file& file) {
    std::vector<std::string> words;
    if (file.next("")) words.assign(file.words().begin(), file.words().end());
    for (std::string& word : words)
        std::ranges::transform(word, word.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    if (words.size() != 5 || words[0] != "%%matrixmarket" || words[1] != "matrix")
        file.fail("expected a first line such as '%%MatrixMarket matrix coordinate real symmetric'");
    if (words[2] != "coordinate") file.fail("the format is '" + words[2] + "', and only 'coordinate' is read");
    if (words[3] != "real" && words[3] != "integer")
        file.fail("the values are '" + words[3] + "', not 'real' or 'integer'");
    if (words[4] != "general" && words[4] != "symmetric")
        file.fail("the matrix is '" + words[4] + "', not 'general' or 'symmetric'");
    return words[4] == "symmetric";
}

compressed_rows read_matrix_market(const std::string& path) {
    text_file file(path);
    const bool is_mirrored = read_banner(file);
    if (!file.next("%")) file.fail("the file ends before its sizes");
    file.require_words(3, "the numbers of rows, columns and entries");
    const auto size = file.number<std::size_t>(0, "a number of rows"),
               count = file.number<std::size_t>(2, "a number of entries");
    if (file.number<std::size_t>(1, "a number of columns") != size) file.fail("the matrix is not square");
    if (count < size) file.fail("there are fewer entries than rows, so the matrix is not positive definite");
    if (count > compressed_rows::most / 2)
        file.fail("the most entries are " + std::to_string(compressed_rows::most / 2));

    std::vector<compressed_rows::entry> entries;
    for (std::size_t k = 0; k < count; ++k) {
        if (!file.next("%"))
            file.fail("the file ends after " + std::to_string(k) + " of its " + std::to_string(count) + " entries");
        file.require_words(3, "a row, a column and a value");
        const auto index = [&](std::size_t word) {
            const auto from_one = file.number<std::size_t>(word, "a row or a column");
            if (from_one < 1 || from_one > size) file.fail("rows and columns run from 1 to " + std::to_string(size));
            return static_cast<int>(from_one - 1);
        };
        const compressed_rows::entry found{index(0), index(1), file.number<double>(2, "a number, such as -1.5e3")};
        if (!std::isfinite(found.value)) file.fail("the value is not finite");
        if (is_mirrored && found.row < found.column) file.fail("a symmetric file lists only the lower triangle");
        entries.push_back(found);
        if (is_mirrored && found.row != found.column) entries.push_back({found.column, found.row, found.value});
    }
    if (file.next("%"))
        file.fail("there are more than the " + std::to_string(count) + " entries that the file declares");
    return {size, std::move(entries)};
}

std::vector<double> product(const compressed_rows& a, const std::vector<double>& x) {
    std::vector<double> y(a.size());
    for (std::size_t i = 0; i < a.size(); ++i)
        a.for_each_in(i, [&](std::size_t j, double value) { y[i] += value * x[j]; });
    return y;
}

double distance(const std::vector<double>& a, const std::vector<double>& b) {
    const auto squared = [](double u, double v) { return (u - v) * (u - v); };
    return std::sqrt(std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus<>{}, squared));
}

} // namespace

int main(int argc, char** argv) try {
    if (argc > 2) throw std::invalid_argument("usage: conjugate_gradient [MATRIX.mtx]");
    const compressed_rows a = argc == 2 ? read_matrix_market(argv[1]) : poisson(128);
    std::vector<double> wanted(a.size());
    for (std::size_t i = 0; i < a.size(); ++i) wanted[i] = static_cast<double>(1 + i % 3);
    const std::vector<double> b = product(a, wanted);

    const auto [x, steps] = solve(a, b);
    if (!(distance(product(a, x), b) <= 100 * tolerance * distance(b, std::vector<double>(b.size()))))
        throw std::runtime_error("there is no solution after " + std::to_string(steps) +
                                 " steps. The matrix must be symmetric and positive definite");
    std::cout << a.size() << " unknowns, " << a.values.size() << " entries, sum of b "
              << std::reduce(b.begin(), b.end()) << ", solved in " << steps << " steps\n";
    finish_output();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
