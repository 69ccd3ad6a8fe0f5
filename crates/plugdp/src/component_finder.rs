//! Splits solutions into their components. That happens on request, so enumeration does not pay for it.

use plugdp_core::csr::CsrLists;
use plugdp_core::error::Parameter;
use plugdp_core::graph::{Vertex, find_root};

use crate::board::Cell;
use crate::family::descriptor::{Descriptor, SolutionKind};
use crate::family::view::ModelView;

const NONE: u32 = u32::MAX;

/// What the components of a solution depend on, besides the solution.
pub struct ComponentFinder {
    kind: SolutionKind,
    /// Whether a cell that the solution does not use is a component.
    pub includes_unused_cells: bool,
    /// The cell of each vertex.
    cells: Vec<Cell>,
    sides: [usize; 3],
    /// The vertex of each cell in row-major order, or [`NONE`].
    vertices: Vec<Vertex>,
    /// The edges that a solution uses whenever it uses both ends.
    implied_edges: Vec<[Vertex; 2]>,
}

impl ComponentFinder {
    pub fn new(model: &ModelView, descriptor: &Descriptor) -> Self {
        let kind = descriptor.solution_kind;
        let has_implied_edges = kind == SolutionKind::Vertices && model.options.colors.is_none();
        let sides = model.board.sides();
        let mut cells = Vec::new();
        let mut vertices = Vec::new();
        // The components of paths follow from the order of their edges.
        if !kind.has_paths() {
            cells.extend(model.vertex_index.cells());
            vertices.resize(sides.iter().product(), NONE);
        }
        for (&cell, vertex) in cells.iter().zip(0..) {
            vertices[cell.to_row_major_index(sides)] = vertex;
        }
        Self {
            kind,
            includes_unused_cells: descriptor.accepts(Parameter::Components) && kind.has_lone_components(),
            cells,
            sides,
            vertices,
            implied_edges: if has_implied_edges { model.vertex_index.edges() } else { Vec::new() },
        }
    }

    /// `cells`, `edges` and `tiles` are the fields of a [`Solution`](crate::Solution), which documents the order.
    pub fn visit_components(
        &self,
        cells: &[Cell],
        edges: &[[Cell; 2]],
        tiles: &[Vec<Cell>],
        visit: &mut dyn FnMut(&[Cell]),
    ) {
        if self.kind == SolutionKind::Tiles {
            return tiles.iter().for_each(|tile| visit(tile));
        }
        let mut component = Vec::with_capacity(cells.len());
        if self.kind.has_paths() {
            if edges.is_empty() {
                return cells.chunks(1).for_each(visit);
            }
            // Edges are in traversal order, so a path or a cycle ends where the next edge does not continue it.
            for path in edges.chunk_by(|a, b| a[1] == b[0]) {
                component.clear();
                component.extend(path.iter().map(|edge| edge[0]));
                component.extend(Some(path[path.len() - 1][1]).filter(|&end| end != path[0][0]));
                visit(&component);
            }
            return;
        }
        for vertices in group_by_root(self.build_forest(cells, edges)).iter() {
            component.clear();
            component.extend(vertices.iter().map(|&vertex| self.cells[vertex as usize]));
            visit(&component);
        }
    }

    fn find_vertex(&self, cell: Cell) -> Option<Vertex> {
        self.vertices.get(cell.to_row_major_index(self.sides)).copied().filter(|&vertex| vertex != NONE)
    }

    /// A union-find forest in which no parent exceeds its child. A vertex in no component has [`NONE`].
    fn build_forest(&self, cells: &[Cell], edges: &[[Cell; 2]]) -> Vec<Vertex> {
        let mut parents = Vec::from_iter(0..self.cells.len() as Vertex);
        if !self.includes_unused_cells {
            parents.fill(NONE);
            for vertex in cells.iter().filter_map(|&cell| self.find_vertex(cell)) {
                parents[vertex as usize] = vertex;
            }
        }
        let edges = edges.iter().filter_map(|&[a, b]| Some([self.find_vertex(a)?, self.find_vertex(b)?]));
        for edge in edges.chain(self.implied_edges.iter().copied()) {
            if edge.iter().all(|&vertex| parents[vertex as usize] != NONE) {
                let [a, b] = edge.map(|vertex| find_root(&mut parents, vertex));
                parents[a.max(b) as usize] = a.min(b);
            }
        }
        parents
    }
}

/// The vertices of each tree of a forest from [`ComponentFinder::build_forest`].
fn group_by_root(mut entries: Vec<u32>) -> CsrLists {
    // In ascending order, the parent of each vertex is replaced by the index of its tree.
    let mut tree_count = 0;
    for vertex in 0..entries.len() {
        match entries[vertex] {
            NONE => {}
            parent if parent as usize == vertex => {
                entries[vertex] = tree_count;
                tree_count += 1;
            }
            parent => entries[vertex] = entries[parent as usize],
        }
    }
    let pairs =
        entries.iter().zip(0..).filter(|&(&tree, _)| tree != NONE).map(|(&tree, vertex)| [tree, vertex]);
    CsrLists::from_pairs(tree_count as usize, pairs)
}
