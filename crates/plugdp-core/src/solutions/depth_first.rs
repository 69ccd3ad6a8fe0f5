//! Finds the first solutions without a sweep, by a depth-first search that remembers the states with no completion.
//!
//! It visits the solutions in the order of [`enumerate_solutions`](super::enumerate_solutions), which can therefore
//! continue where the search aborts.

use std::ops::ControlFlow;

use foldhash::HashSet;

use super::visit::VisitSolution;
use crate::backend::SweepContext;
use crate::backward::Selection;
use crate::error::{ErrorKind, Result};
use crate::runtime::Reservation;
use crate::state::bits::Bits;
use crate::state::packing::Packing;
use crate::state::transitions::{Positions, TransitionCache};
use crate::sweep::SweepRequest;
use crate::value::{BigCount, DegreeFilter};

/// A state whose search took fewer nodes is faster to search again than to store.
const MIN_NODES_TO_MEMOIZE: usize = 4;

/// So many nodes take less time than finding out how many are worthwhile.
const INITIAL_MAX_DEAD_NODES: usize = 1 << 11;

/// The nodes between two checks of the memory limit and the cancel flag.
const CHECK_INTERVAL_NODES: usize = 1 << 14;

/// Visits solutions until `visit` breaks or none is left, and then breaks. It aborts, with the number that it has
/// visited, if it exceeds the memory limit, or visits more nodes outside solutions than inside, by more than
/// `get_max_dead_nodes` allows. That receives the excess whenever it passes the previous result.
///
/// The plan must be linear.
pub fn search_depth_first(
    request: SweepRequest,
    degrees: Option<&DegreeFilter>,
    get_max_dead_nodes: &dyn Fn(usize) -> Result<usize>,
    visit: VisitSolution,
) -> Result<ControlFlow<(), usize>> {
    request.with_context(&BigCount, |context| {
        let run = match context.packing.state_words() {
            ..=2 => Search::<2>::run,
            3..=4 => Search::<4>::run,
            _ => Search::<{ Packing::MAX_STATE_WORDS }>::run,
        };
        run(context, degrees, get_max_dead_nodes, visit)
    })
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node<const W: usize> {
    state: Bits<W>,
    degree: u32,
}

/// A node on the current path, at the position that is its index.
struct Frame<const W: usize> {
    node: Node<W>,
    /// The transition that the path takes from it.
    transition: u32,
    /// Its untried successors are those of `Search::pending` from this index on.
    first_pending: usize,
    /// The totals when it was entered.
    node_count: usize,
    solution_count: usize,
}

struct Search<'a, const W: usize> {
    context: SweepContext<'a>,
    degrees: Option<&'a DegreeFilter>,
    /// By index into the plan's distinct steps.
    transition_caches: Vec<Option<Box<TransitionCache<W>>>>,
    path: Vec<Frame<W>>,
    /// Each untried successor with its transition. The next is last.
    pending: Vec<(Node<W>, u32)>,
    /// By position.
    dead_nodes: Vec<HashSet<Node<W>>>,
    node_count: usize,
    solution_count: usize,
    /// The memory of the caches, of `dead_nodes`, and of the solutions that the caller retains.
    bytes: usize,
}

