//! The `combine` subcommand.

use std::path::PathBuf;

use clap::Args;
use plugdp::Part;

use super::count::print_counts;
use crate::error::CliError;
use crate::input::parse_file;
use crate::output::Output;

/// Larger than the parts of any count.
const MAX_FILE_BYTES: usize = 256 << 20;

#[derive(Args)]
pub struct CombineArgs {
    /// The files that contain the parts, one per line, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run_combine(args: &CombineArgs, output: &mut Output) -> Result<(), CliError> {
    let mut parts = Vec::new();
    for path in &args.files {
        parts.extend(parse_file(path, MAX_FILE_BYTES, "give the output of `count --part`", Part::read_all)?);
    }
    print_counts(&plugdp::combine_weighted(&parts)?, output);
    Ok(())
}
