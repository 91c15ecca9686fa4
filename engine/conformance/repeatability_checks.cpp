// Checks that outputs depend only on the arguments and the seed.
#include <algorithm>

#include "engine/conformance/cases.hpp"
#include "engine/data/matrix/slice.hpp"
#include "engine/platform/parallel/threads.hpp"

namespace foldwise::conformance {
namespace {

// Enough rows for a component to parallelize its work.
constexpr size_t kParallelRowCount = 2500;
constexpr size_t kThreads = 4;

OutputMatrix refit_and_apply(const Descriptor& component, const Setting& setting,
                             const Sample& sample, const CallOptions& options = {}) {
  return FittedComponent(component, *setting, sample, options).apply(sample.test);
}

// The outputs that a search would compute for the case through the chain interface.
OutputMatrix fit_as_chain(const Descriptor& component, const TestCase& test_case,
                          const CallOptions& options = {}) {
  if (component.chain == nullptr) return {};
  return fit_chains(component, {test_case.setting}, test_case.sample, options).front().outputs;
}

void refits_agree(const CheckTarget& target) {
  for_each_case(target.component, Coverage::kChoices, [&](const TestCase& test_case) {
    require_same(test_case.outputs,
                 refit_and_apply(target.component, test_case.setting, test_case.sample),
                 kExactTolerance, "after a second fit");
    require_same(fit_as_chain(target.component, test_case),
                 fit_as_chain(target.component, test_case), kExactTolerance,
                 "after a second chain");
  });
}

void require_same_rows(const TestCase& test_case, const Rows& rows, std::string_view what) {
  require_same(gather(test_case.outputs, rows),
               test_case.fitted.apply(take_rows(*test_case.sample.test, rows)), kRoundingTolerance,
               what);
}

void row_order_does_not_matter(const CheckTarget& target) {
  for_each_case(target.component, Coverage::kChoices, [](const TestCase& test_case) {
    Rows rows = make_row_range(test_case.outputs.size());
    std::reverse(rows.begin(), rows.end());
    require_same_rows(test_case, rows, "with the rows reversed");
  });
}

// A row taken alone has levels of its own, so this also finds a model that remembers codes.
void batch_does_not_matter(const CheckTarget& target) {
  for_each_case(target.component, Coverage::kChoices, [](const TestCase& test_case) {
    for (const int32_t row : make_row_range(test_case.outputs.size())) {
      require_same_rows(test_case, {row}, fmt::format("with test row {} alone", row));
    }
  });
}

void training_output_equals_transform(const CheckTarget& target) {
  for_each_case(target.component, Coverage::kChoices, [](const TestCase& test_case) {
    require_same(test_case.fitted.apply(test_case.sample.train), test_case.fitted.training_output(),
                 kRoundingTolerance, "in what fit_transform wrote");
  });
}

void memory_does_not_matter(const CheckTarget& target) {
  for_each_case(target.component, Coverage::kChoices, [&](const TestCase& test_case) {
    require_same(
        test_case.outputs,
        refit_and_apply(target.component, test_case.setting, test_case.sample, {.allowance = 0}),
        kExactTolerance, "with no memory allowance");
    require_same(fit_as_chain(target.component, test_case),
                 fit_as_chain(target.component, test_case, {.allowance = 0}), kExactTolerance,
                 "in a chain with no memory allowance");
  });
}

void threads_do_not_matter(const CheckTarget& target) {
  const Descriptor& component = target.component;
  Arena arena(kThreads, true);
  std::vector<std::pair<fw_kind, bool>> visited;
  for_each_case(component, Coverage::kDefaults, [&](const TestCase& small) {
    SampleConfig config = small.sample.config;
    if (std::count(visited.begin(), visited.end(), std::pair(config.kind, config.sparse)) > 0)
      return;
    visited.emplace_back(config.kind, config.sparse);
    config.rows = kParallelRowCount;
    const TestCase large(component, small.setting, config);
    require_same(large.outputs,
                 refit_and_apply(component, large.setting, large.sample, {.reverse_tasks = true}),
                 kExactTolerance, "on more rows, with the tasks of parallel_for in another order");
    const OutputMatrix in_chain = fit_as_chain(component, large);
    require_same(in_chain, fit_as_chain(component, large, {.reverse_tasks = true}), kExactTolerance,
                 "in a chain, with the tasks of parallel_for in another order");
    arena.run([&] {
      require_same(in_chain, fit_as_chain(component, large), kExactTolerance,
                   "in a chain, with four threads");
      require_same(large.outputs, refit_and_apply(component, large.setting, large.sample),
                   kExactTolerance, "on more rows, with four threads");
      parallel_for(4 * kThreads, [&](size_t) {
        require_same(large.outputs, large.fitted.apply(large.sample.test), kExactTolerance,
                     "with one model used by four threads at once");
      });
    });
  });
}

}  // namespace

void add_repeatability_checks(const Descriptor& component, std::vector<Check>& checks) {
  checks.insert(
      checks.end(),
      {{"refits_agree", "Two fits with one seed give the same bits.", refits_agree},
       {"row_order_does_not_matter", "A row's answer is the same wherever the row stands.",
        row_order_does_not_matter},
       {"batch_does_not_matter", "A row's answer is the same alone as among others.",
        batch_does_not_matter},
       {"memory_does_not_matter", "A fit with no memory allowance gives the same bits.",
        memory_does_not_matter},
       {"threads_do_not_matter", "Any number of threads and order of tasks gives the same bits.",
        threads_do_not_matter}});
  if (component.is_estimator() || component.has_ability(Ability::kCrossFitted)) return;
  checks.push_back({"training_output_equals_transform",
                    "fit_transform writes what transform gives for the same rows.",
                    training_output_equals_transform});
}

}  // namespace foldwise::conformance
