// One row of the matrix, as src/page/collections.rs writes it. Labels are numbers.

/** In place of a label: no parent before the root, no previous child at the start, no next at the end. */
const NONE = null;

const nameOf = (row) => block("index").collections[row][0];
const labelCode = (label) => element("code", block("index").labels[label]);

class Collection {
  /** By parent and previous child, what comes next. */
  #options = new Map();

  constructor(row) {
    const { documents, lacksAttributes, points, roots, events, choices } = block(`collection-${row}`);
    const index = block("index");
    Object.assign(this, { documents, lacksAttributes });
    this.points = points.map(([canEnd, moves]) => ({
      canEnd,
      moves: moves.map(([label, inside, after]) => ({ label, inside, after })),
    }));

    /** By number: two neighbours among an element's children, and how often they occur. */
    this.events = new Map();
    for (const [number, count, place] of events) {
      const [words, [parent, previous, next]] = index.events[number];
      this.events.set(number, { words, parent, previous, next, count, place });
    }
    const rootEvents = roots.map(([next, count, place]) => ({
      parent: NONE,
      previous: NONE,
      next,
      count,
      place,
    }));
    for (const event of [...rootEvents, ...this.events.values()]) {
      const key = `${event.parent} ${event.previous}`;
      if (!this.#options.has(key)) this.#options.set(key, []);
      this.#options.get(key).push(event);
    }
    const countOf = (some) => sum(some.map(({ count }) => count));
    this.eventCount = countOf([...this.events.values()]);
    this.elementCount = countOf([...this.events.values()].filter(({ next }) => next === NONE));

    /** By number: an attribute, value or format, and the share of documents that have it. */
    this.choices = new Map();
    for (const [number, holders, place] of choices) {
      const [words, kind, parent, occasion] = index.choices[number];
      this.choices.set(number, { words, kind, parent, occasion, share: holders / documents, place });
    }
  }

  static at = cached((row) => new Collection(row));

  /** The events that may follow `previous` in `parent`. */
  options(parent, previous) {
    return this.#options.get(`${parent} ${previous}`) ?? [];
  }

  uses(label) {
    return this.options(label, NONE).length > 0;
  }
}
