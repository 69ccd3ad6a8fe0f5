//! Samples paths of limited size without enumerating them.
//!
//! A *walk* may repeat vertices, but never returns along the edge that it just took. Walks are easy to count and to draw
//! uniformly, and the draws that are solutions are then uniform among those.

use num_bigint::{BigRng010, BigUint};
use plugdp_core::graph::Vertex;
use plugdp_core::solutions::VisitSolution;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::arc_graph::{ArcId, Traversal, reverse_arc};
use super::partition::Partition;
use super::subgraph::Subgraph;
use crate::solver::work_budget::{SearchResult, WorkBudget};

/// This many solutions must be drawn within the budget before any is visited.
const TRIAL_SAMPLE_COUNT: usize = 16;

/// The work of an operation on a count, relative to the examination of an arc.
const WORK_PER_COUNT: usize = 4;

pub fn sample_paths(
    partition: &mut Partition,
    sample_count: usize,
    seed: u64,
    budget: &mut WorkBudget,
    visit: VisitSolution,
) -> SearchResult<()> {
    let (subgraph, _) = partition.build_subgraph(0);
    let table = WalkTable::new(partition, &subgraph, budget)?;
    let Some(Ending { end_index: walk_count, .. }) = table.endings.last() else { return Ok(()) };
    let mut is_visited = vec![false; subgraph.vertices.len()];
    let mut draw_path = |rng: &mut ChaCha8Rng, budget: &mut WorkBudget| -> SearchResult<_> {
        loop {
            budget.spend(WORK_PER_COUNT * table.layers.len())?;
            let walk = table.find_walk(rng.random_biguint_below(walk_count));
            let mut selection = subgraph.graph.to_selection(subgraph.graph.tail(walk[0]), &walk);
            selection.vertices.retain(|&vertex| !std::mem::replace(&mut is_visited[vertex as usize], true));
            selection.vertices.iter().for_each(|&vertex| is_visited[vertex as usize] = false);
            if selection.vertices.len() > walk.len() && subgraph.is_solution(partition.model, &walk) {
                return Ok(subgraph.to_selection(&walk));
            }
        }
    };
    // The trial has its own generator, so that its success says nothing about the samples.
    let trial_rng = &mut ChaCha8Rng::seed_from_u64(0);
    trial_rng.set_stream(1);
    for _ in 0..TRIAL_SAMPLE_COUNT {
        draw_path(trial_rng, budget)?;
    }
    budget.commit();
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    for _ in 0..sample_count {
        let selection = draw_path(rng, budget)?;
        budget.emit(&selection, visit)?;
    }
    Ok(())
}

/// The number of walks from a source that have some size and last arc, and can reach an end in time.
struct Entry {
    head: Vertex,
    arc: ArcId,
    count: BigUint,
}

/// An entry whose walks are at an end and have an allowed size.
struct Ending {
    /// The number of walks of this and all earlier endings.
    end_index: BigUint,
    size: usize,
    arc: ArcId,
}

struct WalkTable<'a> {
    subgraph: &'a Subgraph,
    /// The entries of each size from 1, sorted by head and arc.
    layers: Vec<Vec<Entry>>,
    endings: Vec<Ending>,
}

impl<'a> WalkTable<'a> {
    fn new(partition: &Partition, subgraph: &'a Subgraph, budget: &mut WorkBudget) -> SearchResult<Self> {
        let graph = &subgraph.graph;
        let mut table = Self { subgraph, layers: Vec::new(), endings: Vec::new() };
        let mut walk_count = BigUint::ZERO;
        let mut bytes = 0;
        for size in 1..=partition.max_size() {
            let mut layer = Vec::new();
            let mut extend_walks = |vertex: Vertex, total: BigUint, arrivals: &[Entry]| -> SearchResult<()> {
                let arcs = graph.get_arcs(vertex, Traversal::Forward);
                for &arc in arcs {
                    let head = graph.head(arc);
                    let returning = arrivals.binary_search_by_key(&reverse_arc(arc), |entry| entry.arc);
                    let returning_count = returning.map_or(&BigUint::ZERO, |index| &arrivals[index].count);
                    if size + subgraph.distances[head as usize] as usize <= partition.max_size()
                        && total > *returning_count
                    {
                        layer.push(Entry { head, arc, count: &total - returning_count });
                        bytes += 3 * size_of::<Entry>() + total.bits() as usize / 4;
                    }
                }
                budget.check_memory(bytes)?;
                budget.spend(WORK_PER_COUNT * arcs.len())
            };
            if let Some(previous) = table.layers.last() {
                for arrivals in previous.chunk_by(|a, b| a.head == b.head) {
                    extend_walks(
                        arrivals[0].head,
                        arrivals.iter().map(|entry| &entry.count).sum(),
                        arrivals,
                    )?;
                }
            } else {
                subgraph.sources.iter().try_for_each(|&source| extend_walks(source, BigUint::ONE, &[]))?;
            }
            layer.sort_unstable_by_key(|entry| (entry.head, entry.arc));
            let is_ending = |entry: &&Entry| {
                partition.sizes.contains(&size) && subgraph.distances[entry.head as usize] == 0
            };
            for entry in layer.iter().filter(is_ending) {
                walk_count += &entry.count;
                table.endings.push(Ending { end_index: walk_count.clone(), size, arc: entry.arc });
            }
            table.layers.push(layer);
        }
        Ok(table)
    }

    /// The walk at `index`, among those of all endings.
    fn find_walk(&self, mut index: BigUint) -> Vec<ArcId> {
        let ending_index = self.endings.partition_point(|ending| ending.end_index <= index);
        if let Some(previous) = self.endings[..ending_index].last() {
            index -= &previous.end_index;
        }
        let Ending { size, mut arc, .. } = self.endings[ending_index];
        let mut walk = vec![arc];
        for layer in self.layers[..size - 1].iter().rev() {
            let tail = self.subgraph.graph.tail(arc);
            let arrivals = layer[layer.partition_point(|entry| entry.head < tail)..].iter();
            let excluded = reverse_arc(arc);
            for entry in arrivals.filter(|entry| entry.arc != excluded) {
                if index < entry.count {
                    arc = entry.arc;
                    break;
                }
                index -= &entry.count;
            }
            walk.push(arc);
        }
        walk.reverse();
        walk
    }
}
