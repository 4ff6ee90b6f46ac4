// The explanation of one pair.

const SIDES = ["A", "B"];
const MOST_DIFFERENCES = 8;
const MOST_OPTIONS = 4;
const MOST_OWN_ELEMENTS = 20;

const sideMark = (index) => element("b.side", SIDES[index]);
const between = (items, separator) => items.flatMap((item, index) => (index ? [separator, item] : [item]));

/** Shows the values of two rows under each of `measures`, and why they differ. */
function showPair(rows, measures, current) {
  const value = (measure) =>
    element(
      measure === current ? "p.value.current" : "p.value",
      `${measure.name} `,
      element("strong", measure.text(...rows)),
    );
  const sides = rows.map(Collection.at);
  const named = (row, index) => {
    const { documents, elementCount } = sides[index];
    const size = [documents > 1 && counted(documents, "document"), counted(elementCount, "element")].filter(
      Boolean,
    );
    return element(
      "p.name",
      sideMark(index),
      " ",
      element("bdi", nameOf(row)),
      " ",
      element("small", size.join(", ")),
    );
  };
  fill(one("#values"), rows.map(named), measures.map(value));
  fill(one("#explanation"), explanation(sides, Measure.named("cosine").isZero(...rows)));
}

function explanation(sides, hasCosineZero) {
  if (sides[0] === sides[1]) return element("p.hint", "A and B are the same row.");
  const hasAttributes = sides.every((side) => !side.lacksAttributes);
  return [
    clashList(clashes(sides), hasCosineZero),
    element("h3", "Elements and their order, A against B"),
    differenceList(
      "habits",
      habits(sides, MOST_DIFFERENCES),
      "Both use the same elements, in the same order, at the same rates.",
    ),
    ownElementList(sides),
    element("h3", "Attributes, values and formats, A against B"),
    hasAttributes
      ? differenceList(
          "fields",
          fieldDifferences(sides, MOST_DIFFERENCES),
          "No difference shows in the first few uses of the elements that both have.",
        )
      : element("p.hint", "Not compared: a profile of format version 1 has none."),
  ];
}

function clashList(found, hasCosineZero) {
  if (found.length === 0) return null;
  const heading = hasCosineZero ? "Why the cosine is 0" : "Without smoothing, the cosine would be 0";
  return [
    element("h3", heading),
    element("p.hint", `No tree fits both. They part at ${counted(found.length, "point")}:`),
    element("ol.clashes", found.map(clashItem)),
  ];
}

function clashItem({ parent, previous, options }) {
  const end = previous === NONE ? "no child" : "no further child";
  const side = (own, index) =>
    element(
      "div.option",
      element("p", sideMark(index), " has ", optionWords(own, end)),
      source(own[0].place, true),
    );
  return element("li", element("p.point", pointWords(parent, previous)), options.map(side));
}

function pointWords(parent, previous) {
  if (parent === NONE) return "as the root";
  return previous === NONE
    ? ["first in ", labelCode(parent)]
    : ["after ", labelCode(previous), " in ", labelCode(parent)];
}

function optionWords(options, end) {
  const words = options.map(({ next }) => (next === NONE ? end : labelCode(next)));
  if (words.length > MOST_OPTIONS)
    words.splice(MOST_OPTIONS - 1, Infinity, `one of ${words.length - MOST_OPTIONS + 1} others`);
  const last = words.pop();
  return words.length ? [between(words, ", "), " or ", last] : last;
}

function differenceList(kind, differences, ifNone) {
  const item = ({ words, figures, place }) =>
    element("li", element("p", words, ": ", element("b", figures)), source(place));
  return differences.length ? element(`ol.${kind}`, differences.map(item)) : element("p.hint", ifNone);
}

function ownElementList(sides) {
  return sides.map((own, index) => {
    const labels = ownElements(own, sides[1 - index]);
    const others = labels.splice(MOST_OWN_ELEMENTS).length;
    const rest = others > 0 && ` and ${counted(others, "rarer element")}`;
    return (
      labels.length > 0 &&
      element("p.only", "Only ", sideMark(index), " uses ", between(labels.map(labelCode), ", "), rest)
    );
  });
}
