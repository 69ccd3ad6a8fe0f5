//! Vertex-disjoint cycles.

use plugdp_core::error::Parameter;
use plugdp_core::rule::Loops;

use super::descriptor::{CellMarker, Descriptor, RequiredVertices, RuleSource, SingleVertex, SolutionKind};
use super::infeasibility::{check_bipartite_balance, check_degrees};
use super::rule_spec::{RuleSpec, VertexTracking};
use super::sizes::SizeRange;
use super::view::ModelView;
use super::{bit_bound, presolve};

pub const DESCRIPTOR: Descriptor = Descriptor {
    options: &[Parameter::Loops, Parameter::NoNesting, Parameter::Directed, Parameter::Components],
    required_vertices: RequiredVertices::Filter,
    single_vertex: SingleVertex::Never,
    rule: RuleSource::BuiltIn(select_rule),
    size_range: |model| {
        let min_size = model.options.loops.unwrap_or(0).saturating_mul(model.min_cycle_length());
        SizeRange::from_used_vertices(model, min_size, 1, 0)
    },
    bit_bound: |graph, _| bit_bound::bound_fixed_parity_sets(graph),
    presolve: Some(presolve::remove_bridges),
    find_infeasibility: |model, components| {
        check_degrees(model, 2).or_else(|| check_bipartite_balance(model, components, 0))
    },
    special_case: None,
    solution_kind: SolutionKind::DisjointPaths,
    cell_marker: CellMarker::None,
};

fn select_rule(model: &ModelView, _: VertexTracking) -> RuleSpec {
    let allows_nesting = !model.options.no_nesting;
    let parameters = (model.tracks_components || !allows_nesting, allows_nesting, model.graph.is_directed);
    RuleSpec::new(parameters, |(is_linked, allows_nesting, is_directed), lower_bound| Loops {
        is_linked,
        allows_nesting,
        is_directed,
        lower_bound,
    })
}
