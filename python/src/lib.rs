//! `dtdsim._native`. Each function converts its arguments, calls the public API and converts the result.
//!
//! The doc comments of what Python sees are its docstrings. `dtdsim/_native.pyi` has the types.

mod arguments;
mod collections;
mod costs;
mod distances;
mod errors;
mod model;
mod nested;
mod reading;
mod results;
mod sources;
mod teds;
mod tree;
mod work;

use std::ffi::OsString;
use std::io::{self, Write};

use pyo3::prelude::*;

/// Runs a command line, once in a process, and gives its exit status.
#[pyfunction]
fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
    let status = py.detach(|| dtdsim::cli::run(arguments));
    // Rust's runtime, which would do this, is not the one that ends the process.
    let _ = io::stdout().flush();
    status
}

/// The compiled part of dtdsim.
#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        collections::{audit, diff, explain, infer, matrix, stats},
        distances::{distance, distances},
        model::{Model, train},
        run_command,
        teds::teds,
        tree::{Tree, read_trees},
        work::set_threads,
    };

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "Python's name for it")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
