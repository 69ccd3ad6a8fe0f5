//! Collects the moves of a plug function for every situation that can arise on a board.
//!
//! A *pass* visits the cells from the top, gives the function every combination of the plugs that can enter a cell, and
//! adds those that leave it to the domains of its neighbours. Where edges share domains, passes repeat until none grows.

use foldhash::HashMap;
use plugdp_core::error::{Error, Parameter, Result};
use plugdp_core::graph::Vertex;
use plugdp_core::interner::Interner;
use plugdp_core::message;
use plugdp_core::runtime::memory::MemoryBudget;
use plugdp_core::runtime::settings::Settings;

use super::cell::CellAttributes;
use super::domains::{DomainId, DomainScope, Domains};
use super::function::PlugOptions;
use super::memo::MemoizedFunction;
use super::moves::MoveCollector;
use super::table::{MoveList, MoveTable, Tabulation, hash_tables};
use super::validation::{check_discovery, check_symbols};
use crate::board::{Board, Lattice, Side, VertexIndex, Wrap};

/// The limit on the entries of all tables.
const MAX_ENTRY_COUNT: usize = 1 << 24;

/// Strips of these lengths have every kind of line: the first, inner ones and the last, each with both parities.
const TEMPLATE_LENGTHS: [usize; 2] = [6, 7];

/// With `periodic_axis`, the tables serve every length along that axis, and have the same indices at each.
pub fn tabulate(
    function: &MemoizedFunction,
    options: &PlugOptions,
    board: &Board,
    periodic_axis: Option<usize>,
    settings: &Settings,
) -> Result<Tabulation> {
    let mut templates = Vec::new();
    if let Some(axis) = periodic_axis {
        templates.extend(TEMPLATE_LENGTHS.map(|length| board.with_length([axis], length)));
        templates.retain(|template| template.validate().is_ok());
    }
    let sides = board.lattice_kind().list_sides().expect("`validate_board` checked the lattice");
    let collector = MoveCollector::new(function, options, sides, periodic_axis)?;
    let scope = match (board.wrap_mode(), periodic_axis) {
        (Wrap::None, None) => DomainScope::Edge,
        (Wrap::None, Some(axis)) => DomainScope::Line(axis),
        (Wrap::Cols, None | Some(1)) => DomainScope::Line(1),
        _ => DomainScope::Board,
    };
    let mut tabulator = Tabulator {
        domains: Domains::new(scope, (0..collector.plugs.len() as u16).collect()),
        collector,
        settings,
        is_wrapped: board.wrap_mode() != Wrap::None,
        outcomes: HashMap::default(),
        move_lists: Interner::default(),
    };
    loop {
        for template in &templates {
            tabulator.visit_cells(template)?;
        }
        let table_indices = tabulator.visit_cells(board)?;
        if !std::mem::take(&mut tabulator.domains.has_grown) {
            check_symbols(board, tabulator.collector.read_attributes)?;
            if options.values.is_none() {
                check_discovery(&VertexIndex::new(board)?, tabulator.list_empty_sides())?;
            }
            return tabulator.finish(table_indices);
        }
        tabulator.outcomes.clear();
        tabulator.move_lists = Interner::default();
    }
}

/// The cell's attributes as far as the function reads them, that set, and the domain of each plug that enters.
type Situation = (CellAttributes, u16, [DomainId; 3]);

/// The index of a cell's move list, and the domain of each plug that leaves.
type Outcome = (u32, [DomainId; 3]);

struct Tabulator<'a> {
    collector: MoveCollector<'a>,
    settings: &'a Settings,
    is_wrapped: bool,
    domains: Domains,
    outcomes: HashMap<Situation, Outcome>,
    /// Those of the current pass.
    move_lists: Interner<MoveList>,
}

