// The top of the page: what was searched, what won, what to expect of it, and the warnings.

function pageHeader({ result, trials }) {
  const endings = {
    cancelled: "cancelled after ",
    seconds: "time limit reached after ",
    memory: "memory full after ",
  };
  const facts = [
    result.classes ? `${countText(result.classes.length)} classes` : "regression",
    "positive_class" in result && `positive: ${visible(result.positive_class)}`,
    "threshold" in result && `threshold ${numberText(result.threshold)}`,
    counted(result.rows, "row"),
    `${counted(result.folds, "fold")} by ${result.split_by}`,
    `${counted(trials.length, "trial")}, ${visible(result.strategy)} search`,
    (endings[result.ended] ?? "") + secondsText(result.seconds),
  ];
  return html(
    "header",
    html("p.brand", html("i"), "Foldwise report"),
    html("h1", html("span", "Predicting "), visible(result.target)),
    html(
      "ul.facts",
      facts.map((fact) => fact && html("li", fact)),
    ),
  );
}

// Every measure of the final model that the run has, as {name, about, score, low, high}.
function measuresOf({ result, trials }) {
  const outer = (result.outer_scores ?? []).filter((score) => score !== null);
  const many = `best of ${countText(trials.length)}, so likely too high`;
  return [
    result.estimate && { name: "Estimate", about: "corrected for the search", ...result.estimate },
    result.ensemble && {
      name: "Ensemble",
      about: "on the rows that set its weights",
      score: result.ensemble.score,
    },
    {
      name: result.ensemble ? "Best alone" : "Cross-validated",
      about: trials.length > 1 ? many : "mean of the folds",
      score: result.best_score,
    },
    outer.length > 0 && {
      name: "Nested",
      about: `mean of ${counted(outer.length, "outer fold")}`,
      score: mean(outer),
    },
    "holdout_score" in result && {
      name: "Holdout",
      about: `on ${counted(result.holdout_rows, "unseen row")}`,
      score: result.holdout_score,
    },
  ].filter(Boolean);
}

// The measures on one scale, across which the estimate's interval is shaded.
function measureChart(run) {
  const measures = measuresOf(run);
  const scale = linearScale(
    padded(extent(measures.flatMap((m) => [m.score, m.low, m.high])), 0.12),
  );
  const at = (score) => `${100 * scale.share(score)}%`;
  const { estimate } = run.result;
  const span = estimate && `left: ${at(estimate.low)}; right: calc(100% - ${at(estimate.high)})`;
  const row = ({ name, about, score, low }) =>
    html(
      low === undefined ? "div.measure" : "div.measure.main",
      html("div", html("b", name), html("small", about)),
      html(
        "div.track",
        span && html("i.interval", { style: span }),
        typeof score === "number" && html("i.mark", { style: `left: ${at(score)}` }),
      ),
      html("output", scoreText(score)),
    );
  const ticks = scale.ticks(3).map(([v, text]) => html("span", { style: `left: ${at(v)}` }, text));
  return html("div.measures", measures.map(row), html("div.ticks", ticks));
}

function headline({ result, scorer }) {
  const { estimate } = result;
  if (!estimate) {
    const explained = result.warnings.some(({ code }) => code === "no_estimate");
    return html(
      "div.headline",
      html("h2", `Cross-validated ${scorer}`),
      html("output", scoreText(result.best_score, 3)),
      note(`This run has no estimate for new rows.${explained ? " The warnings say why." : ""}`),
    );
  }
  const roundingOnly = Math.abs(estimate.constant_score) < 1e-9 * Math.abs(estimate.score);
  return html(
    "div.headline",
    html("h2", `Expected ${scorer} on new rows`),
    html("output", { title: estimate.method }, scoreText(estimate.score, 3)),
    html("p", `95% interval ${scoreText(estimate.low, 3)} to ${scoreText(estimate.high, 3)}`),
    typeof estimate.constant_score === "number" &&
      note(`A constant guess scores ${scoreText(roundingOnly ? 0 : estimate.constant_score, 3)}.`),
  );
}

function winnerLine({ result, trials, winner, parameters }) {
  if (!result.ensemble) {
    const settings = settingsIn(winner, parameters).filter(
      ([, value]) => valueText(value) !== winner.estimator,
    );
    return html("div.won", html("h2", "Winner"), html("b", winner.estimator), chips(settings));
  }
  const shares = new Map();
  for (const { trial, weight } of result.ensemble.members) {
    shares.set(trials[trial].estimator, (shares.get(trials[trial].estimator) ?? 0) + weight);
  }
  return html(
    "div.won",
    html("h2", "Winner"),
    html("b", `An ensemble of ${result.ensemble.members.length}`),
    chips([...shares].sort((a, b) => b[1] - a[1]).map(([name, w]) => [name, percentText(w)])),
  );
}

function verdict(run) {
  const warning = ({ code, message }) => html("li", { title: code }, visible(message));
  const { warnings } = run.result;
  return [
    html("section.card", { id: "verdict" }, headline(run), measureChart(run), winnerLine(run)),
    warnings.length > 0 &&
      html("ul", { id: "warnings", "aria-label": "Warnings" }, warnings.map(warning)),
  ];
}
