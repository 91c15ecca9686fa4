// Splitters give scikit-learn's very folds, and honour groups and time whatever is asked.
#include "engine/data/split/splitter.hpp"

#include "engine/data/split/subsample.hpp"
#include "engine/platform/message/error.hpp"
#include "tests/engine/stub_plugins.hpp"

namespace foldwise::testing {
namespace {

TEST(SplitterParity, FoldsAndHoldoutsHaveScikitLearnsRowsInItsOrder) {
  for (const Json& expected :
       json(read_file(FOLDWISE_SOURCE_DIR "/tests/parity/engine/splitters.json"))) {
    take_sightings();
    stub_engine().search(expected["csv"], expected["spec"]);
    Json splits = Json::array();
    for (const auto& scored : take_sightings().predictions)
      splits.push_back({scored->fitted_on->column(0), scored->column(0)});
    EXPECT_EQ(splits, expected["splits"]) << expected["spec"];
  }
}

// Up to four classes of unequal size, and perhaps groups or times.
Targets random_targets(sdk::Random& random) {
  Targets targets{.classes = std::make_shared<Classes>(2 + random.below(3))};
  const uint64_t groups = random.below(2) * (2 + random.below(30));
  const uint64_t times = random.below(3) == 0 ? 2 + random.below(40) : 0;
  for (uint64_t rows = 4 + random.below(80); rows-- > 0;) {
    const auto draw = [&](uint64_t bound) { return static_cast<double>(random.below(bound)); };
    targets.y.push_back(draw(1 + random.below(targets.class_count())));
    if (groups > 0) targets.groups.push_back(draw(groups));
    if (times > 0) targets.times.push_back(draw(times));
  }
  return targets;
}

Splitter random_splitter(sdk::Random& random) {
  return {.scheme = static_cast<Splitter::Scheme>(random.below(5)),
          .count = 2 + random.below(4),
          .stratify = random.below(2) == 0,
          .shuffle = random.below(2) == 0,
          .seed = static_cast<uint32_t>(random.next()),
          .test_size = SplitSize{0.05 + 0.6 * random.uniform()},
          .gap = random.below(2)};
}

void expect_sound(const Split& split, const Targets& targets) {
  Rows both = split.train;
  both.insert(both.end(), split.test.begin(), split.test.end());
  EXPECT_EQ(std::set(both.begin(), both.end()).size(), both.size());
  const Targets train = targets.take(split.train);
  const Targets test = targets.take(split.test);
  ASSERT_TRUE(train.rows() > 0 && test.rows() > 0);
  EXPECT_TRUE(disjoint(train.groups, test.groups));
  if (!targets.times.empty()) {
    EXPECT_LT(*set_of(train.times).rbegin(), *set_of(test.times).begin());
  }
}

TEST(SplitterProperty, EverySplitIsSoundOrRefusedForWantOfRows) {
  int split_count = 0;
  for (int seed = 0; seed < 1500; ++seed) {
    SCOPED_TRACE(seed);
    sdk::Random random(seed);
    const Targets targets = random_targets(random);
    const Splitter splitter = random_splitter(random);
    std::vector<Split> splits;
    try {
      splits = splitter.split(targets);
    } catch (const Failure& failure) {
      EXPECT_EQ(failure.status(), FW_BAD_DATA);
      continue;
    }
    ++split_count;
    Rows tested;
    for (const Split& split : splits) {
      expect_sound(split, targets);
      tested.insert(tested.end(), split.test.begin(), split.test.end());
    }
    if (splitter.scheme != Splitter::Scheme::kFolds || !targets.times.empty()) continue;
    std::sort(tested.begin(), tested.end());
    EXPECT_EQ(tested, make_row_range(targets.rows()));
    for (size_t c = 0; c < targets.class_count() && splitter.stratify && targets.groups.empty();
         ++c) {
      std::set<size_t> sizes;
      for (const Split& split : splits) sizes.insert(targets.take(split.test).class_sizes()[c]);
      EXPECT_LE(*sizes.rbegin(), *sizes.begin() + 1);
    }
  }
  EXPECT_GT(split_count, 1000);
}

TEST(SplitterProperty, SubsamplesAreNestedAndKeepEveryClass) {
  for (int seed = 0; seed < 500; ++seed) {
    SCOPED_TRACE(seed);
    sdk::Random random(seed);
    const Targets targets = random_targets(random);
    Rows smaller;
    for (const double fraction : {0.01, 0.2, 0.5, 1.0}) {
      const Rows rows = draw_subsample(targets, fraction, seed);
      EXPECT_TRUE(std::includes(rows.begin(), rows.end(), smaller.begin(), smaller.end()));
      EXPECT_GE(static_cast<double>(rows.size()), fraction * static_cast<double>(targets.rows()));
      EXPECT_EQ(set_of(targets.take(rows).y), set_of(targets.y));
      smaller = rows;
    }
  }
}

}  // namespace
}  // namespace foldwise::testing
