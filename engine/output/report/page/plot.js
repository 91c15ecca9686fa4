// Scales, axes and marks, from which every chart is drawn.

const PLOT_HEIGHT = 270;
const LETTER_WIDTH = 6.6;

function padded([low, high], share = 0.06) {
  const flat = high - low <= 1e-9 * Math.abs(high);
  const margin = share * (flat ? Math.abs(high) || 1 : high - low);
  return [low - margin, high + margin];
}

// A scale has share(value), from 0 to 1 along it, and ticks(about), as [value, text] pairs.
function linearScale([low, high], text) {
  const ticks = (about) => {
    const rough = (high - low) / about;
    const unit = 10 ** Math.floor(Math.log10(rough));
    const step = unit * [1, 2, 5, 10].find((times) => times * unit >= 0.8 * rough);
    const first = Math.ceil(low / step);
    const length = Math.floor(high / step + 1e-9) - first + 1;
    const decimals = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
    const fixed = (value) =>
      decimals > 0 && decimals < 7 ? signed(value.toFixed(decimals)) : numberText(value, 6);
    return Array.from({ length }, (_, i) => (first + i) * step).map((v) => [v, (text ?? fixed)(v)]);
  };
  return { share: (value) => (value - low) / (high - low), ticks };
}

function logScale([low, high]) {
  const [from, to] = padded([Math.log10(low), Math.log10(high)], 0.04);
  const ticks = (about) => {
    const step = Math.ceil((to - from) / (1.3 * about));
    const values = [];
    for (let power = Math.floor(from); power <= to; power += step) {
      for (const times of to - from < about / 2 ? [1, 3] : [1]) values.push(times * 10 ** power);
    }
    return values
      .filter((value) => value >= 10 ** from && value <= 10 ** to)
      .map((value) => [value, numberText(value)]);
  };
  return { share: (value) => (Math.log10(value) - from) / (to - from), ticks };
}

// Of positions in `labels`.
function bandScale(labels) {
  const ticks = (about) => {
    const every = Math.ceil(labels.length / (1.5 * about));
    const letters = Math.floor((about * 11 * every) / labels.length);
    return labels.map((text, i) => [i, shorten(text, letters)]).filter(([i]) => i % every === 0);
  };
  return { share: (position) => (position + 0.5) / labels.length, ticks };
}

// Each mark takes points as [x, y] in the data's units.
function marksAt(place) {
  const spot = (point) => place(point).map((pixels) => pixels.toFixed(1));
  const through = (points) => `M${points.map(spot).join("L")}`;
  return {
    line: (points, kind) => points.length > 0 && svg("path", { class: kind, d: through(points) }),
    // One path however many points there are, with each pixel drawn once.
    cloud: (points, kind = "cloud") => {
      const pixels = new Set(points.map((point) => `M${place(point).map(Math.round)}h0`));
      return svg("path", { class: kind, d: [...pixels].join("") });
    },
    dot: (point, kind, title, r = 3.5) => {
      const [cx, cy] = spot(point);
      return svg("circle", { class: `dot ${kind}`, cx, cy, r }, svg("title", {}, title));
    },
  };
}

// Axes around whatever draw(marks) returns, which is clipped to them.
function plot({ width, x, y, xTitle, yTitle }, draw) {
  const yTicks = y.ticks(5);
  const left = 12 + LETTER_WIDTH * Math.max(...yTicks.map(([, text]) => text.length));
  const [right, top, bottom] = [width - 14, 28, PLOT_HEIGHT - 42];
  const across = (value) => left + x.share(value) * (right - left);
  // Browsers give up on a path that strays very far.
  const down = (value) => bottom - Math.max(y.share(value), -100) * (bottom - top);
  const label = (text, at, level, anchor, kind) =>
    svg("text", { x: at, y: level, "text-anchor": anchor, class: kind }, text);
  const view = { x: 0, y: top - 8, width, height: bottom - top + 14 };
  return svg(
    "svg",
    { width, height: PLOT_HEIGHT, role: "img", "aria-label": `${yTitle} against ${xTitle}` },
    yTicks.map(([value, text]) => [
      svg("path", { class: "grid", d: `M${left} ${Math.round(down(value)) + 0.5}H${right}` }),
      label(text, left - 8, down(value) + 4, "end"),
    ]),
    x
      .ticks(Math.max((right - left) / 80, 2))
      .map(([value, text]) => label(text, across(value), bottom + 19, "middle")),
    label(xTitle, (left + right) / 2, PLOT_HEIGHT - 4, "middle", "axis"),
    label(yTitle, 0, 12, "start", "axis"),
    svg(
      "svg",
      { ...view, viewBox: Object.values(view).join(" ") },
      draw(marksAt(([a, b]) => [across(a), down(b)])),
    ),
  );
}

// From [kind, text] pairs, of which falsy ones are left out.
function legend(...entries) {
  const entry = ([kind, text]) => html("li", html(`i.${kind}`), text);
  return html("ul.legend", entries.filter(Boolean).map(entry));
}

// A cell of a grid, coloured by `share`, from 0 to 1.
function heatCell(share, title, text) {
  const [low, high] = [Math.min(2 * share, 1), Math.max(2 * share - 1, 0)].map(percentText);
  const style = `--lower: ${low}; --upper: ${high}`;
  return html(share > 0.62 ? "div.cell.hot" : "div.cell", { style, title }, text);
}

// `cells` holds a list for each of the `rows`. Both those and the `columns` are labels.
function heatGrid({ width, rows, columns, cells, rowTitle, columnTitle }) {
  const longest = (labels) => LETTER_WIDTH * Math.max(...labels.map((label) => label.length));
  const margin = Math.min(longest(rows) + 10, width / 3);
  const cellWidth = (width - margin) / columns.length - 2;
  const cellHeight = Math.min(Math.max(210 / rows.length - 2, 16), 100);
  const style =
    `grid-template-columns: ${margin}px repeat(${columns.length}, minmax(0, 1fr));` +
    `--cell-height: ${cellHeight}px`;
  const lettering = longest(cells.flat().map((cell) => cell.textContent));
  const grid = html(
    "div.heat",
    { style },
    rows.map((label, i) => [html("span.row", { title: label }, label), cells[i]]),
    html("span"),
    columns.map((label) => html("span.column", { title: label }, label)),
  );
  const crowded = columns.some(
    (label, i) =>
      i > 0 && LETTER_WIDTH * (label.length + columns[i - 1].length) > 2 * cellWidth + 8,
  );
  grid.classList.toggle("upright", crowded && cellWidth < 70);
  grid.classList.toggle("wordless", 0.92 * lettering > cellWidth);
  return [html("p.axis", rowTitle), grid, html("p.axis.below", columnTitle)];
}
