#include "engine/model/fitting/average.hpp"

#include <algorithm>
#include <cmath>

#include "engine/platform/parallel/threads.hpp"

namespace foldwise {
namespace {

class Average : public Predictor {
 public:
  Average(std::vector<PredictorPtr> members, std::vector<double> weights, size_t class_count,
          double inverse_temperature)
      : members_(std::move(members)),
        weights_(std::move(weights)),
        classes_(class_count),
        sharpness_(inverse_temperature) {}

  [[nodiscard]] Outputs supported_outputs() const override { return {true, classes_ > 0, false}; }

  // Members predict concurrently, as many as fit in the buffer, and are summed in order.
  void predict(const FramePtr& x, const fw_predictions& out,
               ExecutionContext& execution) const override {
    constexpr size_t kMaxBufferedValues = size_t{1} << 20;
    const size_t size = out.rows * std::max<size_t>(classes_, 1);
    const size_t group_size =
        std::min(std::max<size_t>(kMaxBufferedValues / (size + 1), 8), members_.size());
    const auto parts = std::make_unique_for_overwrite<double[]>(group_size * size);
    std::vector<double> sum(size);
    for (size_t first = 0; first < members_.size(); first += group_size) {
      const size_t count = std::min(group_size, members_.size() - first);
      parallel_for_isolated(count, [&](size_t m) {
        double* const part = parts.get() + m * size;
        // So that a row that a member leaves unset is caught.
        std::fill_n(part, size, std::nan(""));
        members_[first + m]->predict(
            x,
            {sizeof(fw_predictions), out.rows, classes_, classes_ == 0 ? part : nullptr,
             classes_ > 0 ? part : nullptr},
            execution);
      });
      for (size_t m = 0; m < count; ++m) {
        const double* const part = parts.get() + m * size;
        const double weight = weights_[first + m];
#pragma omp simd
        for (size_t i = 0; i < size; ++i) sum[i] += weight * part[i];
      }
    }
    write_ensemble_predictions(sum, sharpness_, out);
    check_predictions(out);
  }

  void visit_components(const ComponentVisitor& visit) const override {
    for (const PredictorPtr& member : members_) member->visit_components(visit);
  }

  [[nodiscard]] Node save() const override {
    Node node = Node::of("average", weights_, sharpness_);
    node.children.resize(members_.size());
    parallel_for_isolated(members_.size(),
                          [&](size_t m) { node.children[m] = members_[m]->save(); });
    return node;
  }

  [[nodiscard]] Json describe() const override {
    Json all = Json::array();
    for (const PredictorPtr& member_predictor : members_)
      all.push_back(member_predictor->describe());
    return {{"type", "average"}, {"weights", weights_}, {"members", std::move(all)}};
  }

 private:
  std::vector<PredictorPtr> members_;
  std::vector<double> weights_;
  size_t classes_;
  double sharpness_;
};

}  // namespace

PredictorPtr make_average(std::vector<PredictorPtr> members, std::vector<double> weights,
                          size_t class_count, double inverse_temperature) {
  return std::make_shared<Average>(std::move(members), std::move(weights), class_count,
                                   inverse_temperature);
}

PredictorPtr load_average(const Node& node, std::vector<PredictorPtr> members, size_t class_count) {
  std::vector<double> weights;
  double inverse_temperature = 1;
  node.read(weights, inverse_temperature);
  sdk::require_state(weights.size() == members.size() && !members.empty());
  for (size_t m = 0; m < members.size(); ++m) {
    sdk::require_state((class_count == 0 || members[m]->supported_outputs().proba) &&
                       weights[m] >= 0 && weights[m] <= 1);
  }
  return make_average(std::move(members), std::move(weights), class_count, inverse_temperature);
}

}  // namespace foldwise
