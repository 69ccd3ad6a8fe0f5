//! A* search for the cheapest path or cycle that extends a given prefix.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use plugdp_core::error::Result;
use plugdp_core::graph::Vertex;

use super::arc_graph::{ArcGraph, ArcId, Traversal, reverse_arc, to_edge};
use super::costs::{Cost, Costs, UNREACHABLE};
use super::endpoints::list_endpoints;
use crate::family::registry::Family;
use crate::problem::Model;
use crate::solver::work_budget::{SearchResult, WorkBudget};

/// The choice to end a path, where any other choice is an arc.
pub const END_OF_PATH: ArcId = ArcId::MAX;

/// Every solution is a path from the source of exactly one root.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Root {
    Start(Vertex),
    /// The paths from the head of this arc to its tail through higher edges. The arc closes each to a cycle.
    Closing(ArcId),
}

/// The solutions of `root` that begin with `prefix`, and whose next choice is not in `excluded`.
#[derive(Clone, Copy)]
pub struct Branch<'a> {
    pub root: Root,
    pub prefix: &'a [ArcId],
    pub excluded: &'a [ArcId],
}

pub enum Outcome {
    /// The last vertex of a cheapest remaining solution.
    Found(Vertex),
    /// A lower bound on the cost of the remaining solutions, which exceeds the limit.
    OverLimit(Cost),
    Exhausted,
}

pub struct PathSearch<'a> {
    model: &'a Model<'a>,
    pub costs: Costs<'a>,
    /// Each vertex's distance to an end. It is empty if the ends are free or differ for each root.
    potentials: Vec<Cost>,
    /// The cheapest known cost up to each vertex. It is 0 within the prefix, so that no path returns there.
    distances: Vec<Cost>,
    parent_arcs: Vec<ArcId>,
    /// The vertices whose distances the next search must reset.
    reached: Vec<Vertex>,
    /// Entries of equal cost leave in the reverse order of arrival, so one of many ties is reached directly.
    queue: BinaryHeap<(Reverse<Cost>, usize, Vertex)>,
    push_count: usize,
}

impl<'a> PathSearch<'a> {
    /// An upper bound on the memory of a search, its graph, its roots and a count of its ties.
    pub fn estimate_bytes(model: &Model) -> usize {
        let edge_bytes = if model.family == Family::Cycle { 96 } else { 40 };
        144 * model.graph.roles.len() + edge_bytes * model.graph.items().len()
    }

    pub fn new(model: &'a Model<'a>, costs: Costs<'a>) -> Result<Self> {
        let vertex_count = costs.graph.vertex_count();
        let mut potentials = Vec::new();
        if !model.route.ends.is_empty() {
            let ends = model.route.ends.iter().map(|&end| (0, end));
            potentials = costs.compute_distances(ends, Traversal::Backward, model.settings)?;
        }
        Ok(Self {
            model,
            costs,
            potentials,
            distances: vec![UNREACHABLE; vertex_count],
            parent_arcs: vec![0; vertex_count],
            reached: Vec::new(),
            queue: BinaryHeap::new(),
            push_count: 0,
        })
    }

