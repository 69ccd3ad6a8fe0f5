//! The group of symmetries of a model: those of its board that preserve its items, roles, route and constraints,
//! and its weights if the count depends on them.

use std::collections::BTreeSet;
use std::mem::discriminant;

use foldhash::HashSet;
use plugdp_core::constraint::{Condition, Constraint, Variable};
use plugdp_core::error::{Error, Parameter, Result};
use plugdp_core::graph::Vertex;
use plugdp_core::message;

use super::item_index::ItemIndex;
use super::model::Model;
use crate::board::{Embedding, Permutation};
use crate::family::route::Route;

/// The limit on the number of symmetries times the number of vertices.
const MAX_GROUP_ENTRY_COUNT: usize = 1 << 22;

/// A constraint in a form that does not depend on the order of its variables, or on how its range is written.
#[derive(PartialEq, Eq, Hash)]
struct CanonicalConstraint {
    /// In ascending order.
    variables: Vec<Variable>,
    is_table: bool,
    /// The allowed rows or counts, in ascending order.
    allowed_values: Vec<u64>,
}

impl CanonicalConstraint {
    fn new(constraint: &Constraint, rename: impl Fn(Variable) -> Variable) -> Self {
        let mut variables = Vec::from_iter(constraint.variables.iter().copied().map(rename).zip(0..));
        variables.sort_unstable();
        let reorder_row =
            |row: &u64| variables.iter().rfold(0, |bits, (_, index)| bits << 1 | row >> index & 1);
        let mut allowed_values: Vec<u64> = match &*constraint.condition {
            Condition::Count(range) => (0..=variables.len())
                .filter(|&count| range.contains(count))
                .map(|count| count as u64)
                .collect(),
            Condition::Table(rows) => rows.iter().map(reorder_row).collect(),
        };
        allowed_values.sort_unstable();
        allowed_values.dedup();
        Self {
            variables: variables.into_iter().map(|(variable, _)| variable).collect(),
            is_table: matches!(*constraint.condition, Condition::Table(_)),
            allowed_values,
        }
    }
}

impl Model<'_> {
    /// The model's board must not be a graph.
    pub fn find_symmetry_group(&self) -> Result<BTreeSet<Permutation>> {
        let vertex_count = self.graph.roles.len();
        let item_index = ItemIndex::new(&self.graph);
        let canonicalize = |constraint| CanonicalConstraint::new(constraint, |variable| variable);
        let constraints = HashSet::from_iter(self.graph.constraints.iter().map(canonicalize));
        let is_symmetry = |permutation: &Permutation| {
            self.are_roles_invariant(permutation)
                && self.is_route_invariant(permutation)
                && item_index.permute_items(permutation).is_some_and(|item_images| {
                    let rename = |variable| match variable {
                        Variable::Vertex(vertex) => Variable::Vertex(permutation.apply(vertex)),
                        Variable::Item(item) => Variable::Item(item_images[item as usize]),
                    };
                    let mut originals = self.graph.constraints.iter();
                    originals
                        .all(|constraint| constraints.contains(&CanonicalConstraint::new(constraint, rename)))
                        && self
                            .weight_scale
                            .as_ref()
                            .is_none_or(|scale| scale.weights.is_invariant(permutation, &item_images))
                })
        };

        let mut group = BTreeSet::from([Permutation::identity(vertex_count)]);
        for permutation in Embedding::new(&self.vertex_index).list_symmetries() {
            self.settings.check_cancelled()?;
            if !group.contains(&permutation) && is_symmetry(&permutation) {
                group.insert(permutation);
            }
            if group.len() * vertex_count > MAX_GROUP_ENTRY_COUNT {
                return Err(Error::too_large(message![
                    "too large: with ",
                    Parameter::UpToSymmetry,
                    format!(
                        ", the symmetries times the open cells may be {MAX_GROUP_ENTRY_COUNT}; use a smaller board"
                    ),
                ]));
            }
        }
        Ok(group)
    }

    /// A path has no direction and a pair no label, so a symmetry may exchange the two terminals of a pair, and pairs.
    fn are_roles_invariant(&self, permutation: &Permutation) -> bool {
        let roots: BTreeSet<Vertex> = self
            .options
            .root
            .iter()
            .flat_map(|&cell| self.vertex_index.resolve_vertex(cell, "the root"))
            .collect();
        let get_role = |vertex: Vertex| {
            let weights = self.graph.measures.iter().map(|measure| measure.weights[vertex as usize]);
            (
                discriminant(&self.graph.roles[vertex as usize]),
                roots.contains(&vertex),
                Vec::from_iter(weights),
            )
        };
        let is_pair = |images: Vec<Vertex>| {
            self.terminals.chunks(2).any(|pair| images.iter().all(|image| pair.contains(image)))
        };
        (0..self.graph.roles.len() as Vertex)
            .all(|vertex| get_role(vertex) == get_role(permutation.apply(vertex)))
            && self.terminals.chunks(2).all(|pair| is_pair(permutation.apply_to_set(pair)))
    }

    /// Whether the route maps to itself or to its reverse.
    fn is_route_invariant(&self, permutation: &Permutation) -> bool {
        let Route { starts, ends, stops } = &self.route;
        let end_images = [starts, ends].map(|vertices| permutation.apply_to_set(vertices));
        let stop_images = stops.iter().map(|&stop| permutation.apply(stop));
        (end_images.iter().eq([starts, ends]) && stop_images.clone().eq(stops.iter().copied()))
            || (end_images.iter().eq([ends, starts]) && stop_images.rev().eq(stops.iter().copied()))
    }
}
