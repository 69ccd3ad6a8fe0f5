//! Selects the faster back end for a sweep, and rejects early a sweep that fits in memory on neither.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::state_lower_bound::min_distinct_marks;
use crate::backend::SweepContext;
use crate::block;
use crate::error::{ErrorKind, Parameter, Result};
use crate::graph::Role;
use crate::message;
use crate::plan::{Crossings, Step};
use crate::runtime::settings::Sweep;

/// The memory of the transitions of a step, for each ordered pair of its edges.
const BYTES_PER_EDGE_PAIR: usize = 56;

/// The predicate of a sentence about a count with a tree plan.
pub const JOINED_METHOD: &str = "joins the branches of the graph";

/// The measured thresholds of back-end selection. None changes a sum.
#[derive(Clone, Copy, Debug)]
pub struct SelectionParameters {
    /// Up to this frontier width, a sweep reaches the memory limit quickly, so there is no check in advance. The width is
    /// first multiplied by the rule's `excess_exponent`.
    pub max_unchecked_width: usize,
    /// Up to this width, blocks are dense even if distant links cross.
    pub max_nonplanar_block_width: usize,
    /// The same for a weakly constrained problem, in which more patterns occur.
    pub max_weakly_constrained_block_width: usize,
    /// In a weakly constrained problem, each frontier vertex multiplies the states by at least about this.
    pub weakly_constrained_growth: f64,
    /// A step with more sites fills a window by itself, and few of its groups share a program.
    pub max_block_sites: usize,
    /// In an irregular plan with links, blocks are dense if at most this fraction of the steps store auxiliary bits.
    pub max_block_clue_fraction: f64,
    /// The cost of a polynomial value in the hashed sweep, relative to the block sweep.
    pub hashed_slowdown: f64,
    /// The speed of the block sweep on a device, relative to the CPU.
    pub device_speedup: usize,
    /// The trial that decides between pruning and a device saves no checkpoint, so it stops at this many states.
    pub max_device_trial_states: usize,
    /// The cost of the hashed tape, whose windows are single steps, relative to the hashed sweep.
    pub hashed_tape_slowdown: usize,
    /// Beyond these widths, without and with links, layers are rarely small.
    pub max_small_width: usize,
    pub max_small_linked_width: usize,
    /// Up to this many states, hashing a layer is faster than compiling its windows.
    pub max_small_states: usize,
    /// The same without links where most steps are distinct, so that few programs are reused.
    pub max_small_irregular_states: usize,
    /// Without links, a layer rarely exceeds its lower bound by more than this factor.
    pub lower_bound_margin: f64,
}

impl Default for SelectionParameters {
    fn default() -> Self {
        Self {
            max_unchecked_width: 20,
            max_nonplanar_block_width: 14,
            max_weakly_constrained_block_width: 17,
            weakly_constrained_growth: 2.2,
            max_block_sites: 10,
            max_block_clue_fraction: 0.125,
            hashed_slowdown: 6.0,
            device_speedup: 30,
            max_device_trial_states: 1 << 19,
            hashed_tape_slowdown: 4,
            max_small_width: 12,
            max_small_linked_width: 8,
            max_small_states: 1200,
            max_small_irregular_states: 6000,
            lower_bound_margin: 16.0,
        }
    }
}

pub struct BackendSelector<'a> {
    context: SweepContext<'a>,
    /// The back end that the plan, the rule or the settings require, if any.
    forced: Option<Sweep>,
    is_linked: bool,
    has_degree_bound: bool,
    pub parameters: SelectionParameters,
}

impl<'a> BackendSelector<'a> {
    pub fn new(context: SweepContext<'a>, has_degree_bound: bool) -> Self {
        let forced = match context.runtime.settings.sweep {
            _ if context.plan.tree.is_some() => Some(Sweep::Joined),
            _ if context.packing.has_component_data() => Some(Sweep::Hashed),
            // A linear plan is a tree of one branch.
            Some(Sweep::Joined) => Some(Sweep::Hashed),
            sweep => sweep,
        };
        Self {
            context,
            forced,
            is_linked: context.packing.shape.linked,
            has_degree_bound,
            parameters: SelectionParameters::default(),
        }
    }

    /// The back end to use once no trial of the hashed sweep has succeeded. Fails if the sweep cannot fit in memory.
    pub fn select_backend(&self) -> Result<Sweep> {
        let default = self.default_backend();
        if !self.is_wide() {
            return Ok(default);
        }
        let min_marks = self.check_minimum_memory()?;
        if self.forced.is_some() {
            return Ok(default);
        }
        let runtime = self.context.runtime;
        let max_states = self.estimate_max_states(min_marks);
        if default == Sweep::Hashed
            || max_states.is_some_and(|count| runtime.fits(self.estimate_value_bytes(count)))
        {
            return Ok(default);
        }
        match dry_run(self.context) {
            Ok(Some(_)) => Ok(Sweep::Block),
            Ok(None) => Ok(Sweep::Hashed),
            Err(error) if error.kind() == ErrorKind::TooLarge && self.has_sparse_marks(min_marks) => {
                Ok(Sweep::Hashed)
            }
            Err(error) => Err(error),
        }
    }

