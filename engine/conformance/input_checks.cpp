// Checks that an estimator or transformer takes the input, and gives the output, that it declares.
#include <algorithm>
#include <cmath>
#include <ctime>
#include <numeric>

#include "engine/conformance/cases.hpp"
#include "engine/data/matrix/slice.hpp"

namespace foldwise::conformance {
namespace {

// Requires that some config that satisfies `predicate` is accepted under one of `settings`.
void require_accepted(const Descriptor& component, const std::vector<Setting>& settings,
                      bool (*predicate)(const SampleConfig&)) {
  std::string first_reason;
  for (const Setting& setting : settings) {
    for (const SampleConfig& config : list_sample_configs(component)) {
      if (!predicate(config)) continue;
      const std::string label = describe_case(*setting, config);
      std::optional<std::string> rejection;
      run_with_context(label, [&] {
        rejection = capture_rejection([&] {
          const Sample sample(config);
          const FittedComponent fitted(component, *setting, sample);
          // The other outputs have a check of their own.
          component.is_estimator() ? to_output_matrix(fitted.predict(sample.test, {.values = true}))
                                   : fitted.apply(sample.test);
        });
      });
      if (!rejection) return;
      if (first_reason.empty()) first_reason = label + ": " + *rejection;
    }
  }
  throw CheckFailure("it refuses every sample, first " + first_reason);
}

void fits(const CheckTarget& check_target) {
  require_accepted(check_target.component, {make_default_setting(check_target.component)},
                   [](const SampleConfig& config) { return !config.sparse && !config.missing; });
}

void takes_strings(const CheckTarget& check_target) {
  require_accepted(check_target.component, list_settings(check_target.component),
                   [](const SampleConfig& config) {
                     return sdk::holds_strings(config.kind) && !config.missing;
                   });
}

void takes_missing(const CheckTarget& check_target) {
  require_accepted(check_target.component, list_settings(check_target.component),
                   [](const SampleConfig& config) { return config.missing && !config.sparse; });
}

void takes_sparse(const CheckTarget& check_target) {
  const Descriptor& component = check_target.component;
  require_accepted(component, list_settings(component),
                   [](const SampleConfig& config) { return config.sparse; });
  for_each_case(component, Coverage::kChoices, [&](const TestCase& test_case) {
    SampleConfig other = test_case.sample.config;
    if (other.kind != FW_KIND_NUMBER) return;
    other.sparse = !other.sparse;
    const auto compare = [&] {
      require_same(test_case.outputs, test_case.fitted.apply(Sample(other).test),
                   kRoundingTolerance,
                   other.sparse ? "when the rows are sparse" : "when the rows are dense");
    };
    // A transformer may reject sparse rows that it would have to densify.
    component.is_estimator() ? compare() : void(capture_rejection(compare));
  });
}

void gives_declared_outputs(const CheckTarget& check_target) {
  const Descriptor& component = check_target.component;
  const Outputs declared = get_declared_outputs(component);
  for (const SampleConfig& config : list_sample_configs(component)) {
    if (config.kind != FW_KIND_NUMBER || config.sparse || config.missing) continue;
    const Sample sample(config);
    std::optional<FittedComponent> fitted;
    if (capture_rejection(
            [&] { fitted.emplace(component, *make_default_setting(component), sample); }))
      continue;
    run_with_context(config.describe(), [&] {
      const Predictions all = fitted->predict(sample.test, declared);
      to_output_matrix(all);
      for (const Outputs requested : {Outputs{.values = true}, Outputs{.proba = declared.proba},
                                      Outputs{.decision = declared.decision}}) {
        if (!requested.values && !requested.proba && !requested.decision) continue;
        require_same(to_output_matrix(all.take(make_row_range(all.rows), requested)),
                     to_output_matrix(fitted->predict(sample.test, requested)), kRoundingTolerance,
                     "when one output is asked for alone");
      }
      for (size_t offset = 0; offset < all.proba.size(); offset += all.classes) {
        const auto row = std::span(all.proba).subspan(offset, all.classes);
        const double sum = std::accumulate(row.begin(), row.end(), 0.0);
        require(std::abs(sum - 1) < 1e-5, "a row's probabilities add up to {}", sum);
        require(*std::min_element(row.begin(), row.end()) >= 0, "a probability is negative");
      }
    });
  }
}

void require_valid_or_rejected(const Descriptor& component, const Setting& setting,
                               const SampleConfig& config) {
  run_with_context(describe_case(*setting, config), [&] {
    capture_rejection([&] {
      const TestCase test_case(component, setting, config);
      if (!component.is_estimator()) static_cast<void>(test_case.fitted.training_output());
    });
  });
}

void every_setting_is_served(const CheckTarget& check_target) {
  for (const Setting& setting : list_settings(check_target.component)) {
    for (const SampleConfig& config : list_sample_configs(check_target.component)) {
      require_valid_or_rejected(check_target.component, setting, config);
    }
  }
}

void takes_tiny_inputs(const CheckTarget& check_target) {
  const Setting defaults = make_default_setting(check_target.component);
  for (const SampleConfig& base_config : list_sample_configs(check_target.component)) {
    for (const size_t rows : {1, 2, 3, 7}) {
      for (const size_t cols : {size_t{1}, base_config.cols}) {
        for (const bool constant : {false, true}) {
          // The host does not call an estimator whose training rows have one class.
          if (rows < base_config.classes && check_target.component.is_estimator()) continue;
          require_valid_or_rejected(check_target.component, defaults,
                                    {base_config.kind, cols, base_config.classes, rows,
                                     base_config.sparse, base_config.missing, constant});
        }
      }
    }
  }
}

OutputMatrix fit_with_weights(
    const Descriptor& component, const TestCase& test_case,
    const std::function<void(size_t row, double& weight, double& target)>& change) {
  Sample sample = test_case.sample;
  Targets& targets = sample.targets;
  targets.weights.assign(targets.rows(), 1);
  for (size_t row = 0; row < targets.rows(); ++row)
    change(row, targets.weights[row], targets.y[row]);
  return FittedComponent(component, *test_case.setting, sample).apply(sample.test);
}

void weights_count(const CheckTarget& check_target) {
  const Descriptor& component = check_target.component;
  bool has_effect = false;
  for_each_case(component, Coverage::kChoices, [&](const TestCase& test_case) {
    if (has_effect) return;
    capture_rejection([&] {
      const OutputMatrix uniform =
          fit_with_weights(component, test_case, [](size_t, double&, double&) {});
      const OutputMatrix skewed = fit_with_weights(
          component, test_case,
          [](size_t row, double& weight, double&) { weight = row % 6 == 0 ? 50 : 1; });
      has_effect = find_difference(uniform, skewed, kRoundingTolerance).has_value();
    });
  });
  require(has_effect, "it declares \"weights\", but they change nothing under any setting");
}

void weightless_rows_are_ignored(const CheckTarget& check_target) {
  const Descriptor& component = check_target.component;
  for_each_case(component, Coverage::kDefaults, [&](const TestCase& test_case) {
    const auto classes = static_cast<double>(test_case.sample.config.classes);
    const auto with_targets_moved_by = [&](double shift) {
      return fit_with_weights(
          component, test_case, [&](size_t row, double& weight, double& target) {
            if (row % 5 != 0) return;
            weight = 0;
            target = classes > 0 ? std::fmod(target + shift, classes) : target + 10 * shift;
          });
    };
    require_same(with_targets_moved_by(0), with_targets_moved_by(1), kConvergenceTolerance,
                 "when rows of weight 0 have other targets");
  });
}

// Measures CPU time, which unlike wall time does not grow when the machine is busy.
void stops_when_asked(const CheckTarget& check_target) {
  constexpr double kCancelAfterSeconds = 0.01;
  constexpr double kMaxCpuSeconds = 0.5;
  const Descriptor& component = check_target.component;
  for_each_case(component, Coverage::kDefaults, [&](const TestCase& test_case) {
    SampleConfig config = test_case.sample.config;
    if (config.missing) return;
    for (config.rows = 500; config.rows <= 32'000; config.rows *= 4) {
      const Sample sample(config);
      const auto require_timely_stop = [&](const char* what, const auto& work) {
        const std::clock_t start = std::clock();
        capture_rejection([&] { work(CallOptions{.deadline = now() + kCancelAfterSeconds}); });
        const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
        require(seconds < kMaxCpuSeconds, "{} of {} rows ran {:.1f} s after it was asked to stop",
                what, config.rows, seconds);
      };
      require_timely_stop("a fit", [&](const CallOptions& cancel_options) {
        const FittedComponent unused(component, *test_case.setting, sample, cancel_options);
      });
      if (component.chain == nullptr) continue;
      require_timely_stop("a chain", [&](const CallOptions& cancel_options) {
        fit_chains(component, {test_case.setting}, sample, cancel_options);
      });
    }
  });
}

}  // namespace

void add_input_checks(const Descriptor& component, std::vector<Check>& checks) {
  const auto add = [&](bool applies, Check check) {
    if (applies) checks.push_back(check);
  };
  add(true,
      {"fits", "With its defaults it fits some plain sample, and answers for new rows.", fits});
  add(component.has_ability(Ability::kProba) || component.has_ability(Ability::kDecision),
      {"gives_declared_outputs",
       "Each output is the same alone as with the others; probabilities add up to 1.",
       gives_declared_outputs});
  add(component.has_ability(Ability::kStrings),
      {"takes_strings", "It fits categories or text.", takes_strings});
  add(component.has_ability(Ability::kMissing),
      {"takes_missing", "It fits, and answers for, rows with missing cells.", takes_missing});
  add(component.has_ability(Ability::kSparse),
      {"takes_sparse", "It fits sparse rows, and answers alike for both layouts.", takes_sparse});
  const bool supports_weights = component.has_ability(Ability::kWeights);
  add(supports_weights, {"weights_count", "Uneven weights change the answers.", weights_count});
  add(supports_weights && component.is_estimator(),
      {"weightless_rows_are_ignored", "The target of a row of weight 0 does not matter.",
       weightless_rows_are_ignored});
  add(true,
      {"every_setting_is_served",
       "Each choice of each parameter, on each form of input, is answered soundly or refused.",
       every_setting_is_served});
  add(true, {"takes_tiny_inputs",
             "A few rows, one column and constant columns are answered soundly or refused.",
             takes_tiny_inputs});
  add(true,
      {"stops_when_asked", "A long fit ends soon after should_stop says so.", stops_when_asked});
}

}  // namespace foldwise::conformance
