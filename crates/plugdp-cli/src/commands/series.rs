//! The `series` subcommand.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use clap::Args;
use plugdp::{Combined, Decimal, Recurrence, Statistic};

use super::count::format_counts;
use crate::args::ProblemArgs;
use crate::error::CliError;
use crate::input::{Batching, for_each_problem};
use crate::json::{CountRecord, RecurrenceRecord, TermRecord};
use crate::output::Output;
use crate::value_parsers::enum_value_parser;

#[derive(Args)]
pub struct SeriesArgs {
    /// Print a line of `n count` for each n up to N, as in an OEIS b-file
    #[arg(long, value_name = "N", default_value = "10")]
    terms: NonZeroUsize,
    /// Count modulo M, any integer from 1 to 2^63
    #[arg(long = "mod", value_name = "M")]
    modulus: Option<u64>,
    /// Print a line of `n value... count` for each combination of these statistics that occurs
    #[arg(long, value_name = "STATISTIC,...", value_delimiter = ',')]
    #[arg(value_parser = enum_value_parser(&Statistic::NAMES), ignore_case = true)]
    by: Vec<Statistic>,
    /// Print the proven minimal linear recurrence over the integers, and the generating function
    #[arg(long, conflicts_with_all = ["terms", "modulus", "by"])]
    pub recurrence: bool,
    #[command(flatten)]
    problem: ProblemArgs,
}

pub fn run_series(args: &SeriesArgs, output: &mut Output) -> Result<(), CliError> {
    for_each_problem(&args.problem, Batching::Labelled, output, |problem, output| {
        if args.recurrence {
            print_recurrence(&problem.recurrence()?, output);
            return Ok(());
        }
        let print = &mut |n, counts| print_term(n, &counts, output);
        Ok(problem.run_series(&args.by, args.terms.get(), args.modulus, print)?)
    })
}

fn print_term(n: usize, counts: &Combined<Decimal>, output: &mut Output) -> ControlFlow<()> {
    if output.is_json {
        output.print_json(&TermRecord { n, counts: CountRecord::new(counts) });
    } else {
        output.print(&format_counts(&format!("{n} "), counts));
    }
    // The next term may take much longer than this one.
    output.flush();
    output.check_writable()
}

fn print_recurrence(recurrence: &Recurrence, output: &mut Output) {
    if output.is_json {
        output.print_json(&RecurrenceRecord::new(recurrence));
    } else {
        output.print(&format!(
            "order {}, from n = {}\n{recurrence}\nG(x) = {}\n",
            recurrence.coefficients.len(),
            recurrence.valid_from,
            recurrence.generating_function()
        ));
    }
}
