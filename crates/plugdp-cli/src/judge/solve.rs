//! Solves the cases of one input in parallel, and reports the answers in order.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::{Mutex, OnceLock};

use plugdp::{Cache, Settings};

use super::case::Case;
use super::contest::{ContestProblem, Framing};
use super::reader::{ParseError, Reader, format_position};
use crate::error::CliError;

/// The maximum number of parsed cases in memory.
const BATCH_SIZE: usize = 128;

/// Calls `write_line` with the output of each case of `text` that precedes the first error.
pub fn solve_input(
    contest: &ContestProblem,
    input_name: &str,
    text: &str,
    settings: &Settings,
    write_line: &mut dyn FnMut(&str) -> ControlFlow<()>,
) -> Result<(), CliError> {
    let format_location =
        |case_number, offset| format!("{input_name}:{}: case {case_number}", format_position(text, offset));
    let mut reader = Reader::new(text);
    let to_cli_error = |case_number, error: ParseError| {
        CliError::invalid_input(format!("{}: {}", format_location(case_number, error.offset), error.message))
    };
    let declared_count = (contest.framing == Framing::CountPrefix)
        .then(|| reader.read_number("the number of cases", 0..=u32::MAX as usize))
        .transpose()
        .map_err(|error| to_cli_error(1, error))?;

    let mut case_number = 1;
    loop {
        let mut cases = Vec::new();
        let mut offsets = Vec::new();
        let mut parse_error = None;
        while cases.len() < BATCH_SIZE {
            let offset = reader.next_token_offset();
            match parse_next_case(contest, &mut reader, case_number + cases.len(), declared_count) {
                Ok(Some(case)) => {
                    cases.push(case);
                    offsets.push(offset);
                }
                result => {
                    parse_error = result.err();
                    break;
                }
            }
        }
        for (answer, &offset) in solve_batch(contest, cases, settings).zip(&offsets) {
            let answer = answer.map_err(|error| error.in_file(format_location(case_number, offset)))?;
            if write_line(&((contest.format_answer)(case_number, &answer) + "\n")).is_break() {
                return Ok(());
            }
            case_number += 1;
        }
        if offsets.len() < BATCH_SIZE {
            return parse_error.map_or(Ok(()), |error| Err(to_cli_error(case_number, error)));
        }
    }
}

/// Returns `None` after the last case. `declared_count` is the value of the count prefix, if there is one.
fn parse_next_case(
    contest: &ContestProblem,
    reader: &mut Reader,
    case_number: usize,
    declared_count: Option<usize>,
) -> Result<Option<Case>, ParseError> {
    let is_finished = match contest.framing {
        Framing::CountPrefix => {
            let is_finished = declared_count.is_some_and(|count| case_number > count);
            if is_finished && let Ok(token) = reader.read_token("") {
                return Err(reader.make_mismatch_error(token, "no more cases than the first line declares"));
            }
            is_finished
        }
        Framing::UntilEof => reader.is_at_eof(),
        Framing::ZeroTerminated => {
            let mut lookahead = reader.clone();
            reader.is_at_eof() || (0..2).all(|_| matches!(lookahead.read_token(""), Ok("0")))
        }
        Framing::SingleCase => case_number > 1 && reader.is_at_eof(),
    };
    if is_finished { Ok(None) } else { (contest.parse_case)(reader).map(Some) }
}

/// A case within the judge's limits is too small to parallelise, so each thread solves whole cases.
/// Larger cases run sequentially, each with all the threads and memory.
fn solve_batch(
    contest: &ContestProblem,
    cases: Vec<Case>,
    settings: &Settings,
) -> Box<dyn Iterator<Item = plugdp::Result<String>>> {
    let is_within_limits = cases.iter().filter_map(Case::problem).all(|problem| {
        let [rows, cols, _] = problem.board().sides();
        rows.min(cols) <= contest.max_width
    });
    let is_parallel = cases.len() > 1 && settings.memory.is_none() && is_within_limits;
    let thread_count = if is_parallel { settings.most_threads().min(cases.len()) } else { 1 };
    let mut settings = Settings { progress: None, ..settings.clone() };
    let cache = Cache::default();
    if thread_count == 1 {
        return Box::new(cases.into_iter().map(move |case| case.compute_answer(&settings, &cache)));
    }

    settings.threads = Some(NonZeroUsize::MIN);
    let answers: Vec<_> = cases.iter().map(|_| OnceLock::new()).collect();
    let queue = Mutex::new(cases.into_iter().zip(&answers));
    let pop_task = || queue.lock().ok()?.next();
    let run_worker = || {
        while let Some((case, answer)) = pop_task() {
            answer.get_or_init(|| case.compute_answer(&settings, &cache));
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..thread_count {
            // If a thread fails to start, the others drain the queue.
            let _ = std::thread::Builder::new().spawn_scoped(scope, run_worker);
        }
        run_worker();
    });
    Box::new(answers.into_iter().filter_map(OnceLock::into_inner))
}
