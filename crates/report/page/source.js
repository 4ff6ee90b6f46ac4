// Places in files, and their lines. A place is [file, line, focus], as src/page/sources.rs writes it.

const CONTEXT = 2;

function placeName([file, line]) {
  return block("files")[file] + (line ? `:${line}` : "");
}

/** The lines around a place, or null if the page does not hold them. */
function excerpt([file, line, focus]) {
  const quotes = focus === undefined ? null : block(`source-${file}`);
  if (quotes?.lines[line] === undefined) return null;
  const row = (number, text) =>
    element("span.line", element("span.number", `${number}`), element("span", text));

  if (line in quotes.clips) {
    const clip = quotes.clips[line][focus];
    return clip ? element("pre", row(line, [clip[0], element("mark", clip[1])])) : null;
  }
  const around = Array.from({ length: 2 * CONTEXT + 1 }, (_, offset) => line - CONTEXT + offset);
  const numbers = around.filter((number) => quotes.lines[number]);
  const indent = Math.min(...numbers.map((number) => quotes.lines[number].search(/[^ ]/)));
  const quoted = (number) => {
    const text = quotes.lines[number].slice(indent);
    return row(number, number === line ? element("mark", text) : text);
  };
  return element("pre", numbers.map(quoted));
}

/** A place with its lines, which are folded away unless `isOpen`. A profile has no places. */
function source(place, isOpen = false) {
  if (!place) return null;
  const lines = excerpt(place);
  if (!lines) return element("div.place", placeName(place));
  return Object.assign(element("details.place", element("summary", placeName(place)), lines), {
    open: isOpen,
  });
}
