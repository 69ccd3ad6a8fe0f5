//! Restricts a model to the solutions that one symmetry maps to themselves.
//!
//! Such a solution uses a variable exactly if it uses its image. The order eliminates each cycle of the symmetry in
//! consecutive steps, so each equality is checked within a few steps. The frontier then consists of several copies of one
//! part, and has only about as many states as that part.

use std::sync::Arc;

use plugdp_core::constraint::{Condition, Constraint, Variable};
use plugdp_core::error::Result;
use plugdp_core::graph::{Hypergraph, Vertex};
use plugdp_core::order::OrderSearch;
use plugdp_core::plan::{Order, Plan};
use plugdp_core::sweep;

use super::constraints::BYTES_PER_VARIABLE;
use super::item_index::ItemIndex;
use super::model::Model;
use crate::board::Permutation;
use crate::family::descriptor::SolutionKind;
use crate::family::rule_spec::VertexTracking;

impl Model<'_> {
    /// `symmetry` must be in the group of [`Self::find_symmetry_group`].
    pub fn restrict_to_fixed_solutions(&mut self, symmetry: &Permutation) -> Result<()> {
        let origin = self.constraint_names.len() as u32;
        self.constraint_names.push("a symmetry".into());
        // A constraint cannot read colors.
        if self.options.colors.is_some() {
            self.contract_cycles(&symmetry.list_cycles(0..self.graph.roles.len() as Vertex), origin);
            self.preferred_order = self.select_symmetric_order(symmetry)?;
            return Ok(());
        }
        // The rule that forbids nesting needs a line order.
        if !self.options.no_nesting {
            self.preferred_order = self.select_symmetric_order(symmetry)?;
        }
        let cycles = match &self.preferred_order {
            Some(order) => symmetry.list_cycles(order.vertices.iter().copied()),
            None => symmetry.list_cycles(0..self.graph.roles.len() as Vertex),
        };
        let condition = Arc::new(Condition::Count("even".parse()?));
        for variables in self.list_parity_checks(symmetry, &cycles) {
            self.bytes += BYTES_PER_VARIABLE * variables.len();
            self.graph.constraints.push(Constraint { variables, condition: condition.clone(), origin });
        }
        Ok(())
    }

    /// Lists of variables, which all have an even count exactly in the fixed solutions. `cycles` are in elimination order.
    fn list_parity_checks(&self, symmetry: &Permutation, cycles: &[Vec<Vertex>]) -> Vec<Vec<Variable>> {
        let kind = self.solution_kind();
        let item_images =
            ItemIndex::new(&self.graph).permute_items(symmetry).expect("a symmetry maps items to items");
        let pair_with_image = |item: u32| [item, item_images[item as usize]].map(Variable::Item);
        let cycle_indices = index_cycles(cycles);
        // For each vertex, its items that `symmetry` moves and that no earlier cycle decides.
        let mut items_by_vertex = vec![Vec::new(); cycle_indices.len()];
        for (vertices, item) in
            self.graph.items().zip(0..).filter(|&(_, item)| item_images[item as usize] != item)
        {
            let get_cycle = |vertex: Vertex| cycle_indices[vertex as usize];
            let first_cycle = vertices.iter().copied().map(get_cycle).min();
            for &vertex in vertices.iter().filter(|&&vertex| Some(get_cycle(vertex)) == first_cycle) {
                items_by_vertex[vertex as usize].push(item);
            }
        }

        let period = symmetry.compute_period();
        let mut checks = Vec::new();
        // In a cycle as long as the period, the equalities of the last vertex follow from the others.
        for &vertex in cycles.iter().flat_map(|cycle| cycle.iter().take(period - 1)) {
            let image = symmetry.apply(vertex);
            if (kind == SolutionKind::Vertices || self.allows_single_vertex) && image != vertex {
                checks.push(vec![Variable::Vertex(vertex), Variable::Vertex(image)]);
            }
            let items = &items_by_vertex[vertex as usize];
            match kind {
                SolutionKind::Vertices => {}
                // At most one tile covers a vertex, so it suffices to compare each bit of its number from 1.
                SolutionKind::Tiles => checks.extend((0..items.len().bit_width()).map(|bit| {
                    let numbered_items =
                        items.iter().zip(1_usize..).filter(|(_, number)| number >> bit & 1 == 1);
                    numbered_items.flat_map(|(&item, _)| pair_with_image(item)).collect()
                })),
                _ => checks.extend(items.iter().map(|&item| pair_with_image(item).to_vec())),
            }
        }
        checks
    }

    /// The cheapest order that keeps the cycles of `symmetry` together, unless all are too wide.
    fn select_symmetric_order(&self, symmetry: &Permutation) -> Result<Option<Order>> {
        let rule = self.build_rule(VertexTracking::Approximate);
        let cost_model = rule.shape().cost_model();
        let cycles = symmetry.list_cycles(0..self.graph.roles.len() as Vertex);
        let search = OrderSearch::new(cost_model, OrderSearch::DEFAULT_MAX_WORK, self.settings);
        let searched_sequences =
            search.find_orders(&self.build_quotient_graph(&cycles))?.into_iter().map(|order| {
                Vec::from_iter(order.vertices.into_iter().map(|cycle_index| cycles[cycle_index as usize][0]))
            });
        let sequences = self.vertex_index.line_orders().map(|order| order.vertices).chain(searched_sequences);
        let orders = sequences.map(|sequence| {
            let vertices = symmetry.list_cycles(sequence).concat();
            let mut order = Order { vertices, frontier_sort_keys: Vec::new(), line_starts: vec![0] };
            order.frontier_sort_keys = order.positions().into_iter().map(i64::from).collect();
            order
        });
        let cheapest = Plan::select_order(&self.graph, orders, sweep::max_live_vertices(&*rule), cost_model);
        Ok(cheapest.map(|costed| costed.order))
    }

    /// The board's adjacency, with each of `cycles` contracted to one vertex.
    fn build_quotient_graph(&self, cycles: &[Vec<Vertex>]) -> Hypergraph {
        let cycle_indices = index_cycles(cycles);
        let mut graph =
            Hypergraph::new(cycles.iter().map(|cycle| self.graph.roles[cycle[0] as usize]).collect());
        for edge in self.vertex_index.edges() {
            let [a, b] = edge.map(|vertex| cycle_indices[vertex as usize]);
            if a != b {
                graph.add_item(&[a, b]);
            }
        }
        graph
    }
}

/// The index in `cycles` of each vertex.
fn index_cycles(cycles: &[Vec<Vertex>]) -> Vec<u32> {
    let mut indices = vec![0; cycles.iter().map(Vec::len).sum()];
    for (cycle, index) in cycles.iter().zip(0..) {
        for &vertex in cycle {
            indices[vertex as usize] = index;
        }
    }
    indices
}
