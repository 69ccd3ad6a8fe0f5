//! The choices of a whole solution.

use crate::graph::Vertex;
use crate::plan::Plan;
use crate::rule::Choice;

/// What a solution chooses, as indices into the graph, in no particular order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    pub vertices: Vec<Vertex>,
    pub items: Vec<u32>,
    /// Each vertex whose [`Choice::label`](crate::rule::Choice::label) is not 0, with that label.
    pub labels: Vec<(Vertex, u32)>,
}

impl Selection {
    pub(crate) fn with_capacity(plan: &Plan) -> Self {
        let step_count = plan.sequence.len();
        Self {
            vertices: Vec::with_capacity(step_count),
            items: Vec::with_capacity(step_count),
            labels: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn add_choice(&mut self, plan: &Plan, position: usize, choice: &Choice) {
        if choice.vertex {
            self.vertices.push(plan.vertices(position)[0]);
        }
        if choice.label != 0 {
            self.labels.push((plan.vertices(position)[0], choice.label));
        }
        self.items.extend(choice.items.iter().map(|&item| plan.items(position)[usize::from(item)]));
    }
}
