// Turns numbers, values and components into the words that the page shows.

const counts = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const countText = (count) => counts.format(count);
const counted = (count, noun) => `${countText(count)} ${noun}${count === 1 ? "" : "s"}`;
const percentText = (share) => `${Math.round(100 * share)}%`;
const signed = (digits) => digits.replace(/^-/, "−");

// Spells out control characters, and those that would reorder the text around them.
function visible(text) {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}]/gu,
    (mark) => `\\u${mark.codePointAt(0).toString(16).padStart(4, "0")}`,
  );
}

function shorten(text, most) {
  const letters = [...text];
  return letters.length <= most ? text : `${letters.slice(0, Math.max(most - 1, 1)).join("")}…`;
}

// To `digits` significant digits, but a whole number stays whole.
function numberText(number, digits = 3) {
  const size = Math.abs(number);
  if (size >= 1e7 || (size > 0 && size < 1e-4)) {
    return signed(number.toExponential(digits - 1).replace(/\.?0*e\+?/, "e"));
  }
  const rounded = size >= 10 ** digits ? Math.round(number) : Number(number.toPrecision(digits));
  return signed(size >= 1e4 ? countText(rounded) : String(rounded));
}

function scoreText(score, decimals = 4) {
  if (typeof score !== "number") return "–";
  const size = Math.abs(score);
  const plain = size === 0 || (size >= 0.01 && size < 10);
  return plain ? signed(score.toFixed(decimals)) : numberText(score, decimals);
}

// A difference between scores, with as many decimals as they have.
function gapText(gap) {
  return typeof gap === "number" && Math.abs(gap) < 10 ? signed(gap.toFixed(4)) : scoreText(gap);
}

function secondsText(seconds) {
  if (typeof seconds !== "number") return "–";
  if (seconds < 0.001) return `${numberText(seconds * 1e6, 2)} µs`;
  if (seconds < 1) return `${numberText(seconds * 1e3, 2)} ms`;
  return seconds < 120 ? `${numberText(seconds)} s` : `${numberText(seconds / 60)} min`;
}

const isComponent = (value) => typeof value?.type === "string";
const branchesOf = (component) => component.transformers ?? component.transformer_list;

// A component's own parameters, as [name, value] pairs.
function settingsOf(component) {
  const structure = ["type", "name", "columns", "steps", "transformers", "transformer_list"];
  return Object.entries(component).filter(([name]) => !structure.includes(name));
}

// A component goes by its type, or by those of its parts.
function componentText(component) {
  const parts = component.steps ?? branchesOf(component);
  if (parts) return [...new Set(parts.map(valueText))].join(component.steps ? " → " : " + ");
  const inner = component.estimator ? `(${valueText(component.estimator)})` : "";
  return visible(component.type) + inner;
}

function valueText(value) {
  if (typeof value === "number") return numberText(value);
  if (typeof value === "string") return visible(value) || '""';
  if (Array.isArray(value)) return `[${value.map(valueText).join(", ")}]`;
  return isComponent(value) ? componentText(value) : visible(JSON.stringify(value));
}

// The first few names, and how many more there are.
function listText(names, most) {
  const rest = names.length > most ? ` and ${countText(names.length - most)} more` : "";
  return names.slice(0, most).map(valueText).join(", ") + rest;
}
