//! Lists paths or cycles by ascending cost, by Lawler's partition of the solutions (Management Science 18, 1972).
//!
//! The queue holds disjoint branches with lower bounds, and a branch is searched only when its bound is the lowest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use plugdp_core::backward::Selection;

use super::a_star::{Branch, END_OF_PATH, Outcome, PathSearch, Root};
use super::arc_graph::ArcId;
use super::costs::Cost;
use crate::solver::work_budget::{SearchResult, WorkBudget};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Candidate {
    Root(Reverse<Root>),
    /// The solutions that first differ at `depth` from the solution at index `parent`.
    Deviation {
        parent: u32,
        depth: u32,
    },
}

/// A solution, and the branch that it was the cheapest of.
struct RankedPath {
    root: Root,
    arcs: Vec<ArcId>,
    prefix_length: usize,
    excluded: Vec<ArcId>,
}

pub struct PathRanker {
    queue: BinaryHeap<(Reverse<Cost>, Candidate)>,
    ranked: Vec<RankedPath>,
    /// The lowest bound of any root.
    min_bound: Cost,
    /// The memory of `ranked` and of the deviations.
    pub bytes: usize,
}

impl PathRanker {
    pub fn new(search: &PathSearch) -> Self {
        let roots = search.list_roots().into_iter();
        let queue = BinaryHeap::from_iter(
            roots.map(|(bound, root)| (Reverse(bound), Candidate::Root(Reverse(root)))),
        );
        let min_bound = queue.peek().map_or(0, |&(Reverse(bound), _)| bound);
        Self { queue, ranked: Vec::new(), min_bound, bytes: 0 }
    }

    /// The cheapest solution that no earlier call returned, and its cost.
    pub fn find_next(
        &mut self,
        search: &mut PathSearch,
        budget: &mut WorkBudget,
    ) -> SearchResult<Option<(Cost, Selection)>> {
        self.push_deviations(search);
        while let Some((Reverse(bound), candidate)) = self.queue.pop() {
            let (root, prefix, excluded) = self.resolve(candidate);
            let branch = Branch { root, prefix, excluded: &excluded };
            budget.spend(prefix.len() + 1)?;
            search.start(branch);
            // A limit keeps the search local. Its margin doubles each time that a candidate returns to the queue.
            match search.find_next(branch, 2 * bound - self.min_bound, budget)? {
                Outcome::Found(end) if search.get_distance(end) == bound => {
                    let arcs = search.trace_path(branch, end);
                    let prefix_length = prefix.len();
                    let mut closed_arcs = arcs.clone();
                    if let Root::Closing(arc) = root {
                        closed_arcs.push(arc);
                    }
                    let selection = search.graph().to_selection(search.get_source(root).0, &closed_arcs);
                    self.bytes +=
                        2 * (size_of::<RankedPath>() + size_of_val(&arcs[..]) + size_of_val(&excluded[..]));
                    self.ranked.push(RankedPath { root, arcs, prefix_length, excluded });
                    return Ok(Some((bound, selection)));
                }
                Outcome::Found(end) => self.queue.push((Reverse(search.get_distance(end)), candidate)),
                Outcome::OverLimit(bound) => self.queue.push((Reverse(bound), candidate)),
                Outcome::Exhausted => {}
            }
        }
        Ok(None)
    }

    /// The roots that may have a solution of cost `optimum`, after the one call of [`Self::find_next`] that returned it.
    pub fn list_optimal_roots(&self, optimum: Cost) -> impl Iterator<Item = Root> {
        let queued = self.queue.iter().filter_map(move |entry| match *entry {
            (Reverse(bound), Candidate::Root(Reverse(root))) if bound == optimum => Some(root),
            _ => None,
        });
        self.ranked.iter().map(|path| path.root).chain(queued)
    }

    /// Divides the rest of the last solution's branch.
    fn push_deviations(&mut self, search: &mut PathSearch) {
        let Some(RankedPath { root, arcs, prefix_length, excluded }) = self.ranked.last() else { return };
        let parent = self.ranked.len() as u32 - 1;
        let branch = Branch { root: *root, prefix: &arcs[..*prefix_length], excluded };
        for (bound, depth) in search.bound_deviations(branch, arcs) {
            self.queue.push((Reverse(bound), Candidate::Deviation { parent, depth: depth as u32 }));
            self.bytes += 2 * size_of::<(Cost, Candidate)>();
        }
    }

    /// The fields of the [`Branch`] that `candidate` stands for.
    fn resolve(&self, candidate: Candidate) -> (Root, &[ArcId], Vec<ArcId>) {
        match candidate {
            Candidate::Root(Reverse(root)) => (root, &[], Vec::new()),
            Candidate::Deviation { parent, depth } => {
                let parent = &self.ranked[parent as usize];
                let depth = depth as usize;
                let mut excluded = vec![parent.arcs.get(depth).copied().unwrap_or(END_OF_PATH)];
                if depth == parent.prefix_length {
                    excluded.extend(&parent.excluded);
                }
                (parent.root, &parent.arcs[..depth], excluded)
            }
        }
    }
}
