// The tables of trials and of outer folds. Only one page of trials is in the document at a time.

const PAGE_ROWS = 12;
const MOST_PARAMETER_COLUMNS = 7;

// A column has a `title`, the `value` of a row that it sorts by, and that value's `text`.
function parameterColumns({ parameters }) {
  if (parameters.length <= MOST_PARAMETER_COLUMNS) {
    return parameters.map((parameter) => ({
      title: parameter.label,
      value: (trial) => parameter.values.get(trial),
      text: valueText,
      wordy: !parameter.numeric,
    }));
  }
  const rest = (trial) =>
    [...flatten(trial.params).values()]
      .filter(({ value }) => !isComponent(value))
      .map(({ short, value }) => `${visible(short)}=${valueText(value)}`);
  return [
    {
      title: "estimator",
      value: (trial) => trial.estimator ?? undefined,
      text: visible,
      wordy: true,
    },
    { title: "parameters", value: (trial) => rest(trial).join(", "), text: String, wordy: true },
  ];
}

function trialColumns(run) {
  const score = (title, value) => ({ title, value, text: scoreText, descending: true });
  const others = run.result.scoring.slice(1);
  return [
    { title: "rank", value: (trial) => trial.rank, text: countText },
    score(run.scorer, (trial) => trial.mean_test_score),
    { title: "std", value: (trial) => trial.std_test_score, text: gapText },
    run.winner.mean_train_score !== null && score("train", (trial) => trial.mean_train_score),
    ...others.map((name, i) => score(visible(name), (trial) => trial.other_means[i])),
    ...parameterColumns(run),
    { title: "fit time", value: (trial) => trial.mean_fit_time, text: secondsText },
    run.trials.some((trial) => trial.state !== "complete") && {
      title: "state",
      value: (trial) => trial.state,
      text: String,
      wordy: true,
    },
    { title: "trial", value: (trial) => trial.number, text: String },
  ].filter(Boolean);
}

// Rows without a value come last in either direction.
function sortedBy(trials, column, descending) {
  const keyed = trials.map((trial) => ({ trial, key: column.value(trial) }));
  const absent = ({ key }) => key === undefined || (key === null && !column.wordy);
  const sign = descending ? -1 : 1;
  const present = keyed.filter((row) => !absent(row));
  present.sort((a, b) => sign * compareValues(a.key, b.key));
  return [...present, ...keyed.filter(absent)].map(({ trial }) => trial);
}

function trialDetails(trial, span) {
  const entry = (term, text) => text && [html("dt", term), html("dd", text)];
  const list = html(
    "dl",
    entry("error", trial.error && visible(trial.error)),
    entry("folds", trial.test_scores.map((score) => scoreText(score)).join("  ")),
    entry("fraction", trial.fraction && numberText(trial.fraction)),
    entry("params", html("code", visible(JSON.stringify(trial.params)))),
  );
  return html("tr.details", html("td", { colspan: span }, list));
}

function trialRow(trial, columns, isWinner) {
  let details = null;
  const click = () => {
    details?.remove();
    details = details ? null : trialDetails(trial, columns.length);
    if (details) row.after(details);
  };
  const keydown = (event) => event.key === "Enter" && click();
  const cell = ({ value, text, wordy }) => {
    const own = value(trial);
    const shown = own === undefined || (own === null && !wordy) ? "–" : text(own);
    return html(wordy ? "td.wordy" : "td", { title: wordy && shown }, shown);
  };
  const kind = `tr.${isWinner ? "winner" : trial.state}`;
  const row = html(kind, { click, keydown, tabindex: 0 }, columns.map(cell));
  return row;
}

function trialsCard(run) {
  const columns = trialColumns(run);
  const [body, place] = [html("tbody"), html("span")];
  let [order, sorting, descending, first] = [[], null, false, 0];

  const turnTo = (row) => {
    first = row;
    const page = order.slice(first, first + PAGE_ROWS);
    body.replaceChildren(...page.map((trial) => trialRow(trial, columns, trial === run.winner)));
    place.textContent = `${first + 1}–${first + page.length} of ${countText(order.length)}`;
    back.disabled = first === 0;
    forth.disabled = first + PAGE_ROWS >= order.length;
  };
  const sortBy = (column) => {
    descending = column === sorting ? !descending : Boolean(column.descending);
    sorting = column;
    order = sortedBy(run.trials, column, descending);
    for (const heading of headings) heading.removeAttribute("aria-sort");
    headings[columns.indexOf(column)].ariaSort = descending ? "descending" : "ascending";
    turnTo(0);
  };
  const back = html("button", { click: () => turnTo(first - PAGE_ROWS) }, "Previous");
  const forth = html("button", { click: () => turnTo(first + PAGE_ROWS) }, "Next");
  const headings = columns.map((column) =>
    html(
      column.wordy ? "th.wordy" : "th",
      html("button", { click: () => sortBy(column) }, column.title),
    ),
  );
  sortBy(columns[0]);

  const inState = (state) => {
    const count = run.trials.filter((trial) => trial.state === state).length;
    return count > 0 && `${countText(count)} ${state}`;
  };
  const states = ["complete", "pruned", "failed"].map(inState).filter(Boolean).join(", ");
  return wideCard(
    "trials",
    "Trials",
    note(`${states}. Choose a heading to sort, or a row for its details.`),
    html("div.scroll", html("table", html("thead", html("tr", headings)), body)),
    run.trials.length > PAGE_ROWS && html("div.pager", place, back, forth),
  );
}

function outerFoldsCard({ result, scorer }) {
  if (!result.outer_folds) return null;
  const row = (fold, i) => {
    const settings = [...flatten(fold.best_params ?? {}).values()];
    return html(
      "tr",
      html("td", String(i + 1)),
      html("td", scoreText(fold.best_score)),
      html("td", html("b", scoreText(result.outer_scores[i]))),
      html("td.settings", chips(settings.map(({ short, value }) => [short, value]))),
    );
  };
  const titles = ["fold", "inner best", `outer ${scorer}`].map((title) => html("th", title));
  const head = html("thead", html("tr", titles, html("th.settings", "winner")));
  return wideCard(
    "outer-folds",
    "Outer folds",
    note("The whole search, run again in each fold, and its winner scored on rows it never met."),
    html("div.scroll", html("table", head, html("tbody", result.outer_folds.map(row)))),
  );
}
