//! The search for a tree of linear sweeps.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::branches::{StateModel, build_tree};
use super::min_fill::{MAX_ELIMINATION_DEGREE, find_min_fill_order};
use crate::constraint::Variable;
use crate::csr::CsrLists;
use crate::error::Result;
use crate::graph::{Hypergraph, Vertex, breadth_first_search};
use crate::plan::TreeOrder;
use crate::runtime::settings::Settings;

/// The noise of the attempts after the first, in turn, in edges of fill-in.
const NOISE_LEVELS: [f64; 3] = [1.0, 2.5, 5.0];

/// The work of building a tree, for each vertex, in the units of the minimum fill-in heuristic.
const TREE_WORK_PER_VERTEX: usize = 60;

pub struct TreeSearch {
    neighbours: CsrLists,
    /// The edges, and a clique on the vertices of each constraint, so that one branch has all its variables.
    links: CsrLists,
    model: StateModel,
    rng: ChaCha8Rng,
    pub best: TreeOrder,
    /// The work of the first attempt, in pairs of vertices.
    attempt_work: f64,
}

impl TreeSearch {
    /// Makes the first attempt. Returns `None` if `graph` is empty or too wide. Its items must be edges.
    pub fn new(graph: &Hypergraph, model: StateModel) -> Option<Self> {
        let neighbours = graph.neighbours();
        let mut arcs = Vec::from_iter(
            neighbours.iter().zip(0..).flat_map(|(list, a)| list.iter().map(move |&b| [a, b])),
        );
        for constraint in graph.list_checked() {
            let mut clique = Vec::new();
            for &variable in constraint.variables.iter() {
                match variable {
                    Variable::Vertex(vertex) => clique.push(vertex),
                    Variable::Item(item) => clique.extend(graph.item(item)),
                }
            }
            clique.sort_unstable();
            clique.dedup();
            if clique.len() > MAX_ELIMINATION_DEGREE {
                return None;
            }
            arcs.extend(
                clique.iter().flat_map(|&a| clique.iter().filter(move |&&b| b != a).map(move |&b| [a, b])),
            );
        }
        let links = CsrLists::from_pairs(graph.roles.len(), arcs.iter().copied()).to_deduplicated();
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let (order, work) =
            find_min_fill_order(&links, 0.0, &mut rng).filter(|(order, _)| !order.is_empty())?;
        let best = build_tree(&neighbours, &links, &order, model);
        let attempt_work = (work + TREE_WORK_PER_VERTEX * order.len()) as f64;
        Some(Self { neighbours, links, model, rng, best, attempt_work })
    }

    /// Makes random attempts while their total work is within `get_budget` of the best cost.
    pub fn improve(&mut self, get_budget: impl Fn(f64) -> f64, settings: &Settings) -> Result<()> {
        for (noise, attempt_count) in NOISE_LEVELS.into_iter().cycle().zip(2_u32..) {
            if f64::from(attempt_count) * self.attempt_work > get_budget(self.best.cost()) {
                break;
            }
            settings.check_cancelled()?;
            let Some((order, _)) = find_min_fill_order(&self.links, noise, &mut self.rng) else { continue };
            let tree = build_tree(&self.neighbours, &self.links, &order, self.model);
            if tree.cost() < self.best.cost() {
                self.best = tree;
            }
        }
        Ok(())
    }
}

/// The frontier width after each step of a breadth-first order, which shows at once if `graph` is narrow.
pub fn list_breadth_first_widths(graph: &Hypergraph) -> Vec<usize> {
    let neighbours = graph.neighbours();
    let mut distances = vec![u32::MAX; neighbours.len()];
    let mut is_touched = vec![false; neighbours.len()];
    let mut touched_count = 0;
    let mut widths = Vec::new();
    for source in 0..neighbours.len() as Vertex {
        if is_touched[source as usize] {
            continue;
        }
        for vertex in breadth_first_search(&neighbours, source, &mut distances) {
            for &other in neighbours.get(vertex as usize).iter().chain([&vertex]) {
                touched_count += usize::from(!std::mem::replace(&mut is_touched[other as usize], true));
            }
            widths.push(touched_count - widths.len() - 1);
        }
    }
    widths
}
