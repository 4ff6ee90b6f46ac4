// The matrix as a picture with one pixel for each pair, between names that stay in view.

/** Lengths, in pixels. */
const HEAT = {
  largestCell: 96,
  zoomedCell: 20,
  /** A cell this wide has room for its value. */
  legibleCell: 56,
  /** The height of a name, the least to which it shrinks, and a generous width for one of its characters. */
  name: 14,
  leastName: 10.5,
  leastNameOnPaper: 6,
  character: 7.4,
  mostNameRoom: 180,
  tree: 60,
  /** What fits within the margins of both A4 and letter paper. */
  paperWidth: 690,
};

class HeatMap {
  #grid = one("#grid");
  #cells = one(".cells");
  #zoom = one("#zoom");
  #dark = matchMedia("(prefers-color-scheme: dark)");
  #isOnPaper = false;
  #measure;
  #pair;
  /** How many characters of a name there is room for. */
  #nameLength;

  /** `choose` is told the rows of each pair that the reader picks, and whether it was by a key. */
  constructor(choose) {
    this.#cells.addEventListener("click", (event) => choose(this.#pairUnder(event), false));
    this.#cells.addEventListener("pointermove", (event) => this.#showTip(event));
    this.#cells.addEventListener("pointerleave", () => (one("#tip").hidden = true));
    this.#grid.addEventListener("keydown", (event) => {
      const pair = this.#pairAfter(event);
      if (!pair) return;
      event.preventDefault();
      choose(pair, true);
    });
    this.#zoom.addEventListener("change", () => this.#draw());
    this.#dark.addEventListener("change", () => this.#draw());
    addEventListener("resize", () => this.#draw());
    forEachMedium((isOnPaper) => {
      this.#isOnPaper = isOnPaper;
      this.#draw();
    });
  }

  show(measure, pair) {
    const isNew = measure !== this.#measure;
    [this.#measure, this.#pair] = [measure, pair];
    if (isNew) this.#draw();
    else this.#drawCursor();
  }

  #draw() {
    if (!this.#measure) return;
    // The closest pairs stand out most from the background.
    const isDark = this.#dark.matches && !this.#isOnPaper;
    const ramp = isDark ? this.#measure.ramp.toReversed() : this.#measure.ramp;
    const cell = this.#layOut();
    this.#drawLegend(ramp);
    this.#drawCells(ramp);
    this.#drawFigures(cell >= HEAT.legibleCell ? this.#measure.order : [], ramp);
    this.#drawNames(cell);
    this.#drawCursor();
    one("svg", this.#grid).setAttribute("viewBox", `0 0 101 ${this.#measure.order.length}`);
    one("path", this.#grid).setAttribute("d", this.#measure.branches);
  }

  /** Shares the room between names, cells and tree, and gives the size of a cell. */
  #layOut() {
    const { order } = this.#measure;
    const width = this.#isOnPaper ? HEAT.paperWidth : this.#grid.offsetWidth - 2;
    const longest = Math.max(...order.map((row) => nameOf(row).length));
    const nameRoom = Math.ceil(Math.min((longest + 1) * HEAT.character, HEAT.mostNameRoom, 0.3 * width));
    const tree = Math.min(HEAT.tree, 0.08 * width);
    const fitting = Math.min(HEAT.largestCell, (width - nameRoom - tree) / order.length);
    const canZoom = fitting < HEAT.zoomedCell;
    const isZoomed = canZoom && this.#zoom.checked && !this.#isOnPaper;
    const cell = isZoomed ? HEAT.zoomedCell : fitting;

    this.#zoom.parentNode.hidden = !canZoom;
    this.#grid.classList.toggle("zoomed", isZoomed);
    this.#nameLength = Math.round(nameRoom / HEAT.character) - 1;
    const lengths = { cell, side: cell * order.length, names: nameRoom, tree };
    Object.entries(lengths).forEach(([name, length]) =>
      this.#grid.style.setProperty(`--${name}`, `${length}px`),
    );
    return cell;
  }

  #drawLegend(ramp) {
    const { name, about, ticks, isLogarithmic, isDistance } = this.#measure;
    const bar = element("span.ramp");
    bar.style.background = `linear-gradient(to right, ${ramp.map(([colour]) => colour)})`;
    const blank = !isDistance && element("span", element("span.blank"), " exactly 0");
    fill(
      one("#legend"),
      element("span", ticks[0], bar, ticks[2]),
      isLogarithmic && element("span", "logarithmic scale"),
      blank,
    );
    fill(one("#about"), element("b", name), `. ${about}.`);
  }

  #drawCells(ramp) {
    const { order } = this.#measure;
    const rgba = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)).concat(255);
    const colours = new Uint32Array(new Uint8Array(ramp.flatMap(([colour]) => rgba(colour))).buffer);
    const image = new ImageData(order.length, order.length);
    const pixels = new Uint32Array(image.data.buffer);
    let pixel = 0;
    for (const a of order) {
      for (const b of order) {
        const shade = this.#measure.shade(a, b);
        pixels[pixel++] = shade < 0 ? 0 : colours[shade];
      }
    }
    const canvas = Object.assign(one("canvas"), { width: order.length, height: order.length });
    canvas.getContext("2d").putImageData(image, 0, 0);
  }

  #drawFigures(rows, ramp) {
    const cell = (a, b) => {
      const made = element("span", this.#measure.text(a, b));
      const [colour, isDark] = ramp[this.#measure.shade(a, b)] ?? [];
      if (colour) Object.assign(made.style, { background: colour, color: isDark ? "#fff" : "#000" });
      return made;
    };
    fill(
      one(".figures"),
      rows.map((a) =>
        element(
          "div",
          rows.map((b) => cell(a, b)),
        ),
      ),
    );
  }

  /** Where the cells are smaller than a name, only every so many rows are named. */
  #drawNames(cell) {
    const least = this.#isOnPaper ? HEAT.leastNameOnPaper : HEAT.leastName;
    const step = cell >= least ? 1 : Math.ceil((least + 3) / cell);
    const named = this.#measure.order.filter((_, position) => position % step === 0);
    this.#grid.style.setProperty("--name", `${Math.min(cell * step, HEAT.name)}px`);
    all(".names").forEach((axis) =>
      fill(
        axis,
        named.map((row) => this.#name("span", row)),
      ),
    );
  }

  #name(tag, row) {
    const name = element(tag, shortened(nameOf(row), this.#nameLength));
    name.title = nameOf(row);
    name.style.setProperty("--at", this.#measure.positions[row]);
    return name;
  }

  #drawCursor() {
    const [row, column] = this.#pair.map((side) => this.#measure.positions[side]);
    const cursor = one(".cursor");
    cursor.style.setProperty("--row", row);
    cursor.style.setProperty("--column", column);
    all(".names .chosen").forEach((old) => old.remove());
    [".rows", ".columns"].forEach((axis, side) => one(axis).append(this.#name("b.chosen", this.#pair[side])));
    if (this.#grid.matches(".zoomed")) this.#scrollTo(cursor);
  }

  /** Scrolls the grid, but not the page, until `cursor` is clear of the names and the edges. */
  #scrollTo(cursor) {
    const [frame, corner, cell] = [this.#grid, one(".corner"), cursor].map((part) =>
      part.getBoundingClientRect(),
    );
    const margin = 2 * HEAT.zoomedCell;
    const overshoot = (start, end, least, most) =>
      Math.min(0, start - margin - least) || Math.max(0, end + margin - most);
    this.#grid.scrollBy(
      overshoot(cell.left, cell.right, corner.right, frame.right),
      overshoot(cell.top, cell.bottom, corner.bottom, frame.bottom),
    );
  }

  #showTip(event) {
    const [tip, pair] = [one("#tip"), this.#pairUnder(event)];
    const names = pair.map((row) => element("div", shortened(nameOf(row), 60)));
    fill(tip, names, element("b", this.#measure.text(...pair))).hidden = event.pointerType === "touch";
    const left = Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20);
    Object.assign(tip.style, { left: `${left}px`, top: `${event.clientY + 14}px` });
  }

  #pairAt(positions) {
    const { order } = this.#measure;
    return positions.map((position) => order[Math.max(0, Math.min(order.length - 1, Math.floor(position)))]);
  }

  #pairUnder({ clientX, clientY }) {
    const { left, top, width } = this.#cells.getBoundingClientRect();
    const cell = width / this.#measure.order.length;
    return this.#pairAt([(clientY - top) / cell, (clientX - left) / cell]);
  }

  /** The pair that a key moves to, if it moves. */
  #pairAfter({ key, shiftKey, altKey, ctrlKey, metaKey }) {
    const [row, column] = this.#pair.map((side) => this.#measure.positions[side]);
    const step = shiftKey ? 10 : 1;
    const target = {
      ArrowUp: [row - step, column],
      ArrowDown: [row + step, column],
      ArrowLeft: [row, column - step],
      ArrowRight: [row, column + step],
      Home: [row, 0],
      End: [row, Infinity],
    }[key];
    return target && !(altKey || ctrlKey || metaKey) ? this.#pairAt(target) : null;
  }
}
