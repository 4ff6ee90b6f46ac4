// The chosen measure and pair. They live in the address alone, so Back and a copied link restore them.

class Comparison {
  #radios = all("#measures input");
  #selects = all("#pair select");
  #points = all("#map .point");
  #measures = this.#radios.map(({ value }) => Measure.named(value));
  #heatMap = new HeatMap((pair, isByKey) => this.#choose({ pair }, isByKey ? "grid" : null));
  /** The control whose keys led to the present choice, if any did. */
  #steppedIn = null;

  constructor() {
    const names = block("index").collections.map(([name]) => shortened(name, 80));
    for (const select of this.#selects) {
      fill(
        select,
        names.map((name) => element("option", name)),
      );
      select.addEventListener("change", () =>
        this.#choose({ pair: this.#selects.map((side) => side.selectedIndex) }),
      );
    }
    this.#radios.forEach((radio) =>
      radio.addEventListener("change", () => this.#choose({ measure: Measure.named(radio.value) })),
    );
    this.#points.forEach((point, row) =>
      point.addEventListener("click", () => {
        this.#openWithNearest(row);
        goTo(one("#comparison"));
      }),
    );
    startSearch((row) => this.#openWithNearest(row));
    addEventListener("popstate", () => {
      this.#steppedIn = null;
      this.#show();
    });
    this.#show();
  }

  #chosen() {
    const address = new URLSearchParams(location.hash.slice(1));
    const [first] = this.#measures;
    const measure = this.#measures.find(({ name }) => name === address.get("measure")) ?? first;
    const pair = ["a", "b"].map((side) => parseInt(address.get(side), 10));
    const isValid = pair.every((row) => row in first.order);
    return { measure, pair: isValid ? pair : [first.order[0], first.order[1] ?? 0] };
  }

  /** A run of steps by key in one `control` is a single entry in the history. */
  #choose(change, control = null) {
    const { measure, pair } = { ...this.#chosen(), ...change };
    const address = `#${new URLSearchParams({ measure: measure.name, a: pair[0], b: pair[1] })}`;
    if (address === location.hash) return;
    if (control && control === this.#steppedIn) history.replaceState(null, "", address);
    else history.pushState(null, "", address);
    this.#steppedIn = control;
    this.#show();
  }

  #openWithNearest(row) {
    this.#choose({ pair: [row, nearest(row, this.#chosen().measure)[0] ?? row] });
  }

  #show() {
    const { measure, pair } = this.#chosen();
    this.#radios.forEach((radio) => (radio.checked = radio.value === measure.name));
    this.#selects.forEach((select, side) => (select.selectedIndex = pair[side]));
    this.#showOnMap(pair);
    this.#heatMap.show(measure, pair);
    showNearest(pair, measure, this.#measures, (other) => this.#choose({ pair: other }));
    showPair(pair, this.#measures, measure);
  }

  /** A large map scrolls, until the first of the pair is in view. */
  #showOnMap(pair) {
    this.#points.forEach((point, row) => point.classList.toggle("chosen", pair.includes(row)));
    const frame = one("#map .scroll");
    const { e: x, f: y } = this.#points[pair[0]].transform.baseVal[0].matrix;
    frame.scrollTo(x - frame.clientWidth / 3, y - frame.clientHeight / 2);
  }
}
