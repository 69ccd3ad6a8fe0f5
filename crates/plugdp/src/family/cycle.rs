//! One simple cycle.

use plugdp_core::error::Parameter;
use plugdp_core::rule::PathOrCycle;

use super::descriptor::{CellMarker, Descriptor, RequiredVertices, RuleSource, SingleVertex, SolutionKind};
use super::infeasibility::{check_bipartite_balance, check_connectivity, check_degrees};
use super::rule_spec::RuleSpec;
use super::sizes::SizeRange;
use super::{bit_bound, presolve};

pub const DESCRIPTOR: Descriptor = Descriptor {
    options: &[Parameter::Induced, Parameter::Directed],
    required_vertices: RequiredVertices::Filter,
    single_vertex: SingleVertex::Never,
    rule: RuleSource::BuiltIn(|model, _| RuleSpec::new(model.graph.is_directed, PathOrCycle::cycle)),
    size_range: |model| SizeRange::from_used_vertices(model, model.min_cycle_length(), 1, 0),
    bit_bound: |graph, _| bit_bound::bound_fixed_parity_sets(graph),
    presolve: Some(presolve::remove_bridges),
    find_infeasibility: |model, components| {
        check_degrees(model, 2)
            .or_else(|| check_connectivity(model, components))
            .or_else(|| check_bipartite_balance(model, components, 0))
    },
    special_case: None,
    solution_kind: SolutionKind::SinglePath,
    cell_marker: CellMarker::None,
};
