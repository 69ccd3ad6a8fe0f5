//! Linear-time proofs that a problem has no solution. Each check returns the reason as a sentence, or `None`.

use plugdp_core::graph::{Hypergraph, Role, Vertex, breadth_first_search};

use super::view::ModelView;
use crate::statistic::axis::Axis;

/// The connected components that contain a required vertex.
pub struct Components {
    /// The first vertex of each component is required.
    pub members: Vec<Vec<Vertex>>,
    /// The distance from each member to the first. In a bipartite component, its parity is the member's colour.
    depths: Vec<u32>,
    is_bipartite: Vec<bool>,
}

impl Components {
    pub fn new(graph: &Hypergraph) -> Self {
        let neighbours = graph.neighbours();
        let mut members = Vec::new();
        let mut depths = vec![u32::MAX; graph.roles.len()];
        for vertex in graph.required_vertices() {
            if depths[vertex as usize] == u32::MAX {
                members.push(breadth_first_search(&neighbours, vertex, &mut depths));
            }
        }
        let is_properly_coloured = |&vertex: &Vertex| {
            neighbours
                .get(vertex as usize)
                .iter()
                .all(|&other| depths[other as usize] != depths[vertex as usize])
        };
        let is_bipartite =
            members.iter().map(|component| component.iter().all(is_properly_coloured)).collect();
        Self { members, depths, is_bipartite }
    }

    /// The index in `members` of each vertex's component.
    pub fn label_vertices(&self) -> Vec<Option<usize>> {
        let mut labels = vec![None; self.depths.len()];
        for (label, members) in self.members.iter().enumerate() {
            for &vertex in members {
                labels[vertex as usize] = Some(label);
            }
        }
        labels
    }

    /// Two required vertices in different components.
    pub fn find_disconnected_pair(&self) -> Option<[Vertex; 2]> {
        let [first, second] = self.members.first_chunk()?;
        Some([first[0], second[0]])
    }
}

fn format_component(model: &ModelView, component: &[Vertex]) -> String {
    if component.len() == model.graph.roles.len() {
        return "the board".into();
    }
    format!("the component that contains {}", model.vertex_index.format_vertex(component[0]))
}

/// Each terminal needs one neighbour, and each other required vertex needs `min_degree`, which is 1 or 2.
pub fn check_degrees(model: &ModelView, min_degree: u32) -> Option<String> {
    if model.allows_single_vertex {
        return None;
    }
    let degrees = model.graph.degrees();
    let vertex = model.graph.required_vertices().find(|&vertex| {
        let is_terminal = model.graph.roles[vertex as usize] != Role::Required;
        degrees[vertex as usize] < if is_terminal { 1 } else { min_degree }
    })?;
    let cell = model.vertex_index.format_vertex(vertex);
    Some(match degrees[vertex as usize] {
        0 => format!("the required cell {cell} is cut off: it has no open neighbour"),
        _ => format!("the required cell {cell} is a dead end: it has one open neighbour, and needs two"),
    })
}

/// A connected solution needs all required vertices in one component.
pub fn check_connectivity(model: &ModelView, components: &Components) -> Option<String> {
    Some(format_disconnected_reason(model, components.find_disconnected_pair()?))
}

pub fn format_disconnected_reason(model: &ModelView, pair: [Vertex; 2]) -> String {
    let [a, b] = pair.map(|vertex| model.vertex_index.format_vertex(vertex));
    format!("the required cells {a} and {b} are cut off from each other")
}

/// For each total from 0 to `max_sum`, whether it is a sum of `areas`, each used any number of times.
pub fn compute_reachable_sums(areas: &[usize], max_sum: usize) -> Vec<bool> {
    let mut is_reachable = vec![true; max_sum + 1];
    for sum in 1..=max_sum {
        is_reachable[sum] = areas.iter().any(|&area| area <= sum && is_reachable[sum - area]);
    }
    is_reachable
}

/// Disjoint items can cover a whole component only if its area is a sum of item areas.
pub fn check_area(model: &ModelView, components: &Components) -> Option<String> {
    let is_reachable = compute_reachable_sums(model.item_areas, model.graph.roles.len());
    let is_required = |&vertex: &Vertex| model.graph.roles[vertex as usize] == Role::Required;
    let component = components.members.iter().find(|component| {
        component.len() > 1 && !is_reachable[component.len()] && component.iter().all(is_required)
    })?;
    Some(format_area_reason(model, &format_component(model, component), component.len()))
}

pub fn format_area_reason(model: &ModelView, component_name: &str, area: usize) -> String {
    let item_areas = Vec::from_iter(model.item_areas.iter().map(ToString::to_string)).join(" or ");
    format!("area: {component_name} has {area} open cells, which pieces of {item_areas} cells cannot sum to")
}

/// In a bipartite component each edge has one endpoint of each colour. So paths, cycles and matchings use equally
/// many vertices of both colours, except for half a vertex at each endpoint of a path.
pub fn check_bipartite_balance(
    model: &ModelView,
    components: &Components,
    free_endpoint_count: usize,
) -> Option<String> {
    for (component, _) in
        components.members.iter().zip(&components.is_bipartite).filter(|(_, is_bipartite)| **is_bipartite)
    {
        let mut vertex_counts = [0_isize; 2];
        let mut required_counts = [0; 2];
        let mut terminal_counts = [0; 2];
        for &vertex in component {
            let colour = components.depths[vertex as usize] as usize % 2;
            let role = model.graph.roles[vertex as usize];
            vertex_counts[colour] += 1;
            required_counts[colour] += isize::from(role != Role::Optional);
            terminal_counts[colour] += isize::from(matches!(role, Role::Terminal(_)));
        }
        for (colour, other) in [(0, 1), (1, 0)] {
            let max_surplus =
                (terminal_counts[colour] - terminal_counts[other] + free_endpoint_count as isize) / 2;
            let max_count = vertex_counts[other] + max_surplus;
            if required_counts[colour] > max_count {
                return Some(format!(
                    "colour balance: coloured like a chessboard, {} needs {} cells of one colour, but its {} of \
                     the other allow at most {max_count}",
                    format_component(model, component),
                    required_counts[colour],
                    vertex_counts[other],
                ));
            }
        }
    }
    None
}

/// Some feasible size must lie between `min_size` and `max_size`.
pub fn check_size_bounds(sizes: &Axis) -> Option<String> {
    let (min_feasible, max_feasible) = sizes.feasible.clone().into_inner();
    let (min_allowed, max_allowed) = sizes.allowed.clone().into_inner();
    if min_allowed <= max_allowed {
        None
    } else if min_feasible > max_feasible {
        Some(format!("the board is too small for a solution, whose size is at least {min_feasible}"))
    } else if max_allowed < min_feasible {
        Some(format!("no solution is smaller than {min_feasible}, and the maximum size is {max_allowed}"))
    } else {
        Some(format!("no solution is larger than {max_feasible}, and the minimum size is {min_allowed}"))
    }
}
