//! The `puzzle` subcommand.

use std::iter::once;
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use plugdp::Problem;

use crate::error::{CliError, ExitStatus};
use crate::input::{Batching, format_input_name, read_file, run_batch};
use crate::json::CountRecord;
use crate::output::Output;
use crate::output_file::{check_target, write_file};
use crate::puzzle::{self, GENRES, Genre, Grid, MAX_INPUT_BYTES, Outcome};

#[derive(Args)]
pub struct PuzzleArgs {
    /// The kind of puzzle; numberlink means `links --cover --induced`
    #[arg(value_parser = genre_value_parser(), ignore_case = true)]
    genre: &'static Genre,
    /// A text file, - for standard input, or a puzz.link or pzv.jp URL, which is decoded and never fetched
    input: PathBuf,
    /// Print only the number of solutions
    #[arg(long, conflicts_with = "svg")]
    count: bool,
    /// Also render the result to this SVG file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

fn genre_value_parser() -> impl TypedValueParser<Value = &'static Genre> {
    PossibleValuesParser::new(GENRES.map(|genre| genre.name)).try_map(|name| {
        GENRES.into_iter().find(|genre| genre.name.eq_ignore_ascii_case(&name)).ok_or("unknown genre")
    })
}

pub fn run_puzzle(args: &PuzzleArgs, output: &mut Output) -> Result<(), CliError> {
    let batching = match &args.svg {
        Some(path) => {
            check_target(path, once(&*args.input))?;
            Batching::RejectedBy("--svg")
        }
        None if args.count => Batching::Plain,
        None => Batching::Labelled,
    };
    let (name, text) = read_input(&args.input)?;
    let puzzles = puzzle::split_puzzles(&text).map_err(|error| error.in_file(&name))?;
    let parsed_puzzles = puzzles.iter().map(|lines| {
        let grid = puzzle::read_grid(args.genre, lines)?;
        Ok(((args.genre.build_problem)(&grid)?, grid))
    });
    let parsed_puzzles =
        parsed_puzzles.map(|result: plugdp::Result<_>| result.map_err(|error| error.in_file(&name)));
    if let Some((command, explanation)) = args.genre.assumption {
        output.print_warning(&format!("{} means `{command}`: {explanation}", args.genre.name));
    }
    run_batch(parsed_puzzles, puzzles.len(), &name, batching, output, |(problem, grid), output| {
        let problem = problem.settings(output.settings.clone());
        if args.count { print_count(&problem, output) } else { print_outcome(args, &grid, &problem, output) }
    })
}

/// The name of `input` in errors, and its text.
fn read_input(input: &Path) -> Result<(String, String), CliError> {
    if let Some(url) = input.to_str().filter(|text| puzzle::is_url(text)) {
        return Ok(("<url>".into(), url.into()));
    }
    let name = format_input_name(input);
    let bytes =
        read_file(input, MAX_INPUT_BYTES, "give a text file, a puzz.link URL, or - for standard input")?;
    if bytes.len() > MAX_INPUT_BYTES {
        let description = format!("{name} is over {} MiB; split its puzzles", MAX_INPUT_BYTES >> 20);
        return Err(CliError::new(ExitStatus::TooLarge, description));
    }
    Ok((name, encoding_rs::UTF_8.decode(&bytes).0.into()))
}

fn print_count(problem: &Problem, output: &mut Output) -> Result<(), CliError> {
    let count = problem.count()?;
    if output.is_json {
        output.print_json(&CountRecord::Count(count.to_string()));
    } else {
        output.print(&format!("{count}\n"));
    }
    Ok(())
}

fn print_outcome(
    args: &PuzzleArgs,
    grid: &Grid,
    problem: &Problem,
    output: &mut Output,
) -> Result<(), CliError> {
    let outcome = Outcome::solve(args.genre, grid, problem)?;
    if output.is_json {
        output.print_json(&outcome.to_record());
    } else {
        output.print(&puzzle::render_text(&outcome, output.use_colour));
    }
    // The path may name standard output, where the file must follow the printed result.
    output.flush();
    if let Some(path) = &args.svg {
        write_file(path, &puzzle::render_svg(&outcome))?;
    }
    if outcome.has_solution() {
        return Ok(());
    }
    let reason = problem.obstacle()?.unwrap_or_else(|| "the clues cannot all hold".into());
    Err(CliError { status: ExitStatus::NoSolution, message: format!("no solution: {reason}") })
}
