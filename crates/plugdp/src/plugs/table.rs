//! The moves of each kind of cell, and the marks that record a cell's decided plugs.
//!
//! A side of a cell is a *port* of its vertex. Once some ports are decided, all that matters is the *residual*: the
//! moves that agree with them, without those ports. A mark is the number of a distinct residual, so the marks are as few
//! as possible. A domino from the left and a domino from above leave the same residual, for example.

use foldhash::HashMap;
use plugdp_core::csr::CsrLists;
use plugdp_core::interner::Interner;
use twox_hash::XxHash3_128;

use super::function::PlugValue;
use crate::weight::Weight;

/// A plug for each of 8 ports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Plugs([u16; 8]);

impl Plugs {
    pub fn get(self, port: u8) -> u16 {
        self.0[usize::from(port)]
    }

    #[must_use]
    pub fn with(mut self, port: u8, plug: u16) -> Self {
        self.0[usize::from(port)] = plug;
        self
    }

    /// A copy that has 0 outside the mask `ports`.
    #[must_use]
    pub fn select(self, ports: u8) -> Self {
        Self(std::array::from_fn(|port| self.0[port] * u16::from(ports >> port & 1)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableMove {
    pub plugs: Plugs,
    /// An index into [`Tabulation::effects`], which the sweep carries as the label of a choice.
    pub effect: u32,
    /// Whether the cell has an edge or a label.
    pub is_used: bool,
}

/// What a move adds to a solution besides its edges.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Effect {
    pub weight: Option<Weight>,
    /// The number of its label from 1, or 0.
    pub color: u32,
    /// The index of each counter that it increments, with the amount.
    pub increments: Vec<(usize, u32)>,
}

/// The moves of a cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MoveList {
    /// The mask of the ports that have a neighbour. The others have 0 in every move.
    pub ports: u8,
    pub moves: Vec<TableMove>,
}

impl MoveList {
    /// The size of its table, in units of [`MoveTable::BYTES_PER_ENTRY`].
    pub fn count_entries(&self) -> usize {
        (self.moves.len() + 4) << self.ports.count_ones()
    }
}

/// A [`MoveList`] with its marks.
pub struct MoveTable {
    moves: Vec<TableMove>,
    /// For each mask of decided ports.
    residuals: HashMap<u8, Residuals>,
}

struct Residuals {
    /// The mark of each assignment to the decided ports that some move has, in ascending order.
    marks: Vec<(Plugs, u32)>,
    /// For each mark, the indices of the moves that agree with its first assignment.
    move_indices: CsrLists,
}

impl Residuals {
    fn new(moves: &[TableMove], decided_ports: u8) -> Self {
        let split_move = |(&table_move, index): (&TableMove, u32)| {
            let remainder = TableMove { plugs: table_move.plugs.select(!decided_ports), ..table_move };
            (table_move.plugs.select(decided_ports), remainder, index)
        };
        let mut split_moves = Vec::from_iter(moves.iter().zip(0..).map(split_move));
        split_moves.sort_unstable();
        let mut residuals = Self { marks: Vec::new(), move_indices: CsrLists::default() };
        let mut interner = Interner::default();
        for group in split_moves.chunk_by(|a, b| a.0 == b.0) {
            let new_mark = interner.values().len() as u32;
            let mark = interner.intern(Vec::from_iter(group.iter().map(|&(_, remainder, _)| remainder)));
            residuals.marks.push((group[0].0, mark));
            if mark == new_mark {
                residuals.move_indices.push(group.iter().map(|&(.., index)| index));
            }
        }
        residuals
    }
}

impl MoveTable {
    pub const BYTES_PER_ENTRY: usize = 48;

    pub fn new(MoveList { ports, moves }: MoveList) -> Self {
        let subsets = (0..=ports).filter(|subset| subset & !ports == 0);
        Self { residuals: subsets.map(|subset| (subset, Residuals::new(&moves, subset))).collect(), moves }
    }

    /// The moves that are still possible for a cell with `mark`.
    pub fn list_moves(&self, decided_ports: u8, mark: u32) -> impl Iterator<Item = TableMove> {
        let indices = if self.moves.is_empty() {
            &[]
        } else {
            self.residuals[&decided_ports].move_indices.get(mark as usize)
        };
        indices.iter().map(|&index| self.moves[index as usize])
    }

    /// The mark of a cell with `mark` once `plug` is on `port`, or `None` if no move is then possible.
    pub fn add_plug(&self, decided_ports: u8, mark: u32, port: u8, plug: u16) -> Option<u32> {
        let plugs = self.list_moves(decided_ports, mark).next()?.plugs.select(decided_ports).with(port, plug);
        let marks = &self.residuals[&(decided_ports | 1 << port)].marks;
        Some(marks[marks.binary_search_by_key(&plugs, |&(plugs, _)| plugs).ok()?].1)
    }

    /// The most marks that a cell can have while at most `port_count` ports are decided.
    pub fn count_marks(&self, port_count: u32) -> usize {
        let residuals = self.residuals.iter().filter(|(ports, _)| ports.count_ones() <= port_count);
        residuals.map(|(_, residuals)| residuals.move_indices.len()).max().unwrap_or(0)
    }
}

/// All that a plug function does on one board.
pub struct Tabulation {
    /// The index into `tables` of each vertex.
    pub table_indices: Vec<u32>,
    pub(super) tables: Vec<MoveTable>,
    /// The first is the default.
    pub effects: Vec<Effect>,
    /// In the order of their discovery, from 0.
    pub plugs: Vec<PlugValue>,
    pub labels: Vec<String>,
    pub reads_weights: bool,
    /// Equal for tabulations whose tables, effects and edges are equal.
    pub(super) hash: u128,
    pub size_bytes: usize,
}

impl Tabulation {
    /// What a solution shows for a choice with `label`.
    pub fn get_color(&self, label: u32) -> u32 {
        self.effects[label as usize].color
    }

    /// The label of a vertex in the middle of an edge.
    pub fn get_midpoint_label(&self) -> u32 {
        self.tables.len() as u32
    }
}

/// Checkpoints depend on this hash, so it must never change.
pub fn hash_tables(move_lists: &[MoveList], effects: &[Effect], plugs: &[PlugValue]) -> u128 {
    let mut words = vec![move_lists.len() as u32, plugs.len() as u32];
    words.extend(plugs.iter().map(|plug| u32::from(plug.is_edge)));
    for MoveList { ports, moves } in move_lists {
        words.extend([(*ports).into(), moves.len() as u32]);
        for TableMove { plugs, effect, is_used } in moves {
            words.extend(plugs.0.map(u32::from).into_iter().chain([*effect, (*is_used).into()]));
        }
    }
    let mut bytes = Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes));
    for Effect { weight, color, increments } in effects {
        let weight = weight.map_or_default(|weight| weight.to_string());
        bytes.extend(format!("{weight} {color} {increments:?};").bytes());
    }
    XxHash3_128::oneshot(&bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equivalent_assignments_share_a_mark() {
        let place_domino =
            |port| TableMove { plugs: Plugs::default().with(port, 1), effect: 0, is_used: true };
        let table = MoveTable::new(MoveList { ports: 0b1111, moves: (0..4).map(place_domino).collect() });
        let find_mark = |left, up| table.add_plug(0b0001, table.add_plug(0, 0, 0, left)?, 2, up);
        assert_eq!(find_mark(1, 0), find_mark(0, 1));
        assert_ne!(find_mark(1, 0), find_mark(0, 0));
        assert_eq!(find_mark(1, 1), None);
        assert_eq!(table.count_marks(4), 2);
        assert_eq!(table.list_moves(0b0101, find_mark(0, 0).unwrap()).count(), 2);
    }
}
