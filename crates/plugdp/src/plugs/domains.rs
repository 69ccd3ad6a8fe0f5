//! The *domain* of an edge: the plugs that some move sends across it.

use foldhash::HashMap;
use plugdp_core::graph::Vertex;
use plugdp_core::interner::Interner;

use crate::board::{Cell, Side};

/// Which edges have one domain together. Only edges in the same direction do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DomainScope {
    /// None, so that the function gets as few plugs as possible. Every plug must come from an earlier cell.
    Edge,
    /// Those that differ only along this axis, so that the tables of a strip repeat, or since it wraps.
    Line(usize),
    /// All, since a wrap makes no cell the first.
    Board,
}

/// The index of a sorted set of plugs.
pub type DomainId = u32;

pub struct Domains {
    scope: DomainScope,
    sets: Interner<Vec<u16>>,
    unions: HashMap<[DomainId; 2], DomainId>,
    /// The domain of each edge or group of edges, at the cell and the side that it enters.
    ids: Vec<DomainId>,
    /// What a shared domain has before any move adds to it.
    initial_id: DomainId,
    /// Whether a domain that may have been read has grown since this was cleared.
    pub has_grown: bool,
}

impl Domains {
    /// The domain of a border, which has only the plug 0.
    pub const BORDER: DomainId = 0;

    /// A shared domain starts with 0 and `initial_plugs`.
    pub fn new(scope: DomainScope, initial_plugs: Vec<u16>) -> Self {
        let sets = Interner::from_iter([vec![0]]);
        let mut domains = Self {
            scope,
            sets,
            unions: HashMap::default(),
            ids: Vec::new(),
            initial_id: 0,
            has_grown: false,
        };
        domains.initial_id = domains.intern([vec![0], initial_plugs].concat());
        domains
    }

    pub fn intern(&mut self, mut plugs: Vec<u16>) -> DomainId {
        plugs.sort_unstable();
        plugs.dedup();
        self.sets.intern(plugs)
    }

    pub fn list_plugs(&self, id: DomainId) -> &[u16] {
        &self.sets[id]
    }

    /// The domain of the edge that enters `vertex`, which is at `cell`, through `side`.
    pub fn get_mut(&mut self, vertex: Vertex, cell: Cell, side: Side) -> &mut DomainId {
        let group = match self.scope {
            DomainScope::Edge => vertex as usize,
            DomainScope::Line(axis) => [cell.col, cell.row][axis],
            DomainScope::Board => 0,
        };
        // Opposite sides have adjacent discriminants, and plugs enter through only one of them.
        let index = (group * Side::ALL.len() + side as usize) / 2;
        if index >= self.ids.len() {
            self.ids.resize(index + 1, self.initial_id);
        }
        &mut self.ids[index]
    }

    /// Records that the plugs of `added_id` can enter `vertex`, which is at `cell`, through `side`.
    pub fn add(&mut self, vertex: Vertex, cell: Cell, side: Side, added_id: DomainId) {
        let mut new_id = added_id;
        if self.scope != DomainScope::Edge {
            let old_id = *self.get_mut(vertex, cell, side);
            new_id = self.unite([old_id, added_id]);
            self.has_grown |= new_id != old_id;
        }
        *self.get_mut(vertex, cell, side) = new_id;
    }

    fn unite(&mut self, ids: [DomainId; 2]) -> DomainId {
        if let Some(&id) = self.unions.get(&ids) {
            return id;
        }
        let id = self.intern(ids.map(|id| self.list_plugs(id)).concat());
        self.unions.insert(ids, id);
        id
    }
}
