#include "engine/data/split/timeline.hpp"

namespace foldwise {

Timeline::Timeline(const Targets& targets) : timestamps_(targets.times), groups_(targets.groups) {
  if (targets.times.empty()) {
    timestamps_.by_row = make_row_range(targets.rows());
    timestamps_.distinct = targets.rows();
  }
}

Split Timeline::split(size_t train_begin, size_t train_end, size_t test_begin,
                      size_t test_end) const {
  Split split;
  for (size_t row = 0; row < timestamps_.by_row.size(); ++row) {
    const auto timestamp = static_cast<size_t>(timestamps_.by_row[row]);
    if (timestamp >= train_begin && timestamp < train_end)
      split.train.push_back(static_cast<int32_t>(row));
    if (timestamp >= test_begin && timestamp < test_end)
      split.test.push_back(static_cast<int32_t>(row));
  }
  if (groups_.distinct > 0) {
    std::vector<bool> tested(groups_.distinct);
    for (const int32_t row : split.test) tested[groups_.by_row[row]] = true;
    std::erase_if(split.train, [&](int32_t row) { return tested[groups_.by_row[row]]; });
  }
  return split;
}

Split Timeline::split_latest(size_t test_rows) const {
  std::vector<size_t> sizes(timestamp_count());
  for (const int32_t timestamp : timestamps_.by_row) ++sizes[timestamp];
  size_t cut = timestamp_count();
  for (size_t taken = 0; taken < test_rows && cut > 1;) taken += sizes[--cut];
  return split(0, cut, cut, timestamp_count());
}

}  // namespace foldwise