    pub fn graph(&self) -> &'a ArcGraph {
        self.costs.graph
    }

    /// Each root that may have a solution, and a lower bound on its cost.
    pub fn list_roots(&self) -> Vec<(Cost, Root)> {
        let graph = self.graph();
        if self.model.family == Family::Cycle {
            // On a lattice, a search from the lower endpoint often finds no higher edge, and ends at once.
            let arcs =
                graph.list_arcs().filter(|&arc| graph.is_directed() || graph.head(arc) < graph.tail(arc));
            let bound_cost = |arc| self.costs.get_arc_cost(arc) + self.costs.get_vertex_cost(graph.tail(arc));
            return arcs.map(|arc| (bound_cost(arc), Root::Closing(arc))).collect();
        }
        let starts = list_endpoints(&self.model.route.starts, graph.vertex_count());
        let roots = starts
            .map(|start| (self.costs.get_vertex_cost(start) + self.get_potential(start), Root::Start(start)));
        roots.filter(|&(bound, _)| bound < UNREACHABLE).collect()
    }

    /// The first vertex of the paths of `root`, and their cost up to it.
    pub fn get_source(&self, root: Root) -> (Vertex, Cost) {
        match root {
            Root::Start(start) => (start, self.costs.get_vertex_cost(start)),
            Root::Closing(arc) => (self.graph().head(arc), self.costs.get_arc_cost(arc)),
        }
    }

    pub fn get_distance(&self, vertex: Vertex) -> Cost {
        self.distances[vertex as usize]
    }

    /// Starts a new search.
    pub fn start(&mut self, branch: Branch) {
        let (vertex, cost) = self.enter_prefix(branch.root, branch.prefix);
        self.push(vertex, cost);
    }

    /// Continues the search of `branch` to the next vertex at which a solution of cost at most `limit` ends.
    pub fn find_next(
        &mut self,
        branch: Branch,
        limit: Cost,
        budget: &mut WorkBudget,
    ) -> SearchResult<Outcome> {
        let graph = self.graph();
        let origin = self.get_last_vertex(branch);
        while let Some((Reverse(bound), _, vertex)) = self.queue.pop() {
            let distance = self.get_distance(vertex);
            if bound > distance + self.get_potential(vertex) {
                continue;
            }
            if bound > limit {
                return Ok(Outcome::OverLimit(bound));
            }
            let excluded = if vertex == origin { branch.excluded } else { &[] };
            let arcs = graph.get_arcs(vertex, Traversal::Forward);
            budget.spend(arcs.len())?;
            for &arc in arcs {
                if let Some(head_distance) = self.relax(branch.root, distance, arc)
                    && !excluded.contains(&arc)
                {
                    self.parent_arcs[graph.head(arc) as usize] = arc;
                    self.push(graph.head(arc), head_distance);
                }
            }
            if self.can_end_at(branch.root, vertex) && !excluded.contains(&END_OF_PATH) {
                return Ok(Outcome::Found(vertex));
            }
        }
        Ok(Outcome::Exhausted)
    }

    /// The arcs of the path that the search of `branch` found to `end`.
    pub fn trace_path(&self, branch: Branch, mut end: Vertex) -> Vec<ArcId> {
        let origin = self.get_last_vertex(branch);
        let mut arcs = branch.prefix.to_vec();
        while end != origin {
            arcs.push(self.parent_arcs[end as usize]);
            end = self.graph().tail(self.parent_arcs[end as usize]);
        }
        arcs[branch.prefix.len()..].reverse();
        arcs
    }

    /// For each depth at which another solution of `branch` may first differ from `path`: a lower bound on the cost of
    /// those, and the depth.
    pub fn bound_deviations(&mut self, branch: Branch, path: &[ArcId]) -> Vec<(Cost, usize)> {
        let graph = self.graph();
        let (mut vertex, mut cost) = self.enter_prefix(branch.root, branch.prefix);
        let mut excluded = branch.excluded;
        let mut deviations = Vec::new();
        for (depth, &choice) in path.iter().chain(&[END_OF_PATH]).enumerate().skip(branch.prefix.len()) {
            let is_alternative = |other: &ArcId| *other != choice && !excluded.contains(other);
            let arcs = graph.get_arcs(vertex, Traversal::Forward).iter().copied().filter(is_alternative);
            let bounds = arcs.filter_map(|arc| {
                Some(self.relax(branch.root, cost, arc)? + self.get_potential(graph.head(arc)))
            });
            let can_end = self.can_end_at(branch.root, vertex) && is_alternative(&END_OF_PATH);
            deviations.extend(bounds.chain(can_end.then_some(cost)).min().map(|bound| (bound, depth)));
            if choice != END_OF_PATH {
                vertex = graph.head(choice);
                cost += self.costs.get_arc_cost(choice);
                self.set_distance(vertex, 0);
            }
            excluded = &[];
        }
        deviations
    }

    /// The tail of each arc into `vertex` that is on a cheapest path of the current search, which has no prefix.
    pub fn list_tight_predecessors(&self, root: Root, vertex: Vertex) -> impl Iterator<Item = Vertex> {
        let arcs = self.graph().get_arcs(vertex, Traversal::Backward).iter().copied().map(reverse_arc);
        arcs.filter_map(move |arc| {
            let tail = self.graph().tail(arc);
            let is_tight =
                self.get_distance(tail) + self.costs.get_arc_cost(arc) == self.get_distance(vertex);
            (is_tight && can_traverse(root, arc)).then_some(tail)
        })
    }

    /// Clears the previous search, blocks the vertices of `prefix`, and returns the last one and the cost up to it.
    fn enter_prefix(&mut self, root: Root, prefix: &[ArcId]) -> (Vertex, Cost) {
        self.queue.clear();
        for vertex in self.reached.drain(..) {
            self.distances[vertex as usize] = UNREACHABLE;
        }
        let (mut vertex, mut cost) = self.get_source(root);
        self.set_distance(vertex, 0);
        for &arc in prefix {
            vertex = self.graph().head(arc);
            cost += self.costs.get_arc_cost(arc);
            self.set_distance(vertex, 0);
        }
        (vertex, cost)
    }

    fn get_last_vertex(&self, branch: Branch) -> Vertex {
        branch.prefix.last().map_or_else(|| self.get_source(branch.root).0, |&arc| self.graph().head(arc))
    }

    /// The distance of the head of `arc`, if `arc` improves it and may lead to an end.
    fn relax(&self, root: Root, tail_distance: Cost, arc: ArcId) -> Option<Cost> {
        let head = self.graph().head(arc);
        if !can_traverse(root, arc) || self.get_potential(head) == UNREACHABLE {
            return None;
        }
        Some(tail_distance + self.costs.get_arc_cost(arc))
            .filter(|&distance| distance < self.get_distance(head))
    }

    fn can_end_at(&self, root: Root, vertex: Vertex) -> bool {
        match root {
            Root::Start(start) => self.model.is_canonical_path(start, vertex),
            Root::Closing(arc) => vertex == self.graph().tail(arc),
        }
    }

    fn get_potential(&self, vertex: Vertex) -> Cost {
        self.potentials.get(vertex as usize).copied().unwrap_or(0)
    }

    fn set_distance(&mut self, vertex: Vertex, distance: Cost) {
        if std::mem::replace(&mut self.distances[vertex as usize], distance) == UNREACHABLE {
            self.reached.push(vertex);
        }
    }

    fn push(&mut self, vertex: Vertex, distance: Cost) {
        self.set_distance(vertex, distance);
        self.push_count += 1;
        self.queue.push((Reverse(distance + self.get_potential(vertex)), self.push_count, vertex));
    }
}

fn can_traverse(root: Root, arc: ArcId) -> bool {
    match root {
        Root::Start(_) => true,
        Root::Closing(closing_arc) => to_edge(arc) > to_edge(closing_arc),
    }
}
