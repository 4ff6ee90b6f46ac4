//! Serving git as an external diff driver.

use clap::ColorChoice;

use super::Args;
use crate::cli::output::Format;
use crate::{Error, Result};

/// If the arguments are git's, puts what they mean into `args`, and says so. They are
/// `PATH OLD-FILE OLD-ID OLD-MODE NEW-FILE NEW-ID NEW-MODE`, and for a renamed file `NEW-PATH MESSAGE` too.
pub fn take_arguments(args: &mut Args) -> Result<bool> {
    let rest = std::mem::take(&mut args.from_git);
    let is_mode = |mode: &std::path::Path| {
        mode.to_str().is_some_and(|mode| mode == "." || mode.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let (new_file, path) = match &rest[..] {
        [] => return Ok(false),
        [_, mode, new_file, _, _] if is_mode(mode) => (new_file, &args.a),
        [_, mode, new_file, _, _, new_path, _] if is_mode(mode) => (new_file, new_path),
        _ => return Err(Error::usage(format!("diff takes two inputs, and there are {}", rest.len() + 2))),
    };
    args.copies_of = Some(path.clone());
    args.a = std::mem::replace(&mut args.b, new_file.clone());
    args.output.format.get_or_insert(Format::Table);
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if args.colour == ColorChoice::Auto && is_set("GIT_PAGER_IN_USE") && !is_set("NO_COLOR") {
        args.colour = ColorChoice::Always;
    }
    Ok(true)
}
