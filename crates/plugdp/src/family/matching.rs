//! Sets of vertex-disjoint edges.

use plugdp_core::rule::SetPacking;

use super::bit_bound;
use super::descriptor::{CellMarker, Descriptor, RequiredVertices, RuleSource, SingleVertex, SolutionKind};
use super::infeasibility::{check_area, check_bipartite_balance, check_degrees};
use super::rule_spec::{RuleSpec, VertexTracking};
use super::sizes::SizeRange;
use super::view::ModelView;

pub const DESCRIPTOR: Descriptor = Descriptor {
    options: &[],
    required_vertices: RequiredVertices::Filter,
    single_vertex: SingleVertex::Never,
    rule: RuleSource::BuiltIn(select_rule),
    size_range: |model| SizeRange::from_used_vertices(model, 0, 2, 0),
    bit_bound: |graph, _| bit_bound::bound_set_packings(graph),
    presolve: None,
    find_infeasibility: |model, components| {
        check_area(model, components)
            .or_else(|| check_degrees(model, 1))
            .or_else(|| check_bipartite_balance(model, components, 0))
    },
    special_case: None,
    solution_kind: SolutionKind::Edges,
    cell_marker: CellMarker::SmallDot,
};

pub fn select_rule(_: &ModelView, _: VertexTracking) -> RuleSpec {
    RuleSpec::new((), |(), _| SetPacking)
}
