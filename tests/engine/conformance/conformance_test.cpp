// `foldwise check-plugin` fails each faulty component on the right checks, and on no other.
#include <sys/wait.h>

#include <map>

#include "tests/support/client.hpp"

namespace foldwise::testing {
namespace {

struct Report {
  int status;
  std::string out;
  std::string err;
};

Report check_plugin(const std::string& arguments) {
  const Scratch scratch;
  const std::string command = "'" FOLDWISE_BUILD_DIR "/bin/foldwise' check-plugin " + arguments +
                              " >" + scratch.path("out") + " 2>" + scratch.path("err");
  // NOLINTNEXTLINE(bugprone-command-processor): the command holds only paths of the test
  const int status = std::system(command.c_str());
  return {WEXITSTATUS(status), read_file(scratch.path("out")), read_file(scratch.path("err"))};
}

Report check_faulty(const std::string& component, const std::string& more = "") {
  return check_plugin("'" FAULTY_PLUGIN "' --component " + component + " " + more);
}

using Fault = std::pair<std::string, std::vector<std::string>>;
class FaultyComponent : public ::testing::TestWithParam<Fault> {};

TEST_P(FaultyComponent, FailsExactlyTheseChecks) {
  const auto& [component, expected] = GetParam();
  const Report report = check_faulty(component, "--json");
  const Json outcomes = json(report.out).at(component);
  std::vector<std::string> failed;
  for (const Json& outcome : outcomes) {
    if (outcome["passed"] == false) failed.push_back(outcome["check"]);
  }
  EXPECT_FALSE(outcomes.empty());
  EXPECT_EQ(failed, expected) << report.out;
  EXPECT_EQ(report.status, expected.empty() ? 0 : 1);
}

const std::vector<Fault> kFaults{
    {"Sound", {}},
    {"Crashes", {"fits"}},
    {"GivesOddsForProba", {"gives_declared_outputs"}},
    {"RefusesStrings", {"takes_strings"}},
    {"SpreadsMissing", {"takes_missing", "every_setting_is_served", "takes_tiny_inputs"}},
    {"MisreadsSparse", {"takes_sparse"}},
    {"IgnoresWeights", {"weights_count", "weightless_rows_are_ignored"}},
    {"BreaksOnAChoice", {"every_setting_is_served"}},
    {"NeedsRows", {"takes_tiny_inputs"}},
    {"NeverStops", {"stops_when_asked"}},
    {"KeepsAGlobal", {"refits_agree", "memory_does_not_matter", "threads_do_not_matter"}},
    {"ReadsRowNumber", {"row_order_does_not_matter", "batch_does_not_matter"}},
    {"ReadsBatchSize", {"batch_does_not_matter"}},
    {"RemembersCodes", {"batch_does_not_matter"}},
    {"ReadsAllowance", {"memory_does_not_matter"}},
    {"SumsInTaskOrder", {"threads_do_not_matter"}},
    {"ForgetsAField", {"survives_save_and_load"}},
    {"LoadsAnything", {"refuses_truncated_state"}},
    {"TrustsState", {"damaged_state_is_safe"}},
    {"ChainIgnoresMembers", {"shared_equals_one_by_one"}},
    {"ChainReadsAllowance", {"memory_does_not_matter"}},
    {"PreparesForOneCandidate", {"prepared_equals_alone"}},
    {"LeaksTarget", {"training_output_equals_transform"}},
    {"LeavesCellsUnwritten", {"fits"}},
    {"proposes_nothing", {"proposes_and_ends"}},
    {"ignores_seed", {"replays_agree"}},
    {"needs_dimensions", {"takes_small_spaces"}},
    {"needs_scores", {"takes_any_outcome"}},
    {"needs_answers", {"asks_before_told"}},
    {"sound_score", {}},
    {"positive_loss", {"higher_is_better"}},
    {"unweighted_score", {"weights_repeat_rows"}},
    {"sound_recipe", {}},
    {"names_no_estimator", {"writes_valid_searches"}},
    {"counts_its_calls", {"replies_agree"}},
};

INSTANTIATE_TEST_SUITE_P(All, FaultyComponent, ::testing::ValuesIn(kFaults),
                         [](const auto& fault) { return fault.param.first; });

TEST(CheckPlugin, SaysHowAProcessEnded) {
  EXPECT_THAT(check_faulty("TrustsState").out, HasSubstr("it crashed: Aborted"));
  EXPECT_THAT(check_faulty("Exits").out, HasSubstr("it ended the process, with status 0"));
  EXPECT_THAT(check_faulty("Hangs", "--seconds 0.2").out, HasSubstr("it hung"));
}

TEST(CheckPlugin, NamesTheSettingAndInputThatFailed) {
  EXPECT_THAT(check_faulty("BreaksOnAChoice", "--check every_setting_is_served").out,
              HasSubstr(R"(with {"odd":true} on 60 x 12 number cells, regression)"));
}

TEST(CheckPlugin, NeverPassesWhenNothingWasChecked) {
  const Scratch empty;
  EXPECT_EQ(check_plugin(empty.path()).status, 2);
  EXPECT_EQ(check_faulty("Unknown").status, 2);
  EXPECT_EQ(check_faulty("Sound", "--check unknown").status, 2);
  const Report broken = check_plugin(empty.write("text.so", "not a library"));
  EXPECT_EQ(broken.status, 1);
  EXPECT_THAT(broken.err, HasSubstr("it is not a shared library"));
}

TEST(CheckPlugin, TakesEitherBuildOfAnInstalledPlugin) {
  EXPECT_EQ(check_plugin("'" FOLDWISE_BUILD_DIR "/lib/foldwise/plugins/svm.so' --check fits").out,
            "SVC: 1 passed\nSVR: 1 passed\n");
}

}  // namespace
}  // namespace foldwise::testing
