//! The `reliability` subcommand.

use clap::Args;
use plugdp::{Family, Probability, ProblemSpec};

use crate::args::BoardArgs;
use crate::error::CliError;
use crate::input::{Batching, build_problem, for_each_board};
use crate::json::ReliabilityRecord;
use crate::output::{Output, format_cell};
use crate::value_parsers::parse_library_value;

#[derive(Args)]
pub struct ReliabilityArgs {
    /// The survival probability of every edge [default: the probability of each edge in the file]
    #[arg(long = "p", value_name = "P", value_parser = parse_library_value::<Probability>)]
    #[arg(allow_negative_numbers = true)]
    probability: Option<Probability>,
    /// The survival probability of every vertex that is not required [default: its probability in the file, or 1]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    vertex_p: Option<String>,
    /// A terminal: a cell or vertex that must stay connected to the other terminals (repeatable) [default: all]
    #[arg(long, value_name = "CELL")]
    require: Vec<String>,
    /// Also print for each edge the probability of connection when it survives, minus that when it fails
    #[arg(long)]
    importance: bool,
    #[command(flatten)]
    board: BoardArgs,
}

pub fn run_reliability(args: &ReliabilityArgs, output: &mut Output) -> Result<(), CliError> {
    if args.board.vertex_weights.is_some() && args.vertex_p.is_some() {
        return Err(CliError::invalid_input(
            "--vertex-p and --vertex-weights both give the probabilities of the vertices; remove one",
        ));
    }
    if args.probability.is_some() && args.board.weight.as_ref().is_some_and(|name| name != "none") {
        return Err(CliError::invalid_input("--p and --weight both give the probabilities; remove one"));
    }
    let batching = if args.importance { Batching::Labelled } else { Batching::Plain };
    for_each_board(&args.board, Family::Connected, batching, output, |board, output| {
        let spec = ProblemSpec {
            require: args.require.clone(),
            vertex_p: args.vertex_p.clone(),
            ..ProblemSpec::default()
        };
        let problem = build_problem(Family::Connected, board, spec, output)?;
        let importance = args.importance.then(|| problem.importance(args.probability)).transpose()?;
        let reliability = match &importance {
            Some(importance) => importance.reliability,
            None => problem.reliability(args.probability)?,
        };
        if output.is_json {
            output.print_json(&ReliabilityRecord::new(&reliability, importance.as_ref(), problem.board()));
        } else {
            output
                .print(&format!("connected {}\ncut {}\n", reliability.connected_wide, reliability.cut_wide));
            for (edge, importance) in importance.iter().flat_map(|importance| &importance.edges) {
                let [a, b] = edge.map(|cell| format_cell(cell, problem.board()));
                output.print(&format!("{a}:{b} {importance}\n"));
            }
        }
        if reliability.connected_wide.is_zero()
            && let Some(reason) = problem.reliability_obstacle(args.probability)?
        {
            output.print_warning(&reason);
        }
        Ok(())
    })
}
