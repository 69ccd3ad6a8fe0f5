//! The minimal automaton that checks a condition, given the steps at which its variables are decided.
//!
//! Each such step is a *layer*, which reads one *symbol*: the number of its true variables for a count, or their bit
//! mask for a table. Equal conditions on equally arranged variables get equal layers, so a regular board has few
//! distinct steps.

use std::sync::Arc;

use foldhash::HashMap;

use super::definition::Condition;

/// All that an automaton depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct AutomatonShape {
    pub condition: Arc<Condition>,
    /// Whether it accepts every assignment, and ends in state 1 if the condition holds.
    pub is_tally: bool,
    /// The indices of the variables of each layer.
    pub layers: Vec<Vec<u32>>,
}

/// The transitions of one layer. The states before the first layer and after the last are all 0, except
/// after a tally.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct AutomatonLayer {
    /// For each state, its symbols in ascending order with their next states. A missing one violates the condition.
    rows: Vec<Vec<(u64, u32)>>,
    /// For a count, the number from which only the parity of a symbol matters.
    threshold: Option<u64>,
    pub next_state_count: u32,
}

impl AutomatonLayer {
    /// The symbol for which the variables at the ascending indices `true_variables` are the true ones.
    pub fn encode_symbol(&self, true_variables: impl Iterator<Item = usize>) -> u64 {
        match self.threshold {
            Some(threshold) => fold_count(true_variables.count() as u64, threshold),
            None => true_variables.map(|index| 1 << index).sum(),
        }
    }

    /// The state after `state` reads `symbol`, or `None` if that violates the condition.
    #[inline]
    pub fn find_next_state(&self, state: u32, symbol: u64) -> Option<u32> {
        let row = self.rows.get(state as usize)?;
        let index = row.binary_search_by_key(&symbol, |&(symbol, _)| symbol).ok()?;
        Some(row[index].1)
    }
}

pub struct Automaton {
    pub layers: Vec<Arc<AutomatonLayer>>,
}

impl Automaton {
    pub fn new(shape: &AutomatonShape) -> Self {
        let to_final_state =
            |holds: bool| if shape.is_tally { Some(holds.into()) } else { holds.then_some(0) };
        match &*shape.condition {
            Condition::Count(range) => {
                let threshold = range.find_threshold(shape.layers.iter().map(Vec::len).sum()) as u64;
                // A state is the count so far.
                let list_transitions = |layer: usize, count: u64| {
                    let symbols = 0..=(shape.layers[layer].len() as u64).min(threshold + 1);
                    symbols.map(|symbol| (symbol, fold_count(count + symbol, threshold))).collect()
                };
                Self::minimize(shape.layers.len(), Some(threshold), &list_transitions, &|count| {
                    to_final_state(range.contains(count as usize))
                })
            }
            Condition::Table(rows) => {
                // A state is the values of the variables so far, in their positions in a row.
                let variable_count: usize = shape.layers.iter().map(Vec::len).sum();
                let assignments = if shape.is_tally { &Vec::from_iter(0..1 << variable_count) } else { rows };
                let mut known_mask = 0;
                let mut successors = Vec::new();
                for variables in &shape.layers {
                    let new_mask: u64 = variables.iter().map(|variable| 1 << variable).sum();
                    let mut transitions = HashMap::<u64, Vec<_>>::default();
                    for row in assignments {
                        let symbol = (0..)
                            .zip(variables)
                            .map(|(index, variable)| (row >> variable & 1) << index)
                            .sum();
                        transitions
                            .entry(row & known_mask)
                            .or_default()
                            .push((symbol, row & (known_mask | new_mask)));
                    }
                    successors.push(transitions);
                    known_mask |= new_mask;
                }
                let list_transitions =
                    |layer: usize, values: u64| successors[layer].get(&values).cloned().unwrap_or_default();
                Self::minimize(shape.layers.len(), None, &list_transitions, &|row| {
                    to_final_state(!shape.is_tally || rows.contains(&row))
                })
            }
        }
    }

    /// Explores the states from 0, and then merges those with equal futures, from the last layer to the first.
    /// `list_transitions` returns each symbol with its next state, and `find_final_state` is `None` for a violation.
    fn minimize(
        layer_count: usize,
        threshold: Option<u64>,
        list_transitions: &dyn Fn(usize, u64) -> Vec<(u64, u64)>,
        find_final_state: &dyn Fn(u64) -> Option<u32>,
    ) -> Self {
        let mut reachable_states = vec![vec![0]];
        for layer in 0..layer_count {
            let transitions =
                reachable_states[layer].iter().flat_map(|&state| list_transitions(layer, state));
            let mut next_states = Vec::from_iter(transitions.map(|(_, next_state)| next_state));
            next_states.sort_unstable();
            next_states.dedup();
            reachable_states.push(next_states);
        }

        // The index of the merged state of each state that can still be accepted.
        let final_states = reachable_states[layer_count].iter();
        let mut next_indices: HashMap<u64, u32> =
            final_states.filter_map(|&state| Some((state, find_final_state(state)?))).collect();
        let mut next_state_count = 1;
        let mut layers = Vec::new();
        for layer in (0..layer_count).rev() {
            let mut indices_by_future = HashMap::default();
            let mut indices = HashMap::default();
            let mut rows = Vec::new();
            for &state in &reachable_states[layer] {
                let live_transitions = list_transitions(layer, state).into_iter();
                let mut future = Vec::from_iter(
                    live_transitions.filter_map(|(symbol, next)| Some((symbol, *next_indices.get(&next)?))),
                );
                if future.is_empty() {
                    continue;
                }
                future.sort_unstable();
                future.dedup();
                let new_index = indices_by_future.len() as u32;
                let index = *indices_by_future.entry(future).or_insert_with_key(|future| {
                    rows.push(future.clone());
                    new_index
                });
                indices.insert(state, index);
            }
            layers.push(Arc::new(AutomatonLayer { rows, threshold, next_state_count }));
            next_indices = indices;
            next_state_count = indices_by_future.len().max(1) as u32;
        }
        layers.reverse();
        Self { layers }
    }

    /// The number of bits that store any of its states.
    pub fn bit_count(&self) -> usize {
        self.layers.iter().map(|layer| (layer.next_state_count - 1).bit_width()).max().unwrap_or(0) as usize
    }
}

/// The least count that no range with `threshold` can tell from `count`.
fn fold_count(count: u64, threshold: u64) -> u64 {
    count.min(threshold + count.saturating_sub(threshold) % 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count_states(condition: Condition, variable_count: u32) -> Vec<u32> {
        let layers = (0..variable_count).map(|variable| vec![variable]).collect();
        let automaton =
            Automaton::new(&AutomatonShape { condition: Arc::new(condition), is_tally: false, layers });
        automaton.layers.iter().map(|layer| layer.next_state_count).collect()
    }

    #[test]
    fn new_merges_states_with_equal_futures_and_drops_dead_ones() {
        let count = |text: &str| Condition::Count(text.parse().unwrap());
        assert_eq!(count_states(count("odd"), 4), [2, 2, 2, 1]);
        assert_eq!(count_states(count("..2"), 4), [2, 3, 2, 1]);
        assert_eq!(count_states(count("3"), 4), [2, 2, 2, 1]);
        assert_eq!(count_states(count("..9"), 4), [1, 1, 1, 1]);
        assert_eq!(count_states(Condition::Table(vec![0b000, 0b010, 0b101, 0b111]), 3), [2, 2, 1]);
    }
}
