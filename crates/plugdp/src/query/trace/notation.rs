//! Formats one layer of a traced sweep: its states as plug symbols, and the board with its frontier.

use std::collections::BTreeMap;

use plugdp_core::graph::Vertex;
use plugdp_core::rule::Rule;
use plugdp_core::sweep::UnpackedState;

use crate::board::{Board, Cell};
use crate::plugs::PlugValue;
use crate::problem::Model;
use crate::trace::{TracedState, TracedStep};

/// A row and a column at twice the board's resolution. Both are odd for a cell, and one is even for an edge plug.
pub type Point = [usize; 2];

pub fn to_point(cell: Cell) -> Point {
    [2 * cell.row + 1, 2 * cell.col + 1]
}

/// What the frontier consists of, and how it is written.
#[derive(Clone, Copy)]
pub enum Notation<'a> {
    /// Cells, with their marks and the letters of their components.
    Cells,
    /// The midpoints of edges, with the brackets of paths.
    Brackets,
    /// The midpoints of edges, with the plugs of a function. A plug is a mark divided by `mark_radix`.
    Plugs { values: &'a [PlugValue], mark_radix: u32, has_paths: bool },
}

/// An endpoint, in terms of its component.
#[derive(Clone, Copy)]
struct Endpoint {
    letter: char,
    is_first: bool,
    is_alone: bool,
    tag: u8,
}

pub struct StepFormatter<'a> {
    board: &'a Board,
    rule: &'a dyn Rule,
    notation: Notation<'a>,
    /// Whether the frontier consists of edge midpoints instead of cells.
    has_edge_plugs: bool,
    vertices: BTreeMap<Point, Vertex>,
}

impl<'a> StepFormatter<'a> {
    /// `points` has the point of each vertex of the swept graph.
    pub fn new(model: &Model<'a>, rule: &'a dyn Rule, notation: Notation<'a>, points: &[Point]) -> Self {
        let vertices = points.iter().copied().zip(0..).collect();
        Self {
            board: model.board,
            rule,
            notation,
            has_edge_plugs: !matches!(notation, Notation::Cells),
            vertices,
        }
    }

    pub fn format_step(&self, cell: Cell, states: &[UnpackedState]) -> TracedStep {
        let frontier = self.list_frontier_points(cell, states);
        let mut states = Vec::from_iter(states.iter().map(|state| TracedState {
            plugs: self.format_plugs(state, &frontier),
            note: self.format_note(state),
            count: state.count.clone(),
        }));
        states.sort();
        TracedStep { cell, picture: self.draw_board(cell, &frontier), states }
    }

    /// The counters, and the states of the constraints that are in progress.
    fn format_note(&self, state: &UnpackedState) -> String {
        let note = self.rule.describe(state.counters);
        if state.auxiliary_bits.is_empty() {
            return note;
        }
        let bits =
            String::from_iter(state.auxiliary_bits.iter().map(|&is_set| if is_set { '1' } else { '0' }));
        format!("constraints: {bits} {note}").trim_end().into()
    }

    /// The frontier after `cell`, from left to right. It includes points that are blocked or outside the board.
    fn list_frontier_points(&self, cell: Cell, states: &[UnpackedState]) -> Vec<Point> {
        let [current_row, current_column] = to_point(cell);
        let [swept_row, unswept_row] = if self.has_edge_plugs {
            [current_row + 1, current_row - 1]
        } else {
            [current_row + 2, current_row]
        };
        let mut frontier = Vec::new();
        for column in (1..2 * self.board.sides()[1]).step_by(2) {
            frontier.push([if column <= current_column { swept_row } else { unswept_row }, column]);
            if self.has_edge_plugs && column == current_column {
                frontier.push([current_row, column + 1]);
            }
        }
        // A large tile also marks cells below that line.
        for (point, vertex) in &self.vertices {
            if !frontier.contains(point) && states.iter().any(|state| state.marks.contains_key(vertex)) {
                frontier.push(*point);
            }
        }
        frontier
    }

    fn format_plugs(&self, state: &UnpackedState, frontier: &[Point]) -> String {
        // The endpoints of each component, in order of first occurrence.
        let mut components = Vec::new();
        let format_point = |point: &Point| {
            let vertex = self.vertices.get(point);
            let mark = vertex.and_then(|vertex| state.marks.get(vertex)).copied().unwrap_or(0);
            let endpoint = vertex.and_then(|vertex| state.components.get(vertex)).map(|(endpoints, tag)| {
                let index =
                    components.iter().position(|&other| other == endpoints).unwrap_or(components.len());
                let is_first = index == components.len();
                if is_first {
                    components.push(endpoints);
                }
                Endpoint {
                    letter: char::from(b'a' + index as u8),
                    is_first,
                    is_alone: endpoints.len() == 1,
                    tag: *tag,
                }
            });
            self.format_plug(mark, endpoint)
        };
        Vec::from_iter(frontier.iter().map(format_point)).join(" ")
    }

    fn format_plug(&self, mark: u32, endpoint: Option<Endpoint>) -> String {
        match (self.notation, endpoint) {
            (Notation::Plugs { values, mark_radix, has_paths }, _) => {
                let format_component = |endpoint: Endpoint| {
                    if has_paths { self.format_bracket(endpoint) } else { format!(":{}", endpoint.letter) }
                };
                values[(mark / mark_radix) as usize].text.clone() + &endpoint.map_or_default(format_component)
            }
            (_, None) if mark == 0 => ".".into(),
            (_, None) => mark.to_string(),
            (Notation::Brackets, Some(endpoint)) => self.format_bracket(endpoint),
            (Notation::Cells, Some(Endpoint { letter, tag, .. })) => match tag {
                _ if mark > 1 => format!("{letter}{mark}"),
                0 => letter.into(),
                _ => letter.to_ascii_uppercase().into(),
            },
        }
    }

    fn format_bracket(&self, Endpoint { is_first, is_alone, tag, .. }: Endpoint) -> String {
        match (is_alone, tag) {
            (true, 0) => "|".into(),
            (true, _) => self.board.format_pair_name(usize::from(tag.saturating_sub(2))),
            (false, 0) => if is_first { "(" } else { ")" }.into(),
            (false, _) => if is_first { "[" } else { "]" }.into(),
        }
    }

    fn draw_board(&self, cell: Cell, frontier: &[Point]) -> String {
        let [row_count, column_count, _] = self.board.sides();
        let get_glyph = |point: Point| match frontier.iter().position(|&other| other == point) {
            Some(index) => char::from_digit(index as u32, 36).unwrap_or('+'),
            None if point[0] * point[1] % 2 != 1 || point[0] > 2 * row_count => ' ',
            None if !self.vertices.contains_key(&point) => '#',
            None if point == to_point(cell) => '@',
            None if point < to_point(cell) => '*',
            None => '·',
        };
        let mut drawing = String::new();
        for row in (0..=2 * row_count + 1).filter(|row| self.has_edge_plugs || row % 2 == 1) {
            let mut line = String::new();
            for column in 1..=2 * column_count {
                line.push(get_glyph([row, column]));
                if self.has_edge_plugs {
                    line.push(' ');
                }
            }
            drawing += line.trim_end();
            drawing.push('\n');
        }
        drawing.trim_matches('\n').into()
    }
}
