// Scores against one parameter, and against time.

// Leaves out scores so far below the rest that they would flatten the chart.
function scoreScale(scores, { winner }) {
  const [low, high] = extent(scores);
  const usual = Math.max(high - quantile(scores, 0.5), winner.std_test_score ?? 0);
  return linearScale(padded([usual > 0 ? Math.max(low, high - 20 * usual) : low, high]));
}

function drawCurve(run, parameter, width) {
  const trials = run.scored.filter((trial) => parameter.values.has(trial));
  if (trials.length === 0) return note("No trial with this parameter has a score.");
  const valueOf = (trial) => parameter.values.get(trial);
  const levels = levelsOf(parameter, parameter.numeric ? 60 : MOST_LEVELS);
  const levelOf = (trial) => levels.of(valueOf(trial));
  const place = parameter.numeric ? valueOf : levelOf;
  const best = [...bestBy(trials, levelOf).values()].sort((a, b) => place(a) - place(b));
  const validation = (trial, deviations = 0) => [
    place(trial),
    trial.mean_test_score + deviations * trial.std_test_score,
  ];
  const [upper, lower] = [1, -1].map((side) => best.map((trial) => validation(trial, side)));
  const trained = best.filter((trial) => typeof trial.mean_train_score === "number");
  const train = trained.map((trial) => [place(trial), trial.mean_train_score]);

  const range = extent(parameter.distinct);
  const numeric = parameter.logarithmic ? logScale(range) : linearScale(padded(range, 0.04));
  const x = parameter.numeric ? numeric : bandScale(levels.labels);
  const heights = [...upper, ...lower, ...train].map(([, score]) => score);
  const axes = { width, x, y: scoreScale(heights, run), xTitle: parameter.label };
  const about = (trial) => `${parameter.name} = ${valueText(valueOf(trial))}`;
  const ordered = typeof parameter.distinct[0] === "number";
  const chart = plot({ ...axes, yTitle: run.scorer }, ({ line, cloud, dot }) => [
    ordered
      ? line([...upper, ...lower.toReversed()], "band")
      : best.map((_, i) => line([upper[i], lower[i]], "whisker")),
    cloud(trials.map((trial) => validation(trial))),
    ordered && line(train, "line train"),
    ordered &&
      line(
        best.map((trial) => validation(trial)),
        "line",
      ),
    trained.map((t, i) => dot(train[i], "train", `${about(t)}: ${scoreText(train[i][1])}`, 3)),
    best.map((trial) =>
      dot(
        validation(trial),
        trial === run.winner ? "winner" : trial.state,
        `${about(trial)}: ${trialText(trial)}`,
        trial === run.winner ? 5.5 : 3.5,
      ),
    ),
  ]);
  return [
    chart,
    legend(
      ["accent", "validation ± 1 std of folds"],
      train.length > 0 && ["train", "train"],
      trials.length > best.length && ["faint", "other trials"],
    ),
  ];
}

function curveCard(run) {
  const tuned = (parameter) => typeof parameter.values.get(run.winner) === "number";
  let chosen = run.influential.find(tuned) ?? run.influential[0];
  if (!chosen) return null;
  const curve = figure((width) => drawCurve(run, chosen, width));
  const choose = (parameter) => {
    chosen = parameter;
    curve.repaint();
  };
  return card(
    "curve",
    "One parameter",
    note(
      "The best trial at each value.",
      run.winner.mean_train_score === null && [
        " ",
        html("code", "return_train_score"),
        " adds the train curve.",
      ],
    ),
    html("div.controls", picker("Parameter", run.influential, chosen, choose)),
    curve,
  );
}

function progressCard(run) {
  if (run.scored.length < 2) return null;
  const trials = run.scored.toSorted((a, b) => a.finished_at - b.finished_at || a.rank - b.rank);
  const point = (trial) => [trial.finished_at, trial.mean_test_score];
  const end = Math.max(run.result.seconds, trials.at(-1).finished_at);
  const records = [];
  for (const trial of trials) {
    const record = !(records.at(-1)?.mean_test_score >= trial.mean_test_score);
    if (!record || trial.state !== "complete") continue;
    // Trials that share a fit end together, and only the best of them sets a record.
    if (trial.finished_at - records.at(-1)?.finished_at < end / 500) records.pop();
    records.push(trial);
  }
  const steps = records.flatMap((trial, i) => [
    point(trial),
    [records[i + 1]?.finished_at ?? end, trial.mean_test_score],
  ]);
  const x = linearScale([0, end], (seconds) => numberText(seconds));
  const scores = trials.map((trial) => trial.mean_test_score);
  const axes = { x, y: scoreScale(scores, run), xTitle: "seconds", yTitle: run.scorer };
  const draw = ({ line, cloud, dot }) => [
    cloud(trials.map(point)),
    line(steps, "line"),
    records.slice(-100).map((trial) => dot(point(trial), "", trialText(trial))),
  ];
  return card(
    "progress",
    "Best score over time",
    note(`The best trial ended after ${secondsText(run.winner.finished_at)}.`),
    figure((width) => plot({ width, ...axes }, draw)),
    legend(["accent", "best so far"], ["faint", "trials"]),
  );
}
