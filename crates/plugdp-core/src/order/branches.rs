//! Turns an elimination order into a tree of linear sweeps, with joins wherever they cost less than sweeping on.
//!
//! A *branch* is a linear sweep of some eliminated vertices. Before a vertex is eliminated, all the branches that have
//! it on their frontier are combined. To combine two, a prefix of the smaller is swept by itself and joined, and the rest
//! of its operations run on the result. A join costs the product of its sides, so the prefix ends where it is small.

use crate::csr::CsrLists;
use crate::graph::Vertex;
use crate::plan::{BranchOp, TreeOrder};
use crate::rule::Shape;

/// Only this many last operations of a branch may move to another.
const MAX_MOVED_OP_COUNT: usize = 48;

/// The work of a pair of states in a join, relative to a transition. Many pairs are incompatible.
const PAIR_WORK: f64 = 0.35;

/// The fixed cost of a transition or a pair, in additions of words.
const STATE_WORDS: f64 = 24.0;

/// The work of a join besides its pairs, in states.
const JOIN_OVERHEAD: f64 = 20.0;

/// Estimates the states of a layer from the width of its frontier.
#[derive(Clone, Copy)]
pub struct StateModel {
    /// The factor for each frontier vertex.
    base: f64,
    planar_base: f64,
    /// It is below 1 for link patterns, to which the first vertices add no factor.
    scale: f64,
    /// The most choices that each edge of a step adds, as a factor.
    edge_factor: f64,
    pair_work: f64,
}

impl StateModel {
    /// The values are polynomials with `coefficient_count` coefficients.
    pub fn new(shape: Shape, coefficient_count: usize) -> Self {
        let (base, planar_base, free_width) = if !shape.linked {
            // Along a planar frontier, most marks follow from a bit on each edge across it.
            (shape.growth.max(1.1), shape.growth.clamp(1.1, 2.0), 0.0)
        } else if shape.has_tentative_endpoints {
            (6.5, 3.3, 1.5)
        } else if shape.enumerates_edge_subsets {
            let base = 4.0 * shape.growth.min(2.0).powf(0.3);
            (base, base, 1.5)
        } else {
            (3.0, 2.6, 0.7)
        };
        let edge_factor = if shape.enumerates_edge_subsets { 2.0 } else { 1.6 };
        // A transition adds each coefficient in a vector, and a pair multiplies every two, at about twice the cost.
        let coefficient_count = coefficient_count as f64;
        let pair_work =
            PAIR_WORK * (STATE_WORDS + 2.0 * coefficient_count.powi(2)) / (STATE_WORDS + coefficient_count);
        Self { base, planar_base, scale: base.powf(-free_width), edge_factor, pair_work }
    }

    /// The model of a sweep in which links stay nested.
    #[must_use]
    pub fn to_planar(self) -> Self {
        Self { base: self.planar_base, ..self }
    }

    pub fn estimate_states(self, width: usize) -> f64 {
        (self.scale * self.base.powi(width as i32)).max(1.0)
    }

    /// The number of successors of a state, and the number of transitions that produce them.
    fn estimate_branching(self, edge_count: usize) -> [f64; 2] {
        let successor_count = self.edge_factor.powi(edge_count.min(32) as i32).max(self.base.min(2.0));
        [successor_count, successor_count.min(4.0 * edge_count as f64).max(1.0)]
    }

    /// The work of a linear sweep whose frontier has each of `widths` in turn.
    pub fn estimate_linear_cost(self, widths: impl Iterator<Item = usize>) -> f64 {
        widths.map(|width| self.estimate_states(width) * self.estimate_branching(2)[1]).sum()
    }
}

#[derive(Clone, Copy)]
enum Action {
    Eliminate {
        vertex: Vertex,
        edge_count: usize,
    },
    /// With the branch at this index.
    Join(usize),
}

#[derive(Clone)]
struct Op {
    action: Action,
    /// The sorted frontier after it.
    frontier: Vec<Vertex>,
    state_count: f64,
    work: f64,
}

