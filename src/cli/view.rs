//! The options that say which tree a document or a picture becomes.

use super::choices::choices;
use crate::{Encoding, Form, Resolver, Result, TextLabel, View};

#[derive(clap::Args)]
#[command(next_help_heading = "View")]
pub struct ViewArgs {
    /// Make each outermost NAME element a tree of its own, and leave out the rest
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    root: Vec<String>,
    /// Drop NAME elements with all that they hold
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Drop NAME elements but keep their children
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    unwrap: Vec<String>,
    /// Add an attribute's value to the label, as in div[type=chapter]
    #[arg(long, value_name = "[ELEMENT@]NAME", value_delimiter = ',')]
    attr: Vec<String>,
    /// Make each run of non-blank text a leaf
    #[arg(long, value_name = "LABEL", value_parser = choices::<TextLabel>())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "leaf")]
    text: Option<TextLabel>,
    /// Keep each element's namespace URI in its label
    #[arg(long)]
    namespaces: bool,
    /// Call OLD elements NEW; or take such pairs from FILE, a table of two columns or a learned model
    #[arg(long, value_name = "OLD=NEW|FILE")]
    rename: Vec<String>,
    /// The tree that a PNG or IDX picture becomes [default: scan]
    #[arg(long, value_name = "FORM", value_parser = choices::<Form>(), ignore_case = true, hide = true)]
    image: Option<Form>,
    /// The 3x3 masks that the paper's forms keep [default: the 15 commonest in the first inputs]
    #[arg(long, value_name = "MASK", value_delimiter = ',', hide = true)]
    #[arg(value_parser = clap::value_parser!(u16).range(..i64::from(Encoding::MASKS)))]
    masks: Vec<u16>,
}

impl ViewArgs {
    pub fn view(&self, resolver: &Resolver) -> Result<View> {
        Ok(View {
            rename: crate::renamings(resolver, &self.rename)?,
            root: self.root.clone(),
            ignore: self.ignore.clone(),
            unwrap: self.unwrap.clone(),
            attr: self.attr.clone(),
            text: self.text,
            namespaces: self.namespaces,
            image: Encoding { form: self.image, masks: self.masks.clone() },
        })
    }
}

/// Shows an option for pictures in the long help of a command that reads them:
/// `#[command(mut_args(with_picture_options))]`.
pub fn with_picture_options(arg: clap::Arg) -> clap::Arg {
    let is_for_pictures = ["image", "masks"].contains(&arg.get_id().as_str());
    if is_for_pictures { arg.hide(false).hide_short_help(true) } else { arg }
}
