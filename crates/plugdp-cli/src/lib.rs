//! The `plugdp` command: it parses arguments, calls the library and prints the results.
//!
//! It is a library only so that the Python package can install the same command.

mod args;
mod cluster;
mod commands;
mod error;
mod input;
mod interrupt;
mod json;
mod judge;
#[cfg(feature = "mpi")]
mod mpi;
mod output;
mod output_file;
mod progress;
mod puzzle;
mod slurm;
mod solution_writer;
mod terminal;
mod value_parsers;

use std::ffi::OsString;

use clap::Parser;

use commands::Cli;
use error::CliError;
use output::Output;
pub use slurm::query_slurm_memory_limit;
pub use value_parsers::parse_memory;

/// Runs the command on `arguments`, the first of which is the program name, and returns the exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = parse_arguments(&Vec::from_iter(arguments));
    match run_command(cli) {
        Ok(()) => 0,
        Err(error) => {
            terminal::print_to_stderr(&error.message);
            error.status.to_code()
        }
    }
}

/// Exits the process after a usage error, `--help` or `--version`.
fn parse_arguments(arguments: &[OsString]) -> Cli {
    Cli::try_parse_from(arguments).unwrap_or_else(|error| {
        // clap quotes arguments verbatim between its own style codes, so the message comes from an escaped copy.
        // That parser also hides from the help the options that a subcommand rejects.
        let escape = |argument: &OsString| terminal::escape_control_characters(&argument.to_string_lossy());
        Cli::build_command().try_get_matches_from(arguments.iter().map(escape)).err().unwrap_or(error).exit()
    })
}

fn run_command(cli: Cli) -> Result<(), CliError> {
    cli.check_global_options()?;
    let mut output = Output::new(&cli.global);
    interrupt::install_signal_handlers(cli.global.quiet);
    let result = cluster::run_subcommand(&cli.subcommand, &mut output);
    result.and(output.finish())
}
