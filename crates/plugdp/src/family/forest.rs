//! Acyclic edge sets.

use plugdp_core::error::Parameter;
use plugdp_core::rule::{IncidenceTracking, Subgraph};

use super::bit_bound;
use super::descriptor::{
    CellMarker, Descriptor, RequiredVertices, RuleSource, SingleVertex, SolutionKind, SpecialCase,
};
use super::infeasibility::check_degrees;
use super::rule_spec::{RuleSpec, VertexTracking};
use super::sizes::SizeRange;
use super::view::ModelView;

pub const DESCRIPTOR: Descriptor = Descriptor {
    options: &[Parameter::Components],
    required_vertices: RequiredVertices::Filter,
    single_vertex: SingleVertex::Never,
    rule: RuleSource::BuiltIn(|model, tracking| select_rule(model, tracking, true)),
    size_range: compute_size_range,
    bit_bound: |graph, _| bit_bound::bound_edge_sets(graph),
    presolve: None,
    find_infeasibility: |model, _| check_degrees(model, 1),
    special_case: Some(SpecialCase::RootedRule),
    solution_kind: SolutionKind::Edges,
    cell_marker: CellMarker::None,
};

/// The rule for edge sets with their components.
pub fn select_rule(model: &ModelView, tracking: VertexTracking, is_acyclic: bool) -> RuleSpec {
    let incidence_tracking = match tracking {
        VertexTracking::Exact => IncidenceTracking::All,
        VertexTracking::Approximate if model.graph.required_vertices().next().is_some() => {
            IncidenceTracking::RequiredOnly
        }
        VertexTracking::Approximate => IncidenceTracking::None,
    };
    let is_rooted = !model.options.root.is_empty() && !model.tracks_components;
    RuleSpec::new(Subgraph { is_acyclic, is_rooted, tracking: incidence_tracking }, |rule, _| rule)
}

fn compute_size_range(model: &ModelView) -> SizeRange {
    // Each edge of a forest removes one component.
    let [max_size, min_size] = model.bound_spanning_components().map(|count| model.graph.roles.len() - count);
    let covering_size = model.graph.required_vertices().count().div_ceil(2);
    SizeRange::new(min_size.max(covering_size)..=max_size.min(model.graph.items().len()))
}
