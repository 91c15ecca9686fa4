// A pipeline's fitted transforms, in the order that they run.
#pragma once

#include <map>

#include "engine/model/fitting/transform.hpp"

namespace foldwise {

class Steps {
 public:
  // Fits everything up to `last`, and replaces `x` with the transformed training rows.
  static Steps fit(const Op& last, FramePtr& x, const Targets& targets, uint64_t seed,
                   ExecutionContext& execution);
  // From transforms that are fitted already, by the keys of their operations.
  static Steps gather(const Op& last, SchemaPtr input,
                      const std::map<Digest, TransformPtr>& fitted);
  static Steps load(const Node& node, SchemaPtr input, size_t class_count,
                    const Registry& registry);

  [[nodiscard]] FramePtr apply(FramePtr x, ExecutionContext& execution) const;
  // Of the output.
  [[nodiscard]] const SchemaPtr& schema() const {
    return transforms_.empty() ? input_ : transforms_.back()->schema();
  }
  [[nodiscard]] Node save() const;
  [[nodiscard]] Json describe() const;
  void visit_components(const ComponentVisitor& visit) const;

 private:
  // Passes `x` through the graph, with `run` giving each transform's output from its inputs.
  template <class Run>
  FramePtr run_graph(FramePtr x, const Run& run) const;
  // Builds the graph of `ops`, without its transforms.
  static Steps build_graph(const std::vector<const Op*>& ops, SchemaPtr input);
  void find_last_uses();

  SchemaPtr input_;
  std::vector<TransformPtr> transforms_;
  // What each transform reads: 0 is the input, and i + 1 the output of transform i.
  std::vector<std::vector<uint32_t>> input_indices_;
  std::vector<size_t> last_use_;
};

}  // namespace foldwise
