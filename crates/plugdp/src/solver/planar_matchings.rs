//! Counts the perfect matchings of a planar graph as a Pfaffian.
//!
//! It applies to `matching` with `cover`, and to a `tiling` whose placements all have two cells, with no other option
//! than factors, unless the graph is narrow.

use plugdp_core::elimination::{CountingMatrix, build_kasteleyn_matrix};
use plugdp_core::error::Result;
use plugdp_core::graph::Role;

use super::definition::Solver;
use super::determinant_sum::{DeterminantSum, IntegerFactors};
use super::narrowness::is_narrow;
use crate::estimate::Forecast;
use crate::family::registry::Family;
use crate::family::spec::ResolvedSpec;
use crate::long_run::request::Sums;
use crate::problem::Model;

/// Up to this width, a sweep has at most a few hundred states.
const MAX_SWEPT_WIDTH: usize = 10;

pub struct PlanarMatchings;

impl Solver for PlanarMatchings {
    fn count(&self, model: &Model, modulus: Option<u64>) -> Result<Option<Sums>> {
        build_sum(model)?.map(|sum| Ok(Sums::from([(0, sum.compute(modulus)?)]))).transpose()
    }

    fn forecast(&self, model: &Model, modulus: Option<u64>, baseline: &Forecast) -> Result<Option<Forecast>> {
        build_sum(model)?.map(|sum| sum.forecast("Pfaffian", modulus, baseline)).transpose()
    }
}

fn is_applicable(model: &Model) -> bool {
    let Model { graph, options, .. } = model;
    let allowed_options = || ResolvedSpec {
        cover: options.cover,
        tiles: options.tiles.clone(),
        fixed: options.fixed,
        weighted: options.weighted,
        fugacity: options.fugacity.clone(),
        ..ResolvedSpec::EMPTY
    };
    matches!(model.family, Family::Matching | Family::Tiling)
        && graph.roles.len() > MAX_SWEPT_WIDTH
        && **options == allowed_options()
        && model.statistics.is_empty()
        && model.edge_subset.is_none()
        && graph.constraints.is_empty()
        && !graph.is_directed
        && graph.roles.iter().all(|&role| role == Role::Required)
        && graph.items().all(|item| matches!(item, [a, b] if a != b))
        && !is_narrow(graph, MAX_SWEPT_WIDTH)
        && model.find_infeasibility_reason().is_none()
}

fn build_sum<'a>(model: &'a Model<'a>) -> Result<Option<DeterminantSum<'a>>> {
    if !is_applicable(model) {
        return Ok(None);
    }
    let Some(factors) = IntegerFactors::new(model, model.graph.roles.len() / 2) else { return Ok(None) };
    DeterminantSum::check_memory(model)?;
    let Some(matrix) = build_kasteleyn_matrix(&model.graph, &factors.items) else { return Ok(None) };
    let count_bits = model.compute_bit_bound(&model.graph) as f64;
    Ok(Some(DeterminantSum::new(model, vec![CountingMatrix { matrix, count_bits }], factors)))
}
