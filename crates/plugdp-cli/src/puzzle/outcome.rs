//! What a setter needs to know of a puzzle: its number of solutions, and up to two of them.

use std::collections::{BTreeMap, BTreeSet};

use plugdp::{BigUint, Cell, Problem, Result, Solution};
use serde::Serialize;

use super::clue::Clue;
use super::genre::{Genre, Layout};
use super::grid::Grid;

pub struct Outcome<'a> {
    pub genre: &'a Genre,
    pub grid: &'a Grid<'a>,
    pub solution_count: BigUint,
    /// One for each of the first two solutions. Without a solution, there is one with no edge.
    pub diagrams: Vec<Diagram>,
}

#[derive(Default)]
pub struct Diagram {
    /// Each edge has its lesser endpoint first.
    pub edges: BTreeMap<[Cell; 2], EdgeStyle>,
    pub shaded_cells: BTreeSet<Cell>,
}

#[derive(Clone, Copy)]
pub struct EdgeStyle {
    pub path_index: usize,
    /// Whether there is another diagram, which lacks this edge.
    pub is_difference: bool,
}

impl<'a> Outcome<'a> {
    pub fn solve(genre: &'a Genre, grid: &'a Grid, problem: &Problem) -> Result<Self> {
        let solutions = problem.list(2)?;
        let solution_count = if solutions.len() < 2 { solutions.len().into() } else { problem.count()? };
        let mut diagrams =
            Vec::from_iter(solutions.iter().map(|solution| Diagram::new(genre, grid, solution)));
        match &mut diagrams[..] {
            [] => diagrams.push(Diagram::default()),
            [first, second] => {
                first.mark_differences(second);
                second.mark_differences(first);
            }
            _ => {}
        }
        Ok(Self { genre, grid, solution_count, diagrams })
    }

    pub fn has_solution(&self) -> bool {
        self.solution_count != BigUint::ZERO
    }

    fn is_unique(&self) -> bool {
        self.solution_count == 1_u8.into()
    }

    pub fn format_verdict(&self) -> String {
        let verdict = match self.diagrams.len() {
            _ if self.is_unique() => "unique solution".into(),
            1 => "no solution".into(),
            _ => format!("not unique: {} solutions", self.solution_count),
        };
        verdict + &self.genre.assumption.map_or_default(|(command, _)| format!(" as `{command}`"))
    }

    pub fn to_record(&self) -> impl Serialize {
        let to_pair = |cell: Cell| [cell.row, cell.col];
        let to_solution_record = |diagram: &Diagram| {
            let differences = diagram.edges.iter().filter(|(_, style)| style.is_difference);
            SolutionRecord {
                edges: diagram.edges.keys().map(|edge| edge.map(to_pair)).collect(),
                differences: differences.map(|(edge, _)| edge.map(to_pair)).collect(),
                shaded: (self.genre.layout == Layout::ShadedCentres)
                    .then(|| diagram.shaded_cells.iter().copied().map(to_pair).collect()),
            }
        };
        let rows = self.grid.cells.chunks(self.grid.col_count);
        OutcomeRecord {
            puzzle: self.genre.name,
            means: self.genre.assumption.map(|(command, _)| command),
            count: self.solution_count.to_string(),
            unique: self.is_unique(),
            clues: rows.map(|row| row.iter().map(|(clue, _)| clue.to_string()).collect()).collect(),
            solutions: self.diagrams.iter().filter(|_| self.has_solution()).map(to_solution_record).collect(),
        }
    }
}

impl Diagram {
    fn new(genre: &Genre, grid: &Grid, solution: &Solution) -> Self {
        let mut diagram = Self::default();
        // Edges are in traversal order, so a path ends where the next edge does not continue it.
        for (path_index, path) in solution.edges.chunk_by(|a, b| a[1] == b[0]).enumerate() {
            let style = EdgeStyle { path_index, is_difference: false };
            diagram.edges.extend(path.iter().map(|&[a, b]| ([a.min(b), a.max(b)], style)));
        }
        if genre.layout == Layout::ShadedCentres {
            let used_cells = BTreeSet::from_iter(&solution.cells);
            let unused_cells = grid.iter_clues().filter(|(cell, _)| !used_cells.contains(cell));
            diagram.shaded_cells =
                unused_cells.filter(|&(_, clue)| *clue == Clue::Empty).map(|(cell, _)| cell).collect();
        }
        diagram
    }

    fn mark_differences(&mut self, other: &Self) {
        for (edge, style) in &mut self.edges {
            style.is_difference = !other.edges.contains_key(edge);
        }
    }
}

#[derive(Serialize)]
struct OutcomeRecord {
    puzzle: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    means: Option<&'static str>,
    count: String,
    unique: bool,
    clues: Vec<Vec<String>>,
    solutions: Vec<SolutionRecord>,
}

#[derive(Serialize)]
struct SolutionRecord {
    edges: Vec<[[usize; 2]; 2]>,
    differences: Vec<[[usize; 2]; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shaded: Option<Vec<[usize; 2]>>,
}