impl Tabulator<'_> {
    /// Runs a pass over `board`, and returns the index of the move list of each vertex.
    fn visit_cells(&mut self, board: &Board) -> Result<Vec<u32>> {
        let MoveCollector { input_sides, output_sides, .. } = self.collector;
        let vertex_index = VertexIndex::new(board)?;
        let cells = Vec::from_iter(vertex_index.cells());
        let mut vertices = Vec::from_iter((0..).zip(cells.iter().copied()));
        if board.lattice_kind() == Lattice::Hex {
            // The odd columns are higher.
            vertices.sort_by_key(|&(_, cell): &(Vertex, _)| (cell.row, cell.col.is_multiple_of(2)));
        }
        let sides = [input_sides, output_sides].concat();
        let mut table_indices = vec![0; cells.len()];
        for (vertex, cell) in vertices {
            let attributes = CellAttributes::new(board, &vertex_index, &sides, cell);
            let mut input_domains = [Domains::BORDER; 3];
            for (domain, &side) in input_domains.iter_mut().zip(input_sides) {
                if attributes.is_open(side) {
                    *domain = *self.domains.get_mut(vertex, cell, side);
                }
            }
            let (table_index, output_domains) = self.get_outcome(&attributes, input_domains)?;
            table_indices[vertex as usize] = table_index;
            for (domain, &side) in output_domains.into_iter().zip(output_sides) {
                if let Some(neighbour) = vertex_index.find_adjacent(cell, side) {
                    self.domains.add(neighbour, cells[neighbour as usize], side.opposite(), domain);
                }
            }
        }
        Ok(table_indices)
    }

    fn get_outcome(&mut self, cell: &CellAttributes, input_domains: [DomainId; 3]) -> Result<Outcome> {
        let to_situation = |read_attributes: u16| {
            (cell.project(read_attributes | CellAttributes::SIDES), read_attributes, input_domains)
        };
        if let Some(&outcome) = self.outcomes.get(&to_situation(self.collector.read_attributes)) {
            return Ok(outcome);
        }
        self.settings.check_cancelled()?;
        let all_moves =
            self.collector.list_moves(cell, input_domains.map(|id| self.domains.list_plugs(id)))?;
        let mut moves = all_moves.clone();
        moves.retain(|table_move| table_move.plugs.select(cell.open_sides) == table_move.plugs);
        // A plug can circle a wrapped board even if every move that starts it would cross a border.
        let sources = if self.is_wrapped { &all_moves } else { &moves };
        let mut output_domains = [Domains::BORDER; 3];
        for (domain, &side) in output_domains.iter_mut().zip(self.collector.output_sides) {
            *domain =
                self.domains.intern(sources.iter().map(|source| source.plugs.get(side as u8)).collect());
        }
        let outcome = (self.move_lists.intern(MoveList { ports: cell.open_sides, moves }), output_domains);
        self.outcomes.insert(to_situation(self.collector.read_attributes), outcome);
        Ok(outcome)
    }

    /// The sides that some cell has open, but through which the function sends only 0.
    fn list_empty_sides(&self) -> impl Iterator<Item = Side> {
        let is_empty = |&(index, &side): &(usize, &Side)| {
            let outcomes = self.outcomes.iter().filter(|((cell, ..), _)| cell.is_open(side));
            let mut plugs =
                outcomes.map(|(_, (_, domains))| self.domains.list_plugs(domains[index])).peekable();
            plugs.peek().is_some() && plugs.flatten().all(|&plug| plug == 0)
        };
        self.collector.output_sides.iter().enumerate().filter(is_empty).map(|(_, &side)| side)
    }

    fn finish(self, table_indices: Vec<u32>) -> Result<Tabulation> {
        let move_lists = self.move_lists.into_values();
        let entry_count: usize = move_lists.iter().map(MoveList::count_entries).sum();
        if entry_count > MAX_ENTRY_COUNT {
            return Err(Error::too_large(format!(
                "too large: the tables of the function need {entry_count} entries for {} kinds of cell, and the limit \
                 is {MAX_ENTRY_COUNT}; use fewer plugs, or fewer distinct weights and positions",
                move_lists.len()
            )));
        }
        let size_bytes = entry_count * MoveTable::BYTES_PER_ENTRY + size_of_val(&table_indices[..]);
        MemoryBudget::new(self.settings.memory, 0).check_memory(size_bytes, || {
            message![
                "that is just for the tables of the function, so use fewer plugs, or raise ",
                Parameter::Memory
            ]
        })?;
        let MoveCollector { plugs, effects, labels, read_attributes, .. } = self.collector;
        let build_table = |moves| self.settings.check_cancelled().map(|()| MoveTable::new(moves));
        Ok(Tabulation {
            hash: hash_tables(&move_lists, effects.values(), &plugs),
            size_bytes,
            table_indices,
            tables: move_lists.into_iter().map(build_table).collect::<Result<_>>()?,
            effects: effects.into_values(),
            plugs,
            labels: labels.into_values(),
            reads_weights: read_attributes & CellAttributes::WEIGHT != 0,
        })
    }
}
