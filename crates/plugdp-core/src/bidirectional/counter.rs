//! Runs one search for each length limit, with the smallest representation of states that fits.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use num_bigint::BigUint;

use super::context::{SearchContext, StopReason};
use super::count::PathCount;
use super::join::join_lists;
use super::layer::{Direction, Layer};
use super::parameters::BidirectionalParameters;
use super::quotient::QuotientGraph;
use crate::graph::{Hypergraph, Vertex};
use crate::runtime::Runtime;

/// Lets a multiset store a class in 16 bits.
const MAX_VERTICES: usize = u16::MAX as usize;

/// Receives the fraction of a search that is complete.
type ProgressCallback<'a> = &'a (dyn Fn(f64) + Sync);

type Search = fn(&SearchContext, u32, ProgressCallback) -> Result<BigUint, StopReason>;

/// The searches with fixed-width counts and with big ones, each in ascending order of multiset capacity.
const SEARCHES: [&[Search]; 2] = [
    &[run_search::<u128, 1>, run_search::<u128, 2>, run_search::<u128, 6>, run_search::<u128, 32>],
    &[run_search::<BigUint, 2>, run_search::<BigUint, 32>],
];

pub struct PathCounter<'a> {
    graph: QuotientGraph,
    vertex_count: usize,
    runtime: &'a Runtime<'a>,
    parameters: BidirectionalParameters,
    spent_work: AtomicU64,
    /// The part of `SEARCHES` that has not overflowed.
    searches: &'static [Search],
}

impl<'a> PathCounter<'a> {
    /// A counter of the paths that end at each of at most two `terminals`, or `None` if `graph` has more than
    /// `MAX_VERTICES` vertices with an edge.
    pub fn new(
        graph: &Hypergraph,
        terminals: &[Vertex],
        runtime: &'a Runtime<'a>,
        parameters: BidirectionalParameters,
    ) -> Option<Self> {
        let (graph, index_map) = graph.remove_isolated_vertices(terminals);
        let vertex_count = graph.roles.len();
        if vertex_count > MAX_VERTICES {
            return None;
        }
        let terminals = Vec::from_iter(terminals.iter().map(|&terminal| index_map[terminal as usize]));
        Some(Self {
            graph: QuotientGraph::new(&graph.neighbours(), &terminals),
            vertex_count,
            runtime,
            parameters,
            spent_work: AtomicU64::new(0),
            searches: SEARCHES[0],
        })
    }

    /// A lower bound on the edges of a path.
    pub fn min_path_length(&self) -> usize {
        let [start, end] = &self.graph.endpoints;
        start.terminal.map_or(0, |start| end.distances[start as usize] as usize).max(1)
    }

    /// An upper bound on the edges of a path.
    pub fn max_path_length(&self) -> usize {
        self.vertex_count.saturating_sub(1)
    }

    /// The number of vertex sets, up to swaps of twins. It bounds the states with one last vertex.
    pub fn count_vertex_sets(&self) -> f64 {
        self.graph.class_sizes.iter().map(|&size| f64::from(size + 1)).product()
    }

    /// The total work of all calls of [`Self::count_paths`].
    pub fn spent_work(&self) -> u64 {
        self.spent_work.load(Relaxed)
    }

    /// Counts the paths of 1 to `max_edges` edges, unless that takes more than `work_budget`.
    pub fn count_paths(
        &mut self,
        max_edges: usize,
        work_budget: u64,
        on_progress: ProgressCallback,
    ) -> Result<BigUint, StopReason> {
        let max_edges = max_edges.min(self.max_path_length());
        if max_edges < self.min_path_length() {
            return Ok(BigUint::ZERO);
        }
        loop {
            let initial_work = self.spent_work();
            let context = SearchContext {
                graph: &self.graph,
                runtime: self.runtime,
                parameters: self.parameters,
                spent_work: &self.spent_work,
                work_limit: initial_work.saturating_add(work_budget),
                stop_reason: OnceLock::new(),
            };
            match self.searches[0](&context, max_edges as u32, on_progress) {
                Err(StopReason::MultisetOverflow) if self.searches.len() > 1 => {
                    self.searches = &self.searches[1..];
                }
                Err(StopReason::CountOverflow) => self.searches = SEARCHES[1],
                outcome => return outcome,
            }
            // The work before an overflow depends on the timing of threads, so it must not affect any decision.
            self.spent_work.store(initial_work, Relaxed);
        }
    }
}

/// The number of paths of 1 to `max_edges` edges, which must be at least 1.
fn run_search<N: PathCount, const WORDS: usize>(
    context: &SearchContext,
    max_edges: u32,
    on_progress: ProgressCallback,
) -> Result<BigUint, StopReason> {
    let layer_progress = context.parameters.layer_progress;
    let mut forward = Layer::<N, WORDS>::new(context, Direction::Forward, max_edges);
    let mut backward = Layer::<N, WORDS>::new(context, Direction::Backward, max_edges);
    forward.advance()?;
    let mut count = N::default();
    for edge_count in 1..max_edges {
        if forward.compute_work() <= backward.compute_work() {
            forward.advance()?;
            count.try_add(&forward.count_complete_paths()?)?;
        } else {
            backward.advance()?;
        }
        on_progress(layer_progress * f64::from(edge_count) / f64::from(max_edges));
    }

    // The last layers are the largest, so each join builds its own two lists, and no more of them are stored.
    let mut joins = Vec::from_iter(forward.extensions.iter().filter_map(|first| {
        let index = backward.extensions.binary_search_by_key(&first.class, |second| second.class).ok()?;
        let second = &backward.extensions[index];
        Some((first, second, first.work + second.work))
    }));
    joins.sort_by_key(|&(_, _, work)| Reverse(work));
    let total_work = joins.iter().map(|&(_, _, work)| work).sum();
    let finished_work = Mutex::new(0);
    let counts = context.map_parallel(&joins, total_work, |&(first, second, work)| {
        let count = join_lists(context, [forward.build_list(first)?, backward.build_list(second)?])?;
        if let Ok(mut finished_work) = finished_work.lock() {
            *finished_work += work;
            on_progress(layer_progress + (1.0 - layer_progress) * *finished_work as f64 / total_work as f64);
        }
        Ok(count)
    })?;
    count.try_add(&N::try_sum(&counts)?)?;

    // Without a terminal, each path was counted from both of its ends.
    let count: BigUint = count.into();
    Ok(if context.graph.endpoints[0].terminal.is_none() { count / 2_u8 } else { count })
}
