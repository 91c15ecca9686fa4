// Lists the elements of a column that are not zero, and sorts them.
#pragma once

#include <cstdint>
#include <vector>

#include "columns/cells.hpp"

namespace foldwise::tree_building {

struct ColumnEntry {
  double value;
  uint32_t row;
};

// The elements that are not zero, missing ones included, in ascending order of row.
std::vector<ColumnEntry> collect_nonzeros(const columns::Cells& column);

// Sorts by value, keeping the order of equals. No value may be NaN.
void sort_by_value(std::vector<ColumnEntry>& entries);

}  // namespace foldwise::tree_building
