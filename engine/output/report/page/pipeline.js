// The final model as a diagram, an ensemble's members, and what automatic mode decided.

const MOST_NAMED_COLUMNS = 8;

function columnsBox(columns) {
  const text = columns.kinds
    ? `every ${listText(columns.kinds, MOST_NAMED_COLUMNS)} column`
    : listText([columns].flat(), MOST_NAMED_COLUMNS);
  return html("div.columns", text);
}

// Parts one after another, with arrows between.
function flow(parts) {
  return html(
    "div.flow",
    parts
      .flat()
      .filter(Boolean)
      .map((part, i) => [i > 0 && html("i.arrow"), part]),
  );
}

// The parts that a step adds to a flow.
function stepParts(step) {
  if (step.steps) return step.steps.flatMap(stepParts);
  const branches = branchesOf(step)?.map((branch) =>
    flow([branch.columns !== undefined && columnsBox(branch.columns), stepParts(branch)]),
  );
  const settings = settingsOf(step).filter(([, value]) => !isComponent(value));
  const inside = [
    branches,
    step.remainder && flow([html("div.columns", "the other columns"), stepParts(step.remainder)]),
    step.estimator && flow([stepParts(step.estimator)]),
  ].filter(Boolean);
  const kind = inside.length > 0 ? "div.step.group" : "div.step";
  return [html(kind, html("b", visible(step.type)), chips(settings), inside)];
}

function diagram(steps, target) {
  const parts = steps.flatMap(stepParts);
  parts.at(-1).classList.add("final");
  return html("div.diagram", flow([parts, html("div.columns", visible(target))]));
}

function pipelineCard({ result, model, trials, scorer }) {
  if (!result.ensemble) {
    return wideCard("pipeline", "Pipeline", diagram(model.pipelines[0], result.target));
  }
  const member = ({ trial, weight }, i) =>
    html(
      "details.member",
      { open: i === 0 && "" },
      html(
        "summary",
        html("b", trials[trial].estimator),
        html("span", trialText(trials[trial])),
        bar(weight),
        html("output", percentText(weight)),
      ),
      diagram(model.pipelines[i], result.target),
    );
  return wideCard(
    "pipeline",
    "Ensemble",
    note(`Each member, with its own ${scorer} and its weight. Choose one to see its pipeline.`),
    result.ensemble.members.map(member),
  );
}

function decisionsCard({ result }) {
  if (!result.decisions?.length) return null;
  const entry = ({ about = "", decision = "" }) => [
    html("dt", valueText(about)),
    html("dd", valueText(decision)),
  ];
  return card(
    "decisions",
    "Decisions",
    note("What automatic mode made of the table."),
    html("dl", result.decisions.map(entry)),
  );
}
