//! Fifteen classic contest problems: a solver, an input generator, and a differential test for other solutions.

mod case;
mod contest;
mod contests;
mod differential;
mod generator;
mod grid;
mod reader;
mod solve;
mod subprocess;

pub use contest::ContestProblem;
pub use contests::CONTEST_PROBLEMS;
pub use differential::test_program;
pub use generator::CaseGenerator;
pub use solve::solve_input;
pub use subprocess::kill_running_program;
