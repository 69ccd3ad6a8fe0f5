//! A plug function with its options, from which a model gets its tables and its rule.

use std::sync::{Arc, Mutex, PoisonError};

use plugdp_core::constraint::RangeCounter;
use plugdp_core::error::Result;
use plugdp_core::graph::Hypergraph;
use plugdp_core::rule::{Intersection, Rule};
use plugdp_core::runtime::settings::Settings;

use super::function::{PlugFunction, PlugOptions};
use super::memo::MemoizedFunction;
use super::rule::TableRule;
use super::table::Tabulation;
use super::tabulate::tabulate;
use super::validation::validate_board;
use crate::board::{Board, VertexIndex};

/// The arguments of [`PlugSource::tabulate`].
type TabulationKey = (Board, Option<usize>);

pub struct PlugSource {
    function: MemoizedFunction,
    pub options: PlugOptions,
    /// One query builds several models, and a problem often serves several queries.
    last_tabulation: Mutex<Option<(TabulationKey, Arc<Tabulation>)>>,
}

impl PlugSource {
    pub fn new(function: Box<dyn PlugFunction>, options: PlugOptions) -> Self {
        Self { function: MemoizedFunction::new(function), options, last_tabulation: Mutex::default() }
    }

    /// With `periodic_axis`, the tables serve every length along that axis, and have the same indices at each.
    pub fn tabulate(
        &self,
        board: &Board,
        periodic_axis: Option<usize>,
        settings: &Settings,
    ) -> Result<Arc<Tabulation>> {
        let lock_last = || self.last_tabulation.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(((last_board, last_axis), tabulation)) = &*lock_last()
            && (last_board, *last_axis) == (board, periodic_axis)
        {
            return Ok(tabulation.clone());
        }
        validate_board(&*self.function.function, &self.options, board)?;
        let tabulation = Arc::new(tabulate(&self.function, &self.options, board, periodic_axis, settings)?);
        *lock_last() = Some(((board.clone(), periodic_axis), tabulation.clone()));
        Ok(tabulation)
    }

    /// The side of each edge of `graph` at its two ends.
    pub fn list_ports(board: &Board, vertex_index: &VertexIndex, graph: &Hypergraph) -> Vec<[u8; 2]> {
        let cells = Vec::from_iter(vertex_index.cells());
        let sides = board.lattice_kind().list_sides().unwrap_or_default();
        let find_ports = |edge: &[u32]| {
            let is_crossed =
                |&&side: &&_| vertex_index.find_adjacent(cells[edge[0] as usize], side) == Some(edge[1]);
            let side = *sides.iter().find(is_crossed).expect("every edge crosses a side");
            [side as u8, side.opposite() as u8]
        };
        graph.items().map(find_ports).collect()
    }

    /// With `has_midpoints`, the rule also handles a vertex in the middle of each edge.
    pub fn build_rule(
        &self,
        tabulation: &Arc<Tabulation>,
        tracks_components: bool,
        has_midpoints: bool,
    ) -> Arc<dyn Rule> {
        let counters = self
            .options
            .counters
            .iter()
            .map(|(name, range)| (name.clone(), RangeCounter::new(range.clone())));
        let rule = Arc::new(TableRule::new(tabulation.clone(), counters, has_midpoints));
        match self.build_connectivity_rule(tracks_components) {
            Some(base) => Arc::new(Intersection::new(base, rule)),
            None => rule,
        }
    }

    fn build_connectivity_rule(&self, tracks_components: bool) -> Option<Arc<dyn Rule>> {
        self.options.connectivity?.build_rule(tracks_components)
    }

    /// The divisor that turns the mark of a midpoint into its plug.
    pub fn find_mark_radix(&self, tracks_components: bool) -> u32 {
        self.build_connectivity_rule(tracks_components)
            .map_or(1, |base| Intersection::find_radix(base.shape()))
    }
}
