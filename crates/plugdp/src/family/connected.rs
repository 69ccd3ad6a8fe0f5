//! Edge sets that connect the required vertices.

use plugdp_core::rule::{Connected, IncidenceTracking};

use super::descriptor::{
    CellMarker, Descriptor, RequiredVertices, RuleSource, SingleVertex, SolutionKind, SpecialCase,
};
use super::infeasibility::{check_connectivity, check_degrees};
use super::rule_spec::{RuleSpec, VertexTracking};
use super::sizes::SizeRange;
use super::view::ModelView;
use super::{bit_bound, forest, tree};

pub const DESCRIPTOR: Descriptor = Descriptor {
    options: &[],
    required_vertices: RequiredVertices::Terminals,
    single_vertex: SingleVertex::IfWholeGraph,
    rule: RuleSource::BuiltIn(select_rule),
    size_range: |model| {
        SizeRange::from_edge_subsets(model, model.graph.required_vertices().count().saturating_sub(1))
    },
    bit_bound: |graph, _| bit_bound::bound_edge_sets(graph),
    presolve: None,
    find_infeasibility: |model, components| {
        check_degrees(model, 1).or_else(|| check_connectivity(model, components))
    },
    special_case: Some(SpecialCase::Reliability),
    solution_kind: SolutionKind::Edges,
    cell_marker: CellMarker::None,
};

fn select_rule(model: &ModelView, tracking: VertexTracking) -> RuleSpec {
    // On the empty graph, the empty set is the only solution and the only forest.
    if model.graph.roles.is_empty() {
        return forest::select_rule(model, VertexTracking::Approximate, true);
    }
    if model.graph.required_vertices().count() == model.graph.roles.len() {
        return tree::select_rule(model, false);
    }
    let incidence_tracking = match tracking {
        VertexTracking::Exact => IncidenceTracking::All,
        VertexTracking::Approximate => tree::select_incidence_tracking(model),
    };
    RuleSpec::new(incidence_tracking, |touched, _| Connected { tracking: touched })
}
