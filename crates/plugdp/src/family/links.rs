//! Vertex-disjoint paths between pairs of terminals.

use plugdp_core::error::Parameter;
use plugdp_core::rule::{Induced, Links};

use super::descriptor::{CellMarker, Descriptor, RequiredVertices, RuleSource, SingleVertex, SolutionKind};
use super::infeasibility::{Components, check_bipartite_balance, check_degrees, format_disconnected_reason};
use super::rule_spec::RuleSpec;
use super::sizes::SizeRange;
use super::view::ModelView;
use super::{bit_bound, presolve};

pub const DESCRIPTOR: Descriptor = Descriptor {
    options: &[Parameter::Pairs, Parameter::Directed, Parameter::Induced],
    required_vertices: RequiredVertices::Filter,
    single_vertex: SingleVertex::Never,
    rule: RuleSource::BuiltIn(|model, _| {
        let is_directed = model.graph.is_directed;
        if model.options.induced {
            RuleSpec::new(is_directed, |is_directed, lower_bound| Induced(Links { is_directed, lower_bound }))
        } else {
            RuleSpec::new(is_directed, |is_directed, lower_bound| Links { is_directed, lower_bound })
        }
    }),
    size_range: |model| {
        let pair_count = model.terminals.len() / 2;
        SizeRange::from_used_vertices(model, pair_count, 1, pair_count)
    },
    bit_bound: |graph, _| bit_bound::bound_fixed_parity_sets(graph),
    presolve: Some(presolve::remove_distant_edges),
    find_infeasibility: |model, components| {
        check_degrees(model, 2)
            .or_else(|| check_pair_connectivity(model, components))
            .or_else(|| check_bipartite_balance(model, components, 0))
    },
    special_case: None,
    solution_kind: SolutionKind::DisjointPaths,
    cell_marker: CellMarker::None,
};

fn check_pair_connectivity(model: &ModelView, components: &Components) -> Option<String> {
    let labels = components.label_vertices();
    let (pairs, _) = model.terminals.as_chunks();
    let pair = pairs.iter().find(|&&[a, b]| labels[a as usize] != labels[b as usize])?;
    Some(format_disconnected_reason(model, *pair))
}
