//! Partitions of the vertices into connected sets.

use plugdp_core::error::Parameter;
use plugdp_core::rule::{IncidenceTracking, Subgraph};

use super::bit_bound;
use super::descriptor::{CellMarker, Descriptor, RequiredVertices, RuleSource, SingleVertex, SolutionKind};
use super::rule_spec::RuleSpec;
use super::sizes::SizeRange;

pub const DESCRIPTOR: Descriptor = Descriptor {
    options: &[Parameter::Components],
    required_vertices: RequiredVertices::All,
    single_vertex: SingleVertex::Never,
    // The sweep of a partitioned graph keeps the subgraphs that have every edge within a component.
    rule: RuleSource::BuiltIn(|_, _| {
        RuleSpec::new((), |(), _| Subgraph {
            is_acyclic: false,
            is_rooted: false,
            tracking: IncidenceTracking::None,
        })
    }),
    size_range: |model| {
        let [min_count, max_count] = model.bound_spanning_components();
        SizeRange::new(min_count..=max_count)
    },
    bit_bound: |graph, _| bit_bound::bound_edge_sets(graph),
    presolve: None,
    find_infeasibility: |_, _| None,
    special_case: None,
    solution_kind: SolutionKind::Partition,
    cell_marker: CellMarker::Fill,
};
