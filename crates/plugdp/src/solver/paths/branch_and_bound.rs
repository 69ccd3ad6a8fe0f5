//! Finds the best solutions of a [`Partition`], for scores of any sign.
//!
//! The best walk that completes a path within the allowed sizes bounds the score of its solutions. Each part is searched in
//! rounds with a falling threshold, so that good solutions are found first.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ethnum::I256;
use plugdp_core::backward::Selection;
use plugdp_core::graph::Vertex;

use super::arc_graph::{ArcId, Traversal, to_edge};
use super::partition::Partition;
use super::subgraph::Subgraph;
use crate::problem::weights::Weights;
use crate::solver::definition::{BestRequest, Ranking};
use crate::solver::packed_solutions::PackedSolutions;
use crate::solver::work_budget::{SearchResult, Stop, WorkBudget};

type Score = i128;

/// The limit on the magnitude of one score, which keeps every sum far above [`INFEASIBLE`].
const MAX_MAGNITUDE: Score = 1 << 98;

/// The bound of a path that no walk completes.
const INFEASIBLE: Score = Score::MIN / 2;

pub fn rank_solutions(
    partition: &mut Partition,
    request: BestRequest,
    budget: &mut WorkBudget,
) -> SearchResult<Ranking> {
    if request.weights.vertices.iter().chain(&request.weights.items).any(|score| score.abs() > MAX_MAGNITUDE)
    {
        return Err(Stop::Abandoned);
    }
    let mut incumbents =
        Incumbents { request, solutions: BTreeMap::new(), found_count: 0, ties: 0, bytes: 0 };
    for part in 0..partition.part_count() {
        let (subgraph, work) = partition.build_subgraph(part);
        budget.spend(work)?;
        let bounds = ScoreBounds::new(partition, &subgraph, request.weights, budget)?;
        search_part(partition, &subgraph, &bounds, &mut incumbents, budget)?;
    }
    let mut solutions = PackedSolutions::new(&partition.model.graph);
    for selection in incumbents.solutions.values() {
        solutions.push(selection);
        budget.check_memory(incumbents.bytes + solutions.bytes())?;
    }
    Ok(Ranking { solutions, ties: incumbents.ties.into() })
}

fn search_part(
    partition: &Partition,
    subgraph: &Subgraph,
    bounds: &ScoreBounds,
    incumbents: &mut Incumbents,
    budget: &mut WorkBudget,
) -> SearchResult<()> {
    let max_size = partition.max_size();
    let source_bounds =
        subgraph.sources.iter().map(|&source| bounds.bound_path(bounds.score_source(source), source, 0));
    let max_bound = source_bounds.max().unwrap_or(INFEASIBLE);
    // The scores of the prefixes of the current path, by their sizes.
    let mut scores = vec![0; max_size + 1];
    let mut previous_threshold = Score::MAX;
    // The highest bound that no round has covered.
    let mut next_bound = max_bound;
    while next_bound > INFEASIBLE && incumbents.is_relevant(next_bound) {
        let threshold = next_bound - (max_bound - next_bound);
        next_bound = INFEASIBLE;
        subgraph.search(max_size, |path| -> SearchResult<bool> {
            let size = path.len();
            scores[0] = bounds.score_source(subgraph.graph.tail(path[0]));
            scores[size] = scores[size - 1] + bounds.score_arc(path[size - 1]);
            let score = scores[size];
            let bound = bounds.bound_path(score, subgraph.graph.head(path[size - 1]), size);
            if bound < threshold {
                next_bound = next_bound.max(bound);
            }
            if bound < threshold || !incumbents.is_relevant(bound) {
                return Ok(false);
            }
            budget.spend(subgraph.measure_step(path, max_size))?;
            if partition.sizes.contains(&size)
                && score < previous_threshold
                && subgraph.is_solution(partition.model, path)
            {
                if score < threshold {
                    next_bound = next_bound.max(score);
                } else if incumbents.is_relevant(score) {
                    incumbents.insert(score, || subgraph.to_selection(path));
                    budget.check_memory(incumbents.bytes + size_of_val(&bounds.completions[..]))?;
                }
            }
            Ok(true)
        })?;
        previous_threshold = threshold;
    }
    Ok(())
}

/// The best solutions so far.
struct Incumbents<'a> {
    request: BestRequest<'a>,
    /// By descending score, and then in the order of discovery.
    solutions: BTreeMap<(Reverse<Score>, u64), Selection>,
    found_count: u64,
    ties: u64,
    bytes: usize,
}

