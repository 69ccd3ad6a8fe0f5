//! The half paths from one endpoint, and their extension by one edge.

use super::context::{SearchContext, StopReason};
use super::count::PathCount;
use super::multiset::{Multiset, State, merge_states, sum_counts};
use super::quotient::{Class, Endpoint};
use crate::runtime::Reservation;

/// The states whose last vertex is in `class`.
pub struct StateList<'a, N, const WORDS: usize> {
    pub class: Class,
    pub states: Vec<State<N, WORDS>>,
    pub reservation: Reservation<'a>,
}

impl<N: PathCount, const WORDS: usize> StateList<'_, N, WORDS> {
    pub const STATE_BYTES: usize = size_of::<State<N, WORDS>>() + N::HEAP_BYTES;
}

/// The input of one list of the next layer.
pub struct Extension {
    pub class: Class,
    /// The index of each adjacent list, and the number of parallel edges to it.
    sources: Vec<(usize, u32)>,
    /// Whether the list includes the half paths with no edge.
    has_seed: bool,
    pub work: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// A layer has the halves from the start with exactly its number of edges.
    Forward,
    /// A layer has the halves from the end with at most its number of edges, so one join counts every length.
    Backward,
}

pub struct Layer<'a, N, const WORDS: usize> {
    context: &'a SearchContext<'a>,
    direction: Direction,
    origin: &'a Endpoint,
    goal: &'a Endpoint,
    /// The maximum number of edges in a half path of the next layer.
    edge_count: u32,
    /// The maximum number of edges that may follow a half path of the next layer.
    remaining_edges: u32,
    lists: Vec<StateList<'a, N, WORDS>>,
    /// The inputs of the next layer, in ascending order of class.
    pub extensions: Vec<Extension>,
}

impl<'a, N: PathCount, const WORDS: usize> Layer<'a, N, WORDS> {
    /// The empty layer that precedes the half paths with no edge.
    pub fn new(context: &'a SearchContext<'a>, direction: Direction, max_edges: u32) -> Self {
        let [start, end] = &context.graph.endpoints;
        let [origin, goal] = if direction == Direction::Forward { [start, end] } else { [end, start] };
        let mut layer = Self {
            context,
            direction,
            origin,
            goal,
            edge_count: 0,
            remaining_edges: max_edges,
            lists: Vec::new(),
            extensions: Vec::new(),
        };
        layer.plan_extensions(true);
        layer
    }

    /// The work of the next layer.
    pub fn compute_work(&self) -> u64 {
        self.extensions.iter().map(|extension| extension.work).sum()
    }

    /// Replaces this layer with the next one, which must not be the layer of `max_edges` edges.
    pub fn advance(&mut self) -> Result<(), StopReason> {
        self.lists = self
            .context
            .map_parallel(&self.extensions, self.compute_work(), |extension| self.build_list(extension))?;
        self.lists.retain(|list| !list.states.is_empty());
        self.edge_count += 1;
        self.remaining_edges -= 1;
        self.plan_extensions(self.direction == Direction::Backward);
        Ok(())
    }

    /// The number of half paths that are whole paths.
    pub fn count_complete_paths(&self) -> Result<N, StopReason> {
        let mut count = N::default();
        for list in self.lists.iter().filter(|list| self.goal.distances[list.class as usize] == 0) {
            count.try_add(&sum_counts(&list.states)?)?;
        }
        Ok(count)
    }

    fn plan_extensions(&mut self, has_seeds: bool) {
        let graph = self.context.graph;
        // Each arc is a target class and the index of a source list, or `None` for a seed.
        let mut arcs = Vec::new();
        if has_seeds {
            let all_classes = 0..graph.class_sizes.len() as Class;
            let classes = self.origin.terminal.map_or(all_classes, |terminal| terminal..terminal + 1);
            arcs.extend(classes.map(|class| (class, None)));
        }
        for (index, list) in self.lists.iter().enumerate() {
            if self.goal.terminal != Some(list.class) {
                let targets = graph.neighbours.get(list.class as usize).iter();
                let targets = targets.filter(|&&class| self.origin.terminal != Some(class));
                arcs.extend(targets.map(|&class| (class, Some(index))));
            }
        }
        arcs.retain(|&(class, _)| self.goal.distances[class as usize] <= self.remaining_edges);
        arcs.sort_unstable();

        let list_work = self.context.parameters.list_work;
        let plan_extension = |arcs: &[(Class, Option<usize>)]| {
            let parallel_arcs = arcs.chunk_by(|a, b| a == b);
            let sources =
                Vec::from_iter(parallel_arcs.filter_map(|arcs| Some((arcs[0].1?, arcs.len() as u32))));
            let state_count: usize = sources.iter().map(|&(index, _)| self.lists[index].states.len()).sum();
            let work = (arcs.len() + state_count) as u64 + list_work;
            Extension { class: arcs[0].0, sources, has_seed: arcs[0].1.is_none(), work }
        };
        self.extensions = arcs.chunk_by(|a, b| a.0 == b.0).map(plan_extension).collect();
    }

