// Finds the parameters that a search varied, and cuts each one's values into levels.

const MOST_LEVELS = 24;
const BINS = 10;

// A trial's parameters as a map from name to value, with whole components opened up. The
// parameters of a swapped-in component bear its type, since two types may share a parameter's name.
function flatten(params) {
  const flat = new Map();
  const add = (key, value) => {
    flat.set(key, value);
    if (!isComponent(value)) return;
    for (const [name, inner] of settingsOf(value)) add(`${key}__${name}`, inner);
  };
  // Shorter keys first, so that "step__C" overrides the C inside "step".
  for (const key of Object.keys(params).sort((a, b) => a.length - b.length)) add(key, params[key]);
  const settings = new Map();
  for (const [key, value] of flat) {
    const cut = key.lastIndexOf("__");
    const owner = cut < 0 ? undefined : flat.get(key.slice(0, cut));
    const short = cut < 0 ? key : key.slice(cut + 2);
    const type = isComponent(owner) ? owner.type : "";
    settings.set(`${key} ${type}`, { key, short, type, value });
  }
  return settings;
}

const identityOf = (value) =>
  isComponent(value)
    ? componentText(value)
    : typeof value === "number"
      ? value
      : JSON.stringify(value);

// Numbers in order, then everything else by its text.
function compareValues(a, b) {
  const [first, second] = [typeof a === "number", typeof b === "number"];
  if (first && second) return a - b;
  return second - first || collator.compare(valueText(a), valueText(b));
}
const collator = new Intl.Collator("en", { numeric: true });

// Whether sorted numbers are spread more evenly by their logarithms.
function looksLogarithmic(numbers) {
  const [low, middle, high] = [numbers[0], numbers[(numbers.length - 1) >> 1], numbers.at(-1)];
  return low > 0 && high >= 20 * low && middle - low < (high - low) / 4;
}

// {labels, of(value)}: a level for each value if there are at most `most`. Otherwise numbers share
// equal ranges, and the other values beyond `most` share the last level.
function levelsOf(parameter, most = MOST_LEVELS, bins = BINS) {
  const { distinct, logarithmic } = parameter;
  const numbers = distinct.filter((value) => typeof value === "number");
  const binned = distinct.length > most && numbers.length > bins;
  const [warp, unwarp] = logarithmic ? [Math.log, Math.exp] : [Number, Number];
  const [low, high] = [warp(numbers[0]), warp(numbers.at(-1))];
  const centre = (i) => `~${numberText(unwarp(low + ((i + 0.5) / bins) * (high - low)), 2)}`;
  const labels = binned ? Array.from({ length: bins }, (_, i) => centre(i)) : [];
  const single = distinct.slice(binned ? numbers.length : 0);
  const named = single.slice(0, MOST_LEVELS);
  const places = new Map(named.map((value, i) => [identityOf(value), labels.length + i]));
  labels.push(...named.map(valueText));
  if (single.length > named.length) labels.push("others");
  const of = (value) =>
    binned && typeof value === "number"
      ? Math.min(Math.floor((bins * (warp(value) - low)) / (high - low)), bins - 1)
      : (places.get(identityOf(value)) ?? labels.length - 1);
  return { labels, of };
}

// Each has a `label`, `values` as a map from trial to value, and the `distinct` ones in order.
function findParameters(trials) {
  const found = new Map();
  for (const trial of trials) {
    for (const [id, { value, ...names }] of flatten(trial.params)) {
      if (!found.has(id)) found.set(id, { ...names, values: new Map(), seen: new Map() });
      found.get(id).values.set(trial, value);
      found.get(id).seen.set(identityOf(value), value);
    }
  }
  const all = [...found.values()];
  return all.map(({ key, short, type, values, seen }) => {
    const alike = all.filter((other) => other.short === short && other.type === type).length;
    const name = visible(alike > 1 ? key : short);
    const distinct = [...seen.values()].sort(compareValues);
    const numbers = distinct.filter((value) => typeof value === "number");
    return {
      name,
      label: type ? `${name} (${visible(type)})` : name,
      values,
      distinct,
      numeric: numbers.length === distinct.length,
      logarithmic: looksLogarithmic(numbers),
    };
  });
}

// A trial's [name, value] pairs.
function settingsIn(trial, parameters) {
  return parameters.filter((p) => p.values.has(trial)).map((p) => [p.name, p.values.get(trial)]);
}

// The best-ranked trial for each value of groupOf(trial).
function bestBy(trials, groupOf) {
  const best = new Map();
  for (const trial of trials) {
    const group = groupOf(trial);
    if (!(best.get(group)?.rank <= trial.rank)) best.set(group, trial);
  }
  return best;
}

function trialText(trial) {
  const pruned = trial.state === "pruned" ? ", pruned" : "";
  return `${scoreText(trial.mean_test_score)} (trial ${trial.number}${pruned})`;
}
