//! `dtdsim diff` on the trees that `ted` sees.

use super::page::Page;
use super::{Args, outcome, unusual};
use crate::cli::Outcome;
use crate::cli::output::Format;
use crate::{Error, Reader, Result};

pub fn run(args: &Args, reader: &mut Reader) -> Result<Outcome> {
    let format = args.output.format();
    if args.summary || args.ignore_spacing || matches!(format, Format::Html | Format::Patch) {
        return Err(Error::usage(
            "--summary, --ignore-spacing and the formats html and patch are for whole XML documents; \
             they do not go with --structure, --attr, --text, --costs, --model or --ops",
        ));
    }
    let pricing = args.edit.pricing(reader)?;
    if pricing.model().is_some() && !args.script {
        return unusual::run(args, reader, &pricing);
    }
    let diff = pricing.diff_files(reader, &args.a, &args.b)?;
    if !args.structure || diff.are_equal() {
        diff.note_other_changes(reader, &args.a, &args.b);
    }
    let printed = if format == Format::Table {
        let page = Page { is_coloured: args.is_coloured() };
        args.output.write(|out| Ok(page.write(out, &diff)?))
    } else {
        args.output.print(&diff)
    };
    outcome(printed, diff.are_equal())
}
