// Turns a sparse matrix's rows into columns, or the reverse, by a counting sort.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>

namespace foldwise::columns {

// Fills three empty vectors with `lines` compressed lines. for_each(visit) is called twice, and
// calls visit(index, line, value) for every element, with each line's indices ascending.
template <class ForEach, class Starts, class Indices, class Values>
void transpose(size_t lines, const ForEach& for_each, Starts& starts, Indices& indices,
               Values& values) {
  starts.resize(lines + 1);
  for_each([&](size_t, size_t line, double) { ++starts[line + 1]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  indices.resize(starts.back());
  values.resize(starts.back());
  Starts next = starts;
  for_each([&](size_t index, size_t line, double value) {
    const auto position = next[line]++;
    indices[position] = static_cast<int32_t>(index);
    values[position] = value;
  });
}

}  // namespace foldwise::columns
