//! The two kinds of constraint.

use std::sync::Arc;

use super::range::CountRange;

/// Whether a solution uses the vertex or the item with this index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variable {
    Vertex(u32),
    Item(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    /// The number of true variables. A repeated variable counts each time.
    Count(CountRange),
    /// The allowed assignments, in which bit `i` is variable `i`.
    Table(Vec<u64>),
}

impl Condition {
    /// Whether it holds if only the variables at the distinct `true_indices` are true.
    fn holds(&self, true_indices: &[usize]) -> bool {
        match self {
            Self::Count(range) => range.contains(true_indices.len()),
            Self::Table(rows) => rows.contains(&true_indices.iter().map(|index| 1 << index).sum()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constraint {
    pub variables: Vec<Variable>,
    pub condition: Arc<Condition>,
    /// The caller's index of the option that it comes from, for messages.
    pub origin: u32,
}

impl Constraint {
    /// The most variables in a table.
    pub const MAX_TABLE_VARIABLES: usize = u64::BITS as usize;

    /// The constraint that `variable` has `value`.
    pub fn fix(variable: Variable, value: bool, origin: u32) -> Self {
        Self {
            variables: vec![variable],
            condition: Arc::new(Condition::Count(usize::from(value).into())),
            origin,
        }
    }

    /// The constraint on the remaining variables. `substitute` returns the value of a variable as `Err`, or else its
    /// replacement.
    pub fn substitute(&self, substitute: impl Fn(Variable) -> Result<Variable, bool>) -> Self {
        let results = Vec::from_iter(self.variables.iter().map(|&variable| substitute(variable)));
        let variables = Vec::from_iter(results.iter().filter_map(|result| result.ok()));
        if variables.len() == results.len() {
            return Self { variables, condition: self.condition.clone(), origin: self.origin };
        }
        let condition = match &*self.condition {
            Condition::Count(range) => Condition::Count(
                range.subtract(results.iter().filter(|&&result| result == Err(true)).count()),
            ),
            Condition::Table(rows) => {
                let project_row = |&row: &u64| {
                    results.iter().enumerate().try_rfold(0, |projection, (index, result)| {
                        let bit = row >> index & 1;
                        match *result {
                            Ok(_) => Some(projection << 1 | bit),
                            Err(value) => (bit == u64::from(value)).then_some(projection),
                        }
                    })
                };
                Condition::Table(rows.iter().filter_map(project_row).collect())
            }
        };
        Self { variables, condition: Arc::new(condition), origin: self.origin }
    }

    /// Whether it has no variable and holds.
    pub fn is_trivial(&self) -> bool {
        self.variables.is_empty() && self.condition.holds(&[])
    }

    /// About the largest number of states of its automaton, in any order of the variables.
    pub fn estimate_state_count(&self) -> usize {
        let half_count = self.variables.len() / 2;
        match &*self.condition {
            Condition::Count(range) => range.find_threshold(self.variables.len()).min(half_count).max(1) + 1,
            Condition::Table(rows) => rows.len().clamp(1, 1 << half_count.min(32)),
        }
    }
}

/// For each vertex, whether all `constraints` hold for the solution that has only that vertex, and no item.
pub fn check_single_vertices(constraints: &[Constraint], vertex_count: usize) -> Vec<bool> {
    // The constraints that the empty solution violates, and how each vertex changes that number.
    let mut violation_count = 0;
    let mut changes = vec![0; vertex_count];
    for Constraint { variables, condition, .. } in constraints {
        let empty_violation = isize::from(!condition.holds(&[]));
        violation_count += empty_violation;
        let mut indices = Vec::from_iter(0..variables.len());
        indices.sort_unstable_by_key(|&index| variables[index]);
        for occurrences in indices.chunk_by(|&a, &b| variables[a] == variables[b]) {
            if let Variable::Vertex(vertex) = variables[occurrences[0]] {
                changes[vertex as usize] += isize::from(!condition.holds(occurrences)) - empty_violation;
            }
        }
    }
    changes.into_iter().map(|change| violation_count + change == 0).collect()
}
