#include "engine/data/split/shuffles.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace foldwise {
namespace {

// Allocates `draws` to the classes by the largest remainder method, breaking ties at random.
std::vector<size_t> allocate_draws(const std::vector<size_t>& sizes, size_t draws,
                                   NumpyRandom& random) {
  const auto rows = static_cast<double>(std::accumulate(sizes.begin(), sizes.end(), size_t{0}));
  std::vector<size_t> allocations(sizes.size());
  std::map<double, Rows, std::greater<>> by_remainder;
  size_t remaining = draws;
  for (size_t c = 0; c < sizes.size(); ++c) {
    const double exact = static_cast<double>(sizes[c]) / rows * static_cast<double>(draws);
    allocations[c] = static_cast<size_t>(exact);
    remaining -= allocations[c];
    by_remainder[exact - std::floor(exact)].push_back(static_cast<int32_t>(c));
  }
  for (auto& [remainder, tied] : by_remainder) {
    if (remaining == 0) break;
    random.shuffle(tied);
    for (size_t i = 0; i < tied.size() && remaining > 0; ++i, --remaining) ++allocations[tied[i]];
  }
  return allocations;
}

}  // namespace

Split shuffle_split(size_t rows, SplitSizes sizes, NumpyRandom& random) {
  const Rows order = random.permutation(rows);
  const auto test_end = order.begin() + static_cast<ptrdiff_t>(sizes.test);
  return {{test_end, test_end + static_cast<ptrdiff_t>(sizes.train)}, {order.begin(), test_end}};
}

Split stratified_shuffle_split(const Targets& targets, SplitSizes sizes, NumpyRandom& random) {
  std::vector<Rows> members(targets.class_count());
  for (size_t row = 0; row < targets.rows(); ++row) {
    members[targets.label(row)].push_back(static_cast<int32_t>(row));
  }
  std::erase_if(members, [](const Rows& rows) { return rows.empty(); });
  std::vector<size_t> remaining(members.size());
  for (size_t c = 0; c < members.size(); ++c) remaining[c] = members[c].size();
  const std::vector<size_t> train = allocate_draws(remaining, sizes.train, random);
  for (size_t c = 0; c < members.size(); ++c) remaining[c] -= train[c];
  const std::vector<size_t> test = allocate_draws(remaining, sizes.test, random);

  Split split;
  for (size_t c = 0; c < members.size(); ++c) {
    random.shuffle(members[c]);
    for (size_t i = 0; i < train[c] + test[c]; ++i) {
      (i < train[c] ? split.train : split.test).push_back(members[c][i]);
    }
  }
  random.shuffle(split.train);
  random.shuffle(split.test);
  return split;
}

Split expand_group_split(const Split& group_split, const DenseRanks& groups) {
  Split split;
  std::vector<Rows*> side(groups.distinct, nullptr);
  for (const int32_t group : group_split.train) side[group] = &split.train;
  for (const int32_t group : group_split.test) side[group] = &split.test;
  for (size_t row = 0; row < groups.by_row.size(); ++row) {
    if (Rows* rows = side[groups.by_row[row]]) rows->push_back(static_cast<int32_t>(row));
  }
  return split;
}

}  // namespace foldwise