fn unite_sorted(a: &[Vertex], b: &[Vertex]) -> Vec<Vertex> {
    let mut union = [a, b].concat();
    union.sort_unstable();
    union.dedup();
    union
}

fn count_union(a: &[Vertex], b: &[Vertex]) -> usize {
    a.len() + b.iter().filter(|vertex| a.binary_search(vertex).is_err()).count()
}

struct Forest {
    model: StateModel,
    /// Each has at least one operation, unless all have moved to another.
    branches: Vec<Vec<Op>>,
}

impl Forest {
    fn get_last(&self, branch: usize) -> &Op {
        self.branches[branch].last().expect("a branch in use has an operation")
    }

    /// The state count and the work of `action` on `state_count` states, if the frontier then has `width`.
    fn estimate_action(&self, action: Action, state_count: f64, width: usize) -> [f64; 2] {
        let ([successor_count, transition_count], overhead) = match action {
            Action::Eliminate { edge_count, .. } => (self.model.estimate_branching(edge_count), 0.0),
            Action::Join(branch) => (
                [1.0, self.model.pair_work].map(|factor| factor * self.get_last(branch).state_count),
                JOIN_OVERHEAD,
            ),
        };
        [
            (state_count * successor_count).min(self.model.estimate_states(width)),
            state_count * transition_count + overhead,
        ]
    }

    fn push_op(&mut self, branch: usize, action: Action, frontier: Vec<Vertex>) {
        let old_state_count = self.branches[branch].last().map_or(1.0, |op| op.state_count);
        let [state_count, work] = self.estimate_action(action, old_state_count, frontier.len());
        self.branches[branch].push(Op { action, frontier, state_count, work });
    }

    /// The change in total work if the first `prefix_len` operations of `side` are joined to `main`, and the others move.
    fn estimate_combination(&self, main: usize, side: usize, prefix_len: usize, max_work: f64) -> f64 {
        let Op { frontier, state_count: main_count, .. } = self.get_last(main);
        let (prefix, moved_ops) = self.branches[side].split_at(prefix_len);
        let bound_states = |op: &Op| self.model.estimate_states(count_union(frontier, &op.frontier));
        let (mut state_count, mut work) = prefix.last().map_or((*main_count, 0.0), |op| {
            let pair_count = main_count * op.state_count;
            (pair_count.min(bound_states(op)), self.model.pair_work * pair_count + JOIN_OVERHEAD)
        });
        for op in moved_ops {
            let [next_count, op_work] =
                self.estimate_action(op.action, state_count, count_union(frontier, &op.frontier));
            state_count = next_count.min(main_count * op.state_count);
            work += op_work - op.work;
            if work > max_work {
                break;
            }
        }
        work
    }

    /// The cheapest length for the prefix of `side`, and its result from [`Self::estimate_combination`].
    fn select_prefix(&self, main: usize, side: usize) -> (usize, f64) {
        let op_count = self.branches[side].len();
        let mut best = (op_count, f64::INFINITY);
        for prefix_len in (op_count.saturating_sub(MAX_MOVED_OP_COUNT)..=op_count).rev() {
            let work = self.estimate_combination(main, side, prefix_len, best.1);
            if work < best.1 {
                best = (prefix_len, work);
            }
            // Each further operation that moves costs at least as much as the states of `main`.
            if (op_count - prefix_len) as f64 * self.get_last(main).state_count > best.1 {
                break;
            }
        }
        best
    }

    /// Returns the one of the two branches that then has both.
    fn combine(&mut self, first: usize, second: usize) -> usize {
        let options = [[first, second], [second, first]]
            .map(|[main, side]| (main, side, self.select_prefix(main, side)));
        let (main, side, (prefix_len, _)) = options[usize::from(options[1].2.1 < options[0].2.1)];
        let frontier = self.get_last(main).frontier.clone();
        let moved_ops = self.branches[side].split_off(prefix_len);
        if let Some(last) = self.branches[side].last() {
            self.push_op(main, Action::Join(side), unite_sorted(&frontier, &last.frontier));
        }
        for op in moved_ops {
            self.push_op(main, op.action, unite_sorted(&frontier, &op.frontier));
        }
        main
    }

