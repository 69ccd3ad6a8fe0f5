//! All sets of edges.

use plugdp_core::error::Parameter;
use plugdp_core::rule::EdgeSets;

use super::descriptor::{CellMarker, Descriptor, RequiredVertices, RuleSource, SingleVertex, SolutionKind};
use super::infeasibility::check_degrees;
use super::rule_spec::{RuleSpec, VertexTracking};
use super::sizes::SizeRange;
use super::{bit_bound, forest};

pub const DESCRIPTOR: Descriptor = Descriptor {
    options: &[Parameter::Components],
    required_vertices: RequiredVertices::Filter,
    single_vertex: SingleVertex::Never,
    rule: RuleSource::BuiltIn(|model, tracking| {
        if model.tracks_components {
            return forest::select_rule(model, tracking, false);
        }
        RuleSpec::new(tracking == VertexTracking::Exact, |tracks_all_vertices, _| EdgeSets {
            tracks_all_vertices,
        })
    }),
    size_range: |model| {
        SizeRange::new(model.graph.required_vertices().count().div_ceil(2)..=model.graph.items().len())
    },
    bit_bound: |graph, _| bit_bound::bound_edge_sets(graph),
    presolve: None,
    find_infeasibility: |model, _| check_degrees(model, 1),
    special_case: None,
    solution_kind: SolutionKind::Edges,
    cell_marker: CellMarker::None,
};
