// The audit's two tables, as src/page/audit.rs writes them.

const collectionMark = (name) => element("small", " · ", element("bdi", shortened(name, 60)));

function startAudit({ causes, findings }) {
  const head = (...amounts) => [
    element("th", "finding"),
    element("th", "detail"),
    amounts.map((name) => element("th.amount", name)),
  ];
  const described = ({ kind, rule, detail, varies, collection, place }) => [
    element("td.kind", element(`span.badge.${kind}`, kind), element("small", rule)),
    element(
      "td.detail",
      element(
        "p",
        sentence(detail),
        varies && " (and others like it)",
        collection && collectionMark(collection),
      ),
      source(place),
    ),
  ];
  const words = ({ rule, detail, collection, place }) => [rule, detail, collection, placeName(place)];
  const amount = (number) => element("td.amount", number !== null && figure(number));

  const byCause = new PagedTable(one("#causes"), {
    ...causes,
    words,
    header: () => head("documents", "times"),
    cells: (cause) => [described(cause), amount(cause.documents), amount(cause.occurrences)],
  });
  const each = new PagedTable(one("#findings"), {
    ...findings,
    words,
    header: () => head("score"),
    cells: (finding) => [described(finding), amount(finding.score)],
  });
  for (const badge of all("#verdict button")) {
    badge.addEventListener("click", () => {
      [byCause, each].forEach((table) => table.showKind(badge.value));
      goTo(one("#audit"));
    });
  }
}
