//! The layers of a tree as a [`Traversal`], which decides its operations from the last to the first.
//!
//! The forward value of a state is the sum over the ways to produce it, so a partial solution is a stack of states that
//! are still to be produced.

mod layers;
mod marginals;
mod target;

use std::ops::{ControlFlow, Range};

use ethnum::I256;
use foldhash::HashMap;

use crate::backend::{
    Extension, MarginalAccumulator, MarginalSink, Node, ScoreFunction, SweepContext, Traversal,
    VisitExtension,
};
use crate::error::Result;
use crate::interner::Interner;
use crate::plan::{JoinTree, TreeOp};
use crate::rule::Choice;
use crate::runtime::Reservation;
use crate::state::packing::Packing;
use crate::value::{Accumulator, PlanGrading, StateArc};
use layers::TreeLayers;
use target::{Target, TargetStack};

/// An operation with at most this many inputs or pairs keeps all its arcs, until they reach the total.
const MAX_CACHED_OP_WORK: usize = 1 << 18;
const MAX_CACHED_ARC_BYTES: usize = 256 << 20;

/// A table of `value`, whose width must be constant. `accepted_value` is as for a [`Tape`](crate::backend::Tape).
pub fn new_traversal<'a>(
    context: SweepContext<'a>,
    tree: &'a JoinTree,
    value: &'a dyn Accumulator,
    grading: Option<PlanGrading<'a>>,
    accepted_value: Vec<u64>,
) -> Result<Box<dyn Traversal + 'a>> {
    Ok(match context.packing.state_words() {
        ..=2 => Box::new(TreeTable::<2>::new(context, tree, value, grading, accepted_value)?),
        3..=4 => Box::new(TreeTable::<4>::new(context, tree, value, grading, accepted_value)?),
        _ => Box::new(TreeTable::<{ Packing::MAX_STATE_WORDS }>::new(
            context,
            tree,
            value,
            grading,
            accepted_value,
        )?),
    })
}

struct TreeTable<'a, const W: usize> {
    forward: TreeLayers<'a, W>,
    grading: Option<PlanGrading<'a>>,
    /// The accepted states of the last layer, at each allowed degree that they have.
    final_targets: Vec<Target>,
    total: Vec<u64>,
    /// Each has one decision. The first selects a final target.
    windows: Vec<Range<usize>>,
    /// The operation of each later window. A fork has none.
    window_ops: Vec<usize>,
    /// The arcs of some operations, sorted by target. For a join, `transition` is the index into the right side.
    cached_arcs: HashMap<usize, Vec<StateArc>>,
    /// The arcs into the loaded nodes, if their operation is not cached.
    loaded_arcs: Vec<StateArc>,
    /// The outcome of the decision for a step: the ordinal of an arc, and its transition.
    outcomes: Interner<[u32; 2]>,
    /// A target, and the index of the stack below it.
    stacks: Vec<(Target, usize)>,
    arc_reservation: Reservation<'a>,
}

impl<'a, const W: usize> TreeTable<'a, W> {
    fn new(
        context: SweepContext<'a>,
        tree: &'a JoinTree,
        value: &'a dyn Accumulator,
        grading: Option<PlanGrading<'a>>,
        accepted_value: Vec<u64>,
    ) -> Result<Self> {
        let window_ops =
            Vec::from_iter((0..tree.ops.len()).rev().filter(|&op| !matches!(tree.ops[op], TreeOp::Fork)));
        let mut table = Self {
            forward: TreeLayers::new(context, tree, value, accepted_value)?,
            grading,
            final_targets: Vec::new(),
            total: vec![0; value.get_words_per_value(0) / value.coefficient_count()],
            windows: (0..=window_ops.len()).map(|window| window..window + 1).collect(),
            window_ops,
            cached_arcs: HashMap::default(),
            loaded_arcs: Vec::new(),
            outcomes: Interner::default(),
            stacks: Vec::new(),
            arc_reservation: Reservation::new(context.runtime),
        };
        let last_op = tree.ops.len() - 1;
        let mut terms = Vec::new();
        let mut final_targets = Vec::new();
        for index in (0..table.forward.layers[last_op].states.len() as u32)
            .filter(|&index| table.forward.is_accepted(index))
        {
            let coefficients = table.forward.accepted_value.rchunks(table.total.len()).enumerate();
            for (degree, _) in coefficients.filter(|(_, words)| words.iter().any(|&word| word != 0)) {
                let Some(words) = table.find_value(last_op, Target { index, degree }) else { continue };
                terms.extend(words);
                final_targets.push(Target { index, degree });
            }
        }
        table.final_targets = final_targets;
        let arcs = Vec::from_iter((0..table.final_targets.len() as u32).map(|from| StateArc {
            from,
            to: 0,
            transition: 0,
        }));
        let arithmetic = plugdp_kernel::Arithmetic::from(value.arithmetic().number_type);
        arithmetic.accumulate_arcs(&arcs, None, table.total.len(), &mut terms, &mut table.total);
        Ok(table)
    }

