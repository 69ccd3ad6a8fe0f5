//! The descriptor of a contest problem.

use rand::RngExt;
use serde::Serialize;

use super::case::Case;
use super::generator::CaseGenerator;
use super::reader::{ParseError, Reader};

/// The probability that a generated case is accepted even if it has no solution.
const UNFILTERED_PROBABILITY: f64 = 0.2;

/// How many cases without a solution are discarded otherwise.
const MAX_RETRIES: usize = 40;

/// Serialises as the object that `judge --list --json` prints.
#[derive(Serialize)]
pub struct ContestProblem {
    pub id: &'static str,
    pub title: &'static str,
    pub teaches: &'static str,
    /// The equivalent general-purpose command.
    pub command: Option<&'static str>,
    #[serde(skip)]
    pub framing: Framing,
    /// The judge's limit on the shorter side of a board.
    #[serde(skip)]
    pub max_width: usize,
    /// The number of cases in an input at the judge's limits.
    #[serde(skip)]
    pub max_case_count: usize,
    #[serde(skip)]
    pub parse_case: fn(&mut Reader) -> Result<Case, ParseError>,
    /// Takes the case number, from 1, and the answer. Returns the output line without its terminator.
    #[serde(skip)]
    pub format_answer: fn(usize, &str) -> String,
    /// Returns the text of a random case.
    #[serde(skip)]
    pub generate_case: fn(&mut CaseGenerator) -> String,
}

/// How an input delimits its sequence of cases.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Framing {
    /// The input starts with the number of cases.
    CountPrefix,
    /// The cases continue to the end of the input.
    UntilEof,
    /// The cases continue to `0 0`, or to the end of the input.
    ZeroTerminated,
    /// The judge gives one case per input. Further cases are accepted.
    SingleCase,
}

impl ContestProblem {
    pub fn format_input(&self, cases: &[String]) -> String {
        match self.framing {
            Framing::CountPrefix => format!("{}\n{}", cases.len(), cases.concat()),
            Framing::ZeroTerminated => cases.concat() + "0 0\n",
            Framing::UntilEof | Framing::SingleCase => cases.concat(),
        }
    }

    /// Generates the cases of one input: `case_count` of them, if the framing allows several.
    pub fn generate_cases(&self, mut generator: CaseGenerator, case_count: usize) -> Vec<String> {
        let case_count = if self.framing == Framing::SingleCase { 1 } else { case_count };
        (0..case_count).map(|_| self.generate_filtered_case(&mut generator)).collect()
    }

    /// Generates a case that probably has a solution, and whose answer fits in `i64`, as every judge guarantees.
    fn generate_filtered_case(&self, generator: &mut CaseGenerator) -> String {
        let mut retries_left =
            if generator.rng.random_bool(UNFILTERED_PROBABILITY) { 0 } else { MAX_RETRIES };
        loop {
            let text = (self.generate_case)(generator);
            let case = (self.parse_case)(&mut Reader::new(&text))
                .unwrap_or_else(|error| panic!("{} generated the invalid case {text:?}: {error:?}", self.id));
            match case.compute_answer(&generator.settings, &generator.cache).as_deref() {
                Ok("0" | "Impossible") if retries_left > 0 => retries_left -= 1,
                Ok(answer) if answer == "Impossible" || answer.parse::<i64>().is_ok() => return text,
                _ => {}
            }
        }
    }
}
