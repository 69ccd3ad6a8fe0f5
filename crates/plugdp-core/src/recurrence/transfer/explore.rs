//! Enumerates the states and arcs of a sequence of steps that are reachable from a growing set of inputs.

use std::mem::replace;

use foldhash::HashMap;

use super::factor_table::FactorTable;
use super::layered_arcs::LayeredArcs;
use crate::backend::SweepContext;
use crate::error::Result;
use crate::state::bits::Bits;
use crate::state::transitions::{Positions, TransitionCache};

/// The state limit within a line, as a multiple of the limit between two lines.
const MAX_MID_LINE_GROWTH: usize = 4;

/// The states before each step and after the last, indexed in order of discovery.
pub struct Explorer<'a, const W: usize> {
    context: SweepContext<'a>,
    /// The state limit between two lines.
    max_states: usize,
    positions: Vec<usize>,
    transition_caches: Vec<TransitionCache<W>>,
    layers: Vec<Layer<W>>,
    arcs: Vec<Vec<[u32; 2]>>,
    factor_indices: Vec<Vec<u16>>,
}

#[derive(Default)]
struct Layer<const W: usize> {
    states: Vec<Bits<W>>,
    indices: HashMap<Bits<W>, u32>,
    expanded_count: usize,
}

impl<const W: usize> Layer<W> {
    fn intern(&mut self, state: Bits<W>) -> u32 {
        *self.indices.entry(state).or_insert_with(|| {
            self.states.push(state);
            self.states.len() as u32 - 1
        })
    }
}

impl<'a, const W: usize> Explorer<'a, W> {
    pub fn new(
        context: SweepContext<'a>,
        positions: &mut dyn Iterator<Item = usize>,
        max_states: usize,
    ) -> Self {
        let positions = Vec::from_iter(positions);
        let transition_caches =
            Vec::from_iter(positions.iter().map(|&position| {
                context.new_transition_cache(context.plan.step(position), Positions::Slots)
            }));
        let layers = (0..=transition_caches.len()).map(|_| Layer::default()).collect();
        Self {
            context,
            max_states,
            arcs: vec![Vec::new(); transition_caches.len()],
            factor_indices: vec![Vec::new(); transition_caches.len()],
            positions,
            transition_caches,
            layers,
        }
    }

    /// Interns `state` in the first layer, and returns its index.
    pub fn add_input(&mut self, state: Bits<W>) -> u32 {
        self.layers[0].intern(state)
    }

    pub fn inputs(&self) -> &[Bits<W>] {
        &self.layers[0].states
    }

    /// Expands the new inputs through all steps. Returns the new states of the last layer, or `None` if a layer exceeds
    /// its state limit.
    pub fn expand_new_inputs(&mut self, factors: &mut FactorTable) -> Result<Option<Vec<Bits<W>>>> {
        if self.inputs().len() > self.max_states {
            return Ok(None);
        }
        let steps_per_line = self.context.plan.strip.map_or(1, |strip| strip.steps_per_line);
        for step in 0..self.transition_caches.len() {
            let (earlier_layers, later_layers) = self.layers.split_at_mut(step + 1);
            let layer = &mut earlier_layers[step];
            let next_layer = &mut later_layers[0];
            let arcs = &mut self.arcs[step];
            let is_line_end = (step + 1) % steps_per_line == 0;
            let max_states = self.max_states * if is_line_end { 1 } else { MAX_MID_LINE_GROWTH };
            let first_index = replace(&mut layer.expanded_count, layer.states.len());
            for (from, &state) in (first_index as u32..).zip(&layer.states[first_index..]) {
                self.transition_caches[step].for_each_successor(state, |_, transition, successor| {
                    arcs.push([from, next_layer.intern(successor)]);
                    self.factor_indices[step]
                        .extend(factors.intern(self.positions[step], &transition.choice));
                });
                if next_layer.states.len() > max_states {
                    return Ok(None);
                }
            }
            self.context.runtime.check_memory(self.estimate_bytes(step + 1))?;
        }
        let last_layer = &mut self.layers[self.transition_caches.len()];
        let first_index = replace(&mut last_layer.expanded_count, last_layer.states.len());
        Ok(Some(last_layer.states[first_index..].to_vec()))
    }

    /// The memory in use, plus one more layer like the one at `layer_index`. Each state is stored twice, in containers
    /// that may be half empty.
    fn estimate_bytes(&self, layer_index: usize) -> usize {
        let state_count = self.layers.iter().map(|layer| layer.states.len()).sum::<usize>()
            + self.layers[layer_index].states.len();
        let arc_capacity: usize = self.arcs.iter().map(Vec::capacity).sum();
        4 * state_count * (size_of::<Bits<W>>() + size_of::<u32>()) + arc_capacity * size_of::<[u32; 2]>()
    }

    pub fn into_arcs(self) -> LayeredArcs {
        LayeredArcs {
            layer_sizes: self.layers.iter().map(|layer| layer.states.len()).collect(),
            steps: self.arcs,
            factor_indices: self.factor_indices,
        }
    }
}
