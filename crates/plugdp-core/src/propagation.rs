//! Finds the vertices and items whose values the constraints force, before a sweep is planned.

use std::collections::VecDeque;

use crate::constraint::{Condition, Constraint, Variable};
use crate::csr::CsrLists;
use crate::graph::Hypergraph;

/// Probing stops after it visits this many variables and table rows, which takes about 0.1 s.
const MAX_PROBING_WORK: usize = 1 << 23;

/// A variable is probed only if its constraints have at most this many variables in total. A placement of a large tile has
/// more, and probing those would take longer than the sweep.
const MAX_PROBED_CONSTRAINT_SIZE: usize = 256;

/// The index of a variable, its value, and the origin of a constraint that led to it.
type Assignment = (usize, bool, Option<u32>);

/// The constraints cannot all hold. It has the origin of one that is involved, if any is.
#[derive(Debug, PartialEq, Eq)]
pub struct Contradiction(pub Option<u32>);

/// The values that every solution gives to some variables.
pub struct ForcedValues {
    vertex_count: usize,
    /// For each vertex and then each item, its value with the origin of a constraint that led to it.
    values: Vec<Option<(bool, Option<u32>)>>,
}

impl ForcedValues {
    /// Makes each constraint of `graph` and of `implied` consistent by itself, and then probes each free variable, until
    /// no value changes. `implied` must hold for every solution of the rule, and their origins are ignored.
    pub fn propagate(graph: &Hypergraph, implied: &[Constraint]) -> Result<Self, Contradiction> {
        let mut propagator = Propagator::new(graph, implied);
        propagator.drain_queue()?;
        propagator.probe_all()?;
        Ok(propagator.forced)
    }

    pub fn get(&self, variable: Variable) -> Option<bool> {
        self.values[to_index(variable, self.vertex_count)].map(|(value, _)| value)
    }

    /// Constraints that have the same solutions as those of `graph`, in which each forced variable stands alone.
    pub fn simplify_constraints(&self, graph: &Hypergraph) -> Vec<Constraint> {
        let substitute = |variable| self.get(variable).map_or(Ok(variable), Err);
        let mut constraints =
            Vec::from_iter(graph.constraints.iter().map(|constraint| constraint.substitute(substitute)));
        constraints.retain(|constraint| !constraint.variables.is_empty());

        // A rule reports vertices exactly only if a constraint asks for one.
        let vertex_count = if graph.has_vertex_constraints() { self.vertex_count } else { 0 };
        let vertices = (0..vertex_count as u32).map(Variable::Vertex);
        for variable in vertices.chain((0..graph.items().len() as u32).map(Variable::Item)) {
            if let Some((value, origin)) = self.values[to_index(variable, self.vertex_count)] {
                constraints.push(Constraint::fix(variable, value, origin.unwrap_or(0)));
            }
        }
        constraints
    }
}

struct Propagator<'a> {
    forced: ForcedValues,
    /// Those of the graph, and then the implied ones.
    constraints: Vec<&'a Constraint>,
    stated_count: usize,
    /// The constraints of each variable.
    watchers: CsrLists,
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
    /// The index of each variable that has a value, in the order of assignment.
    trail: Vec<usize>,
    /// The number of variables and table rows visited.
    work: usize,
}

impl<'a> Propagator<'a> {
    /// Every constraint starts in the queue.
    fn new(graph: &'a Hypergraph, implied: &'a [Constraint]) -> Self {
        let vertex_count = graph.roles.len();
        let values = vec![None; vertex_count + graph.items().len()];
        let constraints = Vec::from_iter(graph.constraints.iter().chain(implied));
        let memberships = constraints.iter().zip(0..).flat_map(|(constraint, index)| {
            constraint.variables.iter().map(move |&variable| [to_index(variable, vertex_count) as u32, index])
        });
        Self {
            watchers: CsrLists::from_pairs(values.len(), memberships),
            forced: ForcedValues { vertex_count, values },
            stated_count: graph.constraints.len(),
            queue: VecDeque::from_iter(0..constraints.len() as u32),
            is_queued: vec![true; constraints.len()],
            constraints,
            trail: Vec::new(),
            work: 0,
        }
    }

    /// Does nothing if the variable at `index` has a value.
    fn assign(&mut self, index: usize, value: bool, origin: Option<u32>) {
        if self.forced.values[index].is_some() {
            return;
        }
        self.forced.values[index] = Some((value, origin));
        self.trail.push(index);
        for &watcher in self.watchers.get(index) {
            if !std::mem::replace(&mut self.is_queued[watcher as usize], true) {
                self.queue.push_back(watcher);
            }
        }
    }

    /// Leaves the queue empty, even after a contradiction.
    fn drain_queue(&mut self) -> Result<(), Contradiction> {
        let mut result = Ok(());
        while let Some(index) = self.queue.pop_front() {
            self.is_queued[index as usize] = false;
            result = result.and_then(|()| self.enforce_constraint(index as usize));
        }
        result
    }

