//! NOI 2010's route planning: a custom rule, since no built-in family expresses it.
//!
//! It counts the directed Hamiltonian paths that start on the border and spell a given word.

use plugdp::rule::{Choice, Marks, Move, Rule, Shape, Step};
use plugdp::{Board, Cell, custom};
use rand::prelude::*;

use super::common::format_plain_answer;
use crate::judge::case::Case;
use crate::judge::contest::{ContestProblem, Framing};
use crate::judge::generator::{CaseGenerator, format_grid};

pub const NOI2010_TRIP: ContestProblem = ContestProblem {
    id: "noi2010-trip",
    title: "旅行路线",
    teaches: "plugs that carry step numbers",
    command: None,
    framing: Framing::SingleCase,
    max_width: 3,
    max_case_count: 1,
    parse_case: |reader| {
        let (rows, cols) = reader.read_size()?;
        let grid = reader.read_bits("the grid", rows * cols)?;
        let word = reader.read_bits("the sequence", rows * cols)?;
        Ok(Case::Count(custom(Board::new(rows, cols), Trip { rows, cols, grid, word }), Some(11_192_869)))
    },
    format_answer: format_plain_answer,
    generate_case: generate_trip,
};

/// A mark is 0, or a cell's step number from 1 and whether it is connected to its predecessor and its successor.
///
/// If every cell has both connections, each component runs from step 1 to the last step. It then covers the board,
/// so there is no other component, and the rule need not track connectivity.
struct Trip {
    rows: usize,
    cols: usize,
    grid: Vec<bool>,
    word: Vec<bool>,
}

// The fields of a mark. The step number is `mark / NUMBER_UNIT`.
const HAS_PREDECESSOR: u32 = 1;
const HAS_SUCCESSOR: u32 = 2;
const NUMBER_UNIT: u32 = 4;

// The bits of a label.
const LETTER: u32 = 1;
const BORDER: u32 = 2;
const BLACK: u32 = 4;

// The counters only prune: there is one first cell, one last cell, and one colour for the odd steps.
const HAS_FIRST: u32 = 1;
const HAS_LAST: u32 = 2;
const ODD_ON_BLACK: u32 = 4;
const ODD_ON_WHITE: u32 = 8;

impl Trip {
    /// Gives `site` the step `number`, or returns `None` on a conflict. At an endpoint of the path, the missing
    /// connection is marked as present.
    fn assign_number(&self, step: &Step, marks: Marks, site: usize, number: u32) -> Option<Marks> {
        if marks.get(site) != 0 {
            return (marks.get(site) / NUMBER_UNIT == number).then_some(marks);
        }
        let label = step.sites[site].label;
        let is_first = number == 1;
        let is_last = number as usize == self.word.len();
        let endpoint_bits = (u32::from(is_first) * HAS_FIRST) | (u32::from(is_last) * HAS_LAST);
        let colour_bit = if (number % 2 == 1) == (label & BLACK != 0) { ODD_ON_BLACK } else { ODD_ON_WHITE };
        let conflicting_bits = endpoint_bits | (colour_bit ^ (ODD_ON_BLACK | ODD_ON_WHITE));
        let matches_label =
            self.word[number as usize - 1] == (label & LETTER != 0) && (!is_first || label & BORDER != 0);
        if !matches_label || marks.counters & conflicting_bits != 0 {
            return None;
        }
        let mark =
            number * NUMBER_UNIT + u32::from(is_first) * HAS_PREDECESSOR + u32::from(is_last) * HAS_SUCCESSOR;
        Some(marks.with(site, mark).with_counters(marks.counters | endpoint_bits | colour_bit))
    }

