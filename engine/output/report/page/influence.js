// Which parameters mattered: the share of the variation in the trials' ranks that each explains.

const FEWEST_TELLING_TRIALS = 8;

// Ranks rather than scores, so that one diverged fit cannot decide the answer.
function midRanks(trials) {
  const tied = new Map();
  for (const { rank } of trials) tied.set(rank, (tied.get(rank) ?? 0) + 1);
  return new Map(trials.map((trial) => [trial, trial.rank + (tied.get(trial.rank) - 1) / 2]));
}

function sumOfSquares(values) {
  const centre = mean(values);
  return total(values.map((value) => (value - centre) ** 2));
}

// [{label, ranks}] for each level that has trials. Trials that lack the parameter say nothing of it.
function ranksByLevel(parameter, ranks) {
  const trials = [...parameter.values.keys()].filter((trial) => ranks.has(trial));
  const bins = Math.min(Math.max(Math.round(Math.sqrt(trials.length)), 2), BINS);
  const levels = levelsOf(parameter, Math.min(trials.length / 2, MOST_LEVELS), bins);
  const groups = levels.labels.map((label) => ({ label, ranks: [] }));
  for (const trial of trials)
    groups[levels.of(parameter.values.get(trial))].ranks.push(ranks.get(trial));
  return groups.filter((group) => group.ranks.length > 0);
}

// The sum of squares between groups, less what chance alone would give, as in Kelley's epsilon
// squared.
function explainedBy(groups) {
  const all = groups.flatMap(({ ranks }) => ranks);
  if (all.length === groups.length) return 0;
  const within = total(groups.map(({ ranks }) => sumOfSquares(ranks)));
  const chance = ((groups.length - 1) * within) / (all.length - groups.length);
  return Math.max(sumOfSquares(all) - within - chance, 0);
}

// The parameters with their `groups` and their `influence`, from 0 to 1, greatest first.
function byInfluence(parameters, scored) {
  const ranks = midRanks(scored);
  const variation = sumOfSquares([...ranks.values()]) || Infinity;
  const measure = (parameter) => {
    const groups = ranksByLevel(parameter, ranks);
    return { ...parameter, groups, influence: explainedBy(groups) / variation };
  };
  return parameters.map(measure).sort((a, b) => b.influence - a.influence);
}

function profile(groups, trialCount) {
  const column = ({ label, ranks }) =>
    html("i", {
      style: `height: ${percentText(1 - (mean(ranks) - 1) / trialCount)}`,
      title: `${label}: mean rank ${countText(mean(ranks))}`,
    });
  return html("span.profile", groups.map(column));
}

function influenceCard({ influential, scored }) {
  if (influential.length < 2 || scored.length < FEWEST_TELLING_TRIALS) return null;
  const items = influential.slice(0, 6).map(({ label, influence, groups }) => ({
    label,
    size: influence,
    text: percentText(influence),
    more: profile(groups, scored.length),
  }));
  return card(
    "influence",
    "Which parameters mattered",
    note(
      "The share of the variation in rank that each explains alone; the rest is noise or ",
      "interaction. On the right, its values in order: taller ones rank better on average.",
    ),
    barList(items, 1),
  );
}