    /// Assigns the values that the constraint at `index` forces on its free variables.
    fn enforce_constraint(&mut self, index: usize) -> Result<(), Contradiction> {
        let constraint = self.constraints[index];
        let vertex_count = self.forced.vertex_count;
        let indices = constraint.variables.iter().map(|&variable| to_index(variable, vertex_count));
        let values = indices.clone().map(|index| self.forced.values[index]);
        let origin = if index < self.stated_count {
            Some(constraint.origin)
        } else {
            values.clone().find_map(|value| value?.1)
        };
        self.work += constraint.variables.len();
        match &*constraint.condition {
            Condition::Count(range) => {
                let true_count = values.clone().flatten().filter(|&(value, _)| value).count();
                let free_count = values.filter(Option::is_none).count();
                let mut counts = (0..=free_count).filter(|count| range.contains(true_count + count));
                let min_count = counts.next().ok_or(Contradiction(origin))?;
                let max_count = counts.next_back().unwrap_or(min_count);
                if max_count == 0 || min_count == free_count {
                    indices.for_each(|index| self.assign(index, max_count > 0, origin));
                }
            }
            Condition::Table(rows) => {
                self.work += rows.len();
                let (mut known_mask, mut known_bits) = (0, 0);
                for (bit, value) in values.enumerate() {
                    known_mask |= u64::from(value.is_some()) << bit;
                    known_bits |= u64::from(value.is_some_and(|(value, _)| value)) << bit;
                }
                let mut rows = rows.iter().filter(|&row| row & known_mask == known_bits);
                let first_row = rows.next().ok_or(Contradiction(origin))?;
                let varying_mask = rows.fold(0, |mask, row| mask | (row ^ first_row));
                for (bit, index) in indices.enumerate().filter(|(bit, _)| varying_mask >> bit & 1 == 0) {
                    self.assign(index, first_row >> bit & 1 == 1, origin);
                }
            }
        }
        Ok(())
    }

    /// Probes the variables in turn, until a whole round assigns none, or for [`MAX_PROBING_WORK`].
    fn probe_all(&mut self) -> Result<(), Contradiction> {
        let max_work = self.work + MAX_PROBING_WORK;
        let variable_count = self.forced.values.len();
        let mut unchanged_count = 0;
        let mut index = 0;
        while unchanged_count < variable_count && self.work < max_work {
            let assigned_count = self.trail.len();
            if self.forced.values[index].is_none() && self.is_cheap_to_probe(index) {
                self.probe_variable(index)?;
            }
            unchanged_count = if self.trail.len() == assigned_count { unchanged_count + 1 } else { 0 };
            index = (index + 1) % variable_count;
        }
        Ok(())
    }

    fn is_cheap_to_probe(&self, index: usize) -> bool {
        let count_variables = |&watcher: &u32| self.constraints[watcher as usize].variables.len();
        self.watchers.get(index).iter().map(count_variables).sum::<usize>() <= MAX_PROBED_CONSTRAINT_SIZE
    }

    /// Assigns what follows from every value of the variable at `index` that gives no contradiction.
    fn probe_variable(&mut self, index: usize) -> Result<(), Contradiction> {
        match [false, true].map(|value| self.find_consequences(index, value)) {
            [Err(Contradiction(origin)), _] => self.assign(index, true, origin),
            [_, Err(Contradiction(origin))] => self.assign(index, false, origin),
            [Ok(if_false), Ok(if_true)] => {
                for (index, value, origin) in if_false {
                    if if_true
                        .binary_search_by_key(&(index, value), |&(index, value, _)| (index, value))
                        .is_ok()
                    {
                        self.assign(index, value, origin);
                    }
                }
            }
        }
        self.drain_queue()
    }

    /// The ascending assignments that would follow if the variable at `index` had `value`. It keeps none of them.
    fn find_consequences(&mut self, index: usize, value: bool) -> Result<Vec<Assignment>, Contradiction> {
        let assigned_count = self.trail.len();
        self.assign(index, value, None);
        let result = self.drain_queue();
        let mut assignments = Vec::from_iter(self.trail.drain(assigned_count..).filter_map(|index| {
            let (value, origin) = self.forced.values[index].take()?;
            Some((index, value, origin))
        }));
        assignments.sort_unstable();
        result.map(|()| assignments)
    }
}

fn to_index(variable: Variable, vertex_count: usize) -> usize {
    match variable {
        Variable::Vertex(vertex) => vertex as usize,
        Variable::Item(item) => vertex_count + item as usize,
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::graph::Role;

    #[test]
    fn propagate_follows_chains_and_names_an_origin_of_a_contradiction() {
        let [a, b, c, d] = [0, 1, 2, 3].map(Variable::Vertex);
        let build = |variables: &[Variable], condition, origin| Constraint {
            variables: variables.to_vec(),
            condition: Arc::new(condition),
            origin,
        };
        let mut graph = Hypergraph::new(vec![Role::Optional; 4]);
        graph.constraints = vec![
            build(&[b, c, d], Condition::Table(vec![0b010, 0b110, 0b001]), 0),
            build(&[a, b], Condition::Count(1.into()), 1),
            Constraint::fix(a, true, 2),
        ];
        let forced = ForcedValues::propagate(&graph, &[]).unwrap();
        assert_eq!(
            [a, b, c, d].map(|variable| forced.get(variable)),
            [Some(true), Some(false), Some(true), None]
        );
        let implied = [build(&[c, a], Condition::Count((..=1).into()), 9)];
        assert!(matches!(ForcedValues::propagate(&graph, &implied), Err(Contradiction(Some(..=2)))));
    }

    #[test]
    fn propagate_finds_failed_values_and_common_consequences() {
        let [a, b, c, d] = [0, 1, 2, 3].map(Variable::Vertex);
        let build = |variables: [Variable; 2], range: &str| Constraint {
            variables: variables.to_vec(),
            condition: Arc::new(Condition::Count(range.parse().unwrap())),
            origin: 0,
        };
        let mut graph = Hypergraph::new(vec![Role::Optional; 4]);
        graph.constraints = vec![build([a, b], "1"), build([a, c], "1.."), build([b, c], "1..")];
        let forced = ForcedValues::propagate(&graph, &[]).unwrap();
        assert_eq!([a, b, c, d].map(|variable| forced.get(variable)), [None, None, Some(true), None]);
        graph.constraints = vec![build([a, b], "1"), build([b, c], "1"), build([c, a], "1")];
        assert_eq!(ForcedValues::propagate(&graph, &[]).err(), Some(Contradiction(Some(0))));
    }
}
