// Greedy selection under the kernel's own distances.
#include "bayes/gp/subset.hpp"

#include <algorithm>
#include <array>

namespace foldwise::bayes::gp {

std::vector<size_t> select_representative_rows(const Kernel& kernel, const Rows& rows, size_t best,
                                               size_t count) {
  // Three selection criteria, used in rotation; each selects the row that maximises it.
  ArrayXd distance_to_selected = kernel.squared_distances(rows, rows.row(static_cast<Index>(best)));
  ArrayXd proximity_to_best = -distance_to_selected;
  ArrayXd recency = ArrayXd::LinSpaced(rows.rows(), 0, 1);
  const std::array criteria{&recency, &proximity_to_best, &distance_to_selected};

  std::vector<size_t> chosen{best};
  while (chosen.size() < std::min<size_t>(count, rows.rows())) {
    const auto last = static_cast<Index>(chosen.back());
    distance_to_selected = distance_to_selected.min(kernel.squared_distances(rows, rows.row(last)));
    for (ArrayXd* criterion : criteria) (*criterion)[last] = kFailed;
    const std::span<const double> priorities(criteria[chosen.size() % criteria.size()]->data(),
                                             rows.rows());
    chosen.push_back(std::ranges::max_element(priorities) - priorities.begin());
  }
  return chosen;
}

}  // namespace foldwise::bayes::gp
