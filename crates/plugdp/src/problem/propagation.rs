//! Propagates the constraints of a model, together with what its family implies.

use std::sync::Arc;

use plugdp_core::constraint::{Condition, Constraint, CountRange, Variable};
use plugdp_core::graph::{Hypergraph, Role};
use plugdp_core::propagation::{Contradiction, ForcedValues};

use super::model::Model;
use crate::family::descriptor::SolutionKind;

/// The peak memory of propagation: for each vertex, and for each vertex of each item if a constraint reads a vertex.
const BYTES_PER_VERTEX: usize = 200;
const BYTES_PER_INCIDENCE: usize = 120;

impl Model<'_> {
    /// The memory that propagation takes beside the model, until it ends.
    pub(super) fn estimate_propagation_bytes(&self) -> usize {
        let graph = &self.graph;
        if graph.constraints.is_empty() {
            return 0;
        }
        let has_incidence_constraints = self.has_removable_items() && graph.has_vertex_constraints();
        let incidence_count = if has_incidence_constraints { graph.items().map(<[_]>::len).sum() } else { 0 };
        BYTES_PER_VERTEX * graph.roles.len() + BYTES_PER_INCIDENCE * incidence_count
    }

    /// The reason why the constraints allow no solution, if propagation finds one.
    pub(super) fn find_contradiction(&self) -> Option<String> {
        if self.graph.constraints.is_empty() {
            return None;
        }
        let Contradiction(origin) = self.propagate().err()?;
        Some(match origin {
            Some(origin) => {
                format!("{} cannot hold with the rest of the problem", self.constraint_names[origin as usize])
            }
            None => "the required cells force edges that contradict one another".into(),
        })
    }

    /// The graph with simpler constraints that have the same solutions, and its items that a solution may still use.
    /// It is `None` if there is no constraint, or no solution.
    pub(super) fn simplify_graph(&self) -> Option<(Hypergraph, Vec<u32>)> {
        if self.graph.constraints.is_empty() {
            return None;
        }
        let forced = self.propagate().ok()?;
        let mut graph = self.graph.clone();
        graph.constraints = forced.simplify_constraints(&self.graph);
        let keeps_all = !self.has_removable_items() || self.compute_size_bounds().counts_unchosen_items();
        let is_usable = |&item: &u32| keeps_all || forced.get(Variable::Item(item)) != Some(false);
        let usable_items = (0..graph.items().len() as u32).filter(is_usable).collect();
        Some((graph, usable_items))
    }

    /// Whether an item matters only if it is chosen, and then uses its vertices. A set of cells, a partition or a custom rule may
    /// depend on an edge that it does not choose.
    fn has_removable_items(&self) -> bool {
        !matches!(
            self.solution_kind(),
            SolutionKind::Vertices | SolutionKind::EdgesAndVertices | SolutionKind::Partition
        )
    }

    fn propagate(&self) -> Result<ForcedValues, Contradiction> {
        let graph = &self.graph;
        let build = |variables, condition: &Arc<Condition>| Constraint {
            variables,
            condition: condition.clone(),
            origin: 0,
        };
        let mut implied = Vec::new();
        let reads_vertices = graph.has_vertex_constraints();
        if reads_vertices && !self.has_custom_rule() {
            implied.extend(
                graph.required_vertices().map(|vertex| Constraint::fix(Variable::Vertex(vertex), true, 0)),
            );
        }
        if self.has_removable_items() {
            let item_uses_vertex = Arc::new(Condition::Table(vec![0b00, 0b10, 0b11]));
            let mut incident_items = vec![Vec::new(); graph.roles.len()];
            for (members, item) in graph.items().zip(0..) {
                for &vertex in members {
                    incident_items[vertex as usize].push(Variable::Item(item));
                    if reads_vertices {
                        implied.push(build(
                            vec![Variable::Item(item), Variable::Vertex(vertex)],
                            &item_uses_vertex,
                        ));
                    }
                }
            }
            // A vertex of degree 0 or 2 is true together with two of its items, or else all are false.
            let used_or_unused = Arc::new(Condition::Count("0,3".parse().expect("it is a range")));
            for ((items, &role), vertex) in incident_items.into_iter().zip(&graph.roles).zip(0..) {
                let Some(degrees) = self.find_degrees(role) else { continue };
                if reads_vertices && !degrees.contains(1) {
                    implied.push(build([&items[..], &[Variable::Vertex(vertex)]].concat(), &used_or_unused));
                }
                implied.push(build(items, &Arc::new(Condition::Count(degrees))));
            }
        }
        ForcedValues::propagate(graph, &implied)
    }

    /// The numbers of chosen items that a vertex with `role` can have, if the family limits them.
    fn find_degrees(&self, role: Role) -> Option<CountRange> {
        let kind = self.solution_kind();
        match role {
            _ if kind == SolutionKind::Tiles => Some(1.into()),
            _ if !kind.has_paths() => None,
            _ if self.has_free_end() || self.allows_single_vertex => Some((..=2).into()),
            Role::Terminal(_) => Some(1.into()),
            Role::Required => Some(2.into()),
            _ => "0,2".parse().ok(),
        }
    }
}
