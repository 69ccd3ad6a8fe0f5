//! Bounds a sweep for the cheapest path, cycle or links to the edges near the shortest paths, under any constraints.
//!
//! A solution consists of *legs* between waypoints: its ends, stops and required vertices. Shortest paths for all legs,
//! one of them through a given edge, are a lower bound on the cost of any solution that uses that edge.

use ethnum::I256;
use plugdp_core::error::Result;
use plugdp_core::graph::{Role, Vertex};
use plugdp_core::runtime::memory::MemoryBudget;

use super::arc_graph::{ArcGraph, Traversal, to_edge};
use super::costs::{Cost, Costs, UNREACHABLE, to_cost};
use super::endpoints::list_endpoints;
use crate::family::registry::Family;
use crate::problem::Model;
use crate::solver::definition::BestRequest;
use crate::solver::work_budget::{SWEEP_WORK_PER_STEP, estimate_sweep_work};

/// Every order of this many required vertices is tried. A bound ignores any others.
const MAX_UNORDERED_WAYPOINTS: usize = 6;

/// The limit on the distances that are stored.
const MAX_DISTANCE_COUNT: usize = 1 << 25;

/// A sweep whose steps take less than this multiple of the minimum is too narrow to gain from fewer edges.
const MIN_RELATIVE_STEP_WORK: f64 = 3.0;

/// The work of the order search that estimates that.
const ORDER_SEARCH_WORK: f64 = 1e5;

/// Each sweep adds this fraction of the edges, and this many. Time is exponential in the width, so growth is slow.
const EDGE_GROWTH_FRACTION: f64 = 0.25;
const MIN_EDGE_GROWTH: usize = 8;

/// Above this fraction of the edges, all are swept.
const MAX_EDGE_FRACTION: f64 = 0.9;

pub struct EdgeBounds {
    /// For each edge, a lower bound on the cost of a solution that uses it.
    bounds: Vec<Cost>,
    counts_ties: bool,
}

impl EdgeBounds {
    /// Returns `None` unless the solutions are paths or one cycle, no score is positive, and the sweep is wide.
    pub fn new(model: &Model, request: BestRequest) -> Result<Option<Self>> {
        let is_applicable = matches!(model.family, Family::Path | Family::Cycle | Family::Links)
            && model.settings.sweep.is_none()
            && !model.options.cover
            && Costs::can_represent(request.weights);
        let min_work = MIN_RELATIVE_STEP_WORK * SWEEP_WORK_PER_STEP * model.graph.roles.len() as f64;
        if !is_applicable || estimate_sweep_work(model, ORDER_SEARCH_WORK)? <= min_work {
            return Ok(None);
        }
        Self::compute(model, request)
    }

    fn compute(model: &Model, request: BestRequest) -> Result<Option<Self>> {
        let itineraries = Itineraries::new(model)?;
        let distance_count = 2 * itineraries.waypoints.len() * model.graph.roles.len();
        let bytes = size_of::<Cost>() * (distance_count + 3 * model.graph.items().len());
        if distance_count > MAX_DISTANCE_COUNT
            || !MemoryBudget::new(model.settings.memory, model.bytes).fits(bytes)
        {
            return Ok(None);
        }
        let graph = ArcGraph::from_model(model, None);
        let bounds = itineraries.bound_edges(model, Costs::new(&graph, request.weights))?;
        Ok(Some(Self { bounds, counts_ties: request.counts_ties }))
    }

    pub fn estimate_bytes(&self) -> usize {
        2 * size_of_val(&self.bounds[..])
    }

    /// Calls `sweep` on growing sets of edges until its answer is proven, or returns `None` if that needs nearly all.
    /// `sweep` also returns the score of the last solution requested, unless it finds too few.
    pub fn sweep_until_proven<T>(
        &self,
        mut sweep: impl FnMut(Vec<u32>) -> Result<(T, Option<I256>)>,
    ) -> Result<Option<T>> {
        let mut sorted = Vec::from_iter(self.bounds.iter().copied().filter(|&bound| bound < UNREACHABLE));
        sorted.sort_unstable();
        let mut limit = sorted.first().copied().unwrap_or(0);
        loop {
            let edges = Vec::from_iter(
                (0..self.bounds.len() as u32).filter(|&edge| self.bounds[edge as usize] <= limit),
            );
            let edge_count = edges.len();
            if edge_count as f64 > MAX_EDGE_FRACTION * self.bounds.len() as f64 {
                return Ok(None);
            }
            let (answer, score) = sweep(edges)?;
            let cost = score.map_or(UNREACHABLE, to_cost);
            // A solution with another edge matters if it is cheaper, or if it may be a tie.
            let is_relevant = |&bound: &Cost| bound < cost || (bound == cost && self.counts_ties);
            let relevant_count = sorted.partition_point(is_relevant);
            if relevant_count <= edge_count {
                return Ok(Some(answer));
            }
            let growth = MIN_EDGE_GROWTH + (EDGE_GROWTH_FRACTION * edge_count as f64) as usize;
            limit = sorted[relevant_count.min(edge_count + growth) - 1];
        }
    }
}

struct Waypoint {
    /// A solution passes one of these, or any vertex if it is empty.
    vertices: Vec<Vertex>,
    /// Whether no leg ends here, so that the next leg includes the cost of its first vertex.
    is_start: bool,
}

struct Itineraries {
    waypoints: Vec<Waypoint>,
    /// Every solution has the legs of one of these. A leg is the indices of its two waypoints.
    leg_lists: Vec<Vec<[usize; 2]>>,
}

