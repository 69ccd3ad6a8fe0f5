//! Compiles what each step needs for the data that is stored with each component.

use super::detours::Detours;
use super::frontier::FrontierSnapshot;
use super::step::{PartitionFrontier, Step, StepMeasure};
use crate::csr::CsrLists;
use crate::graph::{Hypergraph, Measure, MeasureBound, Vertex};

pub struct ComponentCompiler<'a> {
    graph: &'a Hypergraph,
    /// The steps of a strip serve every length, so they must not depend on what lies ahead.
    is_strip: bool,
    /// For each measure, the weight of the vertices that are not yet counted.
    remaining_weights: Vec<u64>,
    neighbours: CsrLists,
    /// Whether each vertex has been a site.
    is_touched: Vec<bool>,
}

impl<'a> ComponentCompiler<'a> {
    /// Returns `None` if the components of `graph` have no data.
    pub fn new(graph: &'a Hypergraph, is_strip: bool) -> Option<Self> {
        if graph.measures.is_empty() && !graph.is_partitioned {
            return None;
        }
        let sum_weights = |measure: &Measure| {
            if is_strip { u64::MAX } else { measure.weights.iter().copied().map(u64::from).sum() }
        };
        // An auxiliary vertex precedes the two ends of its edge.
        let arcs = graph.items().flat_map(|item| item.last_chunk()).flat_map(|&[a, b]| [[a, b], [b, a]]);
        Some(Self {
            graph,
            is_strip,
            remaining_weights: graph.measures.iter().map(sum_weights).collect(),
            neighbours: CsrLists::from_pairs(graph.roles.len(), arcs),
            is_touched: vec![false; graph.roles.len()],
        })
    }

    /// Sets the measures and the partition of `step`. Steps must come in order, each with the `vertex_slots` after it.
    pub fn apply_step(&mut self, snapshot: &FrontierSnapshot, vertex_slots: &[u8], step: &mut Step) {
        snapshot.site_vertices().for_each(|vertex| self.is_touched[vertex as usize] = true);
        let new_vertices = snapshot.later_neighbours.iter().filter(|&&vertex| snapshot.is_untouched(vertex));
        let old_vertices = snapshot.frontier.iter().filter(|&&vertex| vertex != snapshot.eliminated);
        let vertices = old_vertices.chain(new_vertices);
        let frontier = Vec::from_iter(vertices.map(|&vertex| (vertex, vertex_slots[vertex as usize])));
        let indices = 0..self.graph.measures.len();
        step.measures = indices.map(|index| self.compile_measure(index, snapshot, &frontier)).collect();
        step.partition = self.graph.is_partitioned.then(|| self.compile_frontier(snapshot, &frontier));
    }

    fn compile_measure(
        &mut self,
        index: usize,
        snapshot: &FrontierSnapshot,
        frontier: &[(Vertex, u8)],
    ) -> StepMeasure {
        let Measure { weights, bound } = &self.graph.measures[index];
        let is_partitioned = self.graph.is_partitioned;
        // An auxiliary vertex has no weight.
        let get_weight = |vertex: Vertex| weights.get(vertex as usize).copied().unwrap_or(0);
        // A partition counts each vertex at its first step. Other solutions may take until its last.
        let is_counted = |&vertex: &Vertex| {
            if is_partitioned { snapshot.is_untouched(vertex) } else { vertex == snapshot.eliminated }
        };
        let counted_weights = snapshot.site_vertices().filter(is_counted).map(get_weight);
        self.remaining_weights[index] -= counted_weights.map(u64::from).sum::<u64>();

        let (min_sum, max_sum) = match &**bound {
            MeasureBound::Each(counter) => (counter.find_min_state() as u32, counter.range.find_max()),
            MeasureBound::Single => (0, None),
        };
        let mut detours = Detours::default();
        if is_partitioned && max_sum.is_some() && !self.is_strip {
            detours = Detours::new(&self.neighbours, weights, &self.is_touched, frontier);
        }
        StepMeasure {
            bound: bound.clone(),
            site_weights: snapshot.site_vertices().map(get_weight).collect(),
            is_partitioned,
            detours,
            min_sum,
            // Saturating it makes more steps equal.
            remaining_weight: self.remaining_weights[index].min(frontier.len() as u64 * u64::from(min_sum)),
        }
    }

    fn compile_frontier(&self, snapshot: &FrontierSnapshot, frontier: &[(Vertex, u8)]) -> PartitionFrontier {
        let list_edges = |&(vertex, slot): &(Vertex, u8)| {
            let adjacent =
                frontier.iter().filter(|(other, _)| self.neighbours.get(vertex as usize).contains(other));
            (slot, adjacent.map(|&(_, slot)| 1 << slot).sum())
        };
        PartitionFrontier {
            slots: frontier.iter().map(|&(_, slot)| 1 << slot).sum(),
            new_edges: frontier
                .iter()
                .filter(|&&(vertex, _)| snapshot.is_untouched(vertex))
                .map(list_edges)
                .collect(),
        }
    }
}