    /// For each class, whether both a half path of the next layer that ends in `last_class` and the rest of its path
    /// can visit it. That holds along a shortest path to any such class, so the breadth-first search skips the others.
    fn find_relevant_classes(&self, last_class: Class) -> Result<Vec<bool>, StopReason> {
        let graph = self.context.graph;
        let mut is_relevant = vec![false; graph.class_sizes.len()];
        is_relevant[last_class as usize] = true;
        let mut queue = vec![(last_class, 0)];
        let mut head = 0;
        let mut visited_edge_count = 0;
        while let Some(&(class, distance)) = queue.get(head)
            && distance < self.edge_count.min(self.remaining_edges)
            && self.goal.terminal != Some(class)
        {
            head += 1;
            let neighbours = graph.neighbours.get(class as usize);
            visited_edge_count += neighbours.len() as u64;
            for &other in neighbours {
                if !is_relevant[other as usize]
                    && self.origin.distances[other as usize] < self.edge_count - distance
                    && self.goal.distances[other as usize] < self.remaining_edges - distance
                    && ![self.origin.terminal, self.goal.terminal].contains(&Some(other))
                {
                    is_relevant[other as usize] = true;
                    queue.push((other, distance + 1));
                }
            }
        }
        self.context.add_work(visited_edge_count / self.context.parameters.edges_per_work)?;
        Ok(is_relevant)
    }

    /// One list of the next layer, sorted.
    pub fn build_list(&self, extension: &Extension) -> Result<StateList<'a, N, WORDS>, StopReason> {
        let context = self.context;
        context.add_work(extension.work)?;
        let class = extension.class;
        let class_size = context.graph.class_sizes[class as usize];
        let is_class_relevant = self.find_relevant_classes(class)?;
        let is_relevant = |other: Class| is_class_relevant[other as usize];

        let state_bytes = StateList::<N, WORDS>::STATE_BYTES;
        let reservation = Reservation::new(context.runtime);
        let mut states = Vec::new();
        if extension.has_seed {
            states.push(State { visited: Multiset::EMPTY, count: class_size.into() });
        }
        let mut max_unmerged_count = context.parameters.min_merged_states;
        for &(index, edge_count) in &extension.sources {
            if states.len() > max_unmerged_count {
                merge_states(&mut states)?;
                max_unmerged_count = max_unmerged_count.max(2 * states.len());
            }
            let source = &self.lists[index];
            // Sorting needs a buffer of up to the same size.
            reservation.resize(2 * (states.len() + source.states.len()) * state_bytes)?;
            states.reserve_exact(source.states.len());
            let is_source_relevant = is_relevant(source.class);
            for state in &source.states {
                let mut visited = Multiset::EMPTY;
                let mut length = 0;
                let mut unvisited_count = class_size - u32::from(source.class == class);
                let mut is_source_pending = is_source_relevant;
                for other in state.visited.iter().filter(|&other| is_relevant(other)) {
                    if is_source_pending && other < source.class {
                        visited.push_min(&mut length, source.class)?;
                        is_source_pending = false;
                    }
                    visited.push_min(&mut length, other)?;
                    unvisited_count -= u32::from(other == class);
                }
                if unvisited_count > 0 {
                    if is_source_pending {
                        visited.push_min(&mut length, source.class)?;
                    }
                    let factor = N::from(unvisited_count).try_multiply(&edge_count.into())?;
                    states.push(State { visited, count: state.count.try_multiply(&factor)? });
                }
            }
        }
        merge_states(&mut states)?;
        states.shrink_to_fit();
        reservation.resize(states.len() * state_bytes)?;
        Ok(StateList { class, states, reservation })
    }
}
