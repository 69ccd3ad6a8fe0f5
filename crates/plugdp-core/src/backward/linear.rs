//! The backward values of a linear plan as a [`Traversal`], loaded one layer at a time.

use std::ops::{ControlFlow, Range};

use ethnum::I256;
use foldhash::HashMap;
use smallvec::SmallVec;

use crate::backend::{
    Extension, LayerBuffers, LayerCacheParameters, MarginalAccumulator, MarginalSink, Node,
    RecomputingLayerCache, ScoreFunction, SweepContext, Tape, Traversal, VisitExtension,
};
use crate::block::{BlockParameters, BlockTape};
use crate::error::Result;
use crate::hashed::{self, HashedParameters};
use crate::rule::Choice;
use crate::runtime::settings::Sweep;
use crate::state::packing::Packing;
use crate::state::transitions::{Positions, TransitionCache};
use crate::sweep::{BackendSelector, SweepOutcome, run_hashed_sweep};
use crate::value::{Accumulator, PlanGrading};

/// A decision is the index of a step's transition.
pub struct LinearTable<'a> {
    context: SweepContext<'a>,
    tape: Box<dyn Tape + 'a>,
    grading: Option<PlanGrading<'a>>,
    /// Indexed from the last boundary to the first.
    layers: RecomputingLayerCache<'a, LayerBuffers>,
    /// The words of a coefficient of zero.
    zero: Vec<u64>,
    /// By index into the plan's distinct steps.
    transition_caches: HashMap<u32, TransitionCache<{ Packing::MAX_STATE_WORDS }>>,
    /// The stack of the depth-first search through a window.
    decisions: Vec<u32>,
}

/// Selects a back end, and records the forward sweep on it.
fn new_tape<'a>(context: SweepContext<'a>, value: &'a dyn Accumulator) -> Result<Box<dyn Tape + 'a>> {
    let selector = BackendSelector::new(context, value.has_degree_bound());
    selector.check_transition_memory()?;
    let is_pruning_effective = match selector.pruned_state_limit() {
        None => false,
        Some(usize::MAX) => true,
        Some(max_states) => {
            let max_states = max_states / selector.parameters.hashed_tape_slowdown;
            run_hashed_sweep(context, value, max_states, None, &mut |_| ControlFlow::Break(()))?
                == SweepOutcome::Completed
        }
    };
    if is_pruning_effective || selector.select_backend()? == Sweep::Hashed {
        Ok(hashed::new_tape(context, value, HashedParameters::default()))
    } else {
        Ok(Box::new(BlockTape::new(context, value, BlockParameters::default())?))
    }
}

impl<'a> LinearTable<'a> {
    pub fn new(
        context: SweepContext<'a>,
        value: &'a dyn Accumulator,
        grading: Option<PlanGrading<'a>>,
        accepted_value: &[u64],
    ) -> Result<Self> {
        let mut tape = new_tape(context, value)?;
        let parameters = LayerCacheParameters {
            working_layer_count: tape.working_layer_count(),
            ..LayerCacheParameters::default()
        };
        let layers =
            RecomputingLayerCache::new(tape.terminal_layer(accepted_value)?, context.runtime, parameters);
        let zero = vec![0; value.get_words_per_value(0) / value.coefficient_count()];
        Ok(Self {
            context,
            tape,
            grading,
            layers,
            zero,
            transition_caches: HashMap::default(),
            decisions: Vec::new(),
        })
    }

    /// Computes the layer at `boundary`, unless it is cached.
    fn load_layer(&mut self, boundary: usize, headroom_bytes: usize) -> Result<()> {
        let step_count = self.context.plan.sequence.len();
        let window_count = self.windows().len();
        self.layers.load(window_count - boundary, headroom_bytes, |index, next_layer| {
            let window = window_count - 1 - index;
            let steps = &self.tape.windows()[window];
            self.context.runtime.report_progress(&(step_count - steps.end..step_count - steps.start), 0.0);
            let layer = self.tape.step_backward(window, next_layer)?;
            // The constants are for pointers and allocator headers.
            let bytes = layer.iter().map(|words| size_of_val(&words[..]) + 32).sum::<usize>() + 64;
            Ok((layer, bytes))
        })?;
        Ok(())
    }

