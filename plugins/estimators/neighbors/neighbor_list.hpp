// The k nearest of the rows seen so far.
#pragma once

#include <hwy/highway.h>

#include <bit>
#include <cstdint>
#include <limits>
#include <span>

#include "kernels/panels.hpp"

namespace foldwise::neighbors {

struct Neighbor {
  // Of rows equally far away the earlier is nearer, so a list does not depend on how it was found.
  bool operator<(const Neighbor& other) const {
    return distance < other.distance || (distance == other.distance && row < other.row);
  }

  double distance = std::numeric_limits<double>::infinity();
  int32_t row = std::numeric_limits<int32_t>::max();
};

// The largest distance that can still enter `list`, which is sorted nearest first.
inline double get_search_radius(std::span<const Neighbor> list) {
  return list.back().distance;
}

// A bit for each of a panel's distances that is at most `limit`.
inline unsigned mask_within_limit(const double* distances, double limit) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<double, kernels::kPanelSize> doubles;
  unsigned bits = 0;
  for (size_t k = 0; k < kernels::kPanelSize; k += hn::Lanes(doubles)) {
    uint8_t mask[8] = {};
    hn::StoreMaskBits(doubles, hn::Le(hn::LoadU(doubles, distances + k), hn::Set(doubles, limit)),
                      mask);
    bits |= unsigned{mask[0]} << k;
  }
  return bits;
}

// Inserts each rows[k] into `list` if distances[k] is among the nearest. `distances` is padded to a
// multiple of kPanelSize.
inline void insert_candidates(std::span<Neighbor> list, const double* distances,
                              std::span<const int32_t> rows) {
  for (size_t first = 0; first < rows.size(); first += kernels::kPanelSize) {
    // Most panels hold nothing near enough, and one branch skips them.
    for (unsigned match_mask = mask_within_limit(distances + first, get_search_radius(list));
         match_mask != 0; match_mask &= match_mask - 1) {
      const size_t k = first + std::countr_zero(match_mask);
      if (k >= rows.size()) break;
      const Neighbor found{distances[k], rows[k]};
      if (!(found < list.back())) continue;
      size_t position = list.size() - 1;
      for (; position > 0 && found < list[position - 1]; --position)
        list[position] = list[position - 1];
      list[position] = found;
    }
  }
}

}  // namespace foldwise::neighbors
