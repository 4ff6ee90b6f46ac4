//! Dendrograms, heat maps and the HTML page.
