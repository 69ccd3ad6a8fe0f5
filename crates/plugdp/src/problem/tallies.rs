//! Expresses turns and boundaries as tallies: conditions on a few variables, of which a sweep counts those that hold.

use std::sync::Arc;

use foldhash::HashMap;
use plugdp_core::constraint::{Condition, Constraint, Variable};

use super::constraints::BYTES_PER_VARIABLE;
use super::model::Model;
use crate::statistic::Statistic;

impl Model<'_> {
    /// One tally for each cell, which holds if it has exactly two edges and they are not parallel.
    pub(super) fn add_turn_tallies(&mut self) {
        let directions = self.vertex_index.map_edges_to_directions(self.board.lattice_kind());
        let mut incident_items = vec![Vec::new(); self.graph.roles.len()];
        for (edge, item) in self.graph.items().zip(0..) {
            for &vertex in edge {
                incident_items[vertex as usize].push((Variable::Item(item), directions[&[edge[0], edge[1]]]));
            }
        }
        let mut conditions = HashMap::default();
        let tallies = incident_items.into_iter().map(|items| {
            let (variables, directions): (Vec<_>, Vec<_>) = items.into_iter().unzip();
            let condition = conditions.entry(directions).or_insert_with_key(|directions| {
                let pairs = (0..directions.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
                let turns = pairs.filter(|&(a, b)| directions[a] != directions[b]);
                Arc::new(Condition::Table(turns.map(|(a, b)| 1 << a | 1 << b).collect()))
            });
            (variables, condition.clone())
        });
        self.add_tallies(Statistic::Turns, tallies);
    }

    /// One tally for each edge, which holds if exactly one of its cells is used.
    pub(super) fn add_boundary_tallies(&mut self) {
        let condition = Arc::new(Condition::Count(1.into()));
        let edges = self.vertex_index.edges().into_iter();
        self.add_tallies(
            Statistic::Boundary,
            edges.map(|edge| (edge.map(Variable::Vertex).to_vec(), condition.clone())),
        );
    }

    fn add_tallies(
        &mut self,
        statistic: Statistic,
        tallies: impl Iterator<Item = (Vec<Variable>, Arc<Condition>)>,
    ) {
        let origin = self.constraint_names.len() as u32;
        self.constraint_names.push(format!("the statistic `{statistic}`"));
        for (variables, condition) in tallies {
            self.bytes += BYTES_PER_VARIABLE * variables.len();
            self.graph.tallies.push(Constraint { variables, condition, origin });
        }
    }
}
