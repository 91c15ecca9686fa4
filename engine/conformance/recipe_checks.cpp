// Checks of a recipe, run on synthetic tables. Nothing is fitted.
#include "engine/conformance/check.hpp"
#include "engine/data/csv/csv.hpp"
#include "engine/problem/problem.hpp"

namespace foldwise::conformance {
namespace {

// Numbers with missing values, categories and text. `classes` is 0 for a numeric target.
std::string make_synthetic_csv(size_t rows, size_t classes) {
  std::string csv = "amount,colour,note,y\n";
  for (size_t row = 0; row < rows; ++row) {
    const size_t mixed = row * 37 % 101;
    csv += fmt::format("{},c{},note {} of some {} words,{}\n",
                       row % 10 == 9 ? "" : fmt::format("{}.5", mixed), mixed % 3, row, mixed,
                       classes > 0 ? fmt::format("k{}", row % classes) : fmt::format("{}.25", row));
  }
  return csv;
}

// The spec that the recipe writes. Throws unless a search would accept it.
Json resolve_with_recipe(const CheckTarget& target, const std::string& csv) {
  const std::unique_ptr<Table> table = parse_csv(csv, "a made-up table", {});
  const Json user_spec{{"target", "y"}, {"recipe", target.component.name}};
  const std::shared_ptr<const Registry> unowned(std::shared_ptr<void>(), &target.registry);
  return Problem(*table, ResolvedSpec(*table, user_spec, target.registry), unowned).spec.json;
}

// A recipe may support only one task, so it may reject a table, but not all three.
void writes_valid_searches(const CheckTarget& target) {
  std::string reasons;
  size_t written = 0;
  for (const size_t classes : {0, 2, 3}) {
    try {
      resolve_with_recipe(target, make_synthetic_csv(120, classes));
      ++written;
    } catch (const Failure& failure) {
      const std::string_view reason = failure.what();
      require(reason.starts_with(target.component.name + ": "),
              "its reply for {} cannot be used: {}",
              classes > 0 ? fmt::format("{} classes", classes) : "regression", reason);
      reasons = reason;
    }
  }
  require(written > 0, "it declined every table: {}", reasons);
}

void replies_agree(const CheckTarget& target) {
  for (const size_t classes : {0, 2, 3}) {
    const std::string csv = make_synthetic_csv(120, classes);
    capture_rejection([&] {
      require(resolve_with_recipe(target, csv) == resolve_with_recipe(target, csv),
              "it wrote two different searches for one table");
    });
  }
}

// An error is acceptable: this check fails only by a crash or a hang.
void plans_tiny_tables(const CheckTarget& target) {
  for (const std::string& csv :
       {make_synthetic_csv(2, 0), make_synthetic_csv(2, 2), make_synthetic_csv(7, 3),
        std::string("same,y\n1,a\n1,b\n1,a\n1,b\n")}) {
    capture_rejection([&] { resolve_with_recipe(target, csv); });
  }
}

}  // namespace

void add_recipe_checks(std::vector<Check>& checks) {
  checks.insert(
      checks.end(),
      {{"writes_valid_searches", "For plain tables it writes specs that a search accepts.",
        writes_valid_searches},
       {"replies_agree", "The same table gets the same spec again, as resuming needs.",
        replies_agree},
       {"takes_tiny_inputs", "A few rows, or one constant column, are planned for or refused.",
        plans_tiny_tables}});
}

}  // namespace foldwise::conformance
