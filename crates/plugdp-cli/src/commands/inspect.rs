//! The subcommands that describe a sweep: `plan`, `order` and `trace`.

use crate::args::{CountQueryArgs, ProblemArgs};
use crate::error::CliError;
use crate::input::{Batching, for_each_problem};
use crate::json::{ForecastRecord, OrderRecord, TraceStepRecord};
use crate::output::{Output, format_cell};

pub fn run_plan(args: &CountQueryArgs, output: &mut Output) -> Result<(), CliError> {
    output.settings.device = args.open_device()?;
    for_each_problem(&args.problem, Batching::Labelled, output, |problem, output| {
        let forecast = if args.by.is_empty() {
            problem.plan(args.modulus, args.by_size)?
        } else {
            problem.plan_by(&args.by, args.modulus)?
        };
        if output.is_json {
            output.print_json(&ForecastRecord::new(&forecast));
        } else {
            output.print(&forecast.to_string());
        }
        Ok(())
    })
}

pub fn run_order(args: &ProblemArgs, output: &mut Output) -> Result<(), CliError> {
    for_each_problem(args, Batching::Labelled, output, |problem, output| {
        let order = problem.order()?;
        if output.is_json {
            output.print_json(&OrderRecord::new(&order, problem.board()));
        } else {
            let lines = order.iter().map(|&cell| format_cell(cell, problem.board()) + "\n");
            output.print(&String::from_iter(lines));
        }
        Ok(())
    })
}

pub fn run_trace(args: &ProblemArgs, output: &mut Output) -> Result<(), CliError> {
    for_each_problem(args, Batching::Labelled, output, |problem, output| {
        let trace = problem.trace()?;
        if output.is_json {
            for step in &trace.steps {
                output.print_json(&TraceStepRecord::new(step));
            }
        } else {
            output.print(&trace.to_string());
        }
        Ok(())
    })
}