impl Incumbents<'_> {
    fn get_optimum(&self) -> Option<Score> {
        self.solutions.first_key_value().map(|(&(Reverse(score), _), _)| score)
    }

    fn is_among_top(&self, score: Score) -> bool {
        self.solutions.len() < self.request.top
            || self
                .solutions
                .last_key_value()
                .is_some_and(|(&(Reverse(last_score), _), _)| score > last_score)
    }

    /// Whether a solution with `score` would change the result.
    fn is_relevant(&self, score: Score) -> bool {
        self.is_among_top(score) || (self.request.counts_ties && Some(score) == self.get_optimum())
    }

    fn insert(&mut self, score: Score, build_selection: impl FnOnce() -> Selection) {
        let estimate_bytes =
            |selection: &Selection| 3 * size_of::<Selection>() + 16 * selection.vertices.len();
        if Some(score) > self.get_optimum() {
            self.ties = 0;
        }
        self.ties += u64::from(Some(score) >= self.get_optimum());
        if self.is_among_top(score) {
            let selection = build_selection();
            self.bytes += estimate_bytes(&selection);
            self.found_count += 1;
            self.solutions.insert((Reverse(score), self.found_count), selection);
        }
        if self.solutions.len() > self.request.top {
            self.bytes -= self.solutions.pop_last().map_or(0, |(_, selection)| estimate_bytes(&selection));
        }
    }
}

struct ScoreBounds<'a> {
    subgraph: &'a Subgraph,
    vertex_scores: Vec<Score>,
    edge_scores: Vec<Score>,
    /// For each size and then each last vertex of a path, the highest score that a walk can add to make it a solution.
    completions: Vec<Score>,
}

impl<'a> ScoreBounds<'a> {
    fn new(
        partition: &Partition,
        subgraph: &'a Subgraph,
        scores: &Weights,
        budget: &mut WorkBudget,
    ) -> SearchResult<Self> {
        let select_scores = |scores: &[I256], indices: &[u32]| {
            indices
                .iter()
                .map(|&index| scores.get(index as usize).map_or(0, |score| score.as_i128()))
                .collect()
        };
        let vertex_count = subgraph.vertices.len();
        let max_size = partition.max_size();
        let entry_count = (max_size + 1) * vertex_count;
        budget.check_work((max_size * subgraph.edges.len()) as f64)?;
        if !budget.fits(entry_count * size_of::<Score>()) {
            return Err(Stop::Abandoned);
        }
        let mut bounds = Self {
            subgraph,
            vertex_scores: select_scores(&scores.vertices, &subgraph.vertices),
            edge_scores: select_scores(&scores.items, &subgraph.edges),
            completions: vec![INFEASIBLE; entry_count],
        };
        for size in (0..=max_size).rev() {
            budget.spend(subgraph.edges.len())?;
            let distances = subgraph.distances.iter().zip(0..);
            for (&distance, vertex) in
                distances.filter(|&(&distance, _)| size + distance as usize <= max_size)
            {
                let arcs =
                    if size < max_size { subgraph.graph.get_arcs(vertex, Traversal::Forward) } else { &[] };
                let continuations = arcs
                    .iter()
                    .map(|&arc| bounds.bound_path(bounds.score_arc(arc), subgraph.graph.head(arc), size + 1));
                let can_end = distance == 0 && partition.sizes.contains(&size);
                let completion = continuations.fold(if can_end { 0 } else { INFEASIBLE }, Score::max);
                bounds.completions[size * vertex_count + vertex as usize] = completion;
            }
        }
        Ok(bounds)
    }

    /// The last arc of a cycle scores its source.
    fn score_source(&self, source: Vertex) -> Score {
        if self.subgraph.has_cycles { 0 } else { self.vertex_scores[source as usize] }
    }

    fn score_arc(&self, arc: ArcId) -> Score {
        self.edge_scores[to_edge(arc) as usize] + self.vertex_scores[self.subgraph.graph.head(arc) as usize]
    }

    /// An upper bound on the solutions that extend a path with `score` and `size` from `last_vertex`.
    fn bound_path(&self, score: Score, last_vertex: Vertex, size: usize) -> Score {
        match self.completions[size * self.vertex_scores.len() + last_vertex as usize] {
            INFEASIBLE => INFEASIBLE,
            completion => score + completion,
        }
    }
}
