"use strict";
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];

const { texts, pairs } = JSON.parse(one("#data").textContent);
const [grid, cells, tip, zoom] = ["#grid", ".cells", "#tip", "#zoom"].map(one);
const [selects, points, rowNames, columnNames] = ["select", ".point", ".rows text", ".columns text"].map(all);
const names = [...selects[0].options].map((option) => option.textContent);
const pairAt = (a, b) => pairs[Math.min(a, b)][Math.abs(a - b)];
let [row, column] = [0, 0];

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// Names stand between backticks. They only ever become text nodes.
function sentence(text, reword = (words) => words) {
  return text.split("`").map((part, index) => (index % 2 ? element("code", part) : reword(part)));
}

// The page words each pair once, with the earlier collection as A.
const swapSides = (words) =>
  words.replace(/\b[AB]\b/g, (side) => (side === "A" ? "B" : "A")).replace(/(\S+) against (\S+)/, "$2 against $1");

const cursors = ["cursor halo", "cursor"].map((kind) => {
  const cursor = document.createElementNS(cells.namespaceURI, "path");
  cursor.setAttribute("class", kind);
  return cells.appendChild(cursor);
});

function explain(a, b) {
  const [value, zero, habits] = pairAt(a, b);
  const oriented = (text) => sentence(text, a > b ? swapSides : undefined);
  one("#value").textContent = texts[value];
  one("#zero").replaceChildren(...(texts[zero] ? oriented(`No tree fits both: ${texts[zero]}.`) : []));
  one("#lead").textContent = habits.length
    ? "The habits that differ most, A against B:"
    : "The two use the same markup at the same rates.";
  one("#habits").replaceChildren(
    ...habits.map(([habit, figures, example]) =>
      element(
        "li",
        ...sentence(`${texts[habit]}: `),
        element("b", ...oriented(texts[figures])),
        element("small", texts[example]),
      ),
    ),
  );
}

function choose(...place) {
  [row, column] = place.map((index) => Math.max(0, Math.min(names.length - 1, index)));
  const sides = [row, column];
  selects.forEach((select, side) => (select.selectedIndex = sides[side]));
  cursors.forEach((cursor) => cursor.setAttribute("d", `M${column} ${row}h1v1h-1z`));
  all(".chosen").forEach((old) => old.classList.remove("chosen"));
  [rowNames[row], columnNames[column], points[row], points[column]].forEach((mark) => mark.classList.add("chosen"));
  sides.forEach((side) => points[side].parentNode.append(points[side]));
  explain(row, column);
}

function cellUnder(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(cells.getScreenCTM().inverse());
  const place = [Math.floor(y), Math.floor(x)];
  return place.every((index) => index >= 0 && index < names.length) ? place : null;
}

const revealCursor = () => cursors[1].scrollIntoView({ block: "nearest", inline: "nearest" });

grid.addEventListener("click", (event) => choose(...(cellUnder(event) ?? [row, column])));
grid.addEventListener("pointerleave", () => (tip.hidden = true));
grid.addEventListener("pointermove", (event) => {
  const place = cellUnder(event);
  tip.hidden = !place;
  if (!place) return;
  tip.textContent = [...place.map((index) => names[index]), texts[pairAt(...place)[0]]].join("\n");
  tip.style.left = `${event.clientX + 14}px`;
  tip.style.top = `${event.clientY + 14}px`;
});
grid.addEventListener("keydown", (event) => {
  const step = event.shiftKey ? 10 : 1;
  const target = {
    ArrowUp: [row - step, column],
    ArrowDown: [row + step, column],
    ArrowLeft: [row, column - step],
    ArrowRight: [row, column + step],
    Home: [row, 0],
    End: [row, names.length],
  }[event.key];
  if (!target) return;
  event.preventDefault();
  choose(...target);
  revealCursor();
});
selects.forEach((select) => select.addEventListener("change", () => choose(...selects.map((side) => side.selectedIndex))));
points.forEach((point, index) => point.addEventListener("click", () => choose(row, index)));
zoom.addEventListener("change", () => {
  grid.classList.toggle("zoomed", zoom.checked);
  revealCursor();
});

zoom.parentNode.hidden = grid.firstElementChild.width.baseVal.value <= grid.clientWidth;
all(".reason").forEach((reason) => reason.replaceChildren(...sentence(reason.textContent)));
choose(0, 1);
