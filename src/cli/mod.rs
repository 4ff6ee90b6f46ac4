//! The command line: one file a command, each of which parses, calls the library and prints.

mod audit;
mod choices;
mod classify;
mod completions;
mod destination;
mod diff;
mod explain;
mod find;
mod fit;
mod grid;
mod grouping;
mod infer;
mod man;
mod matrix;
mod output;
mod patch;
mod progress;
mod reading;
mod report;
mod schema;
mod stats;
mod strays;
mod table;
mod ted;
mod train_ed;
mod tree;
mod view;
mod without;

use std::ffi::OsString;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, FromArgMatches, Parser};
use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::table::printable;
use dtdsim_core::{Error, ErrorKind, Result};

/// Compare the structure of XML collections, and measure how far apart documents are
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  dtdsim matrix corpora/*                        how alike are these collections? (1: the same)
  dtdsim explain corpora/essays corpora/letters  which markup makes them differ?
  dtdsim ted corpora/essays                      how far apart are these documents? (0: equal)

Exit status: 0 done; 1 a file was unreadable, or audit or diff found something; 2 no result."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Use this many threads [default: one for each core]
    #[arg(short = 'j', long, value_name = "THREADS", global = true, help_heading = "General")]
    jobs: Option<NonZeroUsize>,
    /// Exit with 0 even if some files were unreadable
    #[arg(long, global = true, help_heading = "General")]
    skip_broken: bool,
    /// Print no notes and no progress bar
    #[arg(short, long, global = true, help_heading = "General")]
    quiet: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    Matrix(matrix::Args),
    Explain(explain::Args),
    Stats(stats::Args),
    Audit(audit::Args),
    Find(find::Args),
    Infer(infer::Args),
    Classify(classify::Args),
    Fit(fit::Args),
    Schema(schema::Args),
    Ted(ted::Args),
    Diff(diff::Args),
    Patch(patch::Args),
    TrainEd(train_ed::Args),
    Tree(tree::Args),
    Completions(completions::Args),
    Man(man::Args),
}

/// How a command that gave its result ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// Exit status 0, unless a file was unreadable.
    Done,
    /// Exit status 1: a difference, or an invalid file.
    Found,
    /// Exit status 0, even if a file was unreadable.
    Passed,
}

impl Cli {
    fn run(self, diagnostics: &Arc<Diagnostics>) -> Result<Outcome> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs.map_or(0, NonZeroUsize::get))
            .use_current_thread()
            .build_global()
            .map_err(|error| Error::usage(format!("cannot start the threads: {error}")))?;
        match self.command {
            Command::Matrix(args) => args.run(diagnostics),
            Command::Explain(args) => args.run(diagnostics),
            Command::Stats(args) => args.run(diagnostics),
            Command::Audit(args) => args.run(diagnostics),
            Command::Find(args) => args.run(diagnostics),
            Command::Infer(args) => args.run(diagnostics),
            Command::Classify(args) => args.run(diagnostics, self.quiet),
            Command::Fit(args) => args.run(diagnostics),
            Command::Schema(args) => args.run(diagnostics),
            Command::Ted(args) => args.run(diagnostics),
            Command::Diff(args) => args.run(diagnostics, self.skip_broken),
            Command::Patch(args) => args.run(diagnostics),
            Command::TrainEd(args) => args.run(diagnostics, self.quiet),
            Command::Tree(args) => args.run(diagnostics),
            Command::Completions(args) => args.run(),
            Command::Man(args) => args.run(),
        }
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    // A Windows shell leaves wildcards to the program.
    run(wild::args_os()).into()
}

/// Runs the command that `arguments` name, of which the first is the program's own name. Gives the exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let mut command = Cli::command();
    let given = command.try_get_matches_from_mut(arguments).unwrap_or_else(|error| error.exit());
    let cli = Cli::from_arg_matches(&given).unwrap_or_else(|error| error.exit());
    let subcommand =
        given.subcommand().and_then(|(name, given)| Some((command.find_subcommand(name)?, given)));
    let checked = subcommand.map_or(Ok(()), |(subcommand, given)| output::check_extension(subcommand, given));
    let (quiet, skip_broken) = (cli.quiet, cli.skip_broken);
    let diagnostics = Arc::new(progress::diagnostics(quiet));
    let outcome = checked.and_then(|()| cli.run(&diagnostics));

    let broken = diagnostics.take_broken();
    broken.iter().for_each(|error| say(&error.to_string()));
    if !quiet {
        diagnostics.take_notes().iter().for_each(|note| say(&format!("note: {note}")));
    }
    match outcome {
        Ok(Outcome::Done) if broken.is_empty() || skip_broken => 0,
        Ok(Outcome::Passed) => 0,
        Ok(_) => 1,
        Err(error) if error.kind() == ErrorKind::Io(io::ErrorKind::BrokenPipe) => 0,
        Err(error) => {
            say(&format!("error: {error}"));
            2
        }
    }
}

/// Writes a line to standard error, where a failure has nowhere left to be reported.
fn say(line: &str) {
    let _ = io::stderr().write_all(format!("{}\n", printable(line)).as_bytes());
}