    /// The probable result of [`Self::select_backend`], without a dry run.
    pub fn predict_backend(&self) -> Sweep {
        if self.forced.is_none() && self.is_wide() && self.has_sparse_marks(min_distinct_marks(self.context))
        {
            return Sweep::Hashed;
        }
        self.default_backend()
    }

    /// Why a device cannot or should not run the sweep, as the predicate of a sentence about a count.
    pub fn find_cpu_fallback_reason(&self) -> Option<&'static str> {
        if !self.context.communicator.is_single_process() {
            Some("is shared by several processes")
        } else if self.forced == Some(Sweep::Joined) {
            Some(JOINED_METHOD)
        } else if self.predict_backend() == Sweep::Hashed {
            Some("takes the hashed sweep")
        } else if self.forced.is_none() && self.is_narrow() {
            Some("has too few states to occupy a GPU")
        } else {
            None
        }
    }

    /// Under a degree bound the hashed sweep prunes states, and may retain very few. If it should be tried first, this
    /// is the number of states beyond which the block sweep is faster.
    pub fn pruned_state_limit(&self) -> Option<usize> {
        if !self.has_degree_bound || self.forced == Some(Sweep::Block) {
            return None;
        }
        if self.default_backend() == Sweep::Hashed {
            return Some(usize::MAX);
        }
        let mut block_states = min_distinct_marks(self.context);
        if self.is_linked {
            // An empirical fit of the number of states to the number of marks.
            block_states =
                (2.0 * block_states).max((self.context.plan.frontier_width as f64).exp2()).powf(1.5) / 10.0;
        }
        Some((block_states / self.parameters.hashed_slowdown) as usize)
    }

    /// A small layer is faster to hash than to compile for, unless the programs are cached. If the hashed sweep should be
    /// tried first, this is the number of states beyond which the block sweep is faster.
    ///
    /// It marks the plan as swept, so that a second sweep of a cached plan compiles its programs.
    pub fn small_layer_state_limit(&self) -> Option<usize> {
        let plan = self.context.plan;
        let parameters = &self.parameters;
        let is_repeated = plan.has_cached_traces.swap(true, Relaxed) && self.context.cache.is_some();
        // Forced values can leave few states on a frontier of any width.
        let may_be_small = self.is_narrow()
            || (plan.has_constraints() && self.is_irregular() && self.default_backend() == Sweep::Block);
        // A strip reuses its programs indefinitely, and would emit its first lengths before the trial could fail.
        if !may_be_small || self.forced.is_some() || is_repeated || plan.strip.is_some() {
            return None;
        }
        let is_irregular = !self.is_linked && self.is_irregular();
        Some(if is_irregular { parameters.max_small_irregular_states } else { parameters.max_small_states })
    }

    /// Fails unless the transitions of the step with the most edges fit. A path may use any two, even parallel ones.
    pub fn check_transition_memory(&self) -> Result<()> {
        let max_edge_count = self.context.plan.steps.iter().map(|step| step.items.len()).max().unwrap_or(0);
        let bytes = if self.is_linked { max_edge_count.pow(2) * BYTES_PER_EDGE_PAIR } else { 0 };
        self.context.runtime.check_memory_with_hint(bytes, &|| {
            let cause = format!("one vertex has {max_edge_count} edges, so merge the parallel ones");
            message![cause, ", or raise ", Parameter::Memory]
        })
    }

    /// Returns a lower bound on the distinct marks in a layer, or fails if the fewest states exceed the memory limit.
    pub fn check_minimum_memory(&self) -> Result<f64> {
        if !self.is_wide() {
            return Ok(1.0);
        }
        let check_states = |count| self.context.runtime.check_memory(self.estimate_value_bytes(count));
        if self.forced.is_none() {
            check_states(self.estimate_min_linked_states())?;
        }
        let min_marks = min_distinct_marks(self.context);
        check_states(min_marks)?;
        Ok(min_marks)
    }

    /// The fewest states that links are seen to have on a frontier of this width, or 1 if the problem may prune them.
    pub fn estimate_min_linked_states(&self) -> f64 {
        if self.is_linked && !self.has_degree_bound && self.is_weakly_constrained() {
            self.parameters.weakly_constrained_growth.powi(self.context.plan.frontier_width as i32)
        } else {
            1.0
        }
    }

    /// An overestimate of the states in a layer, from the result of [`Self::check_minimum_memory`]. There is none for a
    /// linked rule.
    pub fn estimate_max_states(&self, min_marks: f64) -> Option<f64> {
        (!self.is_linked && self.is_wide()).then_some(min_marks * self.parameters.lower_bound_margin)
    }

    /// Whether a quick check shows that some layer has more than `max_states`.
    pub fn exceeds_state_limit(&self, max_states: usize) -> Result<bool> {
        let plan = self.context.plan;
        if plan.frontier_width <= max_states.ilog2() as usize / 2 {
            return Ok(false);
        }
        if min_distinct_marks(self.context) > max_states as f64 {
            return Ok(true);
        }
        // In a planar plan, over a quarter of the values in a block are non-zero.
        let has_dense_blocks = plan.is_planar()
            && plan.frontier_width > self.parameters.max_nonplanar_block_width
            && self.structural_backend() == Sweep::Block;
        Ok(has_dense_blocks && dry_run(self.context)?.is_some_and(|peak_states| peak_states / 4 > max_states))
    }

    fn default_backend(&self) -> Sweep {
        self.forced.unwrap_or_else(|| self.structural_backend())
    }

    /// The back end that suits the shape of the plan and the rule.
    fn structural_backend(&self) -> Sweep {
        let plan = self.context.plan;
        let max_nonplanar_width = if self.is_weakly_constrained() {
            self.parameters.max_weakly_constrained_block_width
        } else {
            self.parameters.max_nonplanar_block_width
        };
        // Local crossings leave blocks dense, unless a bound prunes the states.
        let max_crossings = if self.has_degree_bound { Crossings::None } else { Crossings::Local };
        let has_sparse_patterns =
            self.is_linked && plan.crossings > max_crossings && plan.frontier_width > max_nonplanar_width;
        let has_large_step = plan.steps.iter().any(|step| step.sites.len() > self.parameters.max_block_sites);
        if has_sparse_patterns || has_large_step || self.has_dense_clues() || self.is_rule_sparse() {
            Sweep::Hashed
        } else {
            Sweep::Block
        }
    }

    /// Tentative endpoints determine the link pattern only where many components meet, so not at degree 3.
    fn is_rule_sparse(&self) -> bool {
        let SweepContext { plan, packing, .. } = self.context;
        let is_subcubic =
            || plan.steps.iter().all(|step| usize::from(step.sites[0].touches) + step.items.len() <= 3);
        packing.shape.sparse && !(packing.shape.has_tentative_endpoints && plan.is_planar() && is_subcubic())
    }

    /// Whether most steps are distinct, so that few programs are reused.
    fn is_irregular(&self) -> bool {
        2 * self.context.plan.steps.len() >= self.context.plan.sequence.len()
    }

    /// Whether irregular constraints are in progress at many steps, which leaves few of the link patterns of each block.
    /// A required edge stores no bit, and leaves blocks dense.
    fn has_dense_clues(&self) -> bool {
        let steps = &self.context.plan.steps;
        let stores_bits = |step: &&Arc<Step>| step.checks.iter().any(|check| check.output.len > 0);
        let clue_fraction = || steps.iter().filter(stores_bits).count() as f64 / steps.len() as f64;
        self.is_linked && self.is_irregular() && clue_fraction() > self.parameters.max_block_clue_fraction
    }

    fn is_narrow(&self) -> bool {
        let SelectionParameters { max_small_width, max_small_linked_width, .. } = self.parameters;
        self.context.plan.frontier_width
            <= if self.is_linked { max_small_linked_width } else { max_small_width }
    }

    fn is_wide(&self) -> bool {
        let SweepContext { plan, packing, .. } = self.context;
        let scaled_width = plan.frontier_width as f64 * packing.shape.excess_exponent();
        plan.tree.is_none() && scaled_width > self.parameters.max_unchecked_width as f64
    }

    /// Whether the order comes from a search, and the rule does not constrain most vertices. Most patterns then occur.
    fn is_weakly_constrained(&self) -> bool {
        let SweepContext { plan, packing, .. } = self.context;
        let required_count = plan.steps.iter().filter(|step| step.sites[0].role == Role::Required).count();
        plan.line_starts.len() == 1
            && !plan.has_constraints()
            && (packing.shape.enumerates_edge_subsets || 2 * required_count < plan.steps.len())
    }

    /// Where obstacles allow few marks they allow few link patterns too, and only the hashed sweep exploits that.
    fn has_sparse_marks(&self, min_marks: f64) -> bool {
        self.is_linked && min_marks.log2() < self.context.plan.frontier_width as f64 / 2.0
    }

    /// The memory on each rank of one word for each of `state_count` states.
    fn estimate_value_bytes(&self, state_count: f64) -> usize {
        let rank_count =
            if self.default_backend() == Sweep::Block { self.context.communicator.size() } else { 1 };
        let word_bytes = if self.context.fits_u32 { 4.0 } else { 8.0 };
        (state_count * word_bytes) as usize / rank_count
    }
}

/// Runs the block sweep without values. Returns the state count of its largest layer, or `None` if its pattern tables
/// outgrow the layers.
pub fn dry_run(context: SweepContext) -> Result<Option<usize>> {
    block::dry_run(context, block::BlockParameters::default())
}
