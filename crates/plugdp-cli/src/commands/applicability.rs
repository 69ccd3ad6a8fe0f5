//! The shared options that a subcommand rejects, and so omits from its help.

use clap::{Arg, Command};

use crate::args::GlobalArgs;
use crate::error::CliError;

const FACTOR_OPTIONS: &[&str] = &["weighted", "fugacity", "component-fugacity"];
const MAP_OPTIONS: &[&str] = &["format", "open", "blocked", "required", "header", "no-header"];
const GRAPH_OPTIONS: &[&str] =
    &["columns", "weight", "directed", "no-directed", "parallel-edges", "vertex-weights"];

/// The global options that would have no effect in `mode`: a subcommand, or a subcommand and one of its arguments.
fn list_rejected_global_options(mode: &str) -> &'static [&'static str] {
    match mode {
        "order" | "trace" | "series --recurrence" => &["sweep"],
        "combine" | "judge --list" => &["threads", "memory", "sweep"],
        "judge --generate" | "judge --against" => &["json", "memory", "sweep"],
        "judge ID" => &["json"],
        "completions" => &["json", "threads", "memory", "sweep"],
        _ => &[],
    }
}

/// The options of a problem that the library rejects for the query of `subcommand`. They are still parsed, because the
/// library's error gives the reason.
fn list_rejected_problem_options(subcommand: &str) -> &'static [&'static [&'static str]] {
    match subcommand {
        "best" | "list" => &[FACTOR_OPTIONS],
        "series" => &[MAP_OPTIONS, GRAPH_OPTIONS, &["weighted", "component-weight"]],
        "trace" => &[
            FACTOR_OPTIONS,
            GRAPH_OPTIONS,
            &["lattice", "wrap", "min-size", "max-size", "min-weight", "max-weight"],
            &["connect", "component-size", "component-weight"],
        ],
        "reliability" => &[&["directed"]],
        _ => &[],
    }
}

pub fn check_global_options(mode: &str, args: &GlobalArgs) -> Result<(), CliError> {
    let GlobalArgs { json, threads, memory, sweep, quiet: _ } = *args;
    for (name, is_given) in [
        ("json", json),
        ("threads", threads.is_some()),
        ("memory", memory.is_some()),
        ("sweep", sweep.is_some()),
    ] {
        if is_given && list_rejected_global_options(mode).contains(&name) {
            return Err(CliError::invalid_input(format!("`{mode}` does not take --{name}; remove it")));
        }
    }
    Ok(())
}

pub fn hide_rejected_options(command: Command) -> Command {
    let global_options = Vec::from_iter(command.get_arguments().cloned());
    let is_listed =
        |option: &Arg, names: &[&str]| option.get_long().is_some_and(|name| names.contains(&name));
    command.mut_subcommands(|subcommand| {
        let global_names = list_rejected_global_options(subcommand.get_name());
        let problem_names = list_rejected_problem_options(subcommand.get_name()).concat();
        // A subcommand's own copy of a global option takes precedence.
        let copies = global_options.iter().filter(|option| is_listed(option, global_names));
        subcommand
            .mut_args(|option| if is_listed(&option, &problem_names) { option.hide(true) } else { option })
            .args(copies.map(|option| option.clone().hide(true)))
    })
}
