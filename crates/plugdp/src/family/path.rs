//! One simple path.

use plugdp_core::error::Parameter;
use plugdp_core::graph::Hypergraph;
use plugdp_core::rule::{PathOrCycle, Via};

use super::descriptor::{
    CellMarker, Descriptor, RequiredVertices, RuleSource, SingleVertex, SolutionKind, SpecialCase,
};
use super::infeasibility::{Components, check_bipartite_balance, check_connectivity, check_degrees};
use super::rule_spec::{RuleSpec, VertexTracking};
use super::sizes::SizeRange;
use super::view::ModelView;
use super::{bit_bound, presolve};

pub const DESCRIPTOR: Descriptor = Descriptor {
    options: &[Parameter::Start, Parameter::End, Parameter::Via, Parameter::Induced, Parameter::Directed],
    required_vertices: RequiredVertices::Filter,
    single_vertex: SingleVertex::OnRequest,
    rule: RuleSource::BuiltIn(select_rule),
    size_range: compute_size_range,
    bit_bound: compute_bit_bound,
    presolve: Some(remove_unusable_edges),
    find_infeasibility,
    special_case: Some(SpecialCase::BidirectionalSearch),
    solution_kind: SolutionKind::SinglePath,
    cell_marker: CellMarker::None,
};

fn select_rule(model: &ModelView, _: VertexTracking) -> RuleSpec {
    let terminal_count = model.terminals.len() as u32;
    if model.route.has_ordered_stops() {
        let parameters = (model.route.stops.len() as u8, terminal_count < 2);
        return RuleSpec::new(parameters, |(stop_count, has_free_end), _| Via { stop_count, has_free_end });
    }
    let graph = model.graph;
    let parameters =
        (terminal_count, model.allows_single_vertex, !graph.labels.is_empty(), graph.is_directed);
    RuleSpec::new(
        parameters,
        |(terminal_count, allows_single_vertex, has_end_labels, is_directed), lower_bound| PathOrCycle {
            free_end_count: 2 - terminal_count,
            terminal_count,
            allows_single_vertex,
            has_end_labels,
            is_directed,
            lower_bound,
        },
    )
}

fn compute_size_range(model: &ModelView) -> SizeRange {
    let mut min_size = usize::from(!model.allows_single_vertex);
    // The distance between the terminals costs a search, and only matters if the size is bounded.
    if let &[start, end] = model.terminals
        && model.options.is_bounded()
    {
        let distance = plugdp_core::graph::compute_distances(&model.graph.neighbours(), start)[end as usize];
        if distance != u32::MAX {
            min_size = min_size.max(distance as usize);
        }
    }
    SizeRange::from_used_vertices(model, min_size, 1, 1)
}

/// Each endpoint that is not a terminal can be any vertex.
fn compute_bit_bound(graph: &Hypergraph, model: &ModelView) -> u64 {
    let free_endpoint_count = 2 - model.terminals.len() as u64;
    bit_bound::bound_fixed_parity_sets(graph)
        + free_endpoint_count * bit_bound::ceil_log2(graph.roles.len() as u64 + 1)
}

fn remove_unusable_edges(model: &ModelView, edges: &mut Vec<u32>) {
    let &[start, end] = model.terminals else { return };
    presolve::remove_distant_edges(model, edges);
    // An extra edge from `end` to `start` makes each path a cycle, which lies in that edge's biconnected component.
    let mut extended = model.graph.select_items(edges);
    extended.add_item(&[start, end]);
    let labels = presolve::label_edges_by_biconnected_component(&extended);
    let mut remaining_labels = labels.iter();
    edges.retain(|_| remaining_labels.next() == labels.last());
}

fn find_infeasibility(model: &ModelView, components: &Components) -> Option<String> {
    if model.route.is_single_vertex() {
        let [a, b] =
            components.find_disconnected_pair()?.map(|vertex| model.vertex_index.format_vertex(vertex));
        return Some(format!(
            "a path that ends where it starts is one cell, so it cannot contain both {a} and {b}"
        ));
    }
    let free_endpoint_count = 2 - model.terminals.len();
    check_degrees(model, if free_endpoint_count == 0 { 2 } else { 1 })
        .or_else(|| check_connectivity(model, components))
        .or_else(|| check_bipartite_balance(model, components, free_endpoint_count))
}