    /// The forward value of `target` after `op`, or `None` if it is zero.
    fn find_value(&self, op: usize, target: Target) -> Option<&[u64]> {
        let words = self.forward.layers[op]
            .values
            .get(target.index as usize)
            .chunks(self.total.len())
            .nth(target.degree)?;
        words.iter().any(|&word| word != 0).then_some(words)
    }

    fn visit_final_targets(&self, visit: VisitExtension) -> ControlFlow<()> {
        for (&top, ordinal) in self.final_targets.iter().zip(0..) {
            let backward_value =
                self.find_value(self.forward.layers.len() - 1, top).expect("a final target has a value");
            visit(&Extension {
                node: TargetStack { top, second: None, rest: 0 }.encode(),
                decisions: &[ordinal],
                score: I256::ZERO,
                backward_value,
                sibling_value: None,
                node_value: backward_value,
                find_choice: &|_| None,
            })?;
        }
        ControlFlow::Continue(())
    }

    /// The range of the arcs into `target` within `Self::get_arcs`.
    fn find_arcs(&self, op: usize, target: Target) -> Range<usize> {
        let arcs = self.get_arcs(op);
        arcs.partition_point(|arc| arc.to < target.index)..arcs.partition_point(|arc| arc.to <= target.index)
    }

    fn get_arcs(&self, op: usize) -> &[StateArc] {
        self.cached_arcs.get(&op).unwrap_or(&self.loaded_arcs)
    }

    fn visit_join_arcs(
        &self,
        op: usize,
        left_op: usize,
        stack: TargetStack,
        visit: VisitExtension,
    ) -> ControlFlow<()> {
        let arcs = &self.get_arcs(op)[self.find_arcs(op, stack.top)];
        let splits = arcs.iter().flat_map(|arc| (0..=stack.top.degree).map(move |degree| (arc, degree)));
        let splits = splits.filter_map(|(arc, degree)| {
            let left = Target { index: arc.from, degree: stack.top.degree - degree };
            let right = Target { index: arc.transition, degree };
            Some((left, right, self.find_value(left_op, left)?, self.find_value(op - 1, right)?))
        });
        for ((left, right, left_value, right_value), ordinal) in splits.zip(0..) {
            visit(&Extension {
                node: TargetStack { top: right, second: Some(left), rest: stack.rest }.encode(),
                decisions: &[ordinal],
                score: I256::ZERO,
                backward_value: right_value,
                sibling_value: Some(left_value),
                node_value: right_value,
                find_choice: &|_| None,
            })?;
        }
        ControlFlow::Continue(())
    }