    /// Combines `branches`, of which there is at least one.
    fn combine_all(&mut self, mut branches: Vec<usize>) -> usize {
        // A branch first goes into the smallest one whose frontier contains its own, which does not widen that.
        branches.sort_by_key(|&branch| std::cmp::Reverse(self.get_last(branch).frontier.len()));
        let mut widest_branches = Vec::new();
        while let Some(branch) = branches.pop() {
            let frontier = &self.get_last(branch).frontier;
            let contains_frontier = |&other: &usize| {
                let other_frontier = &self.get_last(other).frontier;
                count_union(other_frontier, frontier) == other_frontier.len()
            };
            match branches.iter().rev().take(MAX_MOVED_OP_COUNT).position(contains_frontier) {
                Some(offset) => {
                    let index = branches.len() - 1 - offset;
                    branches[index] = self.combine(branches[index], branch);
                }
                None => widest_branches.push(branch),
            }
        }
        let widest_first = widest_branches.into_iter().rev();
        widest_first.reduce(|main, side| self.combine(main, side)).expect("there is a branch")
    }

    fn flatten(&self, root: usize) -> TreeOrder {
        let mut tree = TreeOrder { ops: vec![(BranchOp::Fork, 0.0)], max_states: 1.0 };
        // The remaining operations of each open branch, and the work of its join.
        let mut stack = vec![(self.branches[root].iter(), 0.0)];
        while let Some((ops, join_work)) = stack.last_mut() {
            let Some(op) = ops.next() else {
                tree.ops.push((BranchOp::Join, *join_work));
                stack.pop();
                continue;
            };
            tree.max_states = tree.max_states.max(op.state_count);
            match op.action {
                Action::Eliminate { vertex, .. } => tree.ops.push((BranchOp::Eliminate(vertex), op.work)),
                Action::Join(side) => {
                    tree.ops.push((BranchOp::Fork, 0.0));
                    stack.push((self.branches[side].iter(), op.work));
                }
            }
        }
        // The root is joined to nothing.
        tree.ops.pop();
        tree
    }
}

/// `neighbours` has an entry for each edge, and `links` also for each pair that must be on one path to the root. `order`
/// must not be empty.
pub fn build_tree(neighbours: &CsrLists, links: &CsrLists, order: &[Vertex], model: StateModel) -> TreeOrder {
    let mut positions = vec![0; order.len()];
    for (position, &vertex) in order.iter().enumerate() {
        positions[vertex as usize] = position;
    }
    let mut forest = Forest { model, branches: Vec::new() };
    // The branches whose next vertex is at each position. Those with an empty frontier are last.
    let mut buckets = vec![Vec::new(); order.len() + 1];
    for (position, &vertex) in order.iter().enumerate() {
        let is_later = |other: &&Vertex| positions[**other as usize] > position;
        let mut frontier = Vec::from_iter(links.get(vertex as usize).iter().filter(is_later).copied());
        let bucket = std::mem::take(&mut buckets[position]);
        let branch = if bucket.is_empty() {
            forest.branches.push(Vec::new());
            forest.branches.len() - 1
        } else {
            forest.combine_all(bucket)
        };
        frontier = unite_sorted(&frontier, forest.branches[branch].last().map_or(&[], |op| &op.frontier));
        frontier.retain(|&other| other != vertex);
        let next_position = frontier.iter().map(|&other| positions[other as usize]).min();
        buckets[next_position.unwrap_or(order.len())].push(branch);
        let edge_count = neighbours.get(vertex as usize).iter().filter(is_later).count();
        forest.push_op(branch, Action::Eliminate { vertex, edge_count }, frontier);
    }
    let root = forest.combine_all(std::mem::take(&mut buckets[order.len()]));
    forest.flatten(root)
}
