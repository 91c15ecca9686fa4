// Random search: independent draws from the user's distributions, without repeats.
#include <foldwise/sdk/plugin.hpp>
#include <foldwise/sdk/sampler.hpp>

namespace foldwise::random {

using namespace sdk;

class RandomSearch {
 public:
  static constexpr const char* manifest = R"json({
    "name": "random", "kind": "strategy",
    "doc": "Draws candidates from the space's distributions, never the same one twice.",
    "default_for": {"any_space": 1},
    "params": {
      "batch_size": {"type": "int", "range": "[1, inf)", "default": 1024,
        "doc": "Candidates planned together. It does not change which are drawn."}}})json";

  RandomSearch(Params params, const fw_search_info& info, const Context& context)
      : sampler_(Space(*info.space), context.seed()), batch_size_(params["batch_size"].count()) {}

  void ask(Batch& batch, const Context& /*context*/) {
    for (size_t drawn = 0; drawn < batch_size_ && batch.room() > 0; ++drawn) {
      const std::optional<Point> point = sampler_.draw_new(batch);
      if (!point) return;
      batch.propose(*point);
    }
  }

 private:
  Sampler sampler_;
  size_t batch_size_;
};

}  // namespace foldwise::random

FOLDWISE_PLUGIN("random", FOLDWISE_VERSION, foldwise::random::RandomSearch)