impl Itineraries {
    fn new(model: &Model) -> Result<Self> {
        let to_stop = |vertex: Vertex| Waypoint { vertices: vec![vertex], is_start: false };
        if model.family == Family::Links {
            let terminals = model.terminals.iter().enumerate();
            let waypoints = terminals
                .map(|(index, &terminal)| Waypoint { is_start: index % 2 == 0, ..to_stop(terminal) });
            let legs = (0..model.terminals.len()).step_by(2).map(|index| [index, index + 1]);
            return Ok(Self { waypoints: waypoints.collect(), leg_lists: vec![legs.collect()] });
        }
        let route = &model.route;
        let stops =
            if route.has_ordered_stops() { route.stops.clone() } else { select_required_vertices(model)? };
        let mut waypoints = Vec::from_iter(stops.into_iter().map(to_stop));
        if model.family == Family::Path {
            waypoints.insert(0, Waypoint { vertices: route.starts.clone(), is_start: true });
            waypoints.push(Waypoint { vertices: route.ends.clone(), is_start: false });
        } else if let Some(first) = waypoints.first() {
            waypoints.push(to_stop(first.vertices[0]));
        } else {
            return Ok(Self { waypoints, leg_lists: Vec::new() });
        }
        // Each inner waypoint is inserted at every position that its order allows.
        let last = waypoints.len() - 1;
        let mut orders = vec![vec![0, last]];
        for waypoint in 1..last {
            let positions = if route.has_ordered_stops() { waypoint..=waypoint } else { 1..=waypoint };
            let list_insertions = |order: Vec<usize>| {
                positions
                    .clone()
                    .map(move |position| [&order[..position], &[waypoint], &order[position..]].concat())
            };
            orders = orders.into_iter().flat_map(list_insertions).collect();
        }
        let leg_lists = orders.iter().map(|order| order.array_windows().copied().collect()).collect();
        Ok(Self { waypoints, leg_lists })
    }

    fn bound_edges(&self, model: &Model, costs: Costs) -> Result<Vec<Cost>> {
        let graph = costs.graph;
        let mut bounds = vec![UNREACHABLE; model.graph.items().len()];
        if self.waypoints.is_empty() {
            for arc in graph.list_arcs() {
                bounds[to_edge(arc) as usize] =
                    costs.get_vertex_cost(graph.tail(arc)) + costs.get_arc_cost(arc);
            }
            return Ok(bounds);
        }
        let list_vertices =
            |index: usize| list_endpoints(&self.waypoints[index].vertices, graph.vertex_count());
        // The distances from each waypoint at which a leg begins, and to each at which one ends.
        let mut distances_from = vec![Vec::new(); self.waypoints.len()];
        let mut distances_to = distances_from.clone();
        for &[from, to] in self.leg_lists.iter().flatten() {
            if distances_from[from].is_empty() {
                let get_cost =
                    |vertex| if self.waypoints[from].is_start { costs.get_vertex_cost(vertex) } else { 0 };
                let sources = list_vertices(from).map(|vertex| (get_cost(vertex), vertex));
                distances_from[from] =
                    costs.compute_distances(sources, Traversal::Forward, model.settings)?;
            }
            if distances_to[to].is_empty() {
                let sources = list_vertices(to).map(|vertex| (0, vertex));
                distances_to[to] = costs.compute_distances(sources, Traversal::Backward, model.settings)?;
            }
        }

        let mut legs = self.leg_lists.concat();
        legs.sort_unstable();
        legs.dedup();
        let measure_leg = |&[from, to]: &[usize; 2]| {
            list_vertices(to).map(|vertex| distances_from[from][vertex as usize]).min().unwrap_or(UNREACHABLE)
        };
        let lengths: foldhash::HashMap<_, _> = legs.iter().map(|leg| (*leg, measure_leg(leg))).collect();
        let sum_lengths =
            |legs: &Vec<[usize; 2]>| legs.iter().fold(0, |sum, leg| UNREACHABLE.min(sum + lengths[leg]));
        for leg @ [from, to] in legs {
            model.settings.check_cancelled()?;
            let totals = self.leg_lists.iter().filter(|legs| legs.contains(&leg)).map(sum_lengths);
            let Some(total) = totals.min().filter(|&total| total < UNREACHABLE) else { continue };
            let other_legs_cost = total - lengths[&leg];
            for arc in graph.list_arcs() {
                let leg_cost = distances_from[from][graph.tail(arc) as usize]
                    + costs.get_arc_cost(arc)
                    + distances_to[to][graph.head(arc) as usize];
                let bound = &mut bounds[to_edge(arc) as usize];
                *bound = (*bound).min(other_legs_cost + leg_cost);
            }
        }
        Ok(bounds)
    }
}

/// Up to [`MAX_UNORDERED_WAYPOINTS`] vertices that every solution uses, evenly spaced among all that are not terminals.
fn select_required_vertices(model: &Model) -> Result<Vec<Vertex>> {
    let endpoints = model.options.require_edge.as_flattened();
    let mut vertices = model.vertex_index.resolve_vertices(endpoints, "the required edge's cell")?;
    vertices.extend(
        model
            .graph
            .required_vertices()
            .filter(|&vertex| model.graph.roles[vertex as usize] == Role::Required),
    );
    vertices.sort_unstable();
    vertices.dedup();
    let spacing = vertices.len().div_ceil(MAX_UNORDERED_WAYPOINTS).max(1);
    Ok(vertices.into_iter().step_by(spacing).collect())
}
