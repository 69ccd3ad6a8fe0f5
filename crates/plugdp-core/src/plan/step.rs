//! One step of a plan. It names no vertex or item of the graph, so equal steps can share their compiled work.

use std::ops::Range;
use std::sync::Arc;

use super::detours::Detours;
use crate::constraint::AutomatonLayer;
use crate::graph::{Direction, MeasureBound, Role};

/// A vertex that a step touches.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Site {
    /// The constraint on the vertex.
    pub role: Role,
    /// The value of [`Rule::label`](crate::rule::Rule::label) for the vertex.
    pub label: u32,
    /// The number of the vertex's items that later steps decide, saturating at 255.
    pub items_left: u8,
    /// The number of earlier steps that touched the vertex, saturating at 255. If it is 0, so is the mark.
    pub touches: u8,
    /// The site masks of the items in `items_left`, without those that contain another. `None` if all items are
    /// edges, where the masks add no information.
    pub(crate) remaining_item_masks: Option<Vec<u128>>,
    /// In a directed graph, the mask of the directions that those items have at the vertex.
    pub(crate) remaining_directions: u8,
    /// The mask of the ports of the vertex whose edges earlier steps decided.
    #[doc(hidden)]
    pub decided_ports: u8,
    /// The slot that stores the mark. An untouched site may reuse the slot of the eliminated vertex.
    pub(crate) slot: u8,
    /// The mask of the slots below 64 that precede the vertex along the frontier, before the step.
    pub(crate) slots_before: u64,
}

/// Consecutive auxiliary bits of a state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BitField {
    pub start: usize,
    pub len: usize,
}

impl BitField {
    /// A state has no more auxiliary bits than this.
    pub const MAX_END: usize = 256;

    pub fn bits(self) -> Range<usize> {
        self.start..self.start + self.len
    }
}

/// What a step contributes to one constraint.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Check {
    /// The state of the automaton before and after the step. It is empty at the first and the last layer.
    pub input: BitField,
    pub output: BitField,
    /// The variables of the layer: an index into [`Step::items`], or `None` for the eliminated vertex.
    pub variables: Vec<Option<u16>>,
    pub layer: Arc<AutomatonLayer>,
    /// Whether it is the last layer of a tally, whose next state is 1 if the condition holds and otherwise 0.
    pub ends_tally: bool,
}

/// What a step needs of one [`Measure`](crate::graph::Measure).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StepMeasure {
    pub bound: Arc<MeasureBound>,
    pub site_weights: Vec<u32>,
    /// Whether the sums are those of districts, which never merge.
    pub is_partitioned: bool,
    /// In a partition, what it takes to connect two frontier vertices after the step.
    pub detours: Detours,
    /// A sum that every component must reach.
    pub min_sum: u32,
    /// At least the weight that later steps add to components, unless that is more than all of them could lack.
    pub remaining_weight: u64,
}

/// The frontier after a step of a partition. Each `u64` is a set of slots.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PartitionFrontier {
    pub slots: u64,
    /// The slot of each vertex that joins the frontier, with its neighbours there.
    pub new_edges: Vec<(u8, u64)>,
}

/// The elimination of one vertex, which decides all of its items that no earlier step decided.
///
/// ```text
///     . . . .      sites = [v, a, b]
///     . v b f      items = [0b011, 0b101]    the edges v-a and v-b; bit i stands for sites[i]
///     f a
/// ```
///
/// The [module's example](crate::rule) shows it in use.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Step {
    /// The eliminated vertex, and then the other members of `items` in frontier order.
    pub sites: Vec<Site>,
    /// The items to decide, each as a bit mask over `sites`. Bit 0 is always set.
    pub items: Vec<u128>,
    /// In a directed graph, the direction of each item at the eliminated vertex.
    pub(crate) directions: Option<Vec<Direction>>,
    /// In a graph with ports, that of each item at the eliminated vertex and at its far end.
    #[doc(hidden)]
    pub ports: Vec<[u8; 2]>,
    /// The number of other sites that precede the eliminated vertex along the frontier.
    pub(crate) eliminated_rank: usize,
    pub(crate) checks: Vec<Check>,
    pub(crate) measures: Vec<StepMeasure>,
    pub(crate) partition: Option<PartitionFrontier>,
}

impl Step {
    /// The maximum length of `sites`.
    pub const MAX_SITES: usize = 128;

    /// The index in `sites` of the endpoint of `items[edge]` that is not eliminated.
    #[inline]
    pub fn far_end(&self, edge: usize) -> usize {
        self.items[edge].ilog2() as usize
    }

    /// Whether the auxiliary bits after the step record if the edge to `site` is chosen, as under a limit on its degree.
    pub(crate) fn records_edge_to(&self, site: usize) -> bool {
        self.checks.iter().any(|check| {
            check.input.len == 0
                && check.output.len > 0
                && matches!(check.variables[..], [Some(edge)] if self.far_end(edge.into()) == site)
        })
    }

    /// The direction of `items[edge]` at the eliminated vertex, or `None` in an undirected graph.
    pub(crate) fn direction(&self, edge: usize) -> Option<Direction> {
        Some(self.directions.as_ref()?[edge])
    }

    /// The site indices in frontier order. With rank 2 and five sites, that is `1 2 0 3 4`.
    pub(crate) fn sites_in_frontier_order(&self) -> impl Iterator<Item = usize> {
        (1..=self.eliminated_rank).chain([0]).chain(self.eliminated_rank + 1..self.sites.len())
    }

    /// The mask of the sites that precede `site` along the frontier. The step must have at most 64 sites.
    ///
    /// ```text
    ///     frontier order     1      2      0      3      4
    ///     mask               0   0b10  0b110  0b111 0b1111
    /// ```
    pub(crate) fn sites_before(&self, site: usize) -> u64 {
        match site {
            0 => (1_u64 << self.eliminated_rank << 1).wrapping_sub(2),
            _ => ((1 << site) - 2) | u64::from(site > self.eliminated_rank),
        }
    }

    /// The sites that have a slot before the step, with their indices.
    pub(crate) fn input_sites(&self) -> impl Iterator<Item = (usize, &Site)> {
        self.sites.iter().enumerate().filter(|(_, site)| site.touches > 0)
    }

    /// The sites that have a slot after the step, with their indices.
    pub(crate) fn output_sites(&self) -> impl Iterator<Item = (usize, &Site)> {
        self.sites.iter().enumerate().skip(1)
    }

    /// The slots that the step reads or writes, with duplicates.
    pub(crate) fn slots(&self) -> impl Iterator<Item = usize> {
        self.input_sites().chain(self.output_sites()).map(|(_, site)| usize::from(site.slot))
    }
}
