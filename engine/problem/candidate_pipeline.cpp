#include "engine/problem/candidate_pipeline.hpp"

#include <algorithm>
#include <cmath>

namespace foldwise {
namespace {

// Adds the ranges that components declare, except for parameters that the user has set.
void add_declared_ranges(const Step& step, const std::string& prefix, Json& space) {
  const std::vector<Param>& params = step.descriptor->params;
  const auto searched = [&](const Param& param) {
    return !param.search.is_null() && !step.params->specified().contains(param.name);
  };
  for (size_t i = 0; i < params.size(); ++i) {
    const bool may_apply =
        step.params->is_active(i) ||
        std::any_of(params[i].when.begin(), params[i].when.end(),
                    [&](const Condition& when) { return searched(params[when.param]); });
    if (searched(params[i]) && may_apply) space[prefix + params[i].name] = params[i].search;
  }
  for (const StepPtr& child : step.children) {
    add_declared_ranges(*child, prefix + child->name + "__", space);
  }
}

// The coordinates at which a dimension's values are validated.
std::vector<double> list_probe_coordinates(const Dimension& dimension) {
  if (!dimension.is_list()) return dimension.bounded() ? std::vector{0.0, 1.0} : std::vector{0.5};
  std::vector<double> centres(dimension.levels());
  for (size_t level = 0; level < centres.size(); ++level) centres[level] = dimension.centre(level);
  return centres;
}

// A point at which `axis` is active and has this coordinate.
Point make_active_point(const Space& space, size_t axis, double coordinate) {
  const std::vector<Axis>& axes = space.axes();
  Point point(axes.size(), 0.5);
  point[axis] = coordinate;
  for (const Axis* child = &axes[axis]; child->parent >= 0; child = &axes[child->parent]) {
    const auto level = std::find(child->enabled_by.begin(), child->enabled_by.end(), 1);
    point[child->parent] = axes[child->parent].dimension.centre(level - child->enabled_by.begin());
  }
  return space.normalize(point);
}

}  // namespace

PipelineSpace::PipelineSpace(const Spec& spec, const Registry& registry)
    : spec_pipeline_(spec.pipeline), registry_(registry) {
  Json json = Json::object();
  if (const Json* user_space = spec.find("space")) {
    json = *user_space;
  } else {
    add_declared_ranges(*spec_pipeline_, "", json);
  }
  space_ = std::make_unique<Space>(json, "space");
  strategy_.emplace(spec.find("strategy"), space_->size(), spec.budget.trials, registry);
  if (strategy_->resource && spec.find("space") == nullptr) {
    const Address resource_address =
        resolve(*spec_pipeline_, strategy_->resource->param, "strategy.resource");
    json.erase(resource_address.step->name + "__" + resource_address.param);
    space_ = std::make_unique<Space>(json, "space");
  }
  check_space();
  // Only an adaptive strategy benefits from knowing which parameters are inactive.
  if (strategy_->adaptive() && add_conditions(json)) {
    space_ = std::make_unique<Space>(json, "space");
    check_space();
  }
  check_task(spec.task);
}

StepPtr PipelineSpace::build_pipeline(const Json& params, const std::string& path) const {
  StepPtr pipeline = assign(spec_pipeline_, params, path, registry_);
  if (!pipeline->is_estimator()) {
    fail(FW_BAD_SPEC, "pipeline: the last step must be an estimator, but {} only transforms",
         pipeline->last().descriptor->name);
  }
  return pipeline;
}

void PipelineSpace::check_space() {
  const std::vector<Axis>& axes = space_->axes();
  base_pipelines_.clear();
  declarations_.assign(axes.size(), nullptr);
  const auto get_path = [&](size_t alternative) {
    return space_->alternatives() > 1 ? join_json_path("space", alternative) : "space";
  };
  for (size_t alternative = 0; alternative < space_->alternatives(); ++alternative) {
    const Point middle = space_->make_point(alternative, [](const Axis&) { return 0.5; });
    base_pipelines_.push_back(build_pipeline(space_->params(middle), get_path(alternative)));
  }
  for (size_t i = 0; i < axes.size(); ++i) {
    if (!axes[i].name.empty()) check_axis(i, get_path(axes[i].alternative));
  }
  if (const auto& resource = strategy_->resource) {
    for (const StepPtr& base_pipeline : base_pipelines_) {
      const Address resource_address =
          resolve(*base_pipeline, resource->param, "strategy.resource");
      resource_address.step->descriptor->check(resource_address.param, resource->max_value,
                                               "strategy.resource");
      for (size_t i = 0; i < axes.size(); ++i) {
        const Descriptor& owner = *resource_address.step->descriptor;
        if (declarations_[i] == &owner.params[*owner.find(resource_address.param)]) {
          fail(FW_BAD_SPEC, "{}: it is the strategy's resource, so it cannot be searched too",
               axes[i].path);
        }
      }
    }
  }
}

void PipelineSpace::check_axis(size_t index, const std::string& path) {
  const Axis& axis = space_->axes()[index];
  const std::vector<double> coordinates = list_probe_coordinates(axis.dimension);
  const auto build_at = [&](double coordinate) {
    return build_pipeline(space_->params(make_active_point(*space_, index, coordinate)), path);
  };
  const StepPtr pipeline = build_at(coordinates.front());
  const auto [step, name] = resolve(*pipeline, axis.name, axis.path);
  if (name.empty()) {
    for (const double coordinate : coordinates) base_pipelines_.push_back(build_at(coordinate));
    return;
  }
  const Descriptor& owner = *step->descriptor;
  for (const double coordinate : coordinates)
    owner.check(name, axis.dimension.value_at(coordinate), axis.path);
  declarations_[index] = &owner.params[*owner.find(name)];
  if (declarations_[index]->role == Role::kPrefix && step == &pipeline->last() &&
      owner.chain != nullptr && axis.dimension.ordered()) {
    space_->mark_shared(index);
  }
}

// Adds a "when" condition to each parameter that its component declares conditional on another
// searched parameter. Returns whether any was added.
bool PipelineSpace::add_conditions(Json& space) const {
  bool added = false;
  const std::vector<Axis>& axes = space_->axes();
  for (size_t i = 0; i < axes.size(); ++i) {
    if (declarations_[i] == nullptr) continue;
    Json& entry = (space.is_array() ? space[axes[i].alternative] : space)[axes[i].name];
    const Address address =
        resolve(*base_pipelines_[axes[i].alternative], axes[i].name, axes[i].path);
    const std::vector<Param>& params = address.step->descriptor->params;
    const std::string prefix = axes[i].name.substr(0, axes[i].name.size() - address.param.size());
    const std::optional<size_t> param_index = address.step->descriptor->find(address.param);
    if (!param_index) continue;
    for (const Condition& when : params[*param_index].when) {
      const auto parent = space_->index_of(prefix + params[when.param].name, axes[i].alternative);
      if (!parent || !axes[*parent].dimension.is_list() || find_member(entry, "when") != nullptr)
        continue;
      Json enabling = Json::array();
      for (const Json& value : when.values) {
        if (axes[*parent].dimension.find(value)) enabling.push_back(value);
      }
      if (enabling.empty()) continue;
      if (entry.is_array()) entry = Json{{"distribution", "choice"}, {"values", entry}};
      entry["when"][axes[*parent].name] = std::move(enabling);
      added = true;
    }
  }
  return added;
}

void PipelineSpace::check_task(std::optional<Task> specified_task) {
  const auto get_task = [](const StepPtr& base_pipeline) {
    return base_pipeline->last().descriptor->kind == ComponentKind::kClassifier
               ? Task::kClassification
               : Task::kRegression;
  };
  task_ = specified_task.value_or(get_task(base_pipelines_.front()));
  for (const StepPtr& base_pipeline : base_pipelines_) {
    if (get_task(base_pipeline) == task_) continue;
    fail(FW_BAD_SPEC, "the task is {}, but {} is a {}",
         task_ == Task::kClassification ? "classification" : "regression",
         base_pipeline->last().descriptor->name,
         task_ == Task::kClassification ? "regressor" : "classifier");
  }
}

CandidatePipelinePtr PipelineSpace::make_candidate_pipeline(Json params) const {
  CandidatePipeline candidate{.pipeline = build_pipeline(params, "space")};
  candidate.params_text = to_text(params);
  candidate.params = std::move(params);
  candidate.lowered = lower(candidate.pipeline);
  const Step& estimator = *candidate.lowered.estimator;
  const Digest input = candidate.lowered.features->key.with_bytes(estimator.name);
  candidate.key = input.with(estimator.key());
  const bool supports_chain = estimator.descriptor->chain != nullptr;
  candidate.prepare_key = input.with(estimator.params->prepare_key());
  // A chain has one seed, whatever role the manifest gives random_state.
  candidate.chain_key = supports_chain
                            ? input.with(estimator.params->chain_key()).with(estimator.seed(0))
                            : candidate.key;
  const std::vector<Param>& declared = estimator.descriptor->params;
  bool has_path = false;
  for (size_t index = 0; index < declared.size(); ++index) {
    const Param& param = declared[index];
    if (param.role != Role::kPath) continue;
    // Of several path parameters, such as C and alpha, the one that the candidate sets counts.
    const bool is_set = (*estimator.params)[param.name] != param.default_value;
    if (is_set || !has_path) candidate.path_value = estimator.params->abi()->items[index].number;
    if (is_set) break;
    has_path = true;
  }
  return std::make_shared<CandidatePipeline>(std::move(candidate));
}

std::optional<std::vector<const Selector*>> PipelineSpace::find_used_selectors() const {
  std::vector<const Selector*> selectors;
  for (const StepPtr& base_pipeline : base_pipelines_) {
    const Step* first = base_pipeline.get();
    while (first->is(Composite::kPipeline)) first = first->children.front().get();
    if (!first->is(Composite::kColumns) || !first->children.back()->is(Composite::kDrop))
      return std::nullopt;
    for (const StepPtr& branch : first->children) {
      if (!branch->columns) continue;
      if (!branch->columns->by_name()) return std::nullopt;
      selectors.push_back(branch->columns.get());
    }
  }
  return selectors;
}

Point PipelineSpace::find_initial_point() const {
  return space_->make_point(0, [&](const Axis& axis) {
    const Param* declared = declarations_[&axis - space_->axes().data()];
    const double first = axis.dimension.ordered() ? 0.5 : axis.dimension.centre(0);
    if (declared == nullptr) return first;
    // If the space replaces the step, its parameters as written are their defaults.
    const Step& step = *resolve(*base_pipelines_.front(), axis.name, axis.path).step;
    const Json* value = nullptr;
    try {
      const Step& written = *resolve(*spec_pipeline_, axis.name, axis.path).step;
      if (written.descriptor == step.descriptor)
        value = find_member(written.params->specified(), declared->name);
    } catch (const Failure&) {
      value = nullptr;
    }
    return axis.dimension.nearest(value != nullptr ? *value : declared->default_value)
        .value_or(first);
  });
}

}  // namespace foldwise
