//! All sets of cells.

use plugdp_core::error::Parameter;
use plugdp_core::rule::{Region, VertexSets};

use super::bit_bound;
use super::descriptor::{CellMarker, Descriptor, RequiredVertices, RuleSource, SingleVertex, SolutionKind};
use super::rule_spec::RuleSpec;
use super::sizes::SizeRange;

pub const DESCRIPTOR: Descriptor = Descriptor {
    options: &[Parameter::Components],
    required_vertices: RequiredVertices::Filter,
    single_vertex: SingleVertex::Never,
    rule: RuleSource::BuiltIn(|model, _| {
        if model.tracks_components {
            RuleSpec::new((), |(), _| Region { is_connected: false })
        } else {
            RuleSpec::new((), |(), _| VertexSets)
        }
    }),
    size_range: |model| SizeRange::new(model.graph.required_vertices().count()..=model.graph.roles.len()),
    bit_bound: |graph, _| bit_bound::ONE_BIT * graph.roles.len() as u64,
    presolve: None,
    find_infeasibility: |_, _| None,
    special_case: None,
    solution_kind: SolutionKind::Vertices,
    cell_marker: CellMarker::Fill,
};
