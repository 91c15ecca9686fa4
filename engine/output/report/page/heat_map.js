// The best score for each pair of values of two parameters.

// Colour goes half by a score's size and half by its place among the map's `scores`, which are
// distinct and in order. So the best cells stand apart however bad the worst are.
function heatOf(score, scores) {
  if (scores.length === 1) return 1;
  const size = (score - scores[0]) / (scores.at(-1) - scores[0]);
  return (size + scores.indexOf(score) / (scores.length - 1)) / 2;
}

function drawHeatMap(run, across, down, width) {
  const trials = run.scored.filter((trial) => across.values.has(trial) && down.values.has(trial));
  if (trials.length === 0) return note("No trial has both of these parameters.");
  const bins = Math.min(Math.max(Math.round(Math.sqrt(trials.length)), 3), BINS);
  const [columns, rows] = [across, down].map((p) =>
    levelsOf(p, Math.min(trials.length / 2, MOST_LEVELS), bins),
  );
  const place = (row, column) => row * columns.labels.length + column;
  const best = bestBy(trials, (trial) =>
    place(rows.of(down.values.get(trial)), columns.of(across.values.get(trial))),
  );
  const scores = [...new Set([...best.values()].map((trial) => trial.mean_test_score))];
  scores.sort((a, b) => a - b);
  const [leader] = bestBy(trials, () => 0).values();
  const cell = (trial) => {
    if (!trial) return html("div.cell.empty");
    const share = heatOf(trial.mean_test_score, scores);
    const values = [across, down].map((p) => `${p.name} = ${valueText(p.values.get(trial))}`);
    const text = scoreText(trial.mean_test_score, 3).replace(/^(−?)0\./, "$1.");
    const element = heatCell(share, `${values.join(", ")}: ${trialText(trial)}`, text);
    element.classList.toggle("winner", trial === leader);
    element.classList.toggle("pruned", trial.state === "pruned");
    return element;
  };
  const cells = rows.labels.map((_, r) =>
    columns.labels.map((_, c) => cell(best.get(place(r, c)))),
  );
  return [
    heatGrid({
      width,
      rows: rows.labels.toReversed(),
      columns: columns.labels,
      cells: cells.toReversed(),
      rowTitle: down.label,
      columnTitle: across.label,
    }),
    html(
      "div.ramp",
      [scores[0], scores.at(-1)].map((end) => html("span", scoreText(end, 3))),
    ),
  ];
}

function heatMapCard(run) {
  const { influential, scored } = run;
  const crossed = (a, b) => {
    const shared = scored.filter((trial) => a.values.has(trial) && b.values.has(trial));
    const varies = ({ values }) =>
      shared.some((trial) => identityOf(values.get(trial)) !== identityOf(values.get(shared[0])));
    return a !== b && varies(a) && varies(b);
  };
  // A step and its swapped-in neighbour tend to change together, which makes a poor first map.
  const isStep = (parameter) => parameter.distinct.some(isComponent);
  const choices = influential.toSorted((a, b) => isStep(a) - isStep(b));
  let across = choices.find((a) => choices.some((b) => crossed(a, b)));
  if (!across) return null;
  let down = choices.find((other) => crossed(across, other));
  const map = figure((width) => drawHeatMap(run, across, down, width));
  const chooseAcross = (parameter) => {
    across = parameter;
    map.repaint();
  };
  const chooseDown = (parameter) => {
    down = parameter;
    map.repaint();
  };
  return card(
    "heat-map",
    "Two parameters",
    note(
      `The best ${run.scorer} in each cell. The best of all is outlined.`,
      scored.some((trial) => trial.state === "pruned") && " Pruned trials are hatched.",
    ),
    html(
      "div.controls",
      picker("Across", influential, across, chooseAcross),
      picker("Down", influential, down, chooseDown),
    ),
    map,
  );
}
