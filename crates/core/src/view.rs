//! Which nodes of a document make up its tree, and how they are labelled.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

/// The options that turn a document into trees. By default: its elements, by local name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct View {
    /// Each outermost element of these names is a tree of its own, and the rest is left out.
    pub root: Vec<String>,
    /// The elements to drop with all that they hold.
    pub ignore: Vec<String>,
    /// The elements to drop while their children stay.
    pub unwrap: Vec<String>,
    /// The attributes, as `NAME` or `ELEMENT@NAME`, whose values join the label: `div[type=chapter]`.
    pub attr: Vec<String>,
    /// What to call the leaf that each run of non-blank text becomes. Without this, text is left out.
    pub text: Option<TextLabel>,
    /// Whether labels keep their element's namespace URI.
    pub namespaces: bool,
    /// The new name of each element that is to have one, by its name in the document.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub rename: BTreeMap<String, String>,
    /// How pictures become trees.
    pub image: Encoding,
}

/// What a text leaf is called.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    VariantArray,
    EnumString,
    EnumMessage,
    IntoStaticStr,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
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
    pub fn normalised(mut self) -> Self {
        for names in [&mut self.root, &mut self.ignore, &mut self.unwrap, &mut self.attr] {
            names.sort();
            names.dedup();
        }
        self.image.masks.sort_unstable();
        self.image.masks.dedup();
        self
    }

    /// The view that [`View::options`] spelt. A value may also follow its option as the next word.
    pub fn from_options<'o>(options: impl IntoIterator<Item = &'o str>) -> Option<Self> {
        let (mut view, mut words) = (Self::default(), options.into_iter());
        while let Some(word) = words.next() {
            let word = word.strip_prefix("--")?;
            let (option, joined) = word.split_once('=').map_or((word, None), |(key, rest)| (key, Some(rest)));
            let mut list = || Some(joined.or_else(|| words.next())?.split(','));
            match option {
                "root" => view.root.extend(list()?.map(String::from)),
                "ignore" => view.ignore.extend(list()?.map(String::from)),
                "unwrap" => view.unwrap.extend(list()?.map(String::from)),
                "attr" => view.attr.extend(list()?.map(String::from)),
                "rename" => {
                    let (old, new) = joined.or_else(|| words.next())?.rsplit_once('=')?;
                    view.rename.insert(old.into(), new.into());
                }
                "text" => view.text = Some(joined.unwrap_or("leaf").parse().ok()?),
                "namespaces" if joined.is_none() => view.namespaces = true,
                "image" => view.image.form = Some(joined.or_else(|| words.next())?.parse().ok()?),
                "masks" => {
                    for mask in list()? {
                        view.image.masks.push(mask.parse().ok().filter(|&mask| mask < Encoding::MASKS)?);
                    }
                }
                _ => return None,
            }
        }
        Some(view.normalised())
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
        let renamed = self.rename.iter().map(|(old, new)| format!("--rename={old}={new}"));
        named.chain(renamed).chain(flags.map(String::from)).chain(self.image.options()).collect()
    }
}

/// The tree that a picture becomes.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    VariantArray,
    EnumString,
    EnumMessage,
    IntoStaticStr,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// Rows and columns, each with the edges that it crosses
    #[default]
    Scan,
    /// The paper's string: points of high contrast, strongest first
    String,
    /// The paper's tree: those points in a quadtree, children by contrast
    Quadtree,
    /// The same quadtree, with children in reading order
    Quadrants,
}

/// The options that turn pictures into trees.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Encoding {
    /// The tree that a PNG or IDX picture becomes. The default is [`Form::Scan`].
    pub form: Option<Form>,
    /// The 3x3 masks that the paper's forms keep. The default is the 15 commonest in the first inputs.
    pub masks: Vec<u16>,
}

impl Encoding {
    /// How many 3x3 masks there are.
    pub const MASKS: u16 = 1 << 9;

    /// The command-line options that ask for this encoding.
    pub fn options(&self) -> impl Iterator<Item = String> {
        let form = self.form.map(|form| format!("--image={form:?}").to_lowercase());
        let masks = Vec::from_iter(self.masks.iter().map(u16::to_string)).join(",");
        form.into_iter().chain((!masks.is_empty()).then(|| format!("--masks={masks}")))
    }

    /// Whether the masks are still to be chosen from pictures.
    pub fn lacks_masks(&self) -> bool {
        self.form.unwrap_or_default() != Form::Scan && self.masks.is_empty()
    }
}
