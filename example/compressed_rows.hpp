// A sparse matrix, or a graph, in compressed rows.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

struct compressed_rows {
    /// Rows, columns and entries are numbered with an `int`.
    static constexpr std::size_t most = INT32_MAX;

    struct entry {
        int row, column;
        double value;
    };

    compressed_rows(std::size_t rows, std::vector<entry> entries) : offsets(rows + 1) {
        std::ranges::stable_sort(entries, {}, &entry::row);
        for (const entry& each : entries) {
            ++offsets[static_cast<std::size_t>(each.row) + 1];
            columns.push_back(each.column);
            values.push_back(each.value);
        }
        std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    }

    std::size_t size() const { return offsets.size() - 1; }

    /// Calls `visit(column, value)` for each entry of a row.
    void for_each_in(std::size_t row, const auto& visit) const {
        for (auto k = static_cast<std::size_t>(offsets[row]); k < static_cast<std::size_t>(offsets[row + 1]); ++k)
            visit(static_cast<std::size_t>(columns[k]), values[k]);
    }

    std::vector<int> offsets, columns;
    std::vector<double> values;
};
