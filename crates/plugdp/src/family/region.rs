//! Connected vertex sets.

use plugdp_core::rule::Region;

use super::bit_bound;
use super::descriptor::{CellMarker, Descriptor, RequiredVertices, RuleSource, SingleVertex, SolutionKind};
use super::infeasibility::check_connectivity;
use super::rule_spec::RuleSpec;
use super::sizes::SizeRange;

pub const DESCRIPTOR: Descriptor = Descriptor {
    options: &[],
    required_vertices: RequiredVertices::Filter,
    single_vertex: SingleVertex::Never,
    rule: RuleSource::BuiltIn(|_, _| RuleSpec::new((), |(), _| Region { is_connected: true })),
    size_range: |model| SizeRange::from_used_vertices(model, 1, 1, 0),
    bit_bound: |graph, _| bit_bound::ONE_BIT * graph.roles.len() as u64,
    presolve: None,
    find_infeasibility: check_connectivity,
    special_case: None,
    solution_kind: SolutionKind::Vertices,
    cell_marker: CellMarker::Fill,
};
