//! Which nodes of a document make up its tree, and how they are labelled.

mod sightings;
mod viewer;

use serde::{Deserialize, Serialize};

pub use sightings::Sightings;
pub use viewer::{NodeSink, Step, TextLeaf, Viewer};

use crate::image::Encoding;

/// The options that turn a document into trees. By default: its elements, by local name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::Args)]
#[command(next_help_heading = "View")]
#[serde(default, deny_unknown_fields)]
pub struct View {
    /// Make each outermost NAME element a tree of its own, and leave out the rest
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub root: Vec<String>,
    /// Drop NAME elements with all that they hold
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub ignore: Vec<String>,
    /// Drop NAME elements but keep their children
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub unwrap: Vec<String>,
    /// Add an attribute's value to the label, as in div[type=chapter]
    #[arg(long, value_name = "[ELEMENT@]NAME", value_delimiter = ',')]
    pub attr: Vec<String>,
    /// Make each run of non-blank text a leaf
    #[arg(long, value_name = "LABEL", num_args = 0..=1, require_equals = true, default_missing_value = "leaf")]
    pub text: Option<TextLabel>,
    /// Keep each element's namespace URI in its label
    #[arg(long)]
    pub namespaces: bool,
    /// How pictures become trees.
    #[command(flatten)]
    pub image: Encoding,
}

/// What a text leaf is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum TextLabel {
    /// `#text`
    Leaf,
    /// The text itself, with white space collapsed
    Content,
}

impl View {
    /// The same view with its names sorted and unrepeated, so that equal views compare equal.
    #[must_use]
    pub(crate) fn normalised(mut self) -> Self {
        for names in [&mut self.root, &mut self.ignore, &mut self.unwrap, &mut self.attr] {
            names.sort();
            names.dedup();
        }
        self.image.masks.sort_unstable();
        self.image.masks.dedup();
        self
    }

    /// The command-line options that ask for this view, such as `--ignore=note`.
    pub fn options(&self) -> Vec<String> {
        let lists =
            [("root", &self.root), ("ignore", &self.ignore), ("unwrap", &self.unwrap), ("attr", &self.attr)];
        let named = lists
            .into_iter()
            .flat_map(|(option, names)| names.iter().map(move |name| format!("--{option}={name}")));
        let text = self.text.map(|label| if label == TextLabel::Leaf { "--text" } else { "--text=content" });
        let flags = text.into_iter().chain(self.namespaces.then_some("--namespaces"));
        named.chain(flags.map(String::from)).chain(self.image.options()).collect()
    }
}
