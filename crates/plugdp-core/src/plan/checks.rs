//! Compiles the constraints of a graph into the checks of each step, and assigns their auxiliary bits.

use std::sync::Arc;

use foldhash::HashMap;

use super::frontier::first_position;
use super::step::{BitField, Check};
use crate::constraint::{Automaton, AutomatonShape, Constraint, Variable};
use crate::graph::Hypergraph;

/// The auxiliary bits of a plan's states.
#[derive(Clone, Copy, Debug, Default)]
pub struct AuxiliaryBits {
    pub count: usize,
    /// In a strip, each slot has this many consecutive bits, which move with it. Otherwise it is 0.
    pub count_per_slot: usize,
    /// The origin of the constraints that hold the most bits.
    pub widest_origin: u32,
}

/// The position of the step that decides `variable`.
pub fn find_position(graph: &Hypergraph, variable: Variable, positions: &[u32]) -> u32 {
    match variable {
        Variable::Vertex(vertex) => positions[vertex as usize],
        Variable::Item(item) => first_position(graph.item(item), positions),
    }
}

/// The first and the last position at which `constraint` is checked.
pub fn find_lifetime(graph: &Hypergraph, constraint: &Constraint, positions: &[u32]) -> [usize; 2] {
    let steps =
        constraint.variables.iter().map(|&variable| find_position(graph, variable, positions) as usize);
    [steps.clone().min().unwrap_or(0), steps.max().unwrap_or(0)]
}

/// A constraint in the order of a plan.
struct ScheduledConstraint<'a> {
    constraint: &'a Constraint,
    is_tally: bool,
    automaton: Arc<Automaton>,
    /// The position of each layer, with the indices of its variables.
    layers: Vec<(u32, Vec<u32>)>,
    field: BitField,
}

impl ScheduledConstraint<'_> {
    fn last_position(&self) -> usize {
        self.layers[self.layers.len() - 1].0 as usize
    }
}

pub struct CheckCompiler<'a> {
    constraints: Vec<ScheduledConstraint<'a>>,
    /// The position, the constraint and the layer of each remaining check, in descending order.
    pending_checks: Vec<[u32; 3]>,
    pub auxiliary_bits: AuxiliaryBits,
}

impl<'a> CheckCompiler<'a> {
    /// `step_slots` is for a strip: the slot of the vertex that each step eliminates, and the fewest bits for a slot.
    pub fn new(graph: &'a Hypergraph, positions: &[u32], step_slots: Option<(Vec<u8>, usize)>) -> Self {
        let mut automata = HashMap::default();
        let schedule = |(index, constraint): (usize, &'a Constraint)| {
            let is_tally = index >= graph.constraints.len();
            let variables =
                constraint.variables.iter().map(|&variable| find_position(graph, variable, positions));
            let mut variables = Vec::from_iter(variables.zip(0_u32..));
            variables.sort_unstable();
            let to_layer =
                |chunk: &[(u32, u32)]| (chunk[0].0, chunk.iter().map(|&(_, index)| index).collect());
            let mut layers: Vec<(u32, Vec<u32>)> =
                variables.chunk_by(|a, b| a.0 == b.0).map(to_layer).collect();
            if layers.is_empty() {
                layers.push((0, Vec::new()));
            }
            let shape = AutomatonShape {
                condition: constraint.condition.clone(),
                is_tally,
                layers: layers.iter().map(|(_, variables)| variables.clone()).collect(),
            };
            let automaton =
                automata.entry(shape).or_insert_with_key(|shape| Arc::new(Automaton::new(shape))).clone();
            let field = BitField { start: 0, len: automaton.bit_count() };
            ScheduledConstraint { constraint, is_tally, automaton, layers, field }
        };
        let mut constraints = Vec::from_iter(graph.list_checked().enumerate().map(schedule));
        // This order does not depend on that in which a board lists its constraints from line to line.
        constraints.sort_by_key(|scheduled| [scheduled.layers[0].0 as usize, scheduled.last_position()]);

        let auxiliary_bits = match step_slots {
            None => allocate_first_fit(&mut constraints),
            Some((step_slots, min_count)) => allocate_by_slot(&mut constraints, &step_slots, min_count),
        };
        let mut pending_checks = Vec::new();
        for (index, scheduled) in (0..).zip(&constraints) {
            pending_checks.extend(
                scheduled.layers.iter().zip(0..).map(|(&(position, _), layer)| [position, index, layer]),
            );
        }
        pending_checks.sort_unstable_by(|a, b| b.cmp(a));
        Self { constraints, pending_checks, auxiliary_bits }
    }

