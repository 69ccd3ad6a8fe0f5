//! A parsed test case, as a library query.

use plugdp::{Cache, Goal, Problem, Settings};

pub enum Case {
    /// The number of solutions, reduced by the modulus if there is one.
    Count(Problem, Option<u64>),
    /// The optimal weight, or 0 if there is no solution.
    Optimum(Problem, Goal),
    /// An answer that follows from the problem statement without a query.
    Constant(&'static str),
}

impl Case {
    pub fn problem(&self) -> Option<&Problem> {
        match self {
            Self::Count(problem, _) | Self::Optimum(problem, _) => Some(problem),
            Self::Constant(_) => None,
        }
    }

    pub fn compute_answer(self, settings: &Settings, cache: &Cache) -> plugdp::Result<String> {
        let configure = |problem: Problem| problem.settings(settings.clone()).cache(cache);
        Ok(match self {
            Self::Count(problem, None) => configure(problem).count()?.to_string(),
            Self::Count(problem, Some(modulus)) => configure(problem).count_mod(modulus)?.to_string(),
            Self::Optimum(problem, goal) => configure(problem).optimum(goal)?.unwrap_or_default().to_string(),
            Self::Constant(answer) => answer.into(),
        })
    }
}
