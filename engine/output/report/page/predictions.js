// How the final model predicts: its errors, its probabilities, and the columns it relies on.

const MOST_IMPORTANCES = 15;

function sourceText({ rows, weighted }) {
  return `${countText(rows)} out-of-fold predictions${weighted ? ", weighted" : ""}`;
}

function confusionCard({ result, model: { diagnostics } }) {
  if (!diagnostics?.confusion) return null;
  const { classes, counts } = diagnostics.confusion;
  const labels = counts.map((_, i) =>
    i < classes.length
      ? visible(result.classes[classes[i]])
      : `${countText(result.classes.length - classes.length)} more`,
  );
  const cellsOf = (row, truth) =>
    row.map((count, predicted) => {
      const share = count / (total(row) || 1);
      const title = `${percentText(share)} of ${labels[truth]} predicted as ${labels[predicted]}`;
      return heatCell(share, `${countText(count)}: ${title}`, count > 0 && countText(count));
    });
  const titles = { rowTitle: "true class", columnTitle: "predicted class" };
  return (labels.length > 12 ? wideCard : card)(
    "confusion",
    "Confusion matrix",
    note(`${sourceText(diagnostics)}. Colour is the share of the true class.`),
    figure((width) =>
      heatGrid({ width, rows: labels, columns: labels, cells: counts.map(cellsOf), ...titles }),
    ),
  );
}

function unitSquare(xTitle, yTitle, draw) {
  const [x, y] = [linearScale([0, 1]), linearScale([0, 1])];
  return figure((width) => plot({ width, x, y, xTitle, yTitle }, draw));
}

function precisionRecallCard({ result, model: { diagnostics } }) {
  if (!diagnostics?.precision_recall) return null;
  const { points, average_precision } = diagnostics.precision_recall;
  const steps = points.flatMap((point, i) => [[points[i - 1]?.[0] ?? 0, point[1]], point]);
  const baseline = [0, 1].map((recall) => [recall, points.at(-1)[1]]);
  const { counts } = diagnostics.confusion;
  const positive = result.classes.indexOf(result.positive_class);
  const found = counts[positive][positive];
  const [recall, precision] = [counts[positive], counts.map((row) => row[positive])].map(
    (part) => found / total(part),
  );
  const title = `recall ${scoreText(recall, 3)}, precision ${scoreText(precision, 3)}`;
  return card(
    "precision-recall",
    "Precision and recall",
    note(
      `For the class “${visible(result.positive_class)}”, over all folds together. `,
      `Average precision ${scoreText(average_precision, 3)}.`,
    ),
    unitSquare("recall", "precision", ({ line, dot }) => [
      line([[0, 0], ...steps, [1, 0]], "band"),
      line(baseline, "guide"),
      line(steps, "line"),
      precision >= 0 && dot([recall, precision], "winner", title, 5.5),
    ]),
    legend(precision >= 0 && ["ring", "as the model predicts"], ["dashed", "guessing"]),
  );
}

function calibrationCard({ result, model: { diagnostics } }) {
  if (!diagnostics?.calibration) return null;
  const bins = diagnostics.calibration;
  const [, largest] = extent(bins.map((bin) => bin.rows));
  const point = (bin) => [bin.predicted, bin.observed];
  const title = (bin) =>
    `${counted(bin.rows, "row")}: predicted ${percentText(bin.predicted)}, ` +
    `observed ${percentText(bin.observed)}`;
  return card(
    "calibration",
    "Calibration",
    note(
      `How often a row is of the class “${visible(result.positive_class)}”, by the probability given to it.`,
    ),
    unitSquare("predicted probability", "observed share", ({ line, dot }) => [
      line(
        [0, 1].map((end) => [end, end]),
        "guide",
      ),
      line(bins.map(point), "line"),
      bins.map((bin) => dot(point(bin), "", title(bin), 3 + 4 * Math.sqrt(bin.rows / largest))),
    ]),
    legend(["accent", "larger dots hold more rows"], ["dashed", "perfect"]),
  );
}

// Says how to get the curve that a two-class run lacks.
function missingCalibration({ result, model: { diagnostics } }) {
  if (result.classes?.length !== 2 || !diagnostics || diagnostics.calibration) return null;
  return note(
    "Calibration needs probabilities, and this search kept none. Rank by ",
    html("code", "neg_log_loss"),
    " to keep them; ",
    html("code", "CalibratedClassifierCV"),
    " gives them to an estimator that has none.",
  );
}

function residualCards({ result, model: { diagnostics } }) {
  if (!diagnostics?.residuals) return null;
  const { points, reach, counts, mean_absolute, root_mean_square } = diagnostics.residuals;
  const predicted = padded(extent(points.map(([value]) => value)), 0.03);
  const scatter = {
    x: linearScale(predicted),
    y: linearScale(padded(extent([0, ...points.map(([, residual]) => residual)]))),
    xTitle: `predicted ${visible(result.target)}`,
    yTitle: "true − predicted",
  };
  const drawScatter = ({ line, cloud }) => [
    cloud(points, "cloud accent"),
    line(
      predicted.map((end) => [end, 0]),
      "guide",
    ),
  ];
  const histogram = {
    x: linearScale([-reach, reach]),
    y: linearScale([0, extent(counts)[1] || 1]),
    xTitle: "true − predicted",
    yTitle: "rows",
  };
  const edge = (position) => reach * ((2 * position) / counts.length - 1);
  const outline = (count, i) =>
    [0, count, count, 0].map((height, corner) => [edge(i + (corner < 2 ? 0.08 : 0.92)), height]);
  const drawBars = ({ line }) => counts.map((count, i) => line(outline(count, i), "column"));
  const sample = points.length < diagnostics.rows ? `${countText(points.length)} of ` : "";
  return [
    card(
      "residuals",
      "Residuals",
      note(`${sample}${countText(diagnostics.rows)} out-of-fold predictions.`),
      figure((width) => plot({ width, ...scatter }, drawScatter)),
    ),
    card(
      "errors",
      "Size of the errors",
      note(
        `Mean absolute ${scoreText(mean_absolute, 3)}, root mean square `,
        `${scoreText(root_mean_square, 3)}. The end bars include all beyond.`,
      ),
      figure((width) => plot({ width, ...histogram }, drawBars)),
    ),
  ];
}

function importanceCard({ result: { importance }, scorer }) {
  if (!importance) return null;
  const { importances, rows, on } = importance;
  const items = importances.slice(0, MOST_IMPORTANCES).map(({ column, mean: fall, std }) => ({
    label: visible(column),
    size: fall,
    text: [gapText(fall), html("small", ` ± ${gapText(std)}`)],
  }));
  const where =
    on === "holdout"
      ? `on ${counted(rows, "holdout row")}.`
      : `on ${counted(rows, "training row")}. The model has met these rows, so this also ` +
        "rewards columns that it only memorised.";
  return card(
    "importance",
    "Permutation importance",
    note(`How far ${scorer} falls when a column is shuffled, ${where}`),
    barList(items, importances[0]?.mean > 0 ? importances[0].mean : Infinity),
    importances.length > items.length &&
      note(`result.json has the other ${counted(importances.length - items.length, "column")}.`),
  );
}