    /// The backward value of `node`, or `None` if it is zero. The layer at `boundary` must be loaded.
    fn find_value(&self, boundary: usize, node: &Node) -> Option<&[u64]> {
        let layer = self.layers.get(self.windows().len() - boundary);
        let words =
            self.tape.lookup(boundary, layer, node.state)?.rchunks(self.zero.len()).nth(node.degree)?;
        words.iter().any(|&word| word != 0).then_some(words)
    }

    fn get_choice(&self, position: usize, decision: u32) -> &Choice {
        &self.transition_caches[&self.context.plan.sequence[position]].transitions[decision as usize].choice
    }

    /// Visits the extensions through `search.steps` that continue `self.decisions`, which lead to `node` with `score`.
    fn expand_step(
        &mut self,
        search: &WindowSearch,
        node: &Node,
        score: I256,
        visit: VisitExtension,
    ) -> ControlFlow<()> {
        let WindowSearch { window, ref steps, get_score } = *search;
        let position = steps.start + self.decisions.len();
        if position == steps.end {
            let Some(backward_value) = self.find_value(window + 1, node) else {
                return ControlFlow::Continue(());
            };
            return visit(&Extension {
                node: *node,
                decisions: &self.decisions,
                score,
                backward_value,
                sibling_value: None,
                node_value: backward_value,
                find_choice: &|position| {
                    Some((position, self.get_choice(position, self.decisions[position - steps.start])))
                },
            });
        }

        let context = &self.context;
        let transitions = self.transition_caches.entry(context.plan.sequence[position]);
        let transitions = transitions
            .or_insert_with(|| context.new_transition_cache(context.plan.step(position), Positions::Slots));
        let mut children = SmallVec::<(u32, Node, I256), 4>::new();
        transitions.for_each_successor(node.state, |index, transition, state| {
            let degree = node.degree
                + self.grading.map_or(0, |grading| grading.get_degree(position, &transition.choice));
            children.push((index, Node { state, degree }, score + get_score(position, &transition.choice)));
        });
        // The transition indices must identify a partial solution.
        for repetitions in children.chunk_by_mut(|a, b| a.0 == b.0) {
            for (ordinal, (index, ..)) in repetitions.iter_mut().enumerate().skip(1) {
                *index = transitions.intern_repetition(*index, ordinal);
            }
        }
        for (index, child, score) in &children {
            self.decisions.push(*index);
            let flow = self.expand_step(search, child, *score, visit);
            self.decisions.pop();
            flow?;
        }
        ControlFlow::Continue(())
    }
}

/// What stays the same during a depth-first search through a window.
struct WindowSearch<'s> {
    window: usize,
    steps: Range<usize>,
    get_score: ScoreFunction<'s>,
}

impl Traversal for LinearTable<'_> {
    fn windows(&self) -> &[Range<usize>] {
        self.tape.windows()
    }

    fn compute_total(&mut self, headroom_bytes: usize) -> Result<&[u64]> {
        self.load_layer(0, headroom_bytes)?;
        Ok(self.find_value(0, &Node::default()).unwrap_or(&self.zero))
    }

    fn load_window(
        &mut self,
        window: usize,
        _: &mut dyn Iterator<Item = &Node>,
        headroom_bytes: usize,
    ) -> Result<()> {
        self.load_layer(window + 1, headroom_bytes)
    }

    fn for_each_extension(
        &mut self,
        window: usize,
        node: &Node,
        get_score: ScoreFunction,
        visit: VisitExtension,
    ) -> ControlFlow<()> {
        let search = WindowSearch { window, steps: self.windows()[window].clone(), get_score };
        self.expand_step(&search, node, I256::ZERO, visit)
    }

    fn for_each_choice(&self, decisions: &[u32], visit: &mut dyn FnMut(usize, &Choice)) {
        for (position, &decision) in decisions.iter().enumerate() {
            visit(position, self.get_choice(position, decision));
        }
    }

    fn accumulate_products(&mut self, accumulator: &MarginalAccumulator, sink: MarginalSink) -> Result<()> {
        let window_count = self.windows().len();
        for window in 0..window_count {
            self.load_layer(window + 1, 0)?;
            self.tape.accumulate_marginals(
                window,
                self.layers.get(window_count - window - 1),
                accumulator,
                sink,
            )?;
        }
        Ok(())
    }
}