impl<'a, const W: usize> Search<'a, W> {
    fn run(
        context: SweepContext<'a>,
        degrees: Option<&'a DegreeFilter>,
        get_max_dead_nodes: &dyn Fn(usize) -> Result<usize>,
        visit: VisitSolution,
    ) -> Result<ControlFlow<(), usize>> {
        let step_count = context.plan.sequence.len();
        let mut search = Self {
            context,
            degrees,
            transition_caches: context.plan.steps.iter().map(|_| None).collect(),
            path: Vec::new(),
            pending: Vec::new(),
            dead_nodes: vec![HashSet::default(); step_count + 1],
            node_count: 0,
            solution_count: 0,
            bytes: step_count * (size_of::<Frame<W>>() + size_of::<HashSet<Node<W>>>()),
        };
        let reservation = Reservation::new(context.runtime);
        let mut max_dead_nodes = INITIAL_MAX_DEAD_NODES;
        let mut next_node = Some(Node { state: Bits::ZERO, degree: 0 });
        while let Some(node) = next_node {
            if search.node_count.is_multiple_of(CHECK_INTERVAL_NODES) {
                // A table doubles when it grows.
                match reservation.resize(2 * search.bytes) {
                    Err(error) if error.kind() == ErrorKind::TooLarge => {
                        return Ok(ControlFlow::Continue(search.solution_count));
                    }
                    result => result?,
                }
            }
            search.node_count += 1;
            let dead_count =
                search.node_count.saturating_sub((2 * search.solution_count + 1) * (step_count + 1));
            if dead_count > max_dead_nodes {
                max_dead_nodes = get_max_dead_nodes(dead_count)?;
                if dead_count > max_dead_nodes {
                    return Ok(ControlFlow::Continue(search.solution_count));
                }
            }
            if search.path.len() < step_count {
                search.enter(node);
            } else if search.is_accepted(node) {
                search.solution_count += 1;
                let ControlFlow::Continue(retained_bytes) = visit(&search.collect_selection()) else { break };
                search.bytes += retained_bytes;
            }
            next_node = search.take_next_node();
        }
        Ok(ControlFlow::Break(()))
    }

    /// Appends `node` to the path.
    fn enter(&mut self, node: Node<W>) {
        let Self { context, degrees, node_count, solution_count, .. } = *self;
        let position = self.path.len();
        let first_pending = self.pending.len();
        self.path.push(Frame { node, transition: 0, first_pending, node_count, solution_count });
        let transitions = self.transition_caches[context.plan.sequence[position] as usize]
            .get_or_insert_with(|| {
                Box::new(context.new_transition_cache(context.plan.step(position), Positions::Slots))
            });
        let old_cache_bytes = transitions.bytes();
        transitions.for_each_successor(node.state, |index, transition, state| {
            let degree = degrees.map_or(Some(0), |degrees| {
                let degree = node.degree as usize
                    + degrees.grading.bind(context.plan).get_degree(position, &transition.choice);
                (degree <= degrees.max_degree()).then_some(degree as u32)
            });
            self.pending.extend(degree.map(|degree| (Node { state, degree }, index)));
        });
        self.pending[first_pending..].reverse();
        self.bytes = self.bytes + transitions.bytes() - old_cache_bytes;
    }

    /// Backtracks to the next successor that is not known to be dead.
    fn take_next_node(&mut self) -> Option<Node<W>> {
        loop {
            let position = self.path.len().checked_sub(1)?;
            let frame = &mut self.path[position];
            if self.pending.len() > frame.first_pending {
                let (node, transition) = self.pending.pop()?;
                frame.transition = transition;
                if !self.dead_nodes[position + 1].contains(&node) {
                    return Some(node);
                }
                continue;
            }
            if frame.solution_count == self.solution_count
                && self.node_count - frame.node_count >= MIN_NODES_TO_MEMOIZE
            {
                let dead_nodes = &mut self.dead_nodes[position];
                let old_capacity = dead_nodes.capacity();
                dead_nodes.insert(frame.node);
                self.bytes += (dead_nodes.capacity() - old_capacity) * size_of::<Node<W>>();
            }
            self.path.pop();
        }
    }

    fn is_accepted(&self, node: Node<W>) -> bool {
        self.context.rule.accepts(self.context.packing.counters(node.state))
            && self.degrees.is_none_or(|degrees| degrees.is_allowed[node.degree as usize])
    }

    fn collect_selection(&self) -> Selection {
        let plan = self.context.plan;
        let mut selection = Selection::with_capacity(plan);
        for (position, frame) in self.path.iter().enumerate() {
            let transitions = self.transition_caches[plan.sequence[position] as usize].as_ref();
            let transitions = transitions.expect("`enter` creates the cache of the step");
            selection.add_choice(plan, position, &transitions.transitions[frame.transition as usize].choice);
        }
        selection
    }
}
