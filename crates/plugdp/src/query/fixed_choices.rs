//! A custom rule, restricted to the vertices and colors of one solution.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use plugdp_core::rule::{Choice, Marks, Move, Rule, Shape, Step};

use crate::plugs::Tabulation;
use crate::problem::Model;
use crate::solution::Solution;

/// The label of a site must be its vertex.
pub struct FixedChoices {
    inner: Arc<dyn Rule>,
    inner_labels: Vec<u32>,
    /// The color of each vertex, and whether it is used unless an edge shows that.
    expected: Vec<(u32, Option<bool>)>,
    tabulation: Option<Arc<Tabulation>>,
}

impl FixedChoices {
    pub fn new(model: &Model, inner: Arc<dyn Rule>, solution: &Solution) -> Self {
        let colors = HashMap::from_iter(solution.iter_colored_cells());
        let used_cells = HashSet::from_iter(&solution.cells);
        let endpoints = HashSet::from_iter(solution.edges.as_flattened());
        let get_expected = |cell| {
            (
                colors.get(&cell).copied().unwrap_or(0),
                (!endpoints.contains(&cell)).then(|| used_cells.contains(&cell)),
            )
        };
        Self {
            inner,
            inner_labels: model.graph.labels.clone(),
            expected: model.vertex_index.cells().map(get_expected).collect(),
            tabulation: model.tabulation.clone(),
        }
    }
}

impl Rule for FixedChoices {
    fn shape(&self) -> Shape {
        let mut shape = self.inner.shape();
        shape.sparse = true;
        shape
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        let (color, is_used) = self.expected[step.sites[0].label as usize];
        let mut step = step.clone();
        step.sites.iter_mut().for_each(|site| site.label = self.inner_labels[site.label as usize]);
        self.inner.moves(&step, marks, &mut |rule_move| {
            let Choice { vertex, label, .. } = rule_move.choice;
            let actual_color =
                self.tabulation.as_ref().map_or(label, |tabulation| tabulation.get_color(label));
            if actual_color == color && is_used.is_none_or(|is_used| is_used == vertex) {
                emit(rule_move);
            }
        });
    }

    fn accepts(&self, counters: u32) -> bool {
        self.inner.accepts(counters)
    }
}
