//! Runs one query through the Rust library, for `survey.py`, and prints the elapsed time.
//!
//! Usage: query QUERY FAMILY FILE-OR-SIZE LATTICE [--OPTION[=VALUE]]...

use std::error::Error;
use std::time::Instant;
use std::{env, fs};

use plugdp::{
    Board, Connectivity, CountRange, Format, Goal, MapFormat, PlugRule, Problem, Statistic, Weight,
};

/// Applies one of the command's options.
fn apply_option(problem: Problem, board: &Board, option: &str) -> Result<Problem, Box<dyn Error>> {
    let (name, value) = option.split_once('=').unwrap_or((option, ""));
    let (first, second) = value.split_once([':', '=']).unwrap_or((value, ""));
    Ok(match name {
        "--cover" => problem.cover(),
        "--induced" => problem.induced(),
        "--weighted" => problem.weighted(),
        "--start" => problem.start(board.place(value)?),
        "--end" => problem.end(board.place(value)?),
        "--via" => problem.via(board.place(value)?),
        "--root" => problem.root(board.place(value)?),
        "--connect" => problem.connect(board.place(value)?),
        "--pair" => problem.pair(board.place(first)?, board.place(second)?),
        "--require-edge" => problem.require_edge(board.place(first)?, board.place(second)?),
        "--each" => problem.each(first.parse()?, second.parse::<CountRange>()?),
        "--tile-count" => problem.tile_count(first, second.parse::<CountRange>()?),
        "--components" => problem.components(value.parse::<CountRange>()?),
        "--component-size" => problem.component_size(value.parse::<CountRange>()?),
        "--tiles" => problem.tiles(value.parse()?),
        "--colors" => problem.colors(value.parse()?),
        "--max-size" => problem.max_size(value.parse()?),
        "--max-weight" => problem.max_weight(value.parse::<Weight>()?),
        "--fugacity" => problem.fugacity(value.parse::<Weight>()?),
        _ => return Err(format!("unknown option `{option}`").into()),
    })
}

fn build_cycle_rule() -> PlugRule<u8, 2> {
    let rule = PlugRule::new(|_, [left, up]: [u8; 2]| match left + up {
        0 => vec![[0, 0], [1, 1]],
        1 => vec![[1, 0], [0, 1]],
        _ => vec![[0, 0]],
    });
    rule.connectivity(Connectivity::Cycle)
}

fn main() -> Result<(), Box<dyn Error>> {
    let start_time = Instant::now();
    let arguments = Vec::from_iter(env::args().skip(1));
    let [query, family, source, lattice, options @ ..] = &arguments[..] else {
        return Err(format!("expected at least 4 arguments, got {arguments:?}").into());
    };
    let format = MapFormat {
        format: Format::of_path(source.as_ref()),
        lattice: lattice.parse()?,
        ..MapFormat::default()
    };
    let board = match source.parse::<Board>() {
        Ok(board) => board.lattice(format.lattice),
        Err(_) => format.read(&fs::read(source)?)?,
    };
    let mut problem = match family.as_str() {
        "plugs" => plugdp::plugs(board.clone(), build_cycle_rule()),
        _ => Problem::new(family.parse()?, board.clone()),
    };
    for option in options {
        problem = apply_option(problem, &board, option)?;
    }
    match query.as_str() {
        "count" => print!("{}", problem.count()?),
        "mod" => print!("{}", problem.count_mod(1_000_000_007)?),
        "by-size" => drop(problem.count_by_size()?),
        "weighted" => print!("{}", problem.count_weighted()?),
        "by-turns" => drop(problem.count_by(&[Statistic::Turns])?),
        "symmetry" => print!("{}", problem.up_to_symmetry()?.count(None)?),
        "least" => drop(problem.best(Goal::Min, 1)?),
        "plan" => drop(problem.plan(None, false)?),
        "order" => drop(problem.order()?),
        "best" => drop(problem.best(Goal::Max, 1)?),
        "sample" => drop(problem.sample(10, 1)?),
        "list" => drop(problem.list(10)?),
        "heat" => drop(problem.heat()?),
        "series" => drop(problem.series(16)?),
        "trace" => drop(problem.trace()?),
        "reliability" => drop(problem.reliability(Some("0.9".parse()?))?),
        _ => return Err(format!("unknown query `{query}`").into()),
    }
    println!(" seconds={}", start_time.elapsed().as_secs_f64());
    Ok(())
}
