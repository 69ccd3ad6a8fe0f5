//! One tree.

use plugdp_core::error::Parameter;
use plugdp_core::rule::{IncidenceTracking, Tree};

use super::bit_bound;
use super::descriptor::{CellMarker, Descriptor, RequiredVertices, RuleSource, SingleVertex, SolutionKind};
use super::infeasibility::{check_connectivity, check_degrees};
use super::rule_spec::RuleSpec;
use super::sizes::SizeRange;
use super::view::ModelView;

pub const DESCRIPTOR: Descriptor = Descriptor {
    options: &[Parameter::Induced],
    required_vertices: RequiredVertices::Filter,
    single_vertex: SingleVertex::OnRequest,
    rule: RuleSource::BuiltIn(|model, _| select_rule(model, true)),
    size_range: |model| SizeRange::from_used_vertices(model, usize::from(!model.allows_single_vertex), 1, 1),
    bit_bound: |graph, _| bit_bound::bound_edge_sets(graph),
    presolve: None,
    find_infeasibility: |model, components| {
        check_degrees(model, 1).or_else(|| check_connectivity(model, components))
    },
    special_case: None,
    solution_kind: SolutionKind::Edges,
    cell_marker: CellMarker::None,
};

/// The rule for edge sets that form one component.
pub fn select_rule(model: &ModelView, is_acyclic: bool) -> RuleSpec {
    let is_spanning = model.graph.required_vertices().count() == model.graph.roles.len();
    let parameters = (is_acyclic, model.allows_single_vertex, select_incidence_tracking(model), is_spanning);
    RuleSpec::new(parameters, |(acyclic, lone_vertex, touched, spanning), _| Tree {
        is_acyclic: acyclic,
        allows_single_vertex: lone_vertex,
        tracking: touched,
        is_spanning: spanning,
    })
}

/// If one component contains two required vertices, both have an edge, so only a sole one needs tracking.
pub fn select_incidence_tracking(model: &ModelView) -> IncidenceTracking {
    if model.graph.required_vertices().count() == 1 && !model.allows_single_vertex {
        IncidenceTracking::RequiredOnly
    } else {
        IncidenceTracking::None
    }
}
