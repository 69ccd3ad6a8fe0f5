//! The `count` subcommand.

use std::fmt::Display;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use plugdp::{Checkpoint, Combined, CountQuery, ErrorKind, Problem, Share};

use crate::args::CountQueryArgs;
use crate::error::{CliError, ExitStatus};
use crate::input::{Batching, for_each_problem};
use crate::interrupt;
use crate::json::CountRecord;
use crate::output::Output;
use crate::value_parsers::{parse_library_value, parse_seconds};

#[derive(Args)]
pub struct CountArgs {
    #[command(flatten)]
    pub query: CountQueryArgs,
    /// Count once the solutions that a rotation or reflection of the board maps to one another
    #[arg(long, conflicts_with_all = ["checkpoint", "part"])]
    up_to_symmetry: bool,
    /// Save progress to this file periodically and on Ctrl-C; the same command resumes from it
    #[arg(long, value_name = "FILE", help_heading = "Long runs")]
    checkpoint: Option<PathBuf>,
    /// The interval between saves [default: 600, or more if saving is slow]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    #[arg(requires = "checkpoint", help_heading = "Long runs")]
    checkpoint_every: Option<Duration>,
    /// Compute part I of N of the residues, and print a result for `plugdp combine`
    #[arg(long, value_name = "I/N", value_parser = parse_library_value::<Share>)]
    #[arg(conflicts_with = "modulus", help_heading = "Long runs")]
    part: Option<Share>,
    /// The width of each residue; 32 halves the memory and doubles the number of residues [default: 63]
    #[arg(long, value_name = "BITS", requires = "part", help_heading = "Long runs")]
    residue_bits: Option<u32>,
}

pub fn run_count(args: &CountArgs, output: &mut Output) -> Result<(), CliError> {
    let batching = if args.checkpoint.is_some() {
        Batching::RejectedBy("--checkpoint")
    } else if args.part.is_some() {
        Batching::RejectedBy("--part")
    } else if args.query.by_size || !args.query.by.is_empty() {
        Batching::Labelled
    } else {
        Batching::Plain
    };
    output.settings.device = args.query.open_device()?;
    for_each_problem(&args.query.problem, batching, output, |problem, output| {
        let Some(path) = &args.checkpoint else { return Ok(count_problem(args, &problem, output)?) };
        let mut checkpoint = Checkpoint::new(path);
        checkpoint.every = args.checkpoint_every;
        let mut settings = output.settings.clone();
        settings.checkpoint = Some(checkpoint);
        // Interrupts are deferred only now: while the input is being read, there is nothing to save.
        settings.cancel = Some(interrupt::defer_interrupt());
        match count_problem(args, &problem.settings(settings), output) {
            Err(error) if error.kind() == ErrorKind::Cancelled && path.exists() => Err(CliError {
                status: ExitStatus::Interrupted,
                message: format!("interrupted; the same command resumes from {}", path.display()),
            }),
            result => Ok(result?),
        }
    })
}

fn count_problem(args: &CountArgs, problem: &Problem, output: &mut Output) -> plugdp::Result<()> {
    let CountQueryArgs { by_size, by: ref statistics, modulus, .. } = args.query;
    if let Some(part) = args.part {
        let residue_bits = args.residue_bits.unwrap_or(part.residue_bits);
        // A part displays as JSON, with or without `--json`.
        let part = problem.count_part_by(statistics, Share { by_size, residue_bits, ..part })?;
        output.print(&format!("{part}\n"));
        return Ok(());
    }
    let query = CountQuery { by_size, statistics: statistics.clone(), modulus };
    let counts = if args.up_to_symmetry {
        let orbits = problem.up_to_symmetry()?;
        if orbits.symmetry_count() == 1 {
            output.print_warning("no rotation or reflection maps this problem to itself");
        }
        orbits.run_count(&query)?
    } else {
        problem.run_count(&query)?
    };
    print_counts(&counts, output);
    let is_zero = match counts {
        Combined::Count(count) => count.is_zero(),
        Combined::BySize(counts) => counts.is_empty(),
        Combined::By { counts, .. } => counts.is_empty(),
    };
    if is_zero && let Some(reason) = problem.obstacle()? {
        output.print_warning(&format!("no solution: {reason}"));
    }
    Ok(())
}

pub fn print_counts(counts: &Combined<impl Display>, output: &mut Output) {
    if output.is_json {
        output.print_json(&CountRecord::new(counts));
    } else {
        output.print(&format_counts("", counts));
    }
}

/// A line for each of `counts`: `prefix`, the values of its statistics, and the count.
pub fn format_counts(prefix: &str, counts: &Combined<impl Display>) -> String {
    match counts {
        Combined::Count(count) => format!("{prefix}{count}\n"),
        Combined::BySize(counts) => {
            String::from_iter(counts.iter().map(|(size, count)| format!("{prefix}{size} {count}\n")))
        }
        Combined::By { counts, .. } => String::from_iter(counts.iter().map(|(values, count)| {
            format!("{prefix}{}{count}\n", String::from_iter(values.iter().map(|value| format!("{value} "))))
        })),
    }
}
