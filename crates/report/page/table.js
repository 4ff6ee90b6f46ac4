// A long table with a filter, which shows its rows a batch at a time.

const FIRST_BATCH = 20;
const LATER_BATCH = 200;
const BATCH_ON_PAPER = 200;

class PagedTable {
  #limit = FIRST_BATCH;
  #isOnPaper = false;

  /**
   * `rows` each have a `kind`, and are the first of `total`. `header()` gives the cells of the head,
   * `cells(row)` those of a row, and `words(row)` the texts that the filter searches.
   */
  constructor(frame, { rows, total, header, cells, words }) {
    Object.assign(this, { frame, rows, total, header, cells, words });
    [this.filter, this.kind, this.more] = ["input", ".kind", ".hint button"].map((part) => one(part, frame));
    const kinds = new Set(rows.map(({ kind }) => kind));
    this.kind.append(...[...kinds].map((kind) => element("option", kind)));
    [this.filter, this.kind].forEach((control) =>
      control.addEventListener("input", () => this.#showFirst(FIRST_BATCH)),
    );
    this.more.addEventListener("click", () => {
      this.#showFirst(this.#limit + LATER_BATCH);
      if (this.more.hidden) one(".scroll", frame).focus({ preventScroll: true });
    });
    forEachMedium((isOnPaper) => {
      this.#isOnPaper = isOnPaper;
      this.draw();
    });
  }

  showKind(kind) {
    [this.filter.value, this.kind.value] = ["", kind];
    this.#showFirst(FIRST_BATCH);
  }

  #showFirst(limit) {
    this.#limit = limit;
    this.draw();
  }

  draw() {
    const [query, kind] = [this.filter.value.trim().toLowerCase(), this.kind.value];
    const hasQuery = (row) => this.words(row).some((text) => text?.toLowerCase().includes(query));
    const found = this.rows.filter((row) => (!kind || row.kind === kind) && (!query || hasQuery(row)));
    const shown = found.slice(0, Math.max(this.#limit, this.#isOnPaper ? BATCH_ON_PAPER : 0));
    const body = element(
      "tbody",
      shown.map((row) => element("tr", this.cells(row))),
    );
    fill(
      one("table", this.frame),
      shown.length > 0 && [element("thead", element("tr", this.header())), body],
    );

    const unlisted = this.total - this.rows.length;
    fill(
      one("[role=status]", this.frame),
      `${figure(shown.length)} of ${counted(found.length, "row")}`,
      kind && ` of the kind ${kind}`,
      query && ` with “${query}”`,
      unlisted > 0 && `. The page lacks ${figure(unlisted)} more, which the other formats list`,
      ".",
    );
    this.more.hidden = shown.length === found.length;
  }
}
