//! The `judge` subcommand.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args};
use plugdp::Settings;

use crate::error::{CliError, ExitStatus};
use crate::input::{format_input_name, read_file};
use crate::judge::{self, CONTEST_PROBLEMS, CaseGenerator, ContestProblem};
use crate::output::Output;
use crate::value_parsers::parse_positive_seconds;

const MAX_INPUT_BYTES: usize = 64 << 20;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);

/// The number and the scale of the cases of `--generate` without `--max`.
const SMALL_CASE_COUNT: usize = 4;
const SMALL_CASE_SCALE: f64 = 0.4;

#[derive(Args)]
#[command(group = ArgGroup::new("mode").args(["file", "list", "generate", "against"]))]
pub struct JudgeArgs {
    /// The contest problem
    #[arg(value_name = "ID", value_parser = contest_value_parser(), ignore_case = true)]
    #[arg(required_unless_present = "list", conflicts_with = "list")]
    contest: Option<&'static ContestProblem>,
    /// The input, in the judge's format [default: standard input]
    file: Option<PathBuf>,
    /// List the problems, the technique that each teaches, and the equivalent command
    #[arg(long)]
    pub list: bool,
    /// Print a valid random input; the same seed gives the same input
    #[arg(long, value_name = "SEED")]
    pub generate: Option<u64>,
    /// Generate the input at the judge's size limits
    #[arg(long, requires = "generate", conflicts_with_all = ["file", "list", "against"])]
    max: bool,
    /// Run this program on generated inputs, smallest first, until a wrong answer, a crash or a timeout
    #[arg(long, value_name = "COMMAND")]
    pub against: Option<String>,
    /// The program's time limit for each input [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = parse_positive_seconds)]
    #[arg(requires = "against", conflicts_with_all = ["file", "list", "generate"])]
    timeout: Option<Duration>,
}

fn contest_value_parser() -> impl TypedValueParser<Value = &'static ContestProblem> {
    PossibleValuesParser::new(CONTEST_PROBLEMS.map(|contest| contest.id)).try_map(|id| {
        CONTEST_PROBLEMS.into_iter().find(|contest| contest.id.eq_ignore_ascii_case(&id)).ok_or("unknown ID")
    })
}

pub fn run_judge(args: &JudgeArgs, output: &mut Output) -> Result<(), CliError> {
    let Some(contest) = args.contest else {
        print_contest_list(output);
        return Ok(());
    };
    // Generated cases must depend on the seed alone, so no memory limit applies to them.
    let settings = Settings { threads: output.settings.threads, ..Settings::default() };
    if let Some(seed) = args.generate {
        let cases = if args.max {
            contest.generate_cases(CaseGenerator::at_limits(seed, &settings), contest.max_case_count)
        } else {
            contest.generate_cases(CaseGenerator::new(seed, SMALL_CASE_SCALE, &settings), SMALL_CASE_COUNT)
        };
        output.print(&contest.format_input(&cases));
        Ok(())
    } else if let Some(command) = &args.against {
        judge::test_program(contest, command, args.timeout.unwrap_or(DEFAULT_TIMEOUT), &settings, output)
    } else {
        solve_file(contest, args.file.as_deref().unwrap_or(Path::new("-")), output)
    }
}

fn solve_file(contest: &ContestProblem, path: &Path, output: &mut Output) -> Result<(), CliError> {
    let name = format_input_name(path);
    let bytes = read_file(path, MAX_INPUT_BYTES, "give the judge's input")?;
    if bytes.len() > MAX_INPUT_BYTES {
        let description = format!("{name} is over {} MiB; split its cases", MAX_INPUT_BYTES >> 20);
        return Err(CliError::new(ExitStatus::TooLarge, description));
    }
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    judge::solve_input(contest, &name, &text, &output.settings.clone(), &mut |line| {
        output.print(line);
        output.check_writable()
    })
}

fn print_contest_list(output: &mut Output) {
    for contest in CONTEST_PROBLEMS {
        if output.is_json {
            output.print_json(contest);
            continue;
        }
        output.print(&format!("{:14}{}: {}\n", contest.id, contest.title, contest.teaches));
        if let Some(command) = contest.command {
            output.print(&format!("{:14}{command}\n", ""));
        }
    }
}
