// Building the page. Users' text only ever becomes text nodes.
"use strict";

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** Makes an element from a tag with any classes, such as "p.hint". Children may be lists, or absent. */
function element(tagAndClasses, ...children) {
  const [tag, ...classes] = tagAndClasses.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  return fill(made, ...children);
}

function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return parent;
}

function button(label, onClick) {
  return Object.assign(element("button.link", label), { type: "button", onclick: onClick });
}

/** A message with the names between its backticks as code, or as it is if a name has a backtick itself. */
function sentence(text) {
  const parts = text.split("`");
  const isPlain = (index) => index % 2 === 0;
  const pairsUp = parts.length % 2 === 1 && !/\w`\w|``/.test(text);
  return pairsUp ? parts.map((part, index) => (isPlain(index) ? part : element("code", part))) : text;
}

/** `name` in at most so many characters. Names often differ at either end, so the middle goes. */
function shortened(name, most) {
  const characters = [...name];
  const kept = Math.floor((most - 1) / 2);
  return characters.length <= most
    ? name
    : [...characters.slice(0, kept), "…", ...characters.slice(-kept)].join("");
}

const figure = (number) => number.toLocaleString("en");
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Remembers what `compute` gives for each key. */
function cached(compute) {
  const known = new Map();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key);
  };
}

/** The data that the page holds under a name, or null. */
const block = cached((name) => JSON.parse(document.getElementById(`data-${name}`)?.textContent ?? "null"));

/** Calls `draw` now, and whenever the page goes to or from paper, with whether it is on paper. */
function forEachMedium(draw) {
  const paper = matchMedia("print");
  // Chromium says that the medium is the screen even after `beforeprint`, while it counts the sheets.
  let isPrinting = false;
  const redraw = ({ type }) => {
    if (type !== "change") isPrinting = type === "beforeprint";
    draw(isPrinting || paper.matches);
  };
  paper.addEventListener("change", redraw);
  addEventListener("beforeprint", redraw);
  addEventListener("afterprint", redraw);
  draw(paper.matches);
}

/** Goes to a part of the page, leaving the address to the chosen pair. */
function goTo(target) {
  target.scrollIntoView();
  target.focus({ preventScroll: true });
}
