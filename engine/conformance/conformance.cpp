#include "engine/conformance/conformance.hpp"

#include "engine/conformance/check.hpp"
#include "engine/platform/message/suggest.hpp"
#include "engine/platform/parallel/threads.hpp"

namespace foldwise {
namespace {

std::vector<conformance::Check> list_checks(const Descriptor& component) {
  using namespace conformance;
  std::vector<Check> checks;
  if (component.kind == ComponentKind::kStrategy) add_strategy_checks(checks);
  if (component.kind == ComponentKind::kScorer) add_scorer_checks(checks);
  if (component.kind == ComponentKind::kRecipe) add_recipe_checks(checks);
  if (component.composite == Composite::kNone &&
      (component.is_estimator() || component.kind == ComponentKind::kTransformer)) {
    add_input_checks(component, checks);
    add_repeatability_checks(component, checks);
    add_state_checks(checks);
    add_chain_checks(component, checks);
  }
  return checks;
}

}  // namespace

Json conformance_checks(const Descriptor& component) {
  Json list = Json::array();
  for (const conformance::Check& check : list_checks(component)) {
    list.push_back({{"check", check.name}, {"doc", check.doc}});
  }
  return list;
}

Json run_conformance_check(const Descriptor& component, std::string_view name,
                           const Registry& registry) {
  std::vector<std::string> names;
  for (const conformance::Check& check : list_checks(component)) {
    if (names.emplace_back(check.name) != name) continue;
    try {
      const FloatMode mode;
      check.run({component, registry});
      return {{"passed", true}};
    } catch (const std::runtime_error& error) {
      return {{"passed", false}, {"message", error.what()}};
    }
  }
  fail(FW_BAD_ARGUMENT, "{} has no check \"{}\"{}", component.name, name,
       suggest_name(name, names));
}

}  // namespace foldwise