    /// Emits every way to make the missing connections of site 0, the eliminated cell, after the chosen `edges`.
    fn emit_connections(
        &self,
        step: &Step,
        marks: Marks,
        edges: [Option<usize>; 2],
        emit: &mut dyn FnMut(Move),
    ) {
        let Some(own_bit) = [HAS_PREDECESSOR, HAS_SUCCESSOR].into_iter().find(|bit| marks.get(0) & bit == 0)
        else {
            let has_enough_edges = |site: usize| {
                let missing_count = (!marks.get(site) & (HAS_PREDECESSOR | HAS_SUCCESSOR)).count_ones();
                marks.get(site) == 0 || missing_count <= step.sites[site].items_left.into()
            };
            if (1..step.sites.len()).all(has_enough_edges) {
                emit(Move { choice: Choice::new(true, edges.into_iter().flatten()), marks, link: None });
            }
            return;
        };
        let own_number = marks.get(0) / NUMBER_UNIT;
        let neighbour_number = if own_bit == HAS_PREDECESSOR { own_number - 1 } else { own_number + 1 };
        let neighbour_bit = own_bit ^ (HAS_PREDECESSOR | HAS_SUCCESSOR);
        for edge in 0..step.items.len() {
            let site = step.far_end(edge);
            if let Some(marks) = self.assign_number(step, marks, site, neighbour_number)
                && marks.get(site) & neighbour_bit == 0
            {
                let marks = marks.with(0, marks.get(0) | own_bit).with(site, marks.get(site) | neighbour_bit);
                self.emit_connections(step, marks, [Some(edge), edges[0]], emit);
            }
        }
    }
}

impl Rule for Trip {
    fn shape(&self) -> Shape {
        let mut shape = Shape::marks((self.word.len() as u32 + 1) * NUMBER_UNIT);
        shape.counter_bits = 4;
        shape.sparse = true;
        shape
    }

    fn label(&self, Cell { row, col, .. }: Cell) -> u32 {
        let is_border = row == 0 || col == 0 || row + 1 == self.rows || col + 1 == self.cols;
        u32::from(self.grid[row * self.cols + col]) * LETTER
            + u32::from(is_border) * BORDER
            + (row + col) as u32 % 2 * BLACK
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        let last_number = self.word.len() as u32;
        let assigned_number = marks.get(0) / NUMBER_UNIT;
        let mut try_number = |number| {
            if let Some(marks) = self.assign_number(step, marks, 0, number) {
                self.emit_connections(step, marks, [None; 2], emit);
            }
        };
        let neighbour_numbers = (1..step.sites.len()).map(|site| marks.get(site) / NUMBER_UNIT);
        if assigned_number > 0 {
            try_number(assigned_number);
        } else if neighbour_numbers.clone().filter(|&number| number == 0).count() >= 2 {
            (1..=last_number).for_each(try_number);
        } else {
            // With fewer than two unnumbered neighbours, the cell is an endpoint or connects to a numbered one.
            let candidates = neighbour_numbers
                .filter(|&number| number > 0)
                .flat_map(|number| [number - 1, number + 1])
                .chain([1, last_number])
                .filter(|number| (1..=last_number).contains(number));
            for (index, number) in candidates.clone().enumerate() {
                if candidates.clone().take(index).all(|earlier| earlier != number) {
                    try_number(number);
                }
            }
        }
    }
}

/// Usually takes the word from a random Hamiltonian path, so that the case has a solution.
fn generate_trip(generator: &mut CaseGenerator) -> String {
    let rows = generator.sample_side(1, 3);
    let cols = generator.sample_side(1, 50);
    let one_probability = generator.rng.random::<f64>().powi(3);
    let grid: Vec<u8> = (0..rows * cols).map(|_| generator.rng.random_bool(one_probability).into()).collect();
    let paths = plugdp::path(Board::new(rows, cols))
        .cover()
        .settings(generator.settings.clone())
        .sample(1, generator.rng.random())
        .unwrap_or_default();
    let mut word: Vec<u8> =
        paths.iter().flat_map(|path| &path.cells).map(|cell| grid[cell.row * cols + cell.col]).collect();
    if generator.rng.random_bool(0.1) {
        word.shuffle(&mut generator.rng);
    }
    format!("{rows} {cols}\n{}{}", format_grid(grid, cols, ""), format_grid(word, rows * cols, ""))
}
