//! The `heat` subcommand.

use crate::args::RenderArgs;
use crate::error::CliError;
use crate::output::Output;
use crate::solution_writer::SolutionWriter;

pub fn run_heat(args: &RenderArgs, output: &mut Output) -> Result<(), CliError> {
    SolutionWriter::for_each_problem(args, output, |problem, writer| match problem.heat()? {
        Some(heat) => writer.write_heat(&heat),
        None => writer.finish(),
    })
}
