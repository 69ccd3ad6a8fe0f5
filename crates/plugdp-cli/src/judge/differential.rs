//! `judge --against`: compares a program with the solver on generated inputs, and reports a minimal failure.

use std::ops::ControlFlow;
use std::time::Duration;

use plugdp::Settings;

use super::case::Case;
use super::contest::ContestProblem;
use super::generator::CaseGenerator;
use super::reader::Reader;
use super::solve::solve_input;
use super::subprocess::{ProgramOutput, run_program};
use crate::error::{CliError, ExitStatus};
use crate::output::Output;
use crate::terminal::escape_control_characters;

/// Inputs of increasing size come first, and then inputs at the judge's limits.
const SCALED_INPUT_COUNT: u64 = 200;
const LIMIT_INPUT_COUNT: u64 = 10;
const INPUT_COUNT: u64 = SCALED_INPUT_COUNT + LIMIT_INPUT_COUNT;

/// Several cases in one input expose state that the program does not reset.
const CASES_PER_INPUT: usize = 5;

const MAX_EXCERPT_LINES: usize = 20;
const MAX_EXCERPT_COLUMNS: usize = 200;
const MAX_RENDERED_COLS: usize = 30;

struct DifferentialTest<'a> {
    contest: &'a ContestProblem,
    argv: Vec<String>,
    timeout: Duration,
    settings: &'a Settings,
}

struct Counterexample {
    cases: Vec<String>,
    expected: String,
    actual: ProgramOutput,
}

/// Tests the program `command`. The solver and the generator run with `settings`.
pub fn test_program(
    contest: &ContestProblem,
    command: &str,
    timeout: Duration,
    settings: &Settings,
    output: &mut Output,
) -> Result<(), CliError> {
    let Some(argv) = shlex::split(command).filter(|argv| !argv.is_empty()) else {
        return Err(CliError::invalid_input(format!(
            "--against `{command}` is empty or has an unclosed quote; give a command such as ./a.out"
        )));
    };
    let test = DifferentialTest { contest, argv, timeout, settings };
    for index in 0..INPUT_COUNT {
        let scale = (index + 1) as f64 / SCALED_INPUT_COUNT as f64;
        let generator = if index < SCALED_INPUT_COUNT {
            CaseGenerator::new(index, scale, settings)
        } else {
            CaseGenerator::at_limits(index, settings)
        };
        if let Some(report_progress) = &output.settings.progress {
            report_progress(scale.min(1.0).powi(3));
        }
        if let Some(counterexample) = test.run_cases(contest.generate_cases(generator, CASES_PER_INPUT))? {
            output.print(&test.format_report(&test.shrink_input(counterexample)?, output.use_colour));
            let message = format!("`{command}` failed on input {} of {INPUT_COUNT}", index + 1);
            return Err(CliError { status: ExitStatus::TestFailed, message });
        }
    }
    output.print(&format!(
        "no difference on {INPUT_COUNT} inputs, the last {LIMIT_INPUT_COUNT} at the judge's limits\n"
    ));
    Ok(())
}

impl DifferentialTest<'_> {
    /// Returns `None` if the program passes `cases`.
    fn run_cases(&self, cases: Vec<String>) -> Result<Option<Counterexample>, CliError> {
        let input = self.contest.format_input(&cases);
        let mut expected = String::new();
        solve_input(self.contest, "the generated input", &input, self.settings, &mut |line| {
            expected += line;
            ControlFlow::Continue(())
        })?;
        let actual = run_program(&self.argv, input, self.timeout).map_err(|error| {
            let hint = "give a program and its arguments, such as ./a.out or 'python3 solution.py'";
            CliError::invalid_input(format!("cannot run `{}`: {error}; {hint}", self.argv[0]))
        })?;
        let has_passed = actual.status.is_some_and(|status| status.success())
            && normalise_lines(&actual.stdout).eq(normalise_lines(&expected));
        Ok(if has_passed { None } else { Some(Counterexample { cases, expected, actual }) })
    }

    /// Removes each case without which the program still fails. A timeout is too slow to reproduce repeatedly.
    fn shrink_input(&self, mut counterexample: Counterexample) -> Result<Counterexample, CliError> {
        for index in (0..counterexample.cases.len()).rev() {
            if counterexample.cases.len() == 1 || counterexample.actual.status.is_none() {
                break;
            }
            let mut cases = counterexample.cases.clone();
            cases.remove(index);
            counterexample = self.run_cases(cases)?.unwrap_or(counterexample);
        }
        Ok(counterexample)
    }

    fn format_report(&self, counterexample: &Counterexample, use_colour: bool) -> String {
        let Counterexample { cases, expected, actual } = counterexample;
        let mismatch_index = normalise_lines(expected)
            .zip(normalise_lines(&actual.stdout))
            .take_while(|(expected_line, actual_line)| expected_line == actual_line)
            .count();
        let verdict = match actual.status {
            None => format!("timeout: no answer within {:?}", self.timeout),
            Some(status) if !status.success() => format!("crash: {status}"),
            Some(_) if mismatch_index == cases.len() => {
                "wrong answer: there is more output than there are cases".into()
            }
            Some(_) if cases.len() == 1 => "wrong answer".into(),
            Some(_) => format!(
                "wrong answer on case {}, and only after an earlier case: is all state reset between cases?",
                mismatch_index + 1
            ),
        };
        let mut report = format!(
            "{verdict}\n\ninput:\n{}\nexpected:\n{expected}\nactual:\n{}",
            self.contest.format_input(cases),
            format_excerpt(&actual.stdout)
        );
        if !actual.stderr.trim().is_empty() {
            report += &format!("\nstandard error:\n{}", format_excerpt(&actual.stderr));
        }
        if actual.status.is_some()
            && let Some(case_text) = cases.get(mismatch_index)
            && let Some(witness) = self.render_witness(case_text, use_colour)
        {
            report += &witness;
        }
        report
    }

    /// Renders a solution that the program may have missed, or the reason why there is none.
    fn render_witness(&self, case_text: &str, use_colour: bool) -> Option<String> {
        let case = (self.contest.parse_case)(&mut Reader::new(case_text)).ok()?;
        let problem = case.problem()?.clone().settings(self.settings.clone());
        if problem.board().sides()[1] > MAX_RENDERED_COLS {
            return None;
        }
        let (heading, solutions) = match case {
            Case::Optimum(_, goal) => {
                ("a best solution", problem.best(goal, 1).ok()?.map_or_default(|best| best.solutions))
            }
            _ => ("one solution", problem.list(1).ok()?),
        };
        Some(match solutions.first() {
            Some(solution) => format!("\n{heading}:\n{}", problem.picture().ok()?.text(solution, use_colour)),
            None => format!("\nno solution: {}\n", problem.obstacle().ok()??),
        })
    }
}

/// Ignores trailing whitespace on each line and trailing blank lines, as judges do.
fn normalise_lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_end().lines().map(str::trim_end)
}

/// The first lines of `text`, with control characters escaped.
fn format_excerpt(text: &str) -> String {
    let mut excerpt = String::new();
    for line in normalise_lines(text).take(MAX_EXCERPT_LINES) {
        excerpt += &escape_control_characters(&String::from_iter(line.chars().take(MAX_EXCERPT_COLUMNS)));
        excerpt.push('\n');
    }
    match normalise_lines(text).count() {
        0 => "(empty)\n".into(),
        1..=MAX_EXCERPT_LINES => excerpt,
        _ => excerpt + "(truncated)\n",
    }
}
