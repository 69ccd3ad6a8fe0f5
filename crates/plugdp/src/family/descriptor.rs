//! Everything that the library needs to know about a family.

use plugdp_core::error::Parameter;
use plugdp_core::graph::Hypergraph;

use super::infeasibility::Components;
use super::rule_spec::{RuleSpec, VertexTracking};
use super::sizes::SizeRange;
use super::view::ModelView;

/// A family that accepts [`Parameter::Components`] accepts these too.
const COMPONENT_OPTIONS: [Parameter; 5] = [
    Parameter::ComponentFugacity,
    Parameter::Root,
    Parameter::Connect,
    Parameter::ComponentSize,
    Parameter::ComponentWeight,
];

/// The properties of one family. No property has a default, so a descriptor that omits one does not compile.
pub struct Descriptor {
    /// The options that it accepts in addition to `cover`, `require`, `min_size` and `max_size`.
    pub options: &'static [Parameter],
    pub required_vertices: RequiredVertices,
    pub single_vertex: SingleVertex,
    pub rule: RuleSource,
    /// A range that contains the size of every solution, whatever `min_size` and `max_size` are.
    pub size_range: fn(&ModelView) -> SizeRange,
    /// An upper bound on log2 of the solution count, given the graph, which may be a subgraph of the model's. See
    /// [`super::bit_bound`] for the unit.
    pub bit_bound: fn(&Hypergraph, &ModelView) -> u64,
    /// Removes edges that no solution uses from the list of all edges.
    pub presolve: Option<fn(&ModelView, &mut Vec<u32>)>,
    /// Looks for a proof that no solution contains the required vertices, of which there is at least one.
    pub find_infeasibility: fn(&ModelView, &Components) -> Option<String>,
    pub special_case: Option<SpecialCase>,
    pub solution_kind: SolutionKind,
    pub cell_marker: CellMarker,
}

impl Descriptor {
    pub fn accepts(&self, option: Parameter) -> bool {
        self.options.contains(if COMPONENT_OPTIONS.contains(&option) {
            &Parameter::Components
        } else {
            &option
        })
    }
}

/// The effect of `require`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RequiredVertices {
    /// It keeps the solutions that use the vertex.
    Filter,
    /// None, because every solution uses every vertex.
    All,
    /// It selects the vertices to connect, which default to all.
    Terminals,
}

/// When a vertex with no edge is a solution, in a family whose solutions are edge sets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SingleVertex {
    Never,
    /// If `min_size` is 0, or if `cover` is set and the graph has one vertex.
    OnRequest,
    /// If the graph has one vertex.
    IfWholeGraph,
}

#[derive(Clone, Copy)]
pub enum RuleSource {
    BuiltIn(fn(&ModelView, VertexTracking) -> RuleSpec),
    /// The problem supplies the rule. The bit bound is only an estimate.
    Custom,
}

/// An algorithm or query that is valid for only one family.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SpecialCase {
    /// Short paths, and those of a small dense graph, can be counted without a sweep.
    BidirectionalSearch,
    /// The minimum size is first searched for near the shortest paths between the terminals.
    DetourCutoff,
    /// [`Problem::reliability`](crate::Problem::reliability) is defined.
    Reliability,
    /// If roots are the only condition on components, the rule enforces them, given their labels.
    RootedRule,
}

/// What a solution consists of. It determines the size metric, the weights that apply, and how a solution is
/// decoded and drawn. The size is the number of items, unless a variant says otherwise.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SolutionKind {
    /// One path or cycle, listed in traversal order.
    SinglePath,
    /// Any number of paths or cycles, each listed in traversal order and drawn in its own colour.
    DisjointPaths,
    /// Edges and their endpoints.
    Edges,
    /// Edges and their endpoints, and any other vertices that the rule selects.
    EdgesAndVertices,
    /// Tile placements, which are the items of the graph instead of its edges.
    Tiles,
    /// Vertices only. The size is their number.
    Vertices,
    /// All vertices, in connected sets, and every edge within a set. The size is the number of sets.
    Partition,
}

impl SolutionKind {
    /// Whether a vertex with no edge is a component, so that the components span the graph.
    pub fn has_lone_components(self) -> bool {
        matches!(self, Self::Edges | Self::Partition)
    }

    /// Whether a solution consists of paths and cycles.
    pub fn has_paths(self) -> bool {
        matches!(self, Self::SinglePath | Self::DisjointPaths)
    }
}

/// How an SVG drawing marks each cell of a solution, in addition to its edges or tiles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CellMarker {
    None,
    SmallDot,
    LargeDot,
    /// The cell is filled, or has a large dot if the lattice has no cell outlines.
    Fill,
}