    fn visit_step_arcs(
        &mut self,
        op: usize,
        position: usize,
        stack: TargetStack,
        get_score: ScoreFunction,
        visit: VisitExtension,
    ) -> ControlFlow<()> {
        for (arc_index, ordinal) in self.find_arcs(op, stack.top).zip(0..) {
            let arc = self.get_arcs(op)[arc_index];
            let outcome = self.outcomes.intern([ordinal, arc.transition]);
            let choice = self.forward.get_choice(position, arc.transition);
            let degree_shift = self.grading.map_or(0, |grading| grading.get_degree(position, choice));
            let Some(degree) = stack.top.degree.checked_sub(degree_shift) else { continue };
            let mut next = TargetStack { top: Target { index: arc.from, degree }, ..stack };
            let Some(backward_value) = self.find_value(op - 1, next.top) else { continue };
            let mut node_value = backward_value;
            if op > 1 && matches!(self.forward.tree.ops[op - 1], TreeOp::Fork) {
                (next.top, next.rest) = self.stacks[stack.rest];
                node_value =
                    self.find_value(op - 2, next.top).expect("a join selects targets that have values");
            }
            visit(&Extension {
                node: next.encode(),
                decisions: &[outcome],
                score: get_score(position, choice),
                backward_value,
                sibling_value: None,
                node_value,
                find_choice: &|_| Some((position, choice)),
            })?;
        }
        ControlFlow::Continue(())
    }
}

impl<const W: usize> Traversal for TreeTable<'_, W> {
    fn windows(&self) -> &[Range<usize>] {
        &self.windows
    }

    fn compute_total(&mut self, _: usize) -> Result<&[u64]> {
        Ok(&self.total)
    }

    fn load_window(
        &mut self,
        window: usize,
        nodes: &mut dyn Iterator<Item = &Node>,
        headroom_bytes: usize,
    ) -> Result<()> {
        let Some(op) = window.checked_sub(1).map(|index| self.window_ops[index]) else {
            self.stacks.clear();
            return Ok(());
        };
        if self.cached_arcs.contains_key(&op) {
            return Ok(());
        }
        let runtime = self.forward.context.runtime;
        let cached_bytes = self.arc_reservation.bytes();
        let is_cached = self.forward.count_inputs(op) <= MAX_CACHED_OP_WORK
            && cached_bytes < MAX_CACHED_ARC_BYTES
            && runtime.fits(headroom_bytes.saturating_add(runtime.reserved_bytes()));
        let mut targets = Vec::new();
        if is_cached {
            targets.extend(0..self.forward.layers[op].states.len() as u32);
        } else {
            targets.extend(nodes.map(|node| TargetStack::decode(node).top.index));
            targets.sort_unstable();
            targets.dedup();
        }
        let mut arcs = Vec::new();
        self.forward.for_each_arc_batch(op, &targets, &mut |_, batch| {
            arcs.extend_from_slice(batch);
            runtime.check_memory(2 * size_of_val(&arcs[..]))
        })?;
        // The order of a target's arcs must not depend on how the rows were split.
        arcs.sort_by_key(|arc| (arc.to, arc.from));
        if is_cached {
            arcs.shrink_to_fit();
            self.arc_reservation.resize_unchecked(cached_bytes + size_of_val(&arcs[..]));
            self.cached_arcs.insert(op, arcs);
        } else {
            self.loaded_arcs = arcs;
        }
        Ok(())
    }

    fn for_each_extension(
        &mut self,
        window: usize,
        node: &Node,
        get_score: ScoreFunction,
        visit: VisitExtension,
    ) -> ControlFlow<()> {
        let Some(op) = window.checked_sub(1).map(|index| self.window_ops[index]) else {
            return self.visit_final_targets(visit);
        };
        let mut stack = TargetStack::decode(node);
        if let Some(second) = stack.second.take() {
            self.stacks.push((second, stack.rest));
            stack.rest = self.stacks.len() - 1;
        }
        match &self.forward.tree.ops[op] {
            TreeOp::Fork => unreachable!("a fork has no window"),
            &TreeOp::Step(position) => self.visit_step_arcs(op, position, stack, get_score, visit),
            TreeOp::Join(join) => self.visit_join_arcs(op, join.left_op, stack, visit),
        }
    }

    fn for_each_choice(&self, decisions: &[u32], visit: &mut dyn FnMut(usize, &Choice)) {
        for (&op, &outcome) in self.window_ops.iter().zip(&decisions[1..]) {
            if let TreeOp::Step(position) = self.forward.tree.ops[op] {
                visit(position, self.forward.get_choice(position, self.outcomes[outcome][1]));
            }
        }
    }

    fn accumulate_products(&mut self, accumulator: &MarginalAccumulator, sink: MarginalSink) -> Result<()> {
        self.forward.accumulate_products(accumulator, sink)
    }
}
