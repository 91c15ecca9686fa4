#include "engine/model/fitting/layout.hpp"

#include <algorithm>
#include <ranges>

#include "engine/data/matrix/concatenate.hpp"
#include "engine/data/matrix/slice.hpp"
#include "engine/platform/message/suggest.hpp"

namespace foldwise {
namespace {

class Select : public Transform {
 public:
  Select(std::vector<uint32_t> cols, const Schema& input)
      : Transform(make_schema(cols, input)), cols_(std::move(cols)) {}

  [[nodiscard]] FramePtr apply(std::span<const FramePtr> inputs,
                               ExecutionContext& execution) const override {
    const Frame& input = *inputs.front();
    execution.check_allocation(input.bytes() / std::max<size_t>(input.cols(), 1) * cols_.size());
    return take_columns(*inputs.front(), cols_, schema());
  }

  [[nodiscard]] Node save() const override { return Node::of("select", cols_); }

 private:
  static SchemaPtr make_schema(const std::vector<uint32_t>& cols, const Schema& input) {
    Schema::Builder builder;
    for (const uint32_t col : cols) {
      sdk::require_state(col < input.cols());
      builder.add(input.name(col), input.kind(col));
    }
    return builder.build();
  }

  std::vector<uint32_t> cols_;
};

// Its first input only gives the number of rows; the others are the parts.
class Join : public Transform {
 public:
  struct State {
    template <class Archive>
    void state(Archive& archive) {
      archive(prefixes, factors, sparse);
    }

    std::vector<std::string> prefixes;
    std::vector<double> factors;
    bool sparse = false;
  };

  Join(State state, std::span<const SchemaPtr> inputs)
      : Transform(make_schema(state, inputs.subspan(1))), state_(std::move(state)) {}

  [[nodiscard]] FramePtr apply(std::span<const FramePtr> inputs,
                               ExecutionContext& execution) const override {
    size_t bytes = state_.sparse ? 0 : inputs.front()->rows() * schema()->cols() * sizeof(double);
    for (const FramePtr& part : inputs.subspan(1)) bytes += state_.sparse ? part->bytes() : 0;
    execution.check_allocation(bytes);
    return concatenate_frames(inputs.subspan(1), state_.factors, inputs.front()->rows(),
                              state_.sparse, schema());
  }

  [[nodiscard]] Node save() const override { return Node::of("join", state_); }

 private:
  static SchemaPtr make_schema(const State& state, std::span<const SchemaPtr> parts) {
    sdk::require_state(state.prefixes.size() == parts.size() &&
                       state.factors.size() == parts.size());
    Schema::Builder builder;
    for (size_t p = 0; p < parts.size(); ++p) {
      sdk::require_state(!parts[p]->first_string_column() ||
                         (state.factors[p] == 1 && !state.sparse));
      for (size_t col = 0; col < parts[p]->cols(); ++col) {
        builder.add(parts[p]->name(col), parts[p]->kind(col), state.prefixes[p]);
      }
    }
    return builder.build();
  }

  State state_;
};

bool joins_sparse(const Step& step, std::span<const FramePtr> parts) {
  double stored = 0;
  double element_count = 0;
  bool any_sparse = false;
  for (const FramePtr& part : parts) {
    if (part->schema()->first_string_column()) return false;
    any_sparse |= part->sparse();
    stored += static_cast<double>(part->view().values().size());
    element_count += static_cast<double>(part->rows() * part->cols());
  }
  return any_sparse && (step.is(Composite::kUnion) ||
                        stored / element_count < (*step.params)["sparse_threshold"].get<double>());
}

void check_weighted_branches(const Step& step, const Json& weights) {
  const std::vector names(std::from_range, step.children | std::views::transform(&Step::name));
  for (const auto& [name, weight] : weights.items()) {
    if (std::find(names.begin(), names.end(), name) == names.end()) {
      fail(FW_BAD_SPEC, "{}: transformer_weights names no branch \"{}\"{}", step.name, name,
           suggest_name(name, names));
    }
  }
}

}  // namespace

std::unique_ptr<const Transform> fit_select(const Op& op, const Schema& input) {
  return std::make_unique<Select>(
      op.kind == Op::Kind::kSelect ? op.selected(input) : std::vector<uint32_t>(), input);
}

std::unique_ptr<const Transform> fit_join(const Op& op, std::span<const FramePtr> inputs) {
  const Step& step = *op.step;
  const Json& weights = (*step.params)["transformer_weights"];
  if (weights.is_object()) check_weighted_branches(step, weights);
  const bool prefixed = (*step.params)["verbose_feature_names_out"].get<bool>();
  Join::State state{.sparse = joins_sparse(step, inputs.subspan(1))};
  std::vector<SchemaPtr> schemas{inputs.front()->schema()};
  for (const StepPtr& child : step.children) {
    if (child->is(Composite::kDrop)) continue;
    schemas.push_back(inputs[schemas.size()]->schema());
    const Json* weight = find_member(weights, child->name);
    if (weight != nullptr && schemas.back()->first_string_column()) {
      fail(FW_BAD_SPEC, "{}: the branch \"{}\" gives words, which cannot be weighted", step.name,
           child->name);
    }
    state.factors.push_back(weight != nullptr ? weight->get<double>() : 1.0);
    state.prefixes.push_back(prefixed ? child->name + "__" : "");
  }
  return std::make_unique<Join>(std::move(state), schemas);
}

std::unique_ptr<const Transform> load_layout(const Node& node, std::span<const SchemaPtr> inputs) {
  if (node.is("select")) {
    std::vector<uint32_t> cols;
    node.read(cols);
    return std::make_unique<Select>(std::move(cols), *inputs.front());
  }
  if (!node.is("join")) return nullptr;
  Join::State state;
  node.read(state);
  return std::make_unique<Join>(std::move(state), inputs);
}

}  // namespace foldwise
