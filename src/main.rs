//! The `dtdsim` command.

fn main() -> std::process::ExitCode {
    dtdsim::cli::main()
}
