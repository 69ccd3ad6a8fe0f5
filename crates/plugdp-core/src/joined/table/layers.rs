//! The forward layers of a tree. Only the states are stored: the arcs into them are found by running an operation again.

use foldhash::HashMap;

use crate::backend::SweepContext;
use crate::error::Result;
use crate::hashed::Shard;
use crate::joined::pairs::PairSource;
use crate::joined::sweep::{StateIndex, compute_layers};
use crate::plan::{JoinTree, TreeOp};
use crate::rule::Choice;
use crate::runtime::Reservation;
use crate::state::transitions::{Positions, TransitionCache};
use crate::value::{Accumulator, StateArc};

/// The pairs between two checks of the memory limit and the cancel flag.
const CHECK_INTERVAL_PAIRS: usize = 1 << 20;

pub struct TreeLayers<'a, const W: usize> {
    pub context: SweepContext<'a>,
    pub tree: &'a JoinTree,
    pub value: &'a dyn Accumulator,
    pub accepted_value: Vec<u64>,
    /// The layer after each operation.
    pub layers: Vec<Shard<W>>,
    /// By index into the plan's distinct steps.
    pub transition_caches: HashMap<u32, TransitionCache<W>>,
    _reservation: Reservation<'a>,
}

impl<'a, const W: usize> TreeLayers<'a, W> {
    pub fn new(
        context: SweepContext<'a>,
        tree: &'a JoinTree,
        value: &'a dyn Accumulator,
        accepted_value: Vec<u64>,
    ) -> Result<Self> {
        let reservation = Reservation::new(context.runtime);
        Ok(Self {
            context,
            tree,
            value,
            accepted_value,
            layers: compute_layers(context, tree, value, true, &reservation)?,
            transition_caches: HashMap::default(),
            _reservation: reservation,
        })
    }

    pub fn is_accepted(&self, final_index: u32) -> bool {
        let state = self.layers[self.layers.len() - 1].states[final_index as usize];
        self.context.rule.accepts(self.context.packing.counters(state))
    }

    pub fn get_choice(&self, position: usize, transition: u32) -> &Choice {
        &self.transition_caches[&self.context.plan.sequence[position]].transitions[transition as usize].choice
    }

    /// Runs `op` again, and visits its arcs into the states at `targets`, a part at a time.
    pub fn for_each_arc_batch(
        &mut self,
        op: usize,
        targets: &[u32],
        visit: &mut dyn FnMut(&Self, &[StateArc]) -> Result<()>,
    ) -> Result<()> {
        let context = self.context;
        let mut target_index = StateIndex::default();
        targets.iter().for_each(|&target| _ = target_index.intern(self.layers[op].states[target as usize]));
        let find_target = |state| Some(targets[target_index.find(state)? as usize]);
        let mut arcs = Vec::new();
        match &self.tree.ops[op] {
            TreeOp::Fork => Ok(()),
            &TreeOp::Step(position) => {
                let transitions = self.transition_caches.entry(context.plan.sequence[position]);
                let transitions = transitions.or_insert_with(|| {
                    context.new_transition_cache(context.plan.step(position), Positions::Slots)
                });
                for (&state, from) in self.layers[op - 1].states.iter().zip(0..) {
                    transitions.for_each_successor(state, |transition, _, successor| {
                        arcs.extend(find_target(successor).map(|to| StateArc { from, to, transition }));
                    });
                }
                context.runtime.check_memory(size_of_val(&arcs[..]))?;
                visit(self, &arcs)
            }
            TreeOp::Join(join) => {
                let source =
                    PairSource::new(context, join, [&self.layers[join.left_op], &self.layers[op - 1]]);
                source.split_rows(CHECK_INTERVAL_PAIRS).try_for_each(|rows| {
                    arcs.clear();
                    source.for_each_pair(rows, |[from, transition], state| {
                        arcs.extend(find_target(state).map(|to| StateArc { from, to, transition }));
                    });
                    context.runtime.check_cancelled()?;
                    visit(self, &arcs)
                })
            }
        }
    }

    pub fn count_inputs(&self, op: usize) -> usize {
        let right_count = self.layers[op - 1].states.len();
        match &self.tree.ops[op] {
            TreeOp::Join(join) => self.layers[join.left_op].states.len().saturating_mul(right_count),
            _ => right_count,
        }
    }
}
