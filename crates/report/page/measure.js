// The values of one measure, as src/page/measure.rs writes them.

const FIRST_SHADE = "0".charCodeAt(0);

class Measure {
  constructor(name) {
    Object.assign(this, block(name), { name });
    /** For each row, its position in `order`. */
    this.positions = [];
    this.order.forEach((row, position) => (this.positions[row] = position));
  }

  static named = cached((name) => new Measure(name));

  static #offset(a, b) {
    const row = Math.max(a, b);
    return (row * (row + 1)) / 2 + Math.min(a, b);
  }

  /** A value as a mantissa, and how many places it lies below 1. */
  #unpacked(a, b) {
    const packed = this.values[Measure.#offset(a, b)];
    return [(packed % 10000) / 1000, Math.floor(packed / 10000)];
  }

  isZero(a, b) {
    return this.values[Measure.#offset(a, b)] === 0;
  }

  /** The value as `dtdsim matrix` prints it for a person. */
  text(a, b) {
    const [mantissa, places] = this.#unpacked(a, b);
    if (mantissa === 0 || (a === b && mantissa === 1 && places === 0)) return `${mantissa}`;
    return places <= 3 ? (mantissa / 10 ** places).toFixed(3 + places) : `${mantissa.toFixed(3)}e-${places}`;
  }

  /** A number that is higher for a closer pair. */
  closeness(a, b) {
    const [mantissa, places] = this.#unpacked(a, b);
    const logarithm = Math.max(Math.log10(mantissa) - places, -Number.MAX_SAFE_INTEGER);
    return this.isDistance ? -logarithm : logarithm;
  }

  /** The number of the pair's shade. It is negative for a similarity of exactly 0, which has none. */
  shade(a, b) {
    return this.shades.charCodeAt(Measure.#offset(a, b)) - FIRST_SHADE;
  }
}
