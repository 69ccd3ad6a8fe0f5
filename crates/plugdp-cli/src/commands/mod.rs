//! The subcommands. Each file has the arguments and the implementation of one, or of a small group.

mod applicability;
mod best;
mod combine;
mod count;
mod enumerate;
mod heat;
mod inspect;
mod judge;
mod puzzle;
mod reliability;
mod series;

use clap::{Command, CommandFactory, Parser};
use clap_complete::Shell;

use crate::args::{CountQueryArgs, GlobalArgs, ProblemArgs, RenderArgs};
use crate::error::CliError;
use crate::output::Output;
use applicability::{check_global_options, hide_rejected_options};

const EXAMPLES: &str = "\
Examples:
  plugdp count cycle 12x12 --cover                 Hamiltonian cycles
  plugdp count path 10x10 --start top-left --end bottom-right
  plugdp count loops garden.txt --cover --lattice hex
  plugdp count cycle 6x6 --cover --lattice knight  closed knight's tours
  plugdp count tiling 8x8 --tiles tromino,2x2
  plugdp count links puzzle.txt --cover            Numberlink solutions
  plugdp count independent 8x8 --lattice king --by-size
  plugdp count cycle 6x1000000000 --cover --mod 1000000007
  plugdp plan cycle 24x24 --cover                  estimated memory and time
  plugdp series tiling 4xn --recurrence
  plugdp count path roads.edges --start Oslo --end Rome --max-size 12
  plugdp best path scores.csv --max --top 5
  plugdp sample cycle 12x12 --cover --svg tour.svg
  plugdp judge ural1519 --against ./a.out          test a contest solution

A map has a line for each row: `.` open, `#` blocked, `o` required, `S` start, `E` end.
For links, every other symbol is a terminal, and appears twice.
Exit status: 0 success, 1 no solution to print or a failed judge test, 2 invalid input, 3 too large, \
4 a failed consistency check, 130 interrupted.";

/// Counts, optimises and samples paths, loops, tilings, trees and independent sets on boards and sparse graphs,
/// exactly, by plug DP.
#[derive(Parser)]
#[command(name = "plugdp", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub subcommand: Subcommand,
    #[command(flatten)]
    pub global: GlobalArgs,
}