    /// The checks of the step at `position`, which decides the ascending `items`. Positions must come in order.
    pub fn take_checks(&mut self, position: usize, items: &[u32]) -> Vec<Check> {
        let mut checks = Vec::new();
        while let Some([_, index, layer]) = self.pending_checks.pop_if(|check| check[0] as usize == position)
        {
            let ScheduledConstraint { constraint, is_tally, automaton, layers, field } =
                &self.constraints[index as usize];
            let layer = layer as usize;
            let to_local = |&variable: &u32| match constraint.variables[variable as usize] {
                Variable::Vertex(_) => None,
                Variable::Item(item) => {
                    Some(items.binary_search(&item).expect("the step decides the item") as u16)
                }
            };
            checks.push(Check {
                input: if layer > 0 { *field } else { BitField::default() },
                output: if layer + 1 < layers.len() { *field } else { BitField::default() },
                variables: layers[layer].1.iter().map(to_local).collect(),
                layer: automaton.layers[layer].clone(),
                ends_tally: *is_tally && layer + 1 == layers.len(),
            });
        }
        checks
    }
}

/// Gives each constraint, in the order of their starts, the lowest bits that are free throughout its lifetime.
fn allocate_first_fit(constraints: &mut [ScheduledConstraint]) -> AuxiliaryBits {
    // For each bit, the position from which it is free and the origin of its last constraint.
    let mut bits: Vec<(usize, u32)> = Vec::new();
    for scheduled in constraints.iter_mut().filter(|scheduled| scheduled.field.len > 0) {
        let first_position = scheduled.layers[0].0 as usize;
        let len = scheduled.field.len;
        let is_free =
            |start: &usize| bits[*start..].iter().take(len).all(|&(position, _)| position <= first_position);
        let start = (0..bits.len()).find(is_free).unwrap_or(bits.len());
        bits.resize(bits.len().max(start + len), (0, 0));
        bits[start..start + len].fill((scheduled.last_position(), scheduled.constraint.origin));
        scheduled.field.start = start;
        // No state has this many bits, so the plan is rejected.
        if bits.len() > BitField::MAX_END {
            break;
        }
    }
    let count_bits = |origin: &u32| bits.iter().filter(|(_, other)| other == origin).count();
    let widest_origin = bits.iter().map(|&(_, origin)| origin).max_by_key(count_bits).unwrap_or(0);
    AuxiliaryBits { count: bits.len(), count_per_slot: 0, widest_origin }
}

/// Gives each constraint some bits of the slot of its last step, so that its bits repeat when the slots do.
fn allocate_by_slot(
    constraints: &mut [ScheduledConstraint],
    step_slots: &[u8],
    min_count_per_slot: usize,
) -> AuxiliaryBits {
    let mut used_counts = vec![0; step_slots.len()];
    let mut bits = AuxiliaryBits { count_per_slot: min_count_per_slot, ..AuxiliaryBits::default() };
    for scheduled in constraints.iter_mut() {
        let used_count = &mut used_counts[scheduled.last_position()];
        scheduled.field.start = *used_count;
        *used_count += scheduled.field.len;
        if *used_count > bits.count_per_slot {
            bits.count_per_slot = *used_count;
            bits.widest_origin = scheduled.constraint.origin;
        }
    }
    for scheduled in constraints {
        scheduled.field.start += usize::from(step_slots[scheduled.last_position()]) * bits.count_per_slot;
    }
    let slot_count = step_slots.iter().max().map_or(0, |&slot| usize::from(slot) + 1);
    AuxiliaryBits { count: slot_count * bits.count_per_slot, ..bits }
}
