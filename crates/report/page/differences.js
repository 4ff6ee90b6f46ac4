// What two collections do at different rates. Each difference has its words, figures and a place.

/** `value` with just enough decimals to tell it from 0 and from `most`. */
function rounded(value, most = Infinity) {
  const margin = Math.min(value, most - value);
  return value.toFixed(margin > 0 && margin < 10 ? Math.max(1, Math.ceil(-Math.log10(margin))) : 0);
}

const percent = (share) => `${rounded(100 * share, 100)}%`;

/** The numbers under which either side has one of its `things`. */
const numbersIn = (sides, things) => [...new Set(sides.flatMap((side) => [...side[things].keys()]))];

/** What an event with these shares adds to the Jensen-Shannon divergence. */
function divergenceTerm([p, q]) {
  const half = (share) => (share > 0 ? (share * Math.log2((2 * share) / (p + q))) / 2 : 0);
  return half(p) + half(q);
}

/** The `most` events that add most to the divergence, as `dtdsim explain` ranks and words them. */
function habits(sides, most) {
  const terms = numbersIn(sides, "events").map((number) => {
    const counts = sides.map((side) => side.events.get(number)?.count ?? 0);
    const shares = sides.map((side, index) => counts[index] / side.eventCount);
    const leader = shares[1] > shares[0] ? 1 : 0;
    return { event: sides[leader].events.get(number), counts, leader, divergence: divergenceTerm(shares) };
  });
  // A new element brings several equal terms, of which its arrival is the most telling.
  const dullness = ({ event }) => 2 * (event.next === NONE) + (event.previous !== NONE);
  terms.sort((a, b) => b.divergence - a.divergence || dullness(a) - dullness(b));
  return terms
    .filter(({ divergence }) => divergence > 0)
    .slice(0, most)
    .map((term) => habit(term, sides));
}

function habit({ event: { words, parent, previous, next, place }, counts, leader }, sides) {
  const occasions = sides.map((side) => sum(side.options(parent, previous).map(({ count }) => count)));
  const rates = counts.map((count, index) => count / occasions[index]);
  const chances = sides.map((side, index) => occasions[index] / side.eventCount);
  const lead = (values) => values[leader] / values[1 - leader];
  const perThousand = sides.map((side, index) => rounded((1000 * counts[index]) / side.elementCount));
  // Rates mislead where the counts differ mostly because one side has more chances.
  const figures =
    lead(rates) >= lead(chances)
      ? rates.map(percent).join(" against ")
      : `${perThousand.join(" against ")} per 1,000 elements`;
  const isAlwaysLeaf =
    previous === NONE && next === NONE && counts.every((count, index) => count === occasions[index]);
  return { words: isAlwaysLeaf ? [labelCode(parent), " occurs"] : sentence(words), figures, place };
}

/** The `most` attributes, formats and values whose shares of documents are farthest apart. */
function fieldDifferences(sides, most) {
  const KINDS = ["attribute", "format", "value"];
  const occasions = sides.map((side) => new Set([...side.choices.values()].map(({ occasion }) => occasion)));
  // That one side lacks an element, or an attribute, says all about what is within it.
  const isOpenToBoth = ({ kind, parent, occasion }) =>
    kind === "attribute"
      ? sides.every((side) => side.uses(parent))
      : occasions.every((own) => own.has(occasion));

  const gaps = numbersIn(sides, "choices").map((number) => {
    const shares = sides.map((side) => side.choices.get(number)?.share ?? 0);
    const choice = sides[shares[1] > shares[0] ? 1 : 0].choices.get(number);
    return { choice, shares, gap: Math.abs(shares[0] - shares[1]) };
  });
  const telling = gaps.filter(({ choice, gap }) => gap > 0 && isOpenToBoth(choice));
  telling.sort((a, b) => b.gap - a.gap || KINDS.indexOf(a.choice.kind) - KINDS.indexOf(b.choice.kind));
  return telling.slice(0, most).map(({ choice: { words, place }, shares }) => ({
    words: sentence(words),
    figures: `${shares.map(percent).join(" against ")} of documents`,
    place,
  }));
}

/** The labels of the elements that `own` uses and `other` never does, commonest first. */
function ownElements(own, other) {
  const firsts = [...own.events.values()].filter(
    ({ parent, previous }) => previous === NONE && !other.uses(parent),
  );
  const counts = new Map();
  firsts.forEach(({ parent, count }) => counts.set(parent, (counts.get(parent) ?? 0) + count));
  return [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
}
