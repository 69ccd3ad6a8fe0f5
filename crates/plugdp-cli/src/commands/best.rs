//! The `best` subcommand.

use std::num::NonZeroUsize;

use clap::{ArgGroup, Args};
use plugdp::{Best, Board, Goal};

use crate::args::RenderArgs;
use crate::error::CliError;
use crate::output::Output;
use crate::solution_writer::SolutionWriter;

#[derive(Args)]
#[command(group = ArgGroup::new("goal").required(true).args(["min", "max"]))]
pub struct BestArgs {
    /// Minimise the weight
    #[arg(long)]
    min: bool,
    /// Maximise the weight
    #[arg(long)]
    max: bool,
    /// Print the K best solutions
    #[arg(long, value_name = "K", default_value = "1")]
    top: NonZeroUsize,
    #[command(flatten)]
    render: RenderArgs,
}

pub fn run_best(args: &BestArgs, output: &mut Output) -> Result<(), CliError> {
    let goal = if args.max { Goal::Max } else { Goal::Min };
    SolutionWriter::for_each_problem(&args.render, output, |problem, mut writer| {
        let best = problem
            .best_each(goal, args.top.get(), |solution, ties| writer.write_solution(solution, Some(ties)))?;
        if let Some(best) = best {
            print_summary(&best, problem.board(), writer.output);
        }
        writer.finish()
    })
}

fn print_summary(best: &Best, board: &Board, output: &mut Output) {
    if !output.is_json {
        let phrase = if best.ties == 1_u8.into() { "solution reaches" } else { "solutions reach" };
        output.print(&format!("{} {phrase} {}\n", best.ties, best.solutions[0].weight));
    }
    if board.graph().is_some_and(|graph| !graph.is_weighted()) {
        output.print_warning("the graph has no weights, so each solution weighs its size");
    }
    if let Some(cell) = best.better_alone {
        let name = match board.graph() {
            Some(graph) => format!("vertex `{}`", graph.name(cell)),
            None => format!("cell {cell}"),
        };
        output.print_warning(&format!("the {name} alone would do better; --min-size 0 allows that"));
    }
}
