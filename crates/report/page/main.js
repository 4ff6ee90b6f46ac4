// Starts whichever parts the page has.

if (one("#comparison")) new Comparison();
if (one("#audit")) startAudit(block("audit"));
if (one("#statistics")) startStatistics(block("statistics"));

for (const link of all("nav a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    goTo(one(link.hash));
  });
}

// Paper cannot be unfolded.
const folded = all("#overview details:not([open])");
forEachMedium((isOnPaper) => folded.forEach((details) => (details.open = isOnPaper)));
