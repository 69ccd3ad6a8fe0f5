//! Prints solutions as they are found, and renders them to the files of `--svg` and `--dot`.

use std::ops::ControlFlow;
use std::path::Path;

use plugdp::{BigUint, Heat, Picture, Problem, Solution};

use crate::args::RenderArgs;
use crate::error::{CliError, ExitStatus};
use crate::input::{self, Batching};
use crate::json::{CellTexts, HeatRecord, SolutionRecord};
use crate::output::Output;
use crate::output_file::{check_target, is_same_target, write_file};

/// These keep a file to a few megabytes. One solution is always rendered, whatever its cell count.
const MAX_RENDERED_SOLUTIONS: usize = 100;
const MAX_RENDERED_CELLS: usize = 20_000;

pub struct SolutionWriter<'a> {
    pub output: &'a mut Output,
    pub solution_count: usize,
    args: &'a RenderArgs,
    problem: &'a Problem,
    picture: Picture,
    cell_texts: CellTexts<'a>,
    rendered_solutions: Vec<Solution>,
    /// 0 if there is no file to render to.
    max_rendered_solutions: usize,
}

impl<'a> SolutionWriter<'a> {
    /// Checks the output paths, and calls `run_query` on each problem of `args` with a writer for its solutions.
    pub fn for_each_problem(
        args: &RenderArgs,
        output: &mut Output,
        mut run_query: impl FnMut(&Problem, SolutionWriter) -> Result<(), CliError>,
    ) -> Result<(), CliError> {
        let batching = match (&args.svg, &args.dot) {
            (Some(svg), Some(dot)) if is_same_target(svg, dot) => {
                let description =
                    format!("--svg and --dot name one file, {}; give each its own", svg.display());
                return Err(CliError::invalid_input(description));
            }
            (Some(_), _) => Batching::RejectedBy("--svg"),
            (_, Some(_)) => Batching::RejectedBy("--dot"),
            _ => Batching::Labelled,
        };
        for path in list_output_paths(args) {
            check_target(path, args.problem.input_paths())?;
        }
        input::for_each_problem(&args.problem, batching, output, |problem, output| {
            run_query(&problem, SolutionWriter::new(args, &problem, output)?)
        })
    }

    fn new(args: &'a RenderArgs, problem: &'a Problem, output: &'a mut Output) -> Result<Self, CliError> {
        let cell_count = problem.board().sides().iter().product::<usize>().max(1);
        let max_rendered_solutions = match list_output_paths(args).next() {
            Some(_) => (MAX_RENDERED_CELLS / cell_count).clamp(1, MAX_RENDERED_SOLUTIONS),
            None => 0,
        };
        Ok(Self {
            output,
            solution_count: 0,
            args,
            problem,
            picture: problem.picture()?,
            cell_texts: CellTexts::new(problem.board()),
            rendered_solutions: Vec::new(),
            max_rendered_solutions,
        })
    }

    /// Prints `solution`. For a ranked solution, `ties` is the number of optimal ones: text output then has the
    /// weight as a heading, and the first JSON object has `ties`.
    pub fn write_solution(&mut self, solution: Solution, ties: Option<&BigUint>) -> ControlFlow<()> {
        let is_first = self.solution_count == 0;
        if self.output.is_json {
            let ties = ties.filter(|_| is_first);
            let family = self.args.problem.family;
            self.output.print_json(&SolutionRecord::new(&solution, &self.cell_texts, family, ties));
        } else {
            let separator = if is_first { "" } else { "\n" };
            let heading = ties.map_or_default(|_| format!("{}\n", solution.weight));
            let text = self.picture.text(&solution, self.output.use_colour);
            self.output.print(&format!("{separator}{heading}{text}"));
        }
        self.solution_count += 1;
        if self.rendered_solutions.len() < self.max_rendered_solutions {
            self.rendered_solutions.push(solution);
            // A broken pipe must not truncate the files.
            return ControlFlow::Continue(());
        }
        self.output.check_writable()
    }

    /// Renders the solutions to the files, or fails with [`ExitStatus::NoSolution`] if there were none.
    pub fn finish(mut self) -> Result<(), CliError> {
        if self.solution_count == 0 {
            let reason = self.problem.obstacle()?;
            let reason = reason.as_deref().unwrap_or(if self.problem.has_factors() {
                "nothing on this board meets all the conditions without a factor of 0"
            } else {
                "nothing on this board meets all the conditions"
            });
            return Err(CliError {
                status: ExitStatus::NoSolution,
                message: format!("no solution: {reason}"),
            });
        }
        let solutions = std::mem::take(&mut self.rendered_solutions);
        if solutions.len() < self.solution_count {
            for path in list_output_paths(self.args) {
                self.output.print_warning(&format!(
                    "{} contains only the first {} of {} solutions",
                    path.display(),
                    solutions.len(),
                    self.solution_count
                ));
            }
        }
        self.write_files(&solutions[..], Picture::svg, Picture::dot)
    }

    pub fn write_heat(self, heat: &Heat) -> Result<(), CliError> {
        if self.output.is_json {
            self.output.print_json(&HeatRecord::new(heat, self.problem.board()));
        } else {
            self.output.print(&self.picture.heat_text(heat, self.output.use_colour));
        }
        self.write_files(heat, Picture::heat_svg, Picture::heat_dot)
    }

    fn write_files<T: ?Sized>(
        self,
        result: &T,
        render_svg: fn(&Picture, &T) -> String,
        render_dot: fn(&Picture, &T) -> String,
    ) -> Result<(), CliError> {
        // A path may name standard output, where its contents must follow the printed results.
        self.output.flush();
        if let Some(path) = &self.args.svg {
            write_file(path, &render_svg(&self.picture, result))?;
        }
        if let Some(path) = &self.args.dot {
            write_file(path, &render_dot(&self.picture, result))?;
        }
        Ok(())
    }
}

fn list_output_paths(args: &RenderArgs) -> impl Iterator<Item = &Path> {
    args.svg.as_deref().into_iter().chain(args.dot.as_deref())
}
