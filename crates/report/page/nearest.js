// Finding a row by its name, and the rows nearest to it.

const MOST_NEAREST = 10;
const MOST_MATCHES = 12;

/** The other rows, closest first. Many cosines are 0, so the graded measure breaks ties. */
function nearest(row, measure) {
  const local = Measure.named("local");
  const { collections, pooled } = block("index");
  const others = [...collections.keys()].filter((other) => other !== row && other !== pooled);
  const closer = (by, a, b) => by.closeness(row, b) - by.closeness(row, a);
  return others.sort((a, b) => closer(measure, a, b) || closer(local, a, b));
}

/** Lists the nearest to the first of `pair`. `choose` is told the pair that the reader picks. */
function showNearest([row, partner], measure, measures, choose) {
  const heading = element("h3", `Nearest to A by ${measure.name}: `, element("bdi", nameOf(row)));
  const line = (other) => {
    const open = button(nameOf(other), () => {
      choose([row, other]);
      one("#nearest .current button").focus();
    });
    const values = measures.map((each) => element("td.amount", each.text(row, other)));
    return element(other === partner ? "tr.current" : "tr", element("td", open), values);
  };
  const head = element(
    "tr",
    element("th", "name"),
    measures.map(({ name }) => element("th.amount", name)),
  );
  const lines = nearest(row, measure).slice(0, MOST_NEAREST).map(line);
  fill(
    one("#nearest"),
    lines.length > 0 && [heading, element("table", element("thead", head), element("tbody", lines))],
  );
}

/** The rows whose name or path holds `query`, any with that very name first. */
function matches(query) {
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const { collections } = block("index");
  const wanted = folded(query);
  const found = [...collections.keys()].filter((row) =>
    collections[row].some((text) => folded(text ?? "").includes(wanted)),
  );
  const isExact = (row) => folded(nameOf(row)) === wanted;
  return found.sort((a, b) => isExact(b) - isExact(a));
}

/** `open` is told the row that the reader picks, or the only one that matches. */
function startSearch(open) {
  const input = one("#search");
  const found = () => (input.value.trim() ? matches(input.value.trim()) : null);
  input.addEventListener("input", () => {
    const rows = found();
    const item = (row) =>
      element(
        "li",
        button(shortened(nameOf(row), 60), () => open(row)),
      );
    const cut = rows?.length > MOST_MATCHES && `, of which the first ${MOST_MATCHES}`;
    fill(one("#found p"), rows && [`${figure(rows.length)} found`, cut]);
    fill(one("#found ul"), rows?.slice(0, MOST_MATCHES).map(item));
    if (rows?.length === 1) open(rows[0]);
  });
  input.addEventListener("keydown", ({ key }) => {
    if (key === "Enter" && found()?.length) open(found()[0]);
  });
}
