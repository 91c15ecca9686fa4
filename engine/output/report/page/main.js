// Reads the embedded data and lays out the page.

// `row` holds the named `fields`, the score on each fold, and the means of the other scorers.
function readTrial(row, number, fields, folds) {
  const scores = row.slice(fields.length);
  const trial = { number, test_scores: scores.slice(0, folds), other_means: scores.slice(folds) };
  fields.forEach((field, i) => (trial[field] = row[i]));
  return trial;
}

function readRun() {
  const data = JSON.parse(document.getElementById("data").textContent);
  const { result, model, trial_fields } = data.summary;
  const trials = data.trials.map((row, i) => readTrial(row, i, trial_fields, result.folds));
  const scored = trials.filter((trial) => trial.mean_test_score !== null);
  const parameters = findParameters(trials).filter(({ distinct }) => distinct.length > 1);
  return {
    result,
    model,
    trials,
    scored,
    winner: trials[result.best_index],
    scorer: visible(result.scoring[0]),
    parameters,
    influential: byInfluence(parameters, scored),
  };
}

function chapter(title, run, cards) {
  return [
    html("h2.chapter", title),
    html(
      "div.cards",
      cards.map((build) => build(run)),
    ),
  ];
}

function showRun(run) {
  document.title = `${visible(run.result.target)} · Foldwise report`;
  const page = html(
    "main",
    pageHeader(run),
    verdict(run),
    chapter("The search", run, [
      heatMapCard,
      curveCard,
      progressCard,
      influenceCard,
      trialsCard,
      outerFoldsCard,
    ]),
    chapter("The model", run, [
      pipelineCard,
      confusionCard,
      residualCards,
      precisionRecallCard,
      calibrationCard,
      importanceCard,
      decisionsCard,
    ]),
    html(
      "footer",
      missingCalibration(run),
      run.result.estimate && note(`Estimate: ${run.result.estimate.method}.`),
    ),
  );
  document.body.append(page);
  fitFigures();
  new ResizeObserver(() => requestAnimationFrame(fitFigures)).observe(page);
}

showRun(readRun());
