// Builds elements. A string only ever becomes a text node or an attribute's value, never markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

// `kind` is a tag and its classes, as in "p.note". Attributes are optional, and a function among
// them listens to that event. Lists of children are flattened, and falsy ones left out.
function html(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  const element = fill(document.createElement(tag), attributes, children);
  element.classList.add(...classes);
  return element;
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function card(id, title, ...content) {
  return html("section.card", { id }, html("h3", title), content);
}

function wideCard(id, title, ...content) {
  const section = card(id, title, content);
  section.classList.add("wide");
  return section;
}

const note = (...text) => html("p.note", text);

// A list to choose one of `options` from, each of which has a `label`.
function picker(name, options, chosen, choose) {
  const change = (event) => choose(options[event.target.selectedIndex]);
  const items = options.map((option) =>
    html("option", { selected: option === chosen && "" }, option.label),
  );
  return html("label.picker", name, html("select", { change }, items));
}

// `share` is the filled part, from 0 to 1.
function bar(share) {
  return html("span.bar", html("span", { style: `width: ${100 * Math.max(share, 0)}%` }));
}

// Ranked bars from [{label, size, text, more}], the longest of which is `longest`.
function barList(items, longest) {
  const row = ({ label, size, text, more }) =>
    html(
      "li",
      html("span", { title: label }, label),
      bar(size / longest),
      html("output", text),
      more,
    );
  return html(items.length < 5 ? "ol.bars.few" : "ol.bars", items.map(row));
}

// From [name, value] pairs.
function chips(pairs) {
  const chip = ([name, value]) => html("li", html("span", visible(name)), " ", valueText(value));
  return pairs.length > 0 && html("ul.chips", pairs.map(chip));
}

const figures = [];

// A box that holds draw(width), and whose repaint() draws it again.
function figure(draw) {
  const box = html("div.figure");
  box.repaint = (width = box.clientWidth) => {
    box.paintedWidth = width;
    box.replaceChildren();
    fill(box, {}, [draw(width)]);
  };
  figures.push(box);
  return box;
}

function fitFigures() {
  const widths = figures.map((box) => box.clientWidth);
  figures.forEach((box, i) => box.paintedWidth !== widths[i] && box.repaint(widths[i]));
}
