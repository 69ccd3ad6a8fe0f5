//! The solutions of a user-defined rule, about which nothing is assumed.

use super::bit_bound;
use super::descriptor::{CellMarker, Descriptor, RequiredVertices, RuleSource, SingleVertex, SolutionKind};
use super::sizes::SizeRange;

pub const DESCRIPTOR: Descriptor = Descriptor {
    options: &[],
    required_vertices: RequiredVertices::Filter,
    single_vertex: SingleVertex::Never,
    rule: RuleSource::Custom,
    size_range: |model| SizeRange::from_edge_subsets(model, 0),
    bit_bound: |graph, _| bit_bound::bound_edge_sets(graph),
    presolve: None,
    find_infeasibility: |_, _| None,
    special_case: None,
    solution_kind: SolutionKind::EdgesAndVertices,
    cell_marker: CellMarker::None,
};
