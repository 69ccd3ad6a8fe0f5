//! Exact covers by tiles.

use plugdp_core::error::Parameter;
use plugdp_core::graph::Vertex;

use super::descriptor::{CellMarker, Descriptor, RequiredVertices, RuleSource, SingleVertex, SolutionKind};
use super::infeasibility::{
    Components, check_area, check_bipartite_balance, compute_reachable_sums, format_area_reason,
};
use super::sizes::SizeRange;
use super::view::ModelView;
use super::{bit_bound, matching};

pub const DESCRIPTOR: Descriptor = Descriptor {
    options: &[Parameter::Tiles, Parameter::Fixed, Parameter::TileCount],
    required_vertices: RequiredVertices::All,
    single_vertex: SingleVertex::Never,
    rule: RuleSource::BuiltIn(matching::select_rule),
    size_range: compute_size_range,
    bit_bound: |graph, _| bit_bound::bound_set_packings(graph),
    presolve: None,
    find_infeasibility,
    special_case: None,
    solution_kind: SolutionKind::Tiles,
    cell_marker: CellMarker::None,
};

fn compute_size_range(model: &ModelView) -> SizeRange {
    let area = model.graph.roles.len();
    let min_tile_area = model.item_areas[0];
    let max_tile_area = model.item_areas[model.item_areas.len() - 1];
    SizeRange::new(area.div_ceil(max_tile_area)..=area / min_tile_area)
}

fn find_infeasibility(model: &ModelView, components: &Components) -> Option<String> {
    // This check is first because the model has no items if it fails.
    let area = model.graph.roles.len();
    if !compute_reachable_sums(model.item_areas, area)[area] {
        return Some(format_area_reason(model, "the board", area));
    }
    if let Some(reason) = check_area(model, components) {
        return Some(reason);
    }
    if let Some(vertex) = model.graph.degrees().iter().position(|&degree| degree == 0) {
        return Some(format!("no tile fits over {}", model.vertex_index.format_vertex(vertex as Vertex)));
    }
    if model.item_areas == [2] { check_bipartite_balance(model, components, 0) } else { None }
}
