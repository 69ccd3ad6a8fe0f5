//! Windows: consecutive steps that the block sweep applies in one pass over a layer.
//!
//! ```text
//!     slots    0 1 2 3 | 4 5 6 7 8 9 | 10 11 12
//!                gap        inside        gap
//! ```
//!
//! The steps access only the slots inside. They depend on the marks outside only through the number of endpoints in
//! each gap, which determines the ranks of the endpoints inside.

use std::ops::Range;
use std::sync::Arc;

use crate::backend::SweepContext;
use crate::plan::Step;
use crate::state::bits::{Bits, iter_set_bits};
use crate::state::pattern_update::PatternUpdate;

#[derive(Default)]
pub struct Window<const W: usize> {
    pub steps: Vec<WindowStep<W>>,
    /// The bits that some step reads or writes.
    pub access_mask: Bits<W>,
    /// The bits that indicate an endpoint, inside or outside.
    pub endpoint_mask: Bits<W>,
    gaps: Vec<Gap<W>>,
}

struct Gap<const W: usize> {
    endpoint_mask: Bits<W>,
    /// The weight of this gap's digit in [`Window::encode_gap_counts`].
    digit_weight: u64,
}

/// A step, with the positions of its sites among the endpoints.
pub struct WindowStep<const W: usize> {
    pub step: Arc<Step>,
    /// For each site, the endpoint bits of the slots that precede it.
    prefix_masks: Vec<Bits<W>>,
}

impl<const W: usize> Window<W> {
    pub fn new(context: SweepContext, positions: Range<usize>) -> Self {
        let packing = context.packing;
        let access_mask = context.access_mask(positions.clone());
        let endpoint_mask = packing.endpoint_mask(0..packing.slot_count);
        let steps = positions.map(|position| context.plan.step(position)).map(|step| WindowStep {
            step: step.clone(),
            prefix_masks: step
                .sites
                .iter()
                .map(|site| packing.endpoint_mask(iter_set_bits(site.slots_before)))
                .collect(),
        });
        let steps: Vec<_> = steps.collect();

        // The slots outside keep their order, so these prefixes are nested, and their differences are the gaps.
        let prefixes = steps.iter().flat_map(|step| &step.prefix_masks).chain([&endpoint_mask]);
        let mut prefixes: Vec<Bits<W>> = prefixes.map(|&prefix| prefix & !access_mask).collect();
        prefixes.sort_unstable_by_key(|prefix| prefix.count_ones());
        let mut gaps = Vec::new();
        let mut previous_prefix = Bits::ZERO;
        let mut digit_weight = 1_u64;
        for prefix in prefixes {
            let gap_mask = prefix & !previous_prefix;
            if gap_mask != Bits::ZERO {
                gaps.push(Gap { endpoint_mask: gap_mask, digit_weight });
                previous_prefix = prefix;
                digit_weight = digit_weight.saturating_mul(u64::from(gap_mask.count_ones()) + 1);
            }
        }
        Self { steps, access_mask, endpoint_mask, gaps }
    }

    /// Interleaves the transitions of all steps, so that IDs stay valid when a step gains transitions.
    pub fn get_transition_id(&self, step_offset: usize, transition_index: usize) -> usize {
        transition_index * self.steps.len() + step_offset
    }

    /// The number of endpoints of `marks` in each gap, in mixed radix. It is additive over disjoint marks.
    pub fn encode_gap_counts(&self, marks: Bits<W>) -> u64 {
        self.gaps
            .iter()
            .map(|gap| u64::from((marks & gap.endpoint_mask).count_ones()) * gap.digit_weight)
            .sum()
    }
}

impl<const W: usize> WindowStep<W> {
    /// Converts the positions in `update` from sites to ranks among the endpoints of `marks` and the new endpoints.
    pub fn convert_to_ranks(&self, update: PatternUpdate, marks: Bits<W>) -> PatternUpdate {
        update.map_positions(|site| {
            let new_endpoints = update.added_endpoints() & self.step.sites_before(site);
            ((marks & self.prefix_masks[site]).count_ones() + new_endpoints.count_ones()) as usize
        })
    }

    /// Whether `update` preserves all ranks and links, for any marks outside `access_mask`.
    pub fn preserves_pattern(&self, update: PatternUpdate, marks: Bits<W>, access_mask: Bits<W>) -> bool {
        if !update.moves_one_endpoint() {
            return false;
        }
        let ranks = self.convert_to_ranks(update, marks);
        let get_outside_prefix = |sites: u64| self.prefix_masks[sites.ilog2() as usize] & !access_mask;
        ranks.joins.ilog2().abs_diff(ranks.opens.ilog2()) == 1
            && get_outside_prefix(update.joins) == get_outside_prefix(update.opens)
    }
}