#[derive(clap::Subcommand)]
pub enum Subcommand {
    /// Print the number of solutions
    #[command(after_help = EXAMPLES)]
    Count(count::CountArgs),
    /// Estimate the frontier width, states, memory and time of a count, without running it
    #[command(
        after_help = "Example:\n  plugdp plan path 24x24 --start top-left --end bottom-right --memory 500G"
    )]
    Plan(CountQueryArgs),
    /// Print the exact count from the results of `count --part`
    #[command(
        after_help = "Example:\n  seq 4 | xargs -P 4 -I{} plugdp count cycle 16x16 --part {}/4 | plugdp combine -"
    )]
    Combine(combine::CombineArgs),
    /// Find the solutions of minimum or maximum weight; without weights, of minimum or maximum size
    #[command(
        after_help = "Example:\n  plugdp best path scores.csv --max --top 5 --start top-left --end bottom-right"
    )]
    Best(best::BestArgs),
    /// Sample solutions uniformly at random, or in proportion to their multiplicative weights
    #[command(
        after_help = "Example:\n  plugdp sample tiling garden.txt --tiles tromino -n 3 --seed 1 --svg out.svg"
    )]
    Sample(enumerate::SampleArgs),
    /// Enumerate the solutions
    #[command(
        after_help = "Example, to test whether a solution is unique:\n  plugdp list links puzzle.txt --cover --limit 2"
    )]
    List(enumerate::ListArgs),
    /// Print the percentage of solutions that use each cell and edge
    #[command(
        after_help = "Example:\n  plugdp heat path 8x8 --start top-left --end bottom-right --svg heat.svg"
    )]
    Heat(RenderArgs),
    /// Print the counts for n = 1, 2, 3, ... on a board such as 6xn or nxn, or their recurrence
    #[command(mut_arg("input", |input| input.help("A size in cells, with n for each side that grows")))]
    #[command(
        after_help = "Examples:\n  plugdp series cycle 6xn --cover --terms 100\n  plugdp series tiling 4xn --recurrence"
    )]
    Series(series::SeriesArgs),
    /// Print the probabilities that a network stays connected, and that it is cut, when its edges fail independently
    #[command(
        after_help = "Examples:\n  plugdp reliability 8x8 --p 0.99\n  plugdp reliability links.csv --require Oslo --require Rome"
    )]
    Reliability(reliability::ReliabilityArgs),
    /// Print the vertices in sweep order
    Order(ProblemArgs),
    /// Print the sweep of a small board cell by cell: the frontier, and each state with its count
    #[command(mut_arg("input", |input| input.help("A size in cells (RxC), a file with a map, or - for standard input")))]
    #[command(after_help = "Example:\n  plugdp trace cycle 4x4 --cover")]
    Trace(ProblemArgs),
    /// Solve a pencil puzzle, and show whether its solution is unique
    #[command(after_help = "Examples:\n  plugdp puzzle slitherlink clues.txt --svg solution.svg\n  \
                      plugdp puzzle numberlink 'https://puzz.link/p?numlin/5/5/2i2h13j1j3l' --count")]
    Puzzle(puzzle::PuzzleArgs),
    /// Solve a classic contest problem, generate inputs for it, or test your own solution
    #[command(after_help = "Examples:\n  plugdp judge --list\n  plugdp judge ural1519 < input.txt\n  \
                      plugdp judge ural1519 --generate 7 --max\n  plugdp judge ural1519 --against ./a.out")]
    Judge(judge::JudgeArgs),
    /// Print a shell completion script for the subcommands and options
    #[command(after_help = "Example, for ~/.bashrc:\n  source <(plugdp completions bash)")]
    Completions {
        #[arg(ignore_case = true)]
        shell: Shell,
    },
}

impl Cli {
    /// The parser, whose help lists only the options that each subcommand takes.
    pub fn build_command() -> Command {
        hide_rejected_options(Self::command())
    }

    /// Rejects a global option that would have no effect on the subcommand.
    pub fn check_global_options(&self) -> Result<(), CliError> {
        use Subcommand::*;
        let mode = match &self.subcommand {
            Series(args) if args.recurrence => "series --recurrence",
            Count(_) | Plan(_) | Best(_) | Sample(_) | List(_) | Heat(_) | Series(_) | Reliability(_)
            | Puzzle(_) => {
                return Ok(());
            }
            Combine(_) => "combine",
            Order(_) => "order",
            Trace(_) => "trace",
            Judge(args) if args.list => "judge --list",
            Judge(args) if args.generate.is_some() => "judge --generate",
            Judge(args) if args.against.is_some() => "judge --against",
            Judge(_) => "judge ID",
            Completions { .. } => "completions",
        };
        check_global_options(mode, &self.global)
    }
}

impl Subcommand {
    pub fn run(&self, output: &mut Output) -> Result<(), CliError> {
        match self {
            Self::Count(args) => count::run_count(args, output),
            Self::Plan(args) => inspect::run_plan(args, output),
            Self::Combine(args) => combine::run_combine(args, output),
            Self::Best(args) => best::run_best(args, output),
            Self::Sample(args) => enumerate::run_sample(args, output),
            Self::List(args) => enumerate::run_list(args, output),
            Self::Heat(args) => heat::run_heat(args, output),
            Self::Series(args) => series::run_series(args, output),
            Self::Reliability(args) => reliability::run_reliability(args, output),
            Self::Order(args) => inspect::run_order(args, output),
            Self::Trace(args) => inspect::run_trace(args, output),
            Self::Puzzle(args) => puzzle::run_puzzle(args, output),
            Self::Judge(args) => judge::run_judge(args, output),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Cli::build_command(), "plugdp", &mut script);
                output.print(&String::from_utf8_lossy(&script));
                Ok(())
            }
        }
    }
}
