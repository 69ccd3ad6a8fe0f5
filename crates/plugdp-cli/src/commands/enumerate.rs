//! The `sample` and `list` subcommands.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use clap::Args;

use crate::args::RenderArgs;
use crate::error::CliError;
use crate::output::Output;
use crate::solution_writer::SolutionWriter;

#[derive(Args)]
pub struct SampleArgs {
    /// The number of samples
    #[arg(short = 'n', value_name = "N", default_value = "1")]
    sample_count: NonZeroUsize,
    /// The same seed gives the same samples [default: a random seed, which is reported]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    render: RenderArgs,
}

#[derive(Args)]
pub struct ListArgs {
    /// The maximum number of solutions to print
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    #[command(flatten)]
    render: RenderArgs,
}

pub fn run_sample(args: &SampleArgs, output: &mut Output) -> Result<(), CliError> {
    let mut seed = args.seed;
    SolutionWriter::for_each_problem(&args.render, output, |problem, mut writer| {
        let seed = *seed.get_or_insert_with(|| {
            // `RandomState` is seeded by the operating system. Nine digits are easy to copy.
            let seed = RandomState::new().hash_one(()) % 1_000_000_000;
            writer.output.print_warning(&format!("to repeat this sample, add --seed {seed}"));
            seed
        });
        problem
            .sample_each(args.sample_count.get(), seed, |solution| writer.write_solution(solution, None))?;
        writer.finish()
    })
}

pub fn run_list(args: &ListArgs, output: &mut Output) -> Result<(), CliError> {
    let limit = args.limit.map_or(usize::MAX, usize::from);
    SolutionWriter::for_each_problem(&args.render, output, |problem, mut writer| {
        let mut is_truncated = false;
        problem.list_each(|solution| {
            is_truncated = writer.write_solution(solution, None).is_break() || writer.solution_count == limit;
            if is_truncated { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        writer.output.flush();
        if !is_truncated && writer.solution_count == 1 && writer.output.check_writable().is_continue() {
            writer.output.print_warning("this solution is the only one");
        }
        writer.finish()
    })
}
