//! Counts the reachable states of a small plan, without values, so that a planner can measure how a rule's states grow.

use foldhash::HashSet;

use crate::plan::Plan;
use crate::rule::{Fate, Rule};
use crate::state::bits::Bits;
use crate::state::packing::Packing;
use crate::state::transitions::{Positions, TransitionCache};

/// Enough for the marks and the link pattern of any plan that is small enough to probe.
const STATE_WORDS: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct LayerProbe {
    /// The number of states in the largest layer.
    pub max_states: usize,
    /// The number of transitions that were followed.
    pub work: usize,
    /// Whether a move has [`Fate::Outermost`], and so depends on where the frontier begins.
    pub detects_nesting: bool,
    /// Whether the rule accepts a final state.
    pub has_solution: bool,
}

/// Returns `None` if the sweep follows more than `max_work` transitions, or if its states are too wide.
pub fn probe_layers(rule: &dyn Rule, plan: &Plan, max_work: usize) -> Option<LayerProbe> {
    let packing = Packing::for_plan(rule.shape(), plan);
    if packing.state_words() > STATE_WORDS {
        return None;
    }
    let mut probe = LayerProbe::default();
    let mut layer = HashSet::<Bits<STATE_WORDS>>::default();
    layer.insert(Bits::ZERO);
    let mut successors = Vec::new();
    for position in 0..plan.sequence.len() {
        let mut cache = TransitionCache::new(&rule, packing, plan.step(position), Positions::Slots);
        for state in layer.drain() {
            cache.append_successors(state, &mut successors, |_| {});
            if probe.work + successors.len() > max_work {
                return None;
            }
        }
        probe.work += successors.len();
        layer.extend(successors.drain(..));
        probe.max_states = probe.max_states.max(layer.len());
        let mut updates = cache.transitions.iter().filter_map(|transition| transition.pattern_update);
        probe.detects_nesting |= updates.any(|update| update.fate == Fate::Outermost);
    }
    probe.has_solution = layer.into_iter().any(|state| rule.accepts(packing.counters(state)));
    Some(probe)
}
