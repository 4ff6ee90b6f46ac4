// The table of statistics, as src/page/statistics.rs writes it.

/** So many collections fit side by side, on paper too. */
const COLUMNS_AT_ONCE = 6;

function startStatistics({ collections, rows, total }) {
  const frame = one("#amounts");
  const chooser = columnChooser(collections);
  if (chooser.length > 1) one(".controls", frame).append(element("label", "Collections ", chooser));
  const columns = () =>
    [...collections.keys()].splice(chooser.selectedIndex * COLUMNS_AT_ONCE, COLUMNS_AT_ONCE);
  const hasSum = collections.length > 1;

  const header = () => [
    element("th", "kind"),
    element("th", "name"),
    hasSum && element("th.amount", "together"),
    columns().map((column) =>
      Object.assign(element("th.amount", shortened(collections[column], 30)), { title: collections[column] }),
    ),
  ];
  const cells = ({ kind, name, value, note, place, amounts }) => {
    const known = new Map(amounts);
    const isWhole = amounts.every(([, figures]) => figures);
    const together = isWhole ? [0, 1].map((part) => sum(amounts.map(([, figures]) => figures[part]))) : null;
    return [
      element("td.kind", kind),
      element(
        "td.detail",
        element("code", name, value !== null && `="${value}"`),
        note && element("small", " ", sentence(note)),
        source(place),
      ),
      hasSum && amountCell(together),
      columns().map((column) => amountCell(known.has(column) ? known.get(column) : [0, 0])),
    ];
  };
  const words = ({ name, value, note }) => [name, value, note];
  const table = new PagedTable(frame, { rows, total, header, cells, words });
  chooser.addEventListener("change", () => table.draw());
}

function columnChooser(collections) {
  const firsts = [...collections.keys()].filter((column) => column % COLUMNS_AT_ONCE === 0);
  const option = (first) => {
    const names = collections.slice(first, first + COLUMNS_AT_ONCE).map((name) => shortened(name, 20));
    return element("option", names.length > 1 ? `${names[0]} to ${names.at(-1)}` : names[0]);
  };
  return element("select", firsts.map(option));
}

/** A profile may not know the figures. */
function amountCell(figures) {
  if (!figures) return element("td.amount", element("small", "not known"));
  const [occurrences, documents] = figures;
  return element(
    "td.amount",
    figure(occurrences),
    occurrences > 0 && element("small", ` in ${figure(documents)}`),
  );
}
