//! Independent sets.

use plugdp_core::graph::{Hypergraph, Role, Vertex};
use plugdp_core::rule::Independent;

use super::bit_bound;
use super::descriptor::{CellMarker, Descriptor, RequiredVertices, RuleSource, SingleVertex, SolutionKind};
use super::infeasibility::Components;
use super::rule_spec::RuleSpec;
use super::sizes::SizeRange;
use super::view::ModelView;

pub const DESCRIPTOR: Descriptor = Descriptor {
    options: &[],
    required_vertices: RequiredVertices::Filter,
    single_vertex: SingleVertex::Never,
    rule: RuleSource::BuiltIn(|_, _| RuleSpec::new((), |(), _| Independent)),
    size_range: compute_size_range,
    bit_bound: compute_bit_bound,
    presolve: None,
    find_infeasibility: check_adjacency,
    special_case: None,
    solution_kind: SolutionKind::Vertices,
    cell_marker: CellMarker::LargeDot,
};

/// An independent set omits an endpoint of each edge of a matching.
fn compute_size_range(model: &ModelView) -> SizeRange {
    SizeRange::new(
        model.graph.required_vertices().count()
            ..=model.graph.roles.len() - model.graph.greedy_matching_size(),
    )
}

/// There are three choices for each edge of a matching, and two for each unmatched vertex.
fn compute_bit_bound(graph: &Hypergraph, _: &ModelView) -> u64 {
    let edge_count = graph.greedy_matching_size() as u64;
    edge_count * bit_bound::ceil_log2(3) + bit_bound::ONE_BIT * (graph.roles.len() as u64 - 2 * edge_count)
}

fn check_adjacency(model: &ModelView, _: &Components) -> Option<String> {
    let is_required = |&vertex: &Vertex| model.graph.roles[vertex as usize] == Role::Required;
    let edge = model.graph.items().find(|edge| edge.iter().all(is_required))?;
    let [a, b] = [edge[0], edge[1]].map(|vertex| model.vertex_index.format_vertex(vertex));
    Some(format!("the required cells {a} and {b} are neighbours"))
}
