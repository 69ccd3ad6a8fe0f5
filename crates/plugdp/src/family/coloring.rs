//! Proper colorings of the vertices.

use plugdp_core::error::Parameter;
use plugdp_core::graph::{Hypergraph, Vertex, breadth_first_search};
use plugdp_core::rule::Coloring;

use super::bit_bound::ceil_log2;
use super::descriptor::{CellMarker, Descriptor, RequiredVertices, RuleSource, SingleVertex, SolutionKind};
use super::infeasibility::Components;
use super::rule_spec::RuleSpec;
use super::sizes::SizeRange;
use super::view::ModelView;

pub const DESCRIPTOR: Descriptor = Descriptor {
    options: &[Parameter::Colors],
    required_vertices: RequiredVertices::All,
    single_vertex: SingleVertex::Never,
    rule: RuleSource::BuiltIn(|model, _| {
        RuleSpec::new(get_color_count(model) as u32, |color_count, _| Coloring { color_count })
    }),
    size_range: |model| SizeRange::new(model.graph.roles.len()..=model.graph.roles.len()),
    bit_bound: compute_bit_bound,
    presolve: None,
    find_infeasibility: check_color_count,
    special_case: None,
    solution_kind: SolutionKind::Vertices,
    cell_marker: CellMarker::Fill,
};

fn get_color_count(model: &ModelView) -> usize {
    model.options.colors.expect("`validate_options` checked `colors`")
}

/// In ascending order, a vertex that has a lower neighbour has at least one color fewer to choose from.
fn compute_bit_bound(graph: &Hypergraph, model: &ModelView) -> u64 {
    let color_count = get_color_count(model) as u64;
    let mut has_lower_neighbour = vec![false; graph.roles.len()];
    for edge in graph.items() {
        has_lower_neighbour[edge[0].max(edge[1]) as usize] = true;
    }
    let bit_counts = [color_count, color_count.saturating_sub(1)].map(ceil_log2);
    has_lower_neighbour.into_iter().map(|has_neighbour| bit_counts[usize::from(has_neighbour)]).sum()
}

/// With up to two colors, the distances from one vertex of each component decide whether there is a solution.
fn check_color_count(model: &ModelView, _: &Components) -> Option<String> {
    let color_count = get_color_count(model) as u32;
    match color_count {
        0 => return Some("every cell needs a color, and there is none".into()),
        3.. => return None,
        _ => {}
    }
    let neighbours = model.graph.neighbours();
    let mut distances = vec![u32::MAX; neighbours.len()];
    for vertex in 0..distances.len() {
        if distances[vertex] == u32::MAX {
            breadth_first_search(&neighbours, vertex as Vertex, &mut distances);
        }
    }
    let get_color = |vertex: Vertex| distances[vertex as usize] % color_count;
    let edge = model.graph.items().find(|edge| get_color(edge[0]) == get_color(edge[1]))?;
    let [a, b] = [edge[0], edge[1]].map(|vertex| model.vertex_index.format_vertex(vertex));
    Some(match color_count {
        1 => format!("{a} and {b} are neighbours, which needs 2 colors"),
        _ => format!("the edge from {a} to {b} is on a cycle of odd length, which needs 3 colors"),
    })
}
