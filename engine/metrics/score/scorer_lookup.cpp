#include "engine/metrics/score/scorer_lookup.hpp"

#include <algorithm>

#include "engine/metrics/score/plugin_scorer.hpp"
#include "engine/platform/message/suggest.hpp"

namespace foldwise {
namespace {

ScorerPtr make_scorer_from_descriptor(const Descriptor& descriptor) {
  const auto choice = [&](const char* key, const std::vector<std::string>& choices) {
    const Json* word = find_member(descriptor.manifest, key);
    return as_choice_index(word != nullptr ? *word : Json(), join_json_path(descriptor.name, key),
                           choices);
  };
  return make_plugin_scorer(
      {descriptor.name, static_cast<Scorer::Task>(choice("task", {"regression", "classification"})),
       static_cast<Scorer::Reads>(choice("reads", {"values", "proba", "decision"}))},
      *descriptor.component, *descriptor.scorer);
}

bool supports_task(const Scorer& scorer, size_t classes) {
  const Scorer::Task task = scorer.traits().task;
  return task == Scorer::Task::kBinaryClassification
             ? classes == 2
             : (task == Scorer::Task::kRegression) == (classes == 0);
}

ScorerPtr find_scorer(const std::string& name, size_t classes, const Registry& registry) {
  std::vector<ScorerPtr> all = make_builtin_scorers();
  const Descriptor* plugin = registry.find(name);
  if (plugin != nullptr && plugin->scorer != nullptr)
    all.push_back(make_scorer_from_descriptor(*plugin));
  std::vector<std::string> suitable;
  std::vector<std::string> related_names;
  bool exists = false;
  for (const ScorerPtr& scorer : all) {
    exists |= scorer->name() == name;
    if (!supports_task(*scorer, classes)) continue;
    if (scorer->name() == name) return scorer;
    suitable.push_back(scorer->name());
    if (scorer->name().starts_with(name + "_") || scorer->name() == "neg_" + name) {
      related_names.push_back(scorer->name());
    }
  }
  fail(FW_BAD_SPEC, "scoring: \"{}\" {}{}", name,
       !exists        ? "is not a scorer"
       : classes == 0 ? "does not apply to regression"
                      : fmt::format("does not apply to {} classes", classes),
       related_names.empty() ? suggest_name(name, suitable) : suggest_name("", related_names));
}

}  // namespace

std::vector<ScorerPtr> find_scorers(std::vector<std::string> names, size_t classes,
                                    const Registry& registry) {
  if (names.empty()) names.emplace_back(classes > 0 ? "accuracy" : "r2");
  std::vector<ScorerPtr> scorers;
  for (const std::string& name : names) {
    if (std::count(names.begin(), names.end(), name) > 1) {
      fail(FW_BAD_SPEC, "scoring: \"{}\" is listed twice", name);
    }
    scorers.push_back(find_scorer(name, classes, registry));
  }
  return scorers;
}

void check_scorable(const std::vector<ScorerPtr>& scorers, Outputs offered,
                    std::string_view estimator) {
  for (const ScorerPtr& scorer : scorers) {
    if (scorer->can_score(offered)) continue;
    fail(FW_BAD_SPEC, "scoring: \"{}\" needs {}, which {} does not give{}", scorer->name(),
         scorer->get_required_outputs(offered).proba ? "probabilities" : "decision scores",
         estimator, offered.decision ? "; wrap it in CalibratedClassifierCV" : "");
  }
}

Outputs collect_required_outputs(std::span<const ScorerPtr> scorers, Outputs offered) {
  Outputs needed;
  for (const ScorerPtr& scorer : scorers) needed = needed | scorer->get_required_outputs(offered);
  return needed;
}

}  // namespace foldwise
