// Grid search: every point of a finite space, in the order of scikit-learn's ParameterGrid.
#include <foldwise/sdk/plugin.hpp>

namespace foldwise::grid {

using namespace sdk;

class Grid {
 public:
  static constexpr const char* manifest = R"json({
    "name": "grid", "kind": "strategy",
    "doc": "Tries every combination, in the order of scikit-learn's ParameterGrid.",
    "abilities": ["exhaustive"], "default_for": {"small_space": 1},
    "params": {}})json";

  Grid(Params /*params*/, const fw_search_info& info, const Context& /*context*/)
      : grid_iterator_(Space(*info.space)) {}

  void ask(Batch& batch, const Context& /*context*/) {
    for (; !grid_iterator_.done() && batch.room() > 0; grid_iterator_.advance())
      batch.propose(grid_iterator_.point());
  }

 private:
  GridWalk grid_iterator_;
};

}  // namespace foldwise::grid

FOLDWISE_PLUGIN("grid", FOLDWISE_VERSION, foldwise::grid::Grid)
